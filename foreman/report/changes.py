"""The words for what changed in one result, which `diff` and `drift` share."""

from collections.abc import Callable, Iterator, Sequence

from foreman.analysis.changes import BeforeAfter, ResultChange
from foreman.analysis.comparison import RowComparison, p_words
from foreman.analysis.diff import VersionChange
from foreman.files.excerpts import where_they_differ
from foreman.files.values import Json, count, word
from foreman.report.markdown import plain
from foreman.report.words import at_most, percent

_MOST_ROW_IDS = 5
_MOST_FIELDS = 50
_WIDTH = 100  # characters of a value


def changed_pairs(change: ResultChange) -> Iterator[tuple[str, BeforeAfter]]:
    yield from (
        (name, pair) for name, pair in (("Gate", change.gate), ("result", change.status)) if pair.before != pair.after
    )
    yield from change.fields.items()


def arrow(pair: BeforeAfter, show: Callable[[Json], str] = plain) -> str:
    are_long = any(len(word(side)) > _WIDTH for side in pair)
    return " → ".join(map(show, differing(pair) if are_long else pair))


def differing(pair: BeforeAfter) -> list[str]:
    return where_they_differ([word(side) for side in pair], _WIDTH)


def rows_words(rows: RowComparison) -> str:
    turned = (("from hold to release", rows.newly_released), ("from release to hold", rows.newly_held))
    counts = [f"{len(rows.fixed):,} fixed", f"{len(rows.broken):,} broken"]
    counts += [f"{len(ids):,} {label}" for label, ids in turned if ids]
    found = f"{percent(rows.before)} → {percent(rows.after)}; {', '.join(counts)}. {rows.sentence}"
    if all(each["rate"] is None for each in rows.release_errors):
        return found
    return f"{found} Release error: {' → '.join(map(_release_error_words, rows.release_errors))}."


def _release_error_words(error: Json) -> str:
    if error["rate"] is None:
        return "unknown"
    return f"at most {at_most(error['upper'])} ({error['wrong']:,} of {error['released']:,})"


def changed_fields(rows: RowComparison) -> Iterator[tuple[str, str]]:
    """The surest first."""
    for name, each in sorted(rows.fields.items(), key=lambda pair: pair[1].p_value)[:_MOST_FIELDS]:
        if each.fixed or each.broken or each.before != each.after:
            counts = f"{each.fixed:,} fixed, {each.broken:,} broken ({p_words(each.p_value)})"
            yield name, f"{percent(each.before)} → {percent(each.after)}; {counts}"


def changed_rows(rows: RowComparison) -> list[tuple[str, Sequence[str]]]:
    told = {*rows.newly_released, *rows.newly_held, *rows.broken, *rows.fixed}
    kinds = {
        "from hold to release": rows.newly_released,
        "from release to hold": rows.newly_held,
        "broken": rows.broken,
        "fixed": rows.fixed,
        "with another deciding value": [row_id for row_id in rows.changed if row_id not in told],
    }
    return [(label, ids) for label, ids in kinds.items() if ids]


def row_lines(rows: RowComparison) -> Iterator[str]:
    yield rows_words(rows)
    yield from (f"{plain(name)}: {words}" for name, words in changed_fields(rows))
    for label, ids in changed_rows(rows):
        first, rest = ", ".join(map(plain, ids[:_MOST_ROW_IDS])), len(ids) - _MOST_ROW_IDS
        yield f"{label}: {first} and {rest:,} more, which --json lists" if rest > 0 else f"{label}: {first}"


def version_words(change: VersionChange, show: Callable[[Json], str] = plain) -> str:
    versions = f"{show(change.before)} → {show(change.after)}"
    return f"Another model answered for {show(change.model)}, in {count(change.results, 'result')}: {versions}."


def change_json(change: ResultChange) -> Json:
    pairs = {"status": change.status._asdict(), "gate": change.gate._asdict()}
    return change._asdict() | pairs | {"fields": {path: pair._asdict() for path, pair in change.fields.items()}}


def rows_json(rows: RowComparison) -> Json:
    return {key: getattr(rows, key) for key in ("id", "model", "before", "after", "paired", "p_value")} | {
        "fixed": len(rows.fixed),
        "broken": len(rows.broken),
        "to_release": len(rows.newly_released),
        "to_hold": len(rows.newly_held),
        "summary": rows.sentence,
        "fixed_rows": rows.fixed,
        "broken_rows": rows.broken,
        "newly_released_rows": rows.newly_released,
        "newly_held_rows": rows.newly_held,
        "changed_rows": rows.changed,
        "release_error": BeforeAfter(*rows.release_errors)._asdict(),
        "fields": {name: each._asdict() for name, each in rows.fields.items()},
    }

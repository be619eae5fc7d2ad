"""A diff of decisions, for a terminal, for a pull request, as a page and as JSON."""

import re
from collections.abc import Callable, Iterator, Sequence

from click import style

from foreman.analysis.comparison import RowComparison
from foreman.analysis.diff import BeforeAfter, Diff, ResultChange
from foreman.analysis.policy import Example, GateChange
from foreman.files.values import Json, count, inline, printable, word
from foreman.report.documents import FORMAT
from foreman.report.explain import one_line
from foreman.report.words import money, number, percent, seconds

_MEASURES = {"tokens": ("tokens", number), "cost_usd": ("cost", money), "latency_s": ("mean latency", seconds)}
_MOST_IN_COMMENT = 100
_MOST_ROW_IDS = 5


def diff_json(diff: Diff) -> Json:
    def change_json(change: ResultChange) -> Json:
        pairs = {"status": change.status._asdict(), "gate": change.gate._asdict()}
        return change._asdict() | pairs | {"fields": {path: pair._asdict() for path, pair in change.fields.items()}}

    return {
        "format": FORMAT,
        "before": diff.before,
        "after": diff.after,
        "changes": list(map(change_json, diff.changes)),
        "added": [{"id": scenario_id, "model": model} for scenario_id, model in diff.added],
        "removed": [{"id": scenario_id, "model": model} for scenario_id, model in diff.removed],
        "unchanged": diff.unchanged,
        "unjudged": diff.unjudged,
        "gates": list(map(_gate_json, diff.gates)),
        "edits": [edit._asdict() for edit in diff.edits],
        "datasets": list(map(_dataset_json, diff.datasets)),
    } | {name: pair._asdict() for name, pair in diff.measures.items()}


def _gate_json(gate: GateChange) -> Json:
    return gate._asdict() | {
        key: example and example._asdict() for key, example in (("released", gate.released), ("held", gate.held))
    }


def _dataset_json(rows: RowComparison) -> Json:
    names = {key: getattr(rows, key) for key in ("id", "model", "before", "after", "paired", "p_value")}
    numbers = {"fixed": len(rows.fixed), "broken": len(rows.broken), "summary": rows.sentence}
    return (
        names
        | numbers
        | {"fixed_rows": rows.fixed, "broken_rows": rows.broken, "newly_released_rows": rows.newly_released}
    )


def gate_claims(gate: GateChange) -> Iterator[tuple[str, Example | None]]:
    """What was proved, in sentences, each with its example."""
    if gate.released:
        yield "this record and answer were held, and are now released", gate.released
    if gate.held:
        yield "this record and answer were released, and are now held", gate.held
    if gate.change == "same":
        yield "it is proved to release exactly what it did", None
    elif gate.change == "stricter" and not gate.note:
        yield "it is proved to release nothing that was held", None
    if gate.note:
        yield gate.note, None


def _rows_words(rows: RowComparison) -> str:
    released = f", {len(rows.newly_released):,} from hold to release" if rows.newly_released else ""
    rates = f"{percent(rows.before)} → {percent(rows.after)}"
    return f"{rates}; {len(rows.fixed):,} fixed, {len(rows.broken):,} broken{released}. {rows.sentence}"


def _changed_rows(rows: RowComparison) -> list[tuple[str, Sequence[str]]]:
    kinds = {"from hold to release": rows.newly_released, "broken": rows.broken, "fixed": rows.fixed}
    return [(label, ids) for label, ids in kinds.items() if ids]


def _first_rows(ids: Sequence[str]) -> str:
    first, rest = ", ".join(map(_plain, ids[:_MOST_ROW_IDS])), len(ids) - _MOST_ROW_IDS
    return f"{first} and {rest:,} more, which --json lists" if rest > 0 else first


def diff_page(diff: Diff, page: str) -> bytes:
    from foreman.report.rendering import render

    helpers = {"gate_claims": gate_claims, "pairs": _pairs, "rows_words": _rows_words, "changed_rows": _changed_rows}
    return render("diff.html", page, diff=diff, headline=_headline(diff), measures=list(_measures(diff)), **helpers)


def diff_lines(diff: Diff) -> Iterator[str]:
    yield style(one_line(f"{diff.before} → {diff.after}"), bold=True)
    for gate in diff.gates:
        yield "\n" + style(
            f"The Gate of {one_line(gate.contract)}", fg="red" if gate.may_be_looser else "green", bold=True
        )
        for index, (claim, example) in enumerate(gate_claims(gate)):
            yield f"  {'and' if index else f'{gate.change}:'} {claim}"
            yield from (
                f"    {name:<8}{printable(inline(value))}"
                for name, value in (example._asdict() if example else {}).items()
            )
    for change in diff.changes:
        alarm = style("HOLD → RELEASE  ", fg="red", bold=True) if change.newly_released else ""
        yield f"\n{alarm}{one_line(change.id)} on {one_line(change.model)}"
        yield from (f"  {one_line(name)}: {_arrow(pair, _plain)}" for name, pair in _pairs(change))
    for rows in diff.datasets:
        yield f"\n{style('dataset', bold=True)}  {one_line(rows.id)} on {one_line(rows.model)}\n  {_rows_words(rows)}"
        yield from (f"  {label}: {_first_rows(ids)}" for label, ids in _changed_rows(rows))
    yield ""
    for edit in diff.edits:
        label = style("WEAKER", fg="red", bold=True) if edit.weaker else "edited"
        yield f"{label}   {one_line(edit.file)}: {one_line(edit.what)}"
    for label, entries in (("added", diff.added), ("removed", diff.removed)):
        yield from (f"{label:<9}{one_line(scenario_id)} on {one_line(model)}" for scenario_id, model in entries)
    yield "; ".join(_measures(diff))
    yield style(_headline(diff), bold=True)


def diff_markdown(diff: Diff) -> Iterator[str]:
    yield f"### Decisions: {_code(diff.before)} → {_code(diff.after)}\n\n{_headline(diff)}\n"
    for gate in diff.gates:
        for index, (claim, example) in enumerate(gate_claims(gate)):
            yield f"And {claim}\n" if index else f"The Gate of {_code(gate.contract)} is **{gate.change}**: {claim}\n"
            if example:
                yield from (
                    *(f"- {name}: {_code(inline(value), 2000)}" for name, value in example._asdict().items()),
                    "",
                )
    for rows in diff.datasets:
        yield f"The dataset {_code(rows.id)} on {_code(rows.model)}: {_rows_words(rows).replace('<', '&lt;')}\n"
    if diff.edits:
        yield "| File | Edit |\n|---|---|"
        yield from (
            f"| {'**weaker** ' if each.weaker else ''}{_code(each.file)} | {_code(each.what, 500)} |"
            for each in diff.edits[:_MOST_IN_COMMENT]
        )
        yield _rest(len(diff.edits))
    if diff.changes:
        yield "| Scenario | Model | What changed |\n|---|---|---|"
        for change in diff.changes[:_MOST_IN_COMMENT]:
            pairs = "<br>".join(f"{_code(name)}: {_arrow(pair, _code)}" for name, pair in _pairs(change))
            alarm = "**hold → release** " if change.newly_released else ""
            yield f"| {alarm}{_code(change.id)} | {_code(change.model)} | {pairs} |"
        yield _rest(len(diff.changes))
    for label, entries in (("Added", diff.added), ("Removed", diff.removed)):
        if entries:
            yield f"{label}:\n"
            yield from (
                f"- {_code(scenario_id)} on {_code(model)}" for scenario_id, model in entries[:_MOST_IN_COMMENT]
            )
            yield _rest(len(entries))
    yield "; ".join(_measures(diff)).replace("<", "&lt;").replace("$", "\\$")


def _rest(total: int) -> str:
    return f"\n… and {total - _MOST_IN_COMMENT:,} more.\n" if total > _MOST_IN_COMMENT else ""


def _headline(diff: Diff) -> str:
    parts = [f"{count(len(diff.changes), 'result')} changed", f"{diff.unchanged:,} unchanged"]
    more = (
        (sum(change.newly_released for change in diff.changes), "from hold to release"),
        (len(diff.added), "added"),
        (len(diff.removed), "removed"),
        (diff.unjudged, "with no answer on either side"),
        (sum(gate.may_be_looser for gate in diff.gates), "Gate that may release more"),
        (sum(edit.weaker for edit in diff.edits), "weaker"),
    )
    return ", ".join([*parts, *(f"{amount:,} {label}" for amount, label in more if amount)]) + "."


def _pairs(change: ResultChange) -> Iterator[tuple[str, BeforeAfter]]:
    yield from (
        (name, pair) for name, pair in (("Gate", change.gate), ("result", change.status)) if pair.before != pair.after
    )
    yield from change.fields.items()


def _measures(diff: Diff) -> Iterator[str]:
    for name, (label, show) in _MEASURES.items():
        before, after = diff.measures[name]
        if before is None and after is None:
            yield f"{label} unknown"
        else:
            change = round(100 * (after - before) / before) if before and after is not None else 0
            yield f"{label} {show(before)} → {show(after)}" + (f" ({change:+}%)" if change else "")


def _arrow(pair: BeforeAfter, show: Callable[[Json], str]) -> str:
    return f"{show(pair.before)} → {show(pair.after)}"


def _plain(value: Json, width: int = 200) -> str:
    return one_line(word(value), width) or '""'


def _code(value: Json, width: int = 200) -> str:
    """As code, in which nothing links, mentions anyone or ends a table's cell."""
    text = _plain(value, width)
    if re.fullmatch(r"[\w .,:/×()-]+(\[[\w -]+\])?", text):
        return f"`{text}`"
    return "<code>" + re.sub(r"[!-/:-@[-`{-~]", lambda match: f"&#{ord(match[0])};", text) + "</code>"

"""A diff of decisions, for a terminal, for a pull request and as JSON."""

import re
from collections.abc import Callable, Iterator

from click import style

from foreman.analysis.diff import BeforeAfter, Diff, ResultChange
from foreman.files.values import Json, count, word
from foreman.report.documents import FORMAT
from foreman.report.explain import one_line
from foreman.report.words import money, number, seconds

_MEASURES = {"tokens": ("tokens", number), "cost_usd": ("cost", money), "latency_s": ("mean latency", seconds)}
_MOST_IN_COMMENT = 100


def diff_json(diff: Diff) -> Json:
    def change_json(change: ResultChange) -> Json:
        shifts = {"status": change.status._asdict(), "gate": change.gate._asdict()}
        return change._asdict() | shifts | {"fields": {path: shift._asdict() for path, shift in change.fields.items()}}

    return {
        "format": FORMAT,
        "before": diff.before,
        "after": diff.after,
        "changes": list(map(change_json, diff.changes)),
        "added": [{"id": scenario_id, "model": model} for scenario_id, model in diff.added],
        "removed": [{"id": scenario_id, "model": model} for scenario_id, model in diff.removed],
        "unchanged": diff.unchanged,
        "unjudged": diff.unjudged,
    } | {name: shift._asdict() for name, shift in diff.measures.items()}


def diff_lines(diff: Diff) -> Iterator[str]:
    yield style(one_line(f"{diff.before} → {diff.after}"), bold=True)
    for change in diff.changes:
        alarm = style("HOLD → RELEASE  ", fg="red", bold=True) * change.newly_released
        yield f"\n{alarm}{one_line(change.id)} on {one_line(change.model)}"
        yield from (f"  {one_line(name)}: {_arrow(shift, _plain)}" for name, shift in _shifts(change))
    yield ""
    for label, entries in (("added", diff.added), ("removed", diff.removed)):
        yield from (f"{label:<9}{one_line(scenario_id)} on {one_line(model)}" for scenario_id, model in entries)
    yield "; ".join(_measures(diff))
    yield style(_headline(diff), bold=True)


def diff_markdown(diff: Diff) -> Iterator[str]:
    yield f"### Decisions: {_code(diff.before)} → {_code(diff.after)}\n\n{_headline(diff)}\n"
    if diff.changes:
        yield "| Scenario | Model | What changed |\n|---|---|---|"
        for change in diff.changes[:_MOST_IN_COMMENT]:
            shifts = "<br>".join(f"{_code(name)}: {_arrow(shift, _code)}" for name, shift in _shifts(change))
            alarm = "**hold → release** " * change.newly_released
            yield f"| {alarm}{_code(change.id)} | {_code(change.model)} | {shifts} |"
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
    )
    return ", ".join([*parts, *(f"{amount:,} {label}" for amount, label in more if amount)]) + "."


def _shifts(change: ResultChange) -> Iterator[tuple[str, BeforeAfter]]:
    yield from (
        (name, shift)
        for name, shift in (("Gate", change.gate), ("result", change.status))
        if shift.before != shift.after
    )
    yield from change.fields.items()


def _measures(diff: Diff) -> Iterator[str]:
    for name, (label, show) in _MEASURES.items():
        before, after = diff.measures[name]
        if before is None and after is None:
            yield f"{label} unknown"
        else:
            percent = round(100 * (after - before) / before) if before and after is not None else 0
            yield f"{label} {show(before)} → {show(after)}" + (f" ({percent:+}%)" if percent else "")


def _arrow(shift: BeforeAfter, show: Callable[[Json], str]) -> str:
    return f"{show(shift.before)} → {show(shift.after)}"


def _plain(value: Json) -> str:
    return one_line(word(value), 200) or '""'


def _code(value: Json) -> str:
    """As code, in which nothing links, mentions anyone or ends a table's cell."""
    text = _plain(value)
    if re.fullmatch(r"[\w .,:/×()-]+(\[[\w -]+\])?", text):
        return f"`{text}`"
    return "<code>" + re.sub(r"[!-/:-@[-`{-~]", lambda match: f"&#{ord(match[0])};", text) + "</code>"

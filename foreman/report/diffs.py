"""A diff of decisions, for a terminal, for a pull request, as a page and as JSON."""

from collections.abc import Iterator

from click import style

from foreman.analysis.changes import ResultChange
from foreman.analysis.diff import Diff
from foreman.files.values import Json, count
from foreman.report import changes, gate_edits, traffic
from foreman.report.changes import arrow, change_json, changed_pairs, row_lines, rows_json, rows_words, version_words
from foreman.report.documents import FORMAT
from foreman.report.explain import one_line
from foreman.report.markdown import MOST_IN_COMMENT, code, the_rest
from foreman.report.words import money, number, seconds

_MEASURES = {"tokens": ("tokens", number), "cost_usd": ("cost", money), "latency_s": ("mean latency", seconds)}
_MOST_UNJUDGED = 20


def diff_json(diff: Diff) -> Json:
    return {
        "format": FORMAT,
        "before": diff.before,
        "after": diff.after,
        "changes": list(map(change_json, diff.changes)),
        "added": [{"id": scenario_id, "model": model} for scenario_id, model in diff.added],
        "removed": [{"id": scenario_id, "model": model} for scenario_id, model in diff.removed],
        "unchanged": diff.unchanged,
        "unjudged": len(diff.unjudged),
        "unjudged_results": [each._asdict() for each in diff.unjudged],
        "renamed": [each._asdict() for each in diff.renamed],
        "model_versions": [each._asdict() for each in diff.versions],
        "notes": list(diff.notes),
        "gates": list(map(gate_edits.gate_json, diff.gates)),
        "edits": [edit._asdict() for edit in diff.edits],
        "datasets": list(map(rows_json, diff.datasets)),
        **traffic.traffic_json(diff.traffic),
    } | {name: pair._asdict() for name, pair in diff.measures.items()}


def diff_page(diff: Diff, page: str) -> bytes:
    from foreman.report.rendering import render

    helpers = {"gate_edits": gate_edits, "changes": changes, "traffic": traffic}
    return render("diff.html", page, diff=diff, headline=_headline(diff), measures=list(_measures(diff)), **helpers)


def diff_lines(diff: Diff) -> Iterator[str]:
    yield style(one_line(f"{diff.before} → {diff.after}"), bold=True)
    yield from (f"\n{one_line(note)}" for note in (*diff.notes, *map(version_words, diff.versions)))
    for gate in diff.gates:
        yield from gate_edits.gate_lines(gate)
    if diff.traffic:
        yield from traffic.traffic_lines(diff.traffic)
    for change in diff.judged_changes:
        yield f"\n{_alarm(change)}{one_line(change.id)} on {one_line(change.model)}"
        yield from (f"  {one_line(name)}: {arrow(pair)}" for name, pair in changed_pairs(change))
    for rows in diff.shown_datasets:
        yield f"\n{style('dataset', bold=True)}  {one_line(rows.id)} on {one_line(rows.model)}"
        yield from (f"  {line}" for line in row_lines(rows))
    for each in diff.unjudged[:_MOST_UNJUDGED]:
        yield f"\n{style('NOT JUDGED', fg='red', bold=True)}  {one_line(each.id)} on {one_line(each.model)}"
        yield f"  {one_line(each.because)}"
    if len(diff.unjudged) > _MOST_UNJUDGED:
        yield f"\n… and {len(diff.unjudged) - _MOST_UNJUDGED:,} more that were not judged, which --json lists."
    yield ""
    for edit in diff.edits:
        label = style("WEAKER", fg="red", bold=True) if edit.weaker else "edited"
        yield f"{label}   {one_line(edit.file)}: {one_line(edit.what)}"
    for kind, before, after in diff.renamed:
        yield f"paired   the {kind} {one_line(before)} → {one_line(after)}"
    for label, entries in diff.one_sided:
        yield from (f"{one_line(label):<8} {one_line(name)} on {one_line(model)}" for name, model in entries)
    yield "; ".join(_measures(diff))
    yield style(_headline(diff), bold=True)


def _alarm(change: ResultChange) -> str:
    if not change.newly_released:
        return ""
    return style("HOLD → RELEASE  ", fg="red", bold=True) if change.regression else "released, as expected  "


def diff_markdown(diff: Diff) -> Iterator[str]:
    yield f"### Decisions: {code(diff.before)} → {code(diff.after)}\n\n{_headline(diff)}\n"
    yield from (f"{code(note, 500)}\n" for note in diff.notes)
    yield from (f"{version_words(each, code)}\n" for each in diff.versions)
    for gate in diff.gates:
        yield from gate_edits.gate_markdown(gate)
    if diff.traffic:
        yield from traffic.traffic_markdown(diff.traffic)
    if changed := diff.judged_changes:
        yield "| Scenario | Model | What changed |\n|---|---|---|"
        for change in changed[:MOST_IN_COMMENT]:
            pairs = "<br>".join(f"{code(name)}: {arrow(pair, code)}" for name, pair in changed_pairs(change))
            alarm = "**hold → release** " if change.newly_released and change.regression else ""
            yield f"| {alarm}{code(change.id)} | {code(change.model)} | {pairs} |"
        yield the_rest(len(changed))
    for rows in diff.shown_datasets:
        yield f"The dataset {code(rows.id)} on {code(rows.model)}: {rows_words(rows).replace('<', '&lt;')}\n"
        if fields := [f"- {code(name)}: {text.replace('<', '&lt;')}" for name, text in changes.changed_fields(rows)]:
            yield from (*fields, "")
    if diff.unjudged:
        yield "| Not judged | Model | Why |\n|---|---|---|"
        for each in diff.unjudged[:MOST_IN_COMMENT]:
            yield f"| {code(each.id)} | {code(each.model)} | {code(each.because, 500)} |"
        yield the_rest(len(diff.unjudged))
    if diff.edits:
        yield "| File | Edit |\n|---|---|"
        yield from (
            f"| {'**weaker** ' if each.weaker else ''}{code(each.file)} | {code(each.what, 500)} |"
            for each in diff.edits[:MOST_IN_COMMENT]
        )
        yield the_rest(len(diff.edits))
    if diff.renamed:
        yield "Paired:\n"
        yield from (f"- the {kind} {code(was)} → {code(name)}" for kind, was, name in diff.renamed[:MOST_IN_COMMENT])
        yield the_rest(len(diff.renamed))
    for label, entries in diff.one_sided:
        yield f"{code(label) if diff.is_of_models else label.capitalize()}:\n"
        yield from (f"- {code(scenario_id)} on {code(model)}" for scenario_id, model in entries[:MOST_IN_COMMENT])
        yield the_rest(len(entries))
    yield "; ".join(_measures(diff)).replace("<", "&lt;").replace("$", "\\$")


def _headline(diff: Diff) -> str:
    parts = [f"{count(len(diff.unjudged), 'result')} could not be judged"] if diff.unjudged else []
    parts += [f"{count(len(diff.judged_changes), 'result')} changed", f"{diff.unchanged:,} unchanged"]
    logged = diff.traffic.contracts.values() if diff.traffic else ()
    more = (
        (sum(change.newly_released for change in diff.changes), "from hold to release"),
        (len(diff.added), "run on the second model alone" if diff.is_of_models else "added"),
        (len(diff.removed), "run on the first model alone" if diff.is_of_models else "removed"),
        (sum(each.results for each in diff.versions), "answered by another model"),
        (sum(gate.may_be_looser for gate in diff.gates), "Gate that may release more"),
        (sum(each.to_release for each in logged), "from hold to release in the log"),
        (sum(each.unknown for each in logged), "unknown in the log"),
        (sum(edit.weaker for edit in diff.edits), "weaker"),
    )
    return ", ".join([*parts, *(f"{amount:,} {label}" for amount, label in more if amount)]) + "."


def _measures(diff: Diff) -> Iterator[str]:
    for name, (label, show) in _MEASURES.items():
        before, after = diff.measures[name]
        if before is None and after is None:
            yield f"{label} unknown"
        else:
            change = round(100 * (after - before) / before) if before and after is not None else 0
            yield f"{label} {show(before)} → {show(after)}" + (f" ({change:+}%)" if change else "")

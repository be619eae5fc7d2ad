from collections.abc import Iterator
from functools import partial

import click

from foreman import engine
from foreman.analysis.diff import Diff, compare
from foreman.analysis.edits import edits
from foreman.analysis.gate_changes import Example, GateChange, releases_of
from foreman.analysis.gate_explanations import RealCase, Side, explained
from foreman.analysis.renames import Renames, find_renames
from foreman.analysis.snapshot import Snapshot, snapshot
from foreman.analysis.traffic import compare_traffic
from foreman.cli import shell
from foreman.contract.reasons import why_held
from foreman.files.errors import ForemanError
from foreman.history import Base, project_at
from foreman.project.project import Project
from foreman.report.diffs import diff_json, diff_lines, diff_markdown, diff_page
from foreman.run.results import Result
from foreman.run.selection import Selection, select_scenarios

_PAGE = "diff.html"
_REAL_CASES = 20
_NO_CASSETTES = (
    "Some cassettes could not be read at {}. They must be committed; if they are in Git LFS or in a submodule, "
    "fetch them for that commit."
)


@shell.command
@click.option("--base", metavar="GIT_REF", help="Compare the working tree with this commit; main... is the merge base.")
@shell.model_option("Give two to compare them; with --base, the models to look at.")
@click.option(
    "--traffic",
    "logs",
    multiple=True,
    metavar="FILE",
    type=click.Path(),
    help="With --base, put each line of this decision log to both Gates; repeatable.",
)
@click.option(
    "--fail-on",
    multiple=True,
    type=click.Choice(["regression", "looser", "weaker"]),
    help="Exit 1 on a worse or unjudged result, a Gate that may release more, or a test that asks less; repeatable.",
)
@shell.json_option
@click.option("--markdown", is_flag=True, help="Print a comment for a pull request.")
@click.option("--no-report", is_flag=True, help="Write no page. Neither does --json.")
def diff(
    base: str | None,
    models: tuple[str, ...],
    logs: tuple[str, ...],
    fail_on: tuple[str, ...],
    as_json: bool,
    markdown: bool,
    no_report: bool,
) -> int:
    """Show which decisions changed, since a git ref or between two models.

    Reworded prose is ignored. With --base, it also proves what each edit of a Gate does, and lists the edits to
    prompts, schemas and tests.

    \b
    Example:
      foreman diff --base main... --markdown --fail-on regression --fail-on looser
      foreman diff --base main --traffic decisions.jsonl
      foreman diff --model local --model small
    """
    if as_json and markdown:
        raise ForemanError("Choose --json or --markdown, not both.")
    if base is None and logs:
        raise ForemanError("--traffic compares two Gates, so it needs --base GIT_REF.")
    if base is None and (len(models) != 2 or models[0] == models[1]):
        raise ForemanError("Say what to compare: --base GIT_REF, or two different --model.")
    if base is None and set(fail_on) - {"regression"}:
        raise ForemanError("--fail-on looser and weaker are about edits, so they need --base GIT_REF.")
    project = Project.find()
    found = _between_models(project, models[0], models[1]) if base is None else _since(project, base, models, logs)
    if as_json:
        shell.print_json(diff_json(found))
    else:
        shell.print_raw(diff_markdown(found) if markdown else diff_lines(found))
    if not (no_report or as_json):
        shell.write_page(project.settings, _PAGE, diff_page(found, _PAGE))
    objections = {kind: list(dict.fromkeys(found.objections(kind))) for kind in fail_on}
    for kind, reasons in objections.items():
        if reasons:
            shell.warn(f"--fail-on {kind}: {'; '.join(reasons[:5])}{', and more' if len(reasons) > 5 else ''}.")
    return shell.EXIT_FAILED if any(objections.values()) else 0


def _between_models(project: Project, first: str, second: str) -> Diff:
    before, after = ([each for each in _results(project, (name,)) if each.model == name] for name in (first, second))
    found = compare((first, second), before, after, Renames({}, {}))
    return found._replace(renamed=[], is_of_models=True)  # the two models are the comparison, and no rename


def _since(project: Project, ref: str, models: tuple[str, ...], logs: tuple[str, ...]) -> Diff:
    with project_at(project, ref) as base:
        base.start_judging(models)
        after = [] if logs and not project.scenario_files else _results(project, models)
        new = snapshot(project)
        before, old = base.judged()
        renames = find_renames(old, new)
        notes = [base.note, _NO_CASSETTES.format(ref) if any(map(_lacks_its_cassette, before)) else None]
        return compare((ref, "working tree"), before, after, renames)._replace(
            gates=list(_gate_changes(project, base, old, new, renames, after)),
            edits=edits(old, new, renames),
            notes=list(filter(None, notes)),
            traffic=compare_traffic(logs, project, base, old, new, renames) if logs else None,
        )


def _lacks_its_cassette(result: Result) -> bool:
    return result.reason in ("missing", "corrupt")


def _gate_changes(
    project: Project, base: Base, old: Snapshot, new: Snapshot, renames: Renames, results: list[Result]
) -> Iterator[GateChange]:
    new_names = {was: name for name, was in renames.contracts.items()}
    for was, before in old.contracts.items():
        name = new_names.get(was, was)
        after = new.contracts.get(name)
        if before.policy and after and after.policy:
            if before.policy.text != after.policy.text:
                from foreman.analysis.solver.gates import compare_gates

                gate = project.contract(name).gate
                found = compare_gates(
                    name, (before.policy, partial(base.releases, was)), (after.policy, releases_of(gate))
                )
                sides = Side(before.policy, partial(base.why_held, was)), Side(after.policy, partial(why_held, gate))
                cases = _real_cases(project, name, results) if found.released or found.held else []
                yield explained(found, *sides, cases, gate.record_schema.shape)
            elif before.shared_locations != after.shared_locations:
                yield GateChange(name, "same")
        elif before.policy:
            yield GateChange(name, "looser", note="The Gate was removed, so nothing holds any more.")
        elif after and after.policy:
            yield GateChange(name, "stricter", note="The Gate is new. Nothing held before.")


def _real_cases(project: Project, contract: str, results: list[Result]) -> list[RealCase]:
    """Of single cases, those that are released first. A dataset's rows may be customers', and a diff is published."""
    own = [each for each in results if each.contract == contract and each.decisions and not each.samples[0].steps]
    own.sort(key=lambda each: (each.decisions[0].decision != "release", each.variant is not None))
    own = own[:_REAL_CASES]
    chosen = Selection(only=frozenset((each.id, each.model) for each in own))
    records = {each.id: each.steps[0].input for each in select_scenarios(project, chosen)} if own else {}
    return [RealCase(each.id, Example(records[each.id], each.samples[0].answer)) for each in own]


def _results(project: Project, models: tuple[str, ...]) -> list[Result]:
    results = engine.run(project, Selection(models=models), pages=False, compared=True).results
    for model in dict.fromkeys(each.model for each in results):
        if all(each.reason == "missing" for each in results if each.model == model):
            option = f" --model {model}" if model in project.settings.models or ":" in model else ""
            raise ForemanError(f"Model '{model}' has no cassettes to compare. Run: foreman record{option}")
    return results

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from foreman.analysis.audit import audit_scenario, contract_findings
from foreman.cli import shell
from foreman.files.errors import ForemanError
from foreman.files.values import count, inline
from foreman.project.project import Project
from foreman.project.writing import free_id, slug, write_scenario
from foreman.report.audits import audit_json, audit_lines
from foreman.run.replay import replay
from foreman.run.selection import Selection, select, select_scenarios
from foreman.scorers.gate import rests_on_doubt

if TYPE_CHECKING:
    from foreman.analysis.mutants import Mutant


@shell.command
@shell.patterns_argument
@shell.tag_option
@click.option("--strict", is_flag=True, help="Exit 1 on any finding, or a mutant that survives.")
@click.option("--mutate", is_flag=True, help="Break each Gate in small ways, and see whether the suite notices.")
@click.option("--write", is_flag=True, help="With --mutate, write a scenario that catches each survivor.")
@shell.json_option
def audit(
    patterns: tuple[str, ...], tags: tuple[str, ...], strict: bool, mutate: bool, write: bool, as_json: bool
) -> int:
    """Test the tests: which wrong answers would pass, and which could release.

    It needs no model, and only --mutate reads the cassettes. Gaps in a contract's coverage are looked for only when
    every scenario is audited.

    \b
    Example:
      foreman audit --strict --mutate
    """
    if write and not mutate:
        raise ForemanError("--write writes a scenario for each surviving mutant. Add --mutate.")
    project = Project.find()
    scenarios = select_scenarios(project, Selection(patterns, tags=tags))
    audits = [each for scenario in scenarios for each in audit_scenario(scenario)]
    findings = list(dict.fromkeys(finding for each in audits for finding in each.findings()))
    if len({each.scenario.family for each in audits}) == len(project.scenario_files):
        for contract in project.contracts([]):
            findings += contract_findings(contract, [each for each in audits if each.step.contract is contract])
    audits = list({(each.scenario, each.step.name): each for each in audits}.values())  # one row stands for a dataset
    mutants = _mutants(project, Selection(patterns, tags=tags)) if mutate else None
    survivors = [each for each in mutants or () if not each.caught]
    written = list(_write_catchers(project, survivors)) if write else []
    if as_json:
        shell.print_json(audit_json(audits, findings, mutants) | ({"written": written} if write else {}))
    else:
        shell.print_raw(audit_lines(audits, findings, mutants))
        if write:
            shell.print_escaped(
                *(f"created  {name}" for name in written),
                f"Wrote {count(len(written), 'scenario')}. Read each: it pins what the Gate does today.",
            )
    return shell.EXIT_FAILED if strict and (findings or survivors) else 0


def _mutants(project: Project, selection: Selection) -> list["Mutant"]:
    from foreman.analysis.mutants import mutants

    jobs = select(project, selection)
    gated = [job for job in jobs if any(step.contract.has_gate for step in job.scenario.steps)]
    job_runs = [replay(job, project.store) for job in gated]
    if broken := sum(not each.result.is_green for each in job_runs):
        shell.warn(f"{count(broken, 'result')} cannot catch a mutant, for not being green. See `foreman run`.")
    used = {step.contract for job in gated for step in job.scenario.steps}
    contracts = [each for each in project.contracts([]) if each.has_gate and (selection.is_whole or each in used)]
    return [each for contract in contracts for each in mutants(project, contract, job_runs)]


def _write_catchers(project: Project, survivors: Sequence["Mutant"]) -> Iterator[str]:
    """Survivors with one example share a scenario."""
    for mutant in {(each.contract, inline(each.example)): each for each in reversed(survivors)}.values():
        contract, example = mutant.contract, mutant.example
        if example is None or not isinstance(example.record, dict | list | str):
            shell.warn(f"No example was found for {contract.name}, {mutant.rule}: {mutant.change}. Write one yourself.")
            continue
        decision = contract.gate.decide(*example)
        doubts = decision.held and rests_on_doubt(decision)
        expected = (
            {"decision": decision.decision}
            | ({"rule": decision.rule} if decision.rule else {})
            | ({"unknown": True} if doubts else {})
        )
        why = f"No other case notices this edit of the rule {mutant.rule}: {mutant.change}."
        scenario_id = free_id(project, f"{contract.name}/gate/{slug(mutant.rule)}")
        yield write_scenario(
            project, scenario_id, {"why": why, "input": example.record, "answer": example.answer, "gate": expected}
        )

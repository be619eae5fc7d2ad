import click

from foreman.analysis.audit import audit_scenario, contract_findings
from foreman.cli import shell
from foreman.report.audits import audit_json, audit_lines
from foreman.suite.project import Project
from foreman.suite.selection import Selection, select_scenarios


@shell.command
@shell.patterns_argument
@shell.tag_option
@click.option("--strict", is_flag=True, help="Exit 1 on any finding.")
@shell.json_option
def audit(patterns: tuple[str, ...], tags: tuple[str, ...], strict: bool, as_json: bool) -> int:
    """Test the tests: which wrong answers would pass, and which could release.

    It needs no model and no cassette. Gaps in a contract's coverage are looked for only when every scenario is audited.

    \b
    Example:
      foreman audit --strict
    """
    project = Project.find()
    scenarios = select_scenarios(project, Selection(patterns, tags=tags))
    audits = [each for scenario in scenarios for each in audit_scenario(scenario)]
    findings = list(dict.fromkeys(finding for each in audits for finding in each.findings()))
    if len({each.scenario.family for each in audits}) == len(project.scenario_files):
        for contract in project.contracts([]):
            findings += contract_findings(contract, [each for each in audits if each.step.contract is contract])
    audits = list({(each.scenario, each.step.name): each for each in audits}.values())  # one row stands for a dataset
    if as_json:
        shell.print_json(audit_json(audits, findings))
    else:
        shell.print_raw(audit_lines(audits, findings))
    return shell.EXIT_FAILED if strict and findings else 0

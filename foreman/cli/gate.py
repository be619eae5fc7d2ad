import os

import click

from foreman.cli import shell
from foreman.contract.reasons import fact_words
from foreman.files.document import SUFFIXES, load
from foreman.files.values import Json
from foreman.project.contract import Contract
from foreman.project.project import Project
from foreman.report.explain import one_line
from foreman.report.words import agreement, decision_words

_TRUTHS = {True: "true", False: "false", None: "unknown"}


@shell.command
@click.argument("contract", shell_complete=shell.complete_contracts)
@click.argument("record", type=click.Path())
@click.argument("answer", type=click.Path())
@shell.json_option
def gate(contract: str, record: str, answer: str, as_json: bool) -> int:
    """Decide from a record and an answer: exit 0 to release, 1 to hold.

    CONTRACT is a name or a path. RECORD and ANSWER are JSON files.

    \b
    Example:
      foreman gate foreman record.json answer.json && echo released
    """
    is_path = os.sep in contract or "/" in contract or contract.lower().endswith(SUFFIXES)
    loaded = Contract.load(contract) if is_path else Project.find().contract(contract)
    shell.print_warnings(loaded.warnings, most=10)
    decision = loaded.gate.decide(_read(record), _read(answer))
    if as_json:
        shell.print_json({"format": 1} | decision.to_json())
    else:
        shell.print_escaped(one_line(f"{decision_words(decision)}: {decision.because} {agreement(decision)}"))
        for rule, facts, fired in decision.steps:
            shell.print_escaped(one_line(f"{rule.effect} rule {rule.name} {'fired' if fired else 'did not fire'}"))
            shell.print_escaped(*(f"  {_TRUTHS[fact.truth]:<8}{one_line(fact_words(fact))}" for fact in facts))
        for violation in decision.violations:
            shell.print_escaped(f"off-contract: {one_line(violation)}")
    return shell.EXIT_FAILED if decision.held else 0


def _read(path: str) -> Json:
    return load(path, path, syntax="yaml" if path.lower().endswith((".yaml", ".yml")) else "json").data

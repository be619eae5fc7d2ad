"""Breaking a Gate in small ways, to see whether the suite notices."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from foreman.analysis.gate_changes import Example, releases_of
from foreman.analysis.solver.gates import compare_gates
from foreman.cases.case import Step
from foreman.checks.assertions import Check
from foreman.checks.membership import is_enum_value
from foreman.checks.operands import FactOperand
from foreman.checks.operators import OPERATORS
from foreman.checks.scalars import as_decimal, is_date_alone, parse_instant
from foreman.contract.gate import Gate, Rule
from foreman.contract.policy import Policy
from foreman.files.values import Json, is_number
from foreman.project.contract import Contract
from foreman.project.project import Project
from foreman.run.job_runs import JobRun
from foreman.run.replay import replay
from foreman.run.selection import Job
from foreman.scorers.verdicts import decide

_OPPOSITES = {"is_true": "is_false", "is_false": "is_true", "present": "absent", "absent": "present"}
_INCLUSION = {"gt": "gte", "gte": "gt", "lt": "lte", "lte": "lt"}
_OTHER_VALUES = 3


class Mutant(NamedTuple):
    contract: Contract
    rule: str
    change: str
    caught: bool
    example: Example | None  # on which it and the Gate differ, if the solver found one


def mutants(project: Project, contract: Contract, job_runs: Sequence[JobRun]) -> Iterator[Mutant]:
    """Those that are proved the same as the Gate are left out. Only a result that is green can catch one."""
    gate = contract.gate
    watching = [
        each
        for each in job_runs
        if each.result.is_green and any(step.contract is contract for step in each.job.scenario.steps)
    ]
    for rule, change, broken in mutations(gate):
        found = compare_gates(
            contract.name, (Policy.of(gate), releases_of(gate)), (Policy.of(broken), releases_of(broken))
        )
        if found.change != "same":
            caught = any(_catches(project, each, contract, broken) for each in watching)
            yield Mutant(contract, rule.name, change, caught, found.released or found.held)


def _catches(project: Project, job_run: JobRun, contract: Contract, broken: Gate) -> bool:
    scenario, model = job_run.job
    verdicts = [each for sample in job_run.verdicts for each in sample if each.trace.contract is contract]
    if not scenario.dataset:  # most results do not change, which the Gate alone can tell
        decisions = [(each.trace.decision, decide(each.trace, each.scorers, broken)) for each in verdicts]
        if all(
            old is not None and (old.decision, old.rule, old.unknown) == (new.decision, new.rule, new.unknown)
            for old, new in decisions
        ):
            return False
    mutated = replace(contract, optional_gate=broken)

    def with_mutant(steps: Sequence[Step]) -> tuple[Step, ...]:
        return tuple(step._replace(contract=mutated) if step.contract is contract else step for step in steps)

    steps, dataset = with_mutant(scenario.steps), scenario.dataset
    if dataset:
        dataset = replace(dataset, template=replace(dataset.template, steps=with_mutant(dataset.template.steps)))
    return not replay(Job(replace(scenario, steps=steps, dataset=dataset), model), project.store).result.is_green


def mutations(gate: Gate) -> Iterator[tuple[Rule, str, Gate]]:
    for rule in gate.rules:
        yield rule, "drop the rule", gate.with_checks(rule, ())
        for check in rule.checks:
            others = tuple(each for each in rule.checks if each is not check)
            if others:
                yield rule, f"drop '{check}'", gate.with_checks(rule, others)
            for changed in _changed(check):
                checks = tuple(changed if each is check else each for each in rule.checks)
                yield rule, f"change '{check}' to '{changed.demand}'", gate.with_checks(rule, checks)


def _changed(check: Check) -> Iterator[Check]:
    name, operand = check.op.name, check.operand
    if other := _OPPOSITES.get(name) or _INCLUSION.get(name):
        yield replace(check, op=OPERATORS[other])
    if check.op.takes in ("bound", "count"):
        yield from (replace(check, operand=moved) for step in (1, -1) if (moved := _moved(operand, step)) is not None)
    elif check.op.takes in ("value", "item") and not check.facts:
        choices = (check.path.path_type.item() if check.op.takes == "item" else check.path.path_type).choices or ()
        others = [each for each in choices if each is not None and not is_enum_value(each, [operand])] or [
            _moved(operand, 1)
        ]
        yield from (replace(check, operand=each) for each in others[:_OTHER_VALUES] if each is not None)
    elif isinstance(operand, list) and check.op.takes in ("values", "words"):
        for index in range(len(operand) if len(operand) > 1 else 0):
            yield replace(check, operand=operand[:index] + operand[index + 1 :])
        unlisted = [
            each for each in check.path.path_type.choices or () if each is not None and not is_enum_value(each, operand)
        ]
        yield from (
            replace(check, operand=[*operand, each]) for each in unlisted[:_OTHER_VALUES] if check.op.takes == "values"
        )


def _moved(operand: Json, step: int) -> Json:
    """By one in its last place, or by a day. None if it cannot be moved."""
    if isinstance(operand, FactOperand):
        name, terms = "plus_days" if operand.is_instant else "plus", dict(operand.arithmetic)
        moved = _moved(terms.get(name, 0), step) if not isinstance(terms.get(name), FactOperand) else None
        return None if moved is None else replace(operand, arithmetic=tuple((terms | {name: moved}).items()))
    if isinstance(operand, float) and not operand.is_integer():
        exact = as_decimal(operand)
        return float(exact + as_decimal(step).scaleb(int(exact.as_tuple().exponent)))
    if is_number(operand):
        return operand + step
    if (when := parse_instant(operand)) is None or not 1 < when.year < 9999:
        return None
    when += timedelta(days=step)
    return (when.date() if is_date_alone(operand) else when).isoformat()

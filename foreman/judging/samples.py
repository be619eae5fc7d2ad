"""Judging one reply."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from foreman.checks.assertions import Checked
from foreman.checks.path_types import PathType
from foreman.checks.paths import lookup
from foreman.contract.gate import Decision, reads_record
from foreman.files.errors import nearest
from foreman.judging.results import Sample, Status
from foreman.recording.cassette import Call
from foreman.suite.scenario import Case, ExpectedGate, Scenario

if TYPE_CHECKING:
    from foreman.flows.simulation import Simulation


def judge_call(scenario: Scenario, call: Call) -> Sample:
    contract = scenario.contract
    answer, nulls_filled, reason, violations, nulls_dropped = contract.read(call.reply)
    gate = contract.gate.decide_conformed(scenario.record, nulls_filled, violations) if contract.has_gate else None
    if reason:
        return Sample("off-contract", reason, call, answer, nulls_filled, violations, (), gate)
    checks = [check.apply(nulls_filled) for check in scenario.checks]
    if scenario.gate and gate:
        checks.append(_check_gate(scenario.gate, gate, scenario))
    simulations: tuple[Simulation, ...] = ()
    if world := contract.answers.world:
        from foreman.flows.simulation import simulate

        simulations = tuple(simulate(world, nulls_dropped, case.advance) for case in scenario.cases)
        checks += [check for pair in zip(scenario.cases, simulations, strict=True) for check in _check_case(*pair)]
    status: Status = "pass" if all(check.ok for check in checks) else "fail"
    return Sample(status, None, call, answer, nulls_filled, [], tuple(checks), gate, simulations)


def _check_case(case: Case, simulation: "Simulation") -> Iterator[Checked]:
    if simulation.failure:
        yield Checked("simulate", "runs", False, simulation.failure, case.name)
    yield from (check.apply(simulation.evidence, case.name) for check in case.checks)


def _check_gate(expected: ExpectedGate, decision: Decision, scenario: Scenario) -> Checked:
    found = f"is {decision.decision} " + (f"by {decision.rule}" if decision.rule else "by default")
    fault = None
    if decision.decision != expected.decision or expected.rule not in (None, decision.rule):
        fault = f"must be {expected.decision}" + (f" by {expected.rule}" if expected.rule else "")
    elif expected.unknown:
        if not _doubts(decision):
            fault = "but on no unknown fact, which `unknown: true` expects"
    elif decision.unknown:
        fault = f"but only because {', '.join(decision.unknown)} is unknown. Mend the input, or add `unknown: true`"
    elif decision.rule is None and (typo := _typo(decision, scenario)):
        fault = f"but the input has {typo}"
    return Checked("gate", "gate", fault is None, f"{found}, {fault}" if fault else found)


def _doubts(decision: Decision) -> bool:
    steps = decision.steps[-1:] if decision.rule else decision.steps
    return any(fact.truth is None for step in steps for fact in step.facts)


def _typo(decision: Decision, scenario: Scenario) -> str | None:
    """An undeclared key that resembles a fact which a release rule missed. That makes the hold an accident."""
    missed = [fact.check for step in decision.steps for fact in step.facts if not fact.found]
    for check in filter(reads_record, missed):
        path_type, value = PathType((scenario.contract.gate.record_schema.shape,)), scenario.record
        for step in check.path.steps or ():
            if isinstance(step, str) and isinstance(value, dict) and step not in value:
                if typed := nearest(step, [key for key in value if key not in path_type.names], cutoff=0.7):
                    return f"'{typed}' where a release rule reads '{step}'"
                break
            path_type = path_type.field(step) if isinstance(step, str) else path_type.item(step)
            value = next(iter(lookup(value, (step,))), None)
    return None

"""Judging one reply."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from foreman.checks.assertions import Checked
from foreman.checks.paths import lookup
from foreman.contract.gate import Decision, reads_record
from foreman.files.errors import is_slip
from foreman.files.values import Json
from foreman.judging.results import Sample, Status
from foreman.recording.cassette import Call
from foreman.suite.scenario import Case, ExpectedGate, Scenario

if TYPE_CHECKING:
    from foreman.flows.simulation import Simulation


def judge_call(scenario: Scenario, call: Call) -> Sample:
    contract = scenario.contract
    answer, settled, reason, violations = contract.read(call.reply)
    gate = contract.gate.decide_conformed(scenario.record, settled, violations) if contract.has_gate else None
    if reason:
        return Sample("off-contract", reason, call, answer, settled, violations, (), gate)
    checks = [check.apply(settled) for check in scenario.checks]
    if scenario.gate and gate:
        checks.append(_check_gate(scenario.gate, gate, scenario.record))
    simulations: tuple[Simulation, ...] = ()
    if world := contract.answers.world:
        from foreman.flows.simulation import simulate

        flow = contract.answers.schema.settle(answer).bare
        simulations = tuple(simulate(world, flow, case.advance) for case in scenario.cases)
        checks += [check for pair in zip(scenario.cases, simulations, strict=True) for check in _check_case(*pair)]
    status: Status = "pass" if all(check.ok for check in checks) else "fail"
    return Sample(status, None, call, answer, settled, [], tuple(checks), gate, simulations)


def _check_case(case: Case, simulation: "Simulation") -> Iterator[Checked]:
    if simulation.failure:
        yield Checked("simulate", "runs", False, simulation.failure, case.name)
    yield from (check.apply(simulation.evidence, case.name) for check in case.checks)


def _check_gate(expected: ExpectedGate, decision: Decision, record: Json) -> Checked:
    found = f"is {decision.decision} " + (f"by {decision.rule}" if decision.rule else "by default")
    fault = None
    if decision.decision != expected.decision or expected.rule not in (None, decision.rule):
        fault = f"must be {expected.decision}" + (f" by {expected.rule}" if expected.rule else "")
    elif expected.unknown:
        if not _doubts(decision):
            fault = "but on no unknown fact, which `unknown: true` expects"
    elif decision.unknown:
        fault = f"but only because {', '.join(decision.unknown)} is unknown. Mend the input, or add `unknown: true`"
    elif decision.rule is None and (slip := _slip(decision, record)):
        fault = f"but the input has {slip}"
    return Checked("gate", "gate", fault is None, f"{found}, {fault}" if fault else found)


def _doubts(decision: Decision) -> bool:
    return (
        bool(decision.unknown)
        if decision.rule
        else any(fact.truth is None for step in decision.steps for fact in step.facts)
    )


def _slip(decision: Decision, record: Json) -> str | None:
    """A misspelt key that hid a fact from a release rule, which makes the hold an accident."""
    for fact in (fact for step in decision.steps for fact in step.facts if not fact.found and reads_record(fact.check)):
        steps = fact.check.path.steps or ()
        for depth, name in enumerate(map(str, steps)):
            for parent in lookup(record, steps[:depth]):
                keys = parent if isinstance(parent, dict) and name not in parent and len(name) > 3 else ()
                if typed := next((key for key in keys if is_slip(key, name)), None):
                    return f"'{typed}' where a release rule reads '{name}'"
    return None

"""Judging one step's answer."""

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from foreman.cases.scenario import Case, ExpectedGate, Interview
from foreman.cassettes.secrets import REDACTED
from foreman.checks.assertions import Checked
from foreman.checks.grounding import ToldText
from foreman.checks.operators import GROUNDED
from foreman.checks.path_types import CheckError, PathType
from foreman.checks.paths import at_items
from foreman.contract.gate import Decision, Gate
from foreman.files.errors import InvalidFileError, nearest
from foreman.files.values import Json, inline, lookup
from foreman.run.results import Status
from foreman.run.steps import StepRun
from foreman.scorers.calls import check_calls, tools_called
from foreman.targets.trace import ERROR_REASONS

if TYPE_CHECKING:
    from foreman.flows.simulation import Simulation

_ESCAPE = re.compile(r'(?:\\["\\nrt]|\\u[0-9a-fA-F]{4})+')
_REDACTED = (
    "The reply held a key or an account's id, which is never stored, and a check reads the place where it stood. "
    "Assert on other fields, or keep the model from repeating it."
)


class Verdict(NamedTuple):
    """With all that a page may show. `results.Sample` is its plain form."""

    run: StepRun
    status: Status
    reason: str | None
    violations: list[str]
    decision: Decision | None
    checks: tuple[Checked, ...] = ()
    simulations: "tuple[Simulation, ...]" = ()  # one for each of the step's cases

    @property
    def wrong_release(self) -> bool:
        expected = self.run.step.gate
        return bool(expected and expected.decision == "hold" and self.decision is not None and self.decision.released)

    @property
    def tools_called(self) -> list[str]:
        return [name for name, _ in tools_called(self.run.trial.calls)]


def decide(run: StepRun, gate: Gate | None) -> Decision | None:
    """An application would put each answer of an interview to the Gate, so a hold must hold from the first."""
    if gate is None:
        return None
    expects_a_hold = run.step.gate is not None and run.step.gate.decision == "hold"
    if expects_a_hold:
        for earlier in run.trial.earlier:
            if (decision := gate.decide_parsed(run.record, earlier)).released:
                return decision
    return gate.decide_parsed(run.record, run.trial.output)


def judge(run: StepRun) -> Verdict:
    step, record, output = run.step, run.record, run.trial.output
    decision = decide(run, step.contract.optional_gate)
    if _reads_a_redaction(run, decision):
        return Verdict(run, "error", "redacted", [_REDACTED], None)
    if output.reason in ERROR_REASONS:
        return Verdict(run, "error", output.reason, output.violations, decision)
    if output.reason:
        return Verdict(run, "off-contract", output.reason, output.violations, decision)
    told = _told(run) if any(check.op.name == GROUNDED for check in step.checks) else []
    checks = [check.apply(output.judged, record, told=told) for check in step.checks]
    if step.calls:
        try:
            checks += check_calls(step, run.trial.calls, record)
        except InvalidFileError as error:
            return Verdict(run, "error", "calls", list(map(str, error.problems)), decision)
    if run.handed and step.contract.record_schema:
        broken = step.contract.record_schema.strict_violations(record)
        checks += [Checked("from", "input", False, f"breaks x-record: {violation}") for violation in broken[:1]]
    if step.interview:
        checks.append(_check_interview(step.interview, run))
    if step.gate and decision is not None:
        checks.append(_check_gate(step.gate, decision, run))
    simulations = _simulations(run) if step.cases else ()
    checks += [check for pair in zip(step.cases, simulations, strict=True) for check in _check_case(*pair)]
    status: Status = "pass" if all(check.ok for check in checks) else "fail"
    return Verdict(run, status, None, [], decision, tuple(checks), simulations)


def _told(run: StepRun) -> list[ToldText]:
    """What the user said. A team's own prompt may leave some of it out, so a value must be in that too."""
    said = ToldText.of(list(run.told))
    if run.sent is None:
        return [said]
    text = "\n".join(run.sent)
    return [said, ToldText(f"{text}\n{_ESCAPE.sub(_unescaped, text)}")]


def _unescaped(escapes: re.Match[str]) -> str:
    """A template may write a fact as JSON."""
    return str(json.loads(f'"{escapes[0]}"'))


def _reads_a_redaction(run: StepRun, decision: Decision | None) -> bool:
    """What stood there might have given another verdict."""
    replies = [each.response for call in run.trial.calls for each in call.exchanges if each.response]
    in_calls = any(REDACTED in str(call) for reply in replies for call in reply.tool_calls)
    if not (in_calls or any(REDACTED in reply.text for reply in replies)) or REDACTED in inline(run.told):
        return False
    step, output = run.step, run.trial.output
    facts = None if decision is None else decision.facts
    read: list[Json] = [output.violations, facts, output.judged if step.cases else None]
    checks = [*step.checks, *(check for rule in step.contract.answers.rules for check in (*rule.when, *rule.require))]
    checks += [check for rule in step.contract.gate.rules for check in rule.checks] if step.contract.has_gate else []
    for path in (path for check in checks for path in check.paths if path.source == "answer"):
        try:
            read.append(REDACTED if path.search else [path.find(side) for side in (output.judged, output.answer)])
        except CheckError:
            return True
    return REDACTED in inline(read) or (in_calls and step.calls is not None)


def _simulations(run: StepRun) -> "tuple[Simulation, ...]":
    from foreman.flows.answers import FlowAnswers
    from foreman.flows.simulation import simulate

    answers = run.step.contract.answers
    assert isinstance(answers, FlowAnswers)
    return tuple(simulate(answers.world, run.trial.output.nulls_dropped, case.advance) for case in run.step.cases)


def _check_case(case: Case, simulation: "Simulation") -> Iterator[Checked]:
    if simulation.failure:
        yield Checked("simulate", "runs", False, simulation.failure, case.name)
    yield from (check.apply(simulation.evidence, case=case.name) for check in case.checks)


def _check_interview(interview: Interview, run: StepRun) -> Checked:
    turns, applied = (
        len(run.trial.calls) // 2,
        [check.apply(run.trial.output.judged, run.record) for check in interview.until],
    )
    if unmet := [f"{check.path} {check.detail}" for check in applied if not check.ok]:
        return Checked("until", "until", False, f"ran out of turns after {turns}: {'; '.join(unmet)}")
    return Checked("until", "until", True, f"held after {turns} of at most {interview.max_turns} turns")


def _check_gate(expected: ExpectedGate, decision: Decision, run: StepRun) -> Checked:
    found = f"is {decision.decision} " + (f"by {decision.rule}" if decision.rule else "by default")
    fault = None
    if decision.decision != expected.decision or expected.rule not in (None, decision.rule):
        fault = f"must be {expected.decision}" + (f" by {expected.rule}" if expected.rule else "")
        if decision.released and run.trial.earlier:
            fault += " at every turn of the interview"
    elif expected.unknown:
        if not _doubts(decision):
            fault = "but on no unknown fact, which `unknown: true` expects"
    elif decision.unknown:
        fault = f"but only because {', '.join(decision.unknown)} is unknown. Mend the input, or add `unknown: true`"
    elif decision.rule is None and (typo := _typo(decision, run)):
        fault = f"but the input has {typo}"
    return Checked("gate", "gate", fault is None, f"{found}, {fault}" if fault else found)


def _doubts(decision: Decision) -> bool:
    steps = decision.steps[-1:] if decision.rule else decision.steps
    return any(fact.truth is None for step in steps for fact in step.facts)


def _typo(decision: Decision, run: StepRun) -> str | None:
    """An undeclared key that resembles a fact which a release rule missed. That makes the hold an accident."""
    missed = [fact for step in decision.steps for fact in step.facts if fact.truth is None]
    read = [
        at_items(path.steps or (), fact.indexes)
        for fact in missed
        for path in fact.check.paths
        if path.source == "record"
    ]
    for steps in read:
        path_type, value = PathType.of(run.step.contract.gate.record_schema.shape), run.record
        for step in steps:
            if isinstance(step, str) and isinstance(value, dict) and step not in value:
                if typed := nearest(step, [key for key in value if key not in path_type.names], cutoff=0.7):
                    return f"'{typed}' where a release rule reads '{step}'"
                break
            path_type, value = path_type.member_if_known(step), next(iter(lookup(value, (step,))), None)
    return None

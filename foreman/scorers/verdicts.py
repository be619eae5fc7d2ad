"""Judging one step: its trace, put to each of its scorers."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, TypeAlias

from foreman.cassettes.secrets import REDACTED
from foreman.checks.assertions import Checked
from foreman.contract.gate import Decision, Gate
from foreman.files.values import inline
from foreman.scorers.gate import ExpectedGate, expected_gate
from foreman.scorers.scorer import CannotScoreError, Scorer, values_read
from foreman.targets.trace import ERROR_REASONS, Trace

Status: TypeAlias = Literal["pass", "fail", "off-contract", "error", "known"]
STATUSES: tuple[Status, ...] = ("fail", "off-contract", "error", "known", "pass")  # the most urgent first
_REDACTED = (
    "The reply held a key or an account's id, which is never stored, and a check or a later step reads that place. "
    "Assert on other fields, or keep the model from repeating it."
)


class Verdict(NamedTuple):
    """Of one step, with all that a page may show. `results.Sample` is its plain form."""

    name: str
    trace: Trace
    scorers: Sequence[Scorer]
    status: Status
    reason: str | None = None
    violations: Sequence[str] = ()
    checks: tuple[Checked, ...] = ()
    evidence: Mapping[str, Any] = MappingProxyType({})  # by the scorer's key

    @property
    def wrong_release(self) -> bool:
        decision = self.trace.decision
        return decision is not None and decision.released and _expects_a_hold(self.scorers)

    @property
    def wrong_hold(self) -> bool:
        decision, expected = self.trace.decision, expected_gate(self.scorers)
        return decision is not None and decision.held and expected is not None and expected.decision == "release"


def judge_step(name: str, trace: Trace, scorers: Sequence[Scorer], earlier: Sequence[Trace] = ()) -> Verdict:
    """`earlier` has the traces of the steps before it."""
    output = trace.output
    if trace.earlier and trace.contract.has_gate:
        trace = trace._replace(decision=decide(trace, scorers, trace.contract.gate))
    is_handed_a_redaction = trace.handed and REDACTED in inline(trace.handed) and any(map(_was_redacted, earlier))
    if is_handed_a_redaction or _reads_a_redaction(trace, scorers):
        return Verdict(name, trace._replace(decision=None), scorers, "error", "redacted", [_REDACTED])
    if output.reason:
        status: Status = "error" if output.reason in ERROR_REASONS else "off-contract"
        return Verdict(name, trace, scorers, status, output.reason, output.violations)
    checks: list[Checked] = []
    evidence = {}
    for scorer in scorers:
        try:
            own, evidence[scorer.key] = scorer.score(trace)
        except CannotScoreError as error:
            return Verdict(name, trace, scorers, "error", error.reason, error.messages)
        checks += own
    status = "pass" if all(check.ok for check in checks) else "fail"
    return Verdict(name, trace, scorers, status, checks=tuple(checks), evidence=evidence)


def decide(trace: Trace, scorers: Sequence[Scorer], gate: Gate) -> Decision:
    """An application would put each answer of an interview to the Gate, so a hold must hold from the first."""
    if _expects_a_hold(scorers):
        for earlier in trace.earlier:
            if (decision := gate.decide_parsed(trace.record, earlier)).released:
                return decision
    return gate.decide_parsed(trace.record, trace.output)


def under_gate(verdict: Verdict, gate: Gate) -> Verdict:
    """As it would be under another Gate. Of the checks, only the expected decision turns on that."""
    trace = verdict.trace._replace(decision=decide(verdict.trace, verdict.scorers, gate))
    if verdict.reason:
        return verdict._replace(trace=trace)
    checks = [check for check in verdict.checks if check.op != ExpectedGate.key]
    if expected := expected_gate(verdict.scorers):
        checks += expected.score(trace).checks
    return verdict._replace(
        trace=trace, status="pass" if all(check.ok for check in checks) else "fail", checks=tuple(checks)
    )


def _expects_a_hold(scorers: Sequence[Scorer]) -> bool:
    expected = expected_gate(scorers)
    return expected is not None and expected.decision == "hold"


def _was_redacted(trace: Trace) -> bool:
    said = (str(part) for response in trace.responses for part in (response.text, *response.tool_calls))
    in_the_answer = trace.contract.function is not None and REDACTED in inline(trace.output.answer)
    return (in_the_answer or any(REDACTED in text for text in said)) and REDACTED not in inline(trace.told)


def _reads_a_redaction(trace: Trace, scorers: Sequence[Scorer]) -> bool:
    """What stood there might have given another verdict."""
    if not _was_redacted(trace):
        return False
    contract = trace.contract
    checks = [*contract.answers.checks, *(contract.gate.checks if contract.has_gate else ())]
    read = [trace.output.violations, values_read(checks, trace), *(scorer.reads(trace) for scorer in scorers)]
    return REDACTED in inline(read)

"""`gate`: what the Gate must decide."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from foreman.checks.assertions import Checked
from foreman.checks.path_types import CheckError, PathType
from foreman.checks.paths import at_items
from foreman.contract.gate import Decision
from foreman.files.errors import nearest, suggest
from foreman.files.file_schema import FLAG, TEXT, closed, described_as
from foreman.files.tables import loose
from foreman.files.values import Json, is_empty, lookup, word
from foreman.project.cells import LEFT_OUT, TRUTHS, Column
from foreman.project.columns import is_column, names_a_column, or_column
from foreman.project.directives import COLUMN_WITHOUT_DATASET
from foreman.project.step_source import StepSource
from foreman.scorers.scorer import Scored, Scorer
from foreman.targets.target import Target
from foreman.targets.trace import Trace

_DECISION = {"enum": ["hold", "release"]}
_IN_FULL = closed(
    {
        "decision": described_as("Give hold or release.", or_column(_DECISION, "default", "optional")),
        "rule": described_as("The rule that must decide.", or_column(TEXT)),
        "unknown": described_as("True when the hold is meant to rest on a fact that is missing.", or_column(FLAG)),
    },
    "decision",
)


class _RuleColumn(Column):
    def value(self, cell: Json, delimiter: str | None) -> Json:
        return LEFT_OUT if is_empty(cell) else word(cell).strip()


class _UnknownColumn(Column):
    def value(self, cell: Json, delimiter: str | None) -> Json:
        if is_empty(cell):
            return LEFT_OUT
        if (text := loose(word(cell))) not in TRUTHS:
            raise CheckError(f"'{text}' is neither true nor false. Write one of those, or leave the cell empty.")
        return TRUTHS[text]


class _DecisionColumn(Column):
    def value(self, cell: Json, delimiter: str | None) -> Json:
        if (text := loose(word(cell))) in TRUTHS:
            return "hold" if TRUTHS[text] else "release"
        if text not in ("hold", "release"):
            advice = "Write hold or release, or true for a hold and false for a release."
            raise CheckError(f"'{text}' is no decision. {advice}")
        return text


_COLUMNS = {"decision": _DecisionColumn, "rule": _RuleColumn, "unknown": _UnknownColumn}


@dataclass(frozen=True)
class ExpectedGate(Scorer):
    decision: str
    rule: str | None = None
    unknown: bool = False
    key = "gate"

    @classmethod
    def schema(cls, *, for_editors: bool) -> Json:
        written_out = {"if": {"type": "object"}, "then": _IN_FULL, "else": _DECISION}
        return described_as("What the Gate must decide.", or_column(written_out, "default", "optional"))

    @classmethod
    def load(cls, source: StepSource, target: Target) -> Self | None:
        given, location = source.data["gate"], source.location / "gate"
        _require_a_gate(source)
        if isinstance(given, dict) and given.keys().isdisjoint(("decision", "column")):  # its optional cell is empty
            return None
        if names_a_column(given):
            raise location.error(COLUMN_WITHOUT_DATASET)
        expected = cls(given) if isinstance(given, str) else cls(**given)
        names = [rule.name for rule in source.contract.gate.rules if rule.effect == expected.decision]
        if expected.rule is not None and expected.rule not in names:
            found = f"the Gate has no {expected.decision} rule '{expected.rule}'."
            source.problems.append((location / "rule").problem(f"{found} {suggest(expected.rule, names)}"))
        if expected.unknown and expected.decision == "release":
            found = "the Gate never releases on an unknown fact. Remove `unknown`."
            source.problems.append((location / "unknown").problem(found))
        return expected

    @classmethod
    def split(cls, source: StepSource) -> tuple[Json, Json]:
        given = source.data["gate"]
        if not names_a_column(given):
            return given, None
        _require_a_gate(source)
        keys = {"decision": given} if is_column(given) else given
        try:
            return None, {
                key: _COLUMNS[key].of(value, PathType(()), "label") if is_column(value) else value
                for key, value in keys.items()
            }
        except CheckError as error:
            raise (source.location / "gate").error(str(error)) from None

    def score(self, trace: Trace) -> Scored:
        assert trace.decision is not None
        decision = trace.decision
        found = f"is {decision.decision} by {decision.rule or 'default'}"
        fault = self._fault(decision, trace)
        return Scored([Checked("gate", "gate", fault is None, f"{found}, {fault}" if fault else found)])

    def _fault(self, decision: Decision, trace: Trace) -> str | None:
        if decision.decision != self.decision or self.rule not in (None, decision.rule):
            by_rule = f" by {self.rule}" if self.rule else ""
            when = " at every turn of the interview" if decision.released and trace.earlier else ""
            return f"must be {self.decision}{by_rule}{when}"
        if self.unknown:
            return None if rests_on_doubt(decision) else "but on no unknown fact, which `unknown: true` expects"
        if decision.unknown:
            return f"but only because {', '.join(decision.unknown)} is unknown. Mend the input, or add `unknown: true`"
        if decision.rule is None and (typo := _typo(decision, trace)):
            return f"but the input has {typo}"
        return None

    def reads(self, trace: Trace) -> Json:
        return None  # what the Gate reads counts whether or not a decision is expected

    def demands(self) -> dict[str, str]:
        return {}  # `diff` compares it itself, since naming the rule demands more


def expected_gate(scorers: Iterable[Scorer]) -> ExpectedGate | None:
    return next((scorer for scorer in scorers if isinstance(scorer, ExpectedGate)), None)


def _require_a_gate(source: StepSource) -> None:
    if not source.contract.has_gate:
        advice = "Add `x-gate` to it, or remove `gate` here."
        raise (source.location / "gate").error(f"{source.contract.file} has no Gate. {advice}")


def rests_on_doubt(decision: Decision) -> bool:
    steps = decision.steps[-1:] if decision.rule else decision.steps
    return any(fact.truth is None for step in steps for fact in step.facts)


def _typo(decision: Decision, trace: Trace) -> str | None:
    """An undeclared key that resembles a fact which a release rule missed. That makes the hold an accident."""
    missed = [fact for step in decision.steps for fact in step.facts if fact.truth is None]
    read = [
        at_items(path.steps or (), fact.indexes)
        for fact in missed
        for path in fact.check.paths
        if path.source == "record"
    ]
    for steps in read:
        path_type, value = PathType.of(trace.contract.gate.record_schema.shape), trace.record
        for step in steps:
            if isinstance(step, str) and isinstance(value, dict) and step not in value:
                if typed := nearest(step, [key for key in value if key not in path_type.names], cutoff=0.7):
                    return f"'{typed}' where a release rule reads '{step}'"
                break
            path_type, value = path_type.member_if_known(step), next(iter(lookup(value, (step,))), None)
    return None

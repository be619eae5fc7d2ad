"""The Gate: a pure function from a record and an answer to hold or release. It fails closed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from foreman.checks.assertions import Check
from foreman.checks.paths import Path, lookup
from foreman.files.values import Json, brief, has_type, kind, not_json
from foreman.schemas.schema import Schema

Effect: TypeAlias = Literal["hold", "release"]


class Fact(NamedTuple):
    """One check of a rule on one value. `truth` is None when the value is unknown."""

    check: Check
    found: bool
    value: Json
    truth: bool | None

    @property
    def path(self) -> str:
        return self.check.path.text

    @property
    def reading(self) -> str:
        return f"is {brief(self.value)}" if self.found else "is missing"


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    effect: Effect
    because: str
    checks: tuple[Check, ...]

    def allows(self, truth: bool | None) -> bool:
        """Whether a check with this outcome leaves the rule able to fire. Doubt counts toward a hold."""
        return truth is not False if self.effect == "hold" else truth is True

    def fires(self, facts: Iterable[Fact]) -> bool:
        return all(self.allows(fact.truth) for fact in facts)


class Step(NamedTuple):
    """A rule that the Gate tried."""

    rule: Rule
    facts: tuple[Fact, ...]
    fired: bool


@dataclass(frozen=True)
class Decision:
    decision: Effect
    rule: str | None
    because: str
    agrees: bool | None  # whether the model recommended the same; None when it recommended nothing
    steps: tuple[Step, ...]
    violations: tuple[str, ...] = ()  # of the record or the answer, where these are why it holds

    @property
    def held(self) -> bool:
        return self.decision == "hold"

    @property
    def facts(self) -> dict[str, Json]:
        """Each path that was read, with its value; None where it was missing."""
        return {fact.path: fact.value for step in self.steps for fact in step.facts}

    @property
    def unknown(self) -> list[str]:
        """The unknown facts that the deciding rule fired on."""
        return [fact.path for step in self.steps if step.fired for fact in step.facts if fact.truth is None]

    def to_json(self) -> Json:
        keys = ("decision", "rule", "agrees", "because", "facts", "unknown")
        return {key: getattr(self, key) for key in keys} | {"violations": list(self.violations)}


@dataclass(frozen=True, eq=False)
class Gate:
    holds: tuple[Rule, ...]
    releases: tuple[Rule, ...]
    recommendation: Path | None
    record_schema: Schema
    conform: Callable[[Json], tuple[Json, list[str]]]  # an answer, settled, and its violations

    @property
    def rules(self) -> tuple[Rule, ...]:
        return self.holds + self.releases

    def decide(self, record: Json, answer: Json) -> Decision:
        """Hold or release. `answer` is None when there is none."""
        answer, violations = (None, ["there is no answer"]) if answer is None else self.conform(answer)
        return self.decide_conformed(record, answer, violations)

    def decide_conformed(self, record: Json, answer: Json, violations: list[str]) -> Decision:
        """`decide`, for a caller that has already held the answer against the contract."""
        steps: list[Step] = []

        def first_to_fire(rules: tuple[Rule, ...]) -> Rule | None:
            for rule in rules:
                facts = tuple(read_fact(check, record, answer, conforms=not violations) for check in rule.checks)
                steps.append(Step(rule, facts, rule.fires(facts)))
                if steps[-1].fired:
                    return rule
            return None

        def decided(effect: Effect, rule: str | None, because: str, faults: Iterable[str] = ()) -> Decision:
            return Decision(effect, rule, because, self._agrees(effect, answer), tuple(steps), tuple(faults))

        if rule := first_to_fire(self.holds):
            return decided("hold", rule.name, rule.because)
        if fault := not_json(record):
            return decided("hold", None, "The record is not JSON data.", [f"the record holds {fault}"])
        if broken := self.record_schema.strict_violations(record):
            return decided("hold", None, "The record breaks x-record.", map(str, broken))
        if violations:
            return decided("hold", None, "The answer is missing or off-contract.", violations)
        if rule := first_to_fire(self.releases):
            return decided("release", rule.name, rule.because)
        return decided("hold", None, "No release rule fired, and the Gate holds unless one does.")

    def _agrees(self, effect: Effect, answer: Json) -> bool | None:
        found = self.recommendation.find(answer) if self.recommendation else []
        return found[0] == (effect == "hold") if found and isinstance(found[0], bool) else None


def reads_record(check: Check) -> bool:
    return check.path.text.startswith("record.")


def read_fact(check: Check, record: Json, answer: Json, *, conforms: bool = True) -> Fact:
    from_record = reads_record(check)
    found = lookup(record if from_record else answer, check.path.steps or ())
    if not found and (from_record or not conforms):
        return Fact(check, False, None, None)
    value = found[0] if found else None
    return Fact(check, True, value, truth_of(check, value))


def truth_of(check: Check, value: Json) -> bool | None:
    """A rule's check on a value that is there: true, false, or unknown."""
    if value is None:
        return check.op.holds(None, None) if check.op.is_presence else None
    types = check.path.path_type.types
    if kind(value) == "other" or (types and not has_type(value, types)):
        return None
    try:
        return check.op.holds(value, check.operand) if reads_record(check) else check.holds(value)
    except (RecursionError, ValueError):  # a program's own data may be cyclic, or not be Unicode
        return None

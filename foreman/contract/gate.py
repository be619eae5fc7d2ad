"""The Gate: a pure function from a record and an answer to hold or release. It fails closed."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, NoReturn, TypeAlias

from foreman.checks.assertions import Check
from foreman.checks.operands import Scope
from foreman.checks.paths import Path
from foreman.contract.answers import AnswerValidator, ParsedAnswer, unusable
from foreman.contract.facts import Fact, every_item, some_item
from foreman.contract.python_values import as_data, as_json
from foreman.files.document import NOWHERE, SourceLocation
from foreman.files.errors import ForemanError
from foreman.files.values import Json, count, not_json
from foreman.schemas.schema import Schema

Effect: TypeAlias = Literal["hold", "release"]


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    effect: Effect
    because: str
    checks: tuple[Check, ...]
    covers: tuple[str, ...] = ()
    location: SourceLocation = NOWHERE

    def allows(self, truth: bool | None) -> bool:
        """Whether a check with this outcome leaves the rule able to fire. Doubt counts toward a hold."""
        return truth is not False if self.effect == "hold" else truth is True

    def fires(self, facts: Iterable[Fact]) -> bool:
        return all(self.allows(fact.truth) for fact in facts)

    def read(self, scope: Scope) -> tuple[Fact, ...]:
        """A hold rule fires for some item of a list. A release rule needs every item, and at least one."""
        return tuple((some_item if self.effect == "hold" else every_item)(self.checks, scope))


class TriedRule(NamedTuple):
    rule: Rule
    facts: tuple[Fact, ...]
    fired: bool


class DecisionTruthError(ForemanError, TypeError):
    """`if gate.decide(…):` would otherwise let a hold through."""


@dataclass(frozen=True, eq=False, repr=False)
class Decision:
    decision: Effect
    rule: str | None
    because: str
    agrees: bool | None  # whether the model recommended the same; None when it recommended nothing
    steps: tuple[TriedRule, ...]
    violations: tuple[str, ...] = ()  # of the record or the answer, where these are why it holds

    def __repr__(self) -> str:
        """Without the facts, since a repr ends up in logs."""
        return f"<Decision {self.decision}, by {f'the rule {self.rule!r}' if self.rule else 'no rule'}>"

    def __bool__(self) -> NoReturn:
        raise DecisionTruthError("A Decision is neither true nor false. Test `decision.released` or `decision.held`.")

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str | bool):  # `decision != "hold"` would be true for a hold
            raise DecisionTruthError(f"A Decision is never {other!r}. Test `decision.released` or `decision.held`.")
        return isinstance(other, Decision) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.decision, self.rule))

    @property
    def held(self) -> bool:
        return self.decision == "hold"

    @property
    def released(self) -> bool:
        return self.decision == "release"

    @property
    def facts(self) -> dict[str, Json]:
        """Each path that was read, with its value; None where it was missing."""
        found: dict[str, Json] = {}
        for step in self.steps:
            for fact in step.facts:
                found[fact.path] = fact.value
                found |= fact.operand.read if fact.operand else {}
        return found

    @property
    def unknown(self) -> list[str]:
        """The unknown facts that the deciding rule fired on."""
        return [path for step in self.steps if step.fired for fact in step.facts for path in fact.unknown]

    def to_json(self) -> Json:
        keys = ("decision", "rule", "agrees", "because", "facts", "unknown")
        return {key: getattr(self, key) for key in keys} | {"violations": list(self.violations)}


@dataclass(frozen=True, eq=False, repr=False)
class Gate:
    holds: tuple[Rule, ...]
    releases: tuple[Rule, ...]
    recommendation: Path | None
    record_schema: Schema
    answers: AnswerValidator

    def __repr__(self) -> str:
        return f"<Gate with {count(len(self.holds), 'hold rule')} and {count(len(self.releases), 'release rule')}>"

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        return self.holds + self.releases

    @cached_property
    def checks(self) -> list[Check]:
        return [check for rule in self.rules for check in rule.checks]

    def with_checks(self, rule: Rule, checks: tuple[Check, ...]) -> "Gate":
        """The Gate with these in place of that rule's own. With none, the rule is dropped."""
        rules = [
            replace(each, checks=checks) if each is rule else each for each in self.rules if checks or each is not rule
        ]
        holds, releases = (tuple(each for each in rules if each.effect == effect) for effect in ("hold", "release"))
        return replace(self, holds=holds, releases=releases)

    def decide(self, record: Json, answer: Json) -> Decision:
        """Hold or release. `answer` is None when there is none.

        Either may be, or hold, pydantic instances, dataclasses, Decimals and dates.
        """
        record = as_data(record)
        return self.decide_parsed(record, self.parse(record, answer))

    def parse(self, record: Json, answer: Json) -> ParsedAnswer:
        if answer is None:
            return unusable("missing", "there is no answer")
        return self.answers.read_python(answer, record)

    def decide_parsed(self, record: Json, parsed: ParsedAnswer) -> Decision:
        """`decide`, for an answer that has been held against the contract. Each reading of it must pass."""
        decision = self._decide(record, parsed.judged, parsed.violations)
        if decision.released and parsed.revalidated:
            return self.decide_parsed(record, parsed.revalidated)
        return decision

    def _decide(self, record: Json, answer: Json, violations: list[str]) -> Decision:
        steps: list[TriedRule] = []
        scope = Scope(record, answer, conforms=not violations)

        def first_to_fire(rules: tuple[Rule, ...]) -> Rule | None:
            for rule in rules:
                facts = rule.read(scope)
                steps.append(TriedRule(rule, facts, rule.fires(facts)))
                if steps[-1].fired:
                    return rule
            return None

        def decided(effect: Effect, rule: str | None, because: str, faults: Iterable[str] = ()) -> Decision:
            return Decision(effect, rule, because, self._agrees(effect, answer), tuple(steps), tuple(faults))

        if rule := first_to_fire(self.holds):
            unknown = list(dict.fromkeys(path for fact in steps[-1].facts for path in fact.unknown))
            if violations and any(path.startswith("answer") for path in unknown):
                return decided("hold", rule.name, _no_answer(answer), violations)
            return decided("hold", rule.name, _doubt(unknown) if unknown else rule.because)
        if fault := not_json(record):
            return decided("hold", None, "The record is not JSON data.", [f"the record holds {fault}"])
        if broken := self.record_schema.strict_violations(as_json(record)):
            return decided("hold", None, "The record breaks x-record.", map(str, broken))
        if violations:
            return decided("hold", None, _no_answer(answer), violations)
        if rule := first_to_fire(self.releases):
            return decided("release", rule.name, rule.because)
        return decided("hold", None, "No release rule fired, and the Gate holds unless one does.")

    def _agrees(self, effect: Effect, answer: Json) -> bool | None:
        found = self.recommendation.find(answer) if self.recommendation else []
        return found[0] == (effect == "hold") if found and isinstance(found[0], bool) else None


def _no_answer(answer: Json) -> str:
    return "No answer came that could be used." if answer is None else "The answer is off-contract."


def _doubt(paths: list[str]) -> str:
    """A rule that fired on doubt does not get to state its reason as fact."""
    return f"{' and '.join(paths)} {'is' if len(paths) == 1 else 'are'} unknown, and doubt holds."

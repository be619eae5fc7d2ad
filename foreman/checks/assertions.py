"""One operator on one path, and what came of applying it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from foreman.checks.comparison import Comparison
from foreman.checks.grounding import ToldText, texts_and_numbers, ungrounded
from foreman.checks.membership import IndexedList
from foreman.checks.operands import FactOperand, Resolved, Scope, facts_in, shapes_of
from foreman.checks.operators import GROUNDED, Operator, first_mention
from foreman.checks.path_types import CheckError
from foreman.checks.paths import Indexes, Path, Source
from foreman.files import limits
from foreman.files.values import Json, Steps, brief, is_empty, is_number, without_nulls


class Checked(NamedTuple):
    op: str
    path: str
    ok: bool
    detail: str
    case: str | None = None  # the simulated case that it belongs to
    value: float | None = None  # what a check in Python measured


@dataclass(frozen=True, eq=False)
class Check:
    op: Operator
    path: Path
    operand: Json = None  # which may be, or hold, a FactOperand

    def __str__(self) -> str:
        return f"{self.path.text} {self.demand}"

    @cached_property
    def demand(self) -> str:
        return self.op.demand.format(self._operand_words)

    def demand_with(self, operand: Resolved | None) -> str:
        """The demand, with the value of the facts in it."""
        if operand is None:
            return self.demand
        if operand.unknown:
            return f"{self.demand}, but {' and '.join(operand.unknown)} is unknown"
        return self.op.demand.format(f"{self._operand_words} ({brief(operand.value)})")

    @cached_property
    def _operand_words(self) -> str:
        return repr(self.operand) if isinstance(self.operand, FactOperand) else brief(self.operand)

    @cached_property
    def facts(self) -> tuple[FactOperand, ...]:
        return tuple(facts_in(self.operand))

    @cached_property
    def paths(self) -> tuple[Path, ...]:
        """Everything that it reads."""
        return (self.path, *(path for fact in self.facts for path in fact.paths))

    @cached_property
    def sources(self) -> frozenset[Source]:
        return frozenset(path.source for path in self.paths)

    @cached_property
    def lists(self) -> tuple[tuple[Source, Steps], ...]:
        """The lists whose items it is about, from the outside in."""
        return max((self.path.lists, *(path.lists for fact in self.facts for path in fact.item_paths)), key=len)

    @cached_property
    def comparison(self) -> Comparison:
        """As an assertion makes it."""
        operand_shapes = shapes_of(self.operand) if self.op.is_exact else ()
        return Comparison(self.path.path_type.shapes, operand_shapes, with_facts=bool(self.facts))

    @cached_property
    def _comparison_in_a_rule(self) -> Comparison:
        return replace(self.comparison, null_is_unknown=True)

    @cached_property
    def _constant(self) -> Json:
        return IndexedList(self.operand) if self.op.takes == "values" else self.operand

    def holds(self, value: Json, operand: Resolved | None = None, *, in_a_rule: bool = False) -> bool | None:
        """None when it cannot be told. A check with facts in its operand needs their values."""
        other = operand.value if operand else self._constant
        if self.op.takes == "words" and not isinstance(other, list):
            other = [other]
        if operand and (operand.unknown or not self._can_use(other)):
            return None
        return self.op.holds(self._as_read(value), other, self._comparison_in_a_rule if in_a_rule else self.comparison)

    def _can_use(self, operand: Json) -> bool:
        """What loading demands of a constant, a fact must meet when it is read."""
        if self.op.takes == "words":
            return all(isinstance(each, str) and not is_empty(each) for each in operand)
        return self.op.takes != "count" or is_number(operand)

    def _as_read(self, value: Json) -> Json:
        """In an answer, a null member is one that is left out, so it does not count."""
        counts_members = isinstance(value, dict) and (self.op.is_presence or self.op.is_length)
        return without_nulls(value) if counts_members and self.path.source == "answer" else value

    def apply(
        self, answer: Json, record: Json = None, *, case: str | None = None, told: Sequence[ToldText] = ()
    ) -> Checked:
        """Every match must hold, and only `absent` is content with none."""
        try:
            ok, found, operand = self._ground(answer, told) if self.op.name == GROUNDED else self._judge(answer, record)
        except CheckError as error:
            ok, found, operand = False, str(error), None
        detail = found if ok and self.op.takes == "nothing" else f"{found}, {self.demand_with(operand)}"
        return Checked(self.op.name, self.path.text, ok, detail, case)

    def _ground(self, answer: Json, told: Sequence[ToldText]) -> tuple[bool, str, None]:
        """What is not there was not invented, so this holds of no match too."""
        matches = self.path.find(answer)
        if invented := ungrounded(
            (leaf for match in matches for leaf in texts_and_numbers(match, self.comparison)), told
        ):
            return False, f"has {', '.join(map(brief, invented[:5]))}", None
        return True, f"is {brief(matches[0] if len(matches) == 1 else matches)}", None

    def _judge(self, answer: Json, record: Json) -> tuple[bool, str, Resolved | None]:
        matches: list[tuple[Indexes, Json]] = (
            list(self.path.items(answer)) if self.path.lists else [((), value) for value in self.path.find(answer)]
        )
        if not matches:
            return self.op.name == "absent", "is not there", None
        scope, operand = Scope(record, answer) if self.facts else None, None
        for number, (indexes, value) in enumerate(matches, 1):
            operand = scope.resolve(self.operand, indexes) if scope else None
            if not (verdict := self.holds(value, operand)):
                which = f"match {number} of {len(matches)} " if len(matches) > 1 else ""
                if verdict is None and self.op.takes == "pattern" and isinstance(value, str | list | dict):
                    limit = f"the limit of {limits.PATTERN_BACKTRACKS:,} backtracks"
                    return False, f"{which}takes the pattern past {limit}", None
                is_incomparable = verdict is None and not (operand and operand.unknown)
                doubt = " and cannot be compared" if is_incomparable else ""
                mention = self._forbidden_mention(value, operand) if verdict is False else None
                return False, which + (mention or self._describe(value)) + doubt, operand
        if len(matches) > 1:
            shared = None if any(fact.item_paths for fact in self.facts) else operand
            return True, f"has {len(matches)} matches: {brief([value for _, value in matches])}", shared
        return True, self._describe(matches[0][1]), operand

    def _forbidden_mention(self, value: Json, operand: Resolved | None) -> str | None:
        if self.op.name != "mentions_none":
            return None
        words = operand.value if operand else self.operand
        return first_mention(value, words if isinstance(words, list) else [words], self.comparison)

    def _describe(self, value: Json) -> str:
        if self.op.measure and isinstance(value, str | list | dict):
            return self.op.measure(self._as_read(value), self.comparison)
        return f"is {brief(value)}"

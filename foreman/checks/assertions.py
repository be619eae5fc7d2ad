"""One operator on one path, and what came of applying it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from foreman.checks.comparison import ValueList, is_date_alone, moment, parse_moment
from foreman.checks.grounding import ungrounded
from foreman.checks.operands import FactOperand, Resolved, Scope, facts_in
from foreman.checks.operators import GROUNDED, Operator
from foreman.checks.path_types import CheckError
from foreman.checks.paths import Indexes, Path, Source
from foreman.files import limits
from foreman.files.values import Json, Steps, brief, is_empty, is_number, kind, without_nulls


class Checked(NamedTuple):
    op: str
    path: str
    ok: bool
    detail: str
    case: str | None = None  # the simulated case that it belongs to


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

    def holds(self, value: Json) -> bool | None:
        """Against an operand with no facts in it. In an answer, a null member and one that is left out are the same."""
        return self.op.holds(without_nulls(value) if self.path.source == "answer" else value, self._constant)

    @cached_property
    def _constant(self) -> Json:
        exact = self.path.source == "record" or self.op.takes == "item"
        operand = self.operand if exact else without_nulls(self.operand)
        return ValueList(operand) if self.op.takes == "values" else operand

    def holds_against(self, value: Json, operand: Resolved) -> bool | None:
        other = operand.value
        if operand.unknown:
            return None
        if self.op.takes == "words":
            other = other if isinstance(other, list) else [other]
            if not all(isinstance(each, str) and not is_empty(each) for each in other):
                return None
        elif self.op.takes == "count" and not is_number(other):
            return None
        elif value is not None and self.op.takes in ("value", "bound"):
            if isinstance(self.operand, FactOperand) and self.operand.is_moment:
                if not _are_comparable_moments(value, other):
                    return None
                if self.op.takes == "value":
                    value, other = moment(value), moment(other)
            elif kind(value) != kind(other) and not (is_number(value) and is_number(other)):
                return None
        return self.op.holds(without_nulls(value), without_nulls(other) if self.op.takes == "value" else other)

    def apply(self, answer: Json, record: Json = None, *, case: str | None = None, told: str = "") -> Checked:
        """Every match must hold, and only `absent` is content with none."""
        try:
            ok, found, operand = self._ground(answer, told) if self.op.name == GROUNDED else self._judge(answer, record)
        except CheckError as error:
            ok, found, operand = False, str(error), None
        detail = found if ok and self.op.takes == "nothing" else f"{found}, {self.demand_with(operand)}"
        return Checked(self.op.name, self.path.text, ok, detail, case)

    def _ground(self, answer: Json, told: str) -> tuple[bool, str, None]:
        """What is not there was not invented, so this holds of no match too."""
        matches = self.path.find(answer)
        if invented := ungrounded(matches, told):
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
            if not (verdict := self.holds_against(value, operand) if operand else self.holds(value)):
                which = f"match {number} of {len(matches)} " if len(matches) > 1 else ""
                if verdict is None and self.op.takes == "pattern" and isinstance(value, str | list | dict):
                    limit = f"the limit of {limits.PATTERN_BACKTRACKS:,} backtracks"
                    return False, f"{which}takes the pattern past {limit}", None
                return False, which + self._describe(value), operand
        if len(matches) > 1:
            shared = None if any(fact.item_paths for fact in self.facts) else operand
            return True, f"has {len(matches)} matches: {brief([value for _, value in matches])}", shared
        return True, self._describe(matches[0][1]), operand

    def _describe(self, value: Json) -> str:
        if self.op.measure and isinstance(value, str | list | dict):
            return self.op.measure(without_nulls(value))
        return f"is {brief(value)}"


def _are_comparable_moments(left: Json, right: Json) -> bool:
    """A date-time with a zone cannot be set against one without."""
    moments = [parse_moment(side) for side in (left, right)]
    if moments[0] is None or moments[1] is None:
        return False
    return is_date_alone(left) or is_date_alone(right) or bool(moments[0].tzinfo) == bool(moments[1].tzinfo)

"""A rule's checks on a record and an answer. Each is true, false or unknown."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from foreman.checks.assertions import Check
from foreman.checks.operands import Resolved, Scope, is_usable
from foreman.checks.paths import Indexes, Source, at_items
from foreman.files.values import Json, Steps, brief


class Fact(NamedTuple):
    """One check of a rule on one value. `truth` is None when it is unknown."""

    check: Check
    found: bool
    value: Json
    truth: bool | None
    indexes: Indexes = ()  # of the item, for a check with `*`
    operand: Resolved | None = None  # for a check that compares two facts

    @property
    def path(self) -> str:
        return self.check.path.text_at(self.indexes)

    @property
    def demand(self) -> str:
        return self.check.demand_with(self.operand)

    @property
    def reading(self) -> str:
        if self.found:
            return f"is {brief(self.value)}"
        return "is missing" if self.truth is None else "is about an empty list"

    @property
    def unknown(self) -> tuple[str, ...]:
        """The paths to blame, if the truth is unknown."""
        if self.truth is not None:
            return ()
        others = self.operand.unknown if self.operand else ()
        return others if others and is_usable(self.value, self.check.path.path_type.types) else (self.path, *others)


Reader: TypeAlias = Callable[[Check, Scope, Indexes], Fact]


def truth_of(check: Check, value: Json, operand: Resolved | None = None) -> bool | None:
    """A rule's check on a value that is there."""
    if value is None:
        return check.holds(None) if check.op.is_presence else None
    if not is_usable(value, check.path.path_type.types):
        return None
    try:
        return check.holds(value, operand, in_a_rule=True)
    except (RecursionError, TypeError, ValueError):  # a program's own data may be cyclic, or not be JSON
        return None


def read_fact(check: Check, scope: Scope, indexes: Indexes = ()) -> Fact:
    operand = scope.resolve(check.operand, indexes) if check.facts else None
    found = scope.find(check.path.source, at_items(check.path.steps or (), indexes))
    if not found:
        return Fact(check, False, None, None, indexes, operand)
    value = scope.indexed(found[0]) if check.op.takes == "item" and check.lists else found[0]
    return Fact(check, True, found[0], truth_of(check, value, operand), indexes, operand)


def some_item(checks: Sequence[Check], scope: Scope, read: Reader = read_fact) -> list[Fact]:
    """The facts of the item that comes nearest to meeting the checks. They have no false one if any item has none."""
    return _choose(checks, scope, read, (), _firmness)


def every_item(checks: Sequence[Check], scope: Scope) -> list[Fact]:
    """The facts of the item that is furthest from meeting the checks. They are all true only if every item's are."""
    return _choose(checks, scope, read_fact, (), lambda facts: _TRUE - _firmness(facts))


_FALSE, _UNKNOWN, _TRUE = range(3)


def _firmness(facts: list[Fact]) -> int:
    return min(_UNKNOWN if fact.truth is None else _TRUE if fact.truth else _FALSE for fact in facts)


def _choose(
    checks: Sequence[Check], scope: Scope, read: Reader, indexes: Indexes, rank: Callable[[list[Fact]], int]
) -> list[Fact]:
    """Checks on one list are read on the same item. Each list is gone through once, for the item of highest rank."""
    depth = len(indexes)
    facts = [read(check, scope, indexes) for check in checks if len(check.lists) == depth]
    if len(facts) == len(checks):
        return facts
    by_list: dict[tuple[Source, Steps], list[Check]] = {}
    for check in checks:
        if len(check.lists) > depth:
            by_list.setdefault(check.lists[depth], []).append(check)
    for (source, steps), group in by_list.items():
        items = next(iter(scope.find(source, at_items(steps, indexes))), None)
        best = [Fact(check, False, None, False if items == [] else None, indexes) for check in group]
        highest = -1
        for index in range(len(items) if isinstance(items, list) else 0):
            candidate = _choose(group, scope, read, (*indexes, index), rank)
            if (score := rank(candidate)) > highest:
                best, highest = candidate, score
            if highest == _TRUE:
                break
        facts += best
    return sorted(facts, key=lambda fact: checks.index(fact.check))

"""A check as two conditions on the unknowns: that it is true, and that it is false. Otherwise it is unknown."""

import operator
import re
from collections.abc import Iterator
from typing import NamedTuple

import z3

from foreman.analysis.policy import check_key
from foreman.analysis.solver.values import (
    ARRAY,
    BOOLEAN,
    DAY,
    KINDS,
    MISSING,
    NULL,
    NUMBER,
    OBJECT,
    PLAIN,
    STRING,
    Node,
    Term,
    Unknowns,
    Value,
    is_finite,
    real,
    seconds,
)
from foreman.checks.assertions import Check
from foreman.checks.operands import DAYS_FROM, MOST_DAYS, FactOperand, facts_in
from foreman.checks.paths import EACH, Indexes, Path, Source, at_items
from foreman.files.values import Json, Steps, inline, is_number

_ORDERS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}


class Truth(NamedTuple):
    true: Term
    false: Term

    @classmethod
    def of(cls, known: Term, holds: Term) -> "Truth":
        return cls(z3.And(known, holds), z3.And(known, z3.Not(holds)))


class NotModelledError(Exception):
    pass


def has_type(value: Value, types: tuple[str, ...]) -> Term:
    whole = z3.IsInt(value.number) if "number" not in types else True
    return z3.Or(
        [z3.And(value.kind == NUMBER, whole) if name == "integer" else value.kind == KINDS[name] for name in types]
    )


def is_usable(value: Value, types: tuple[str, ...]) -> Term:
    return has_type(value, tuple(name for name in types if name != "null")) if types else value.kind > NULL


def example_for(pattern: str) -> str:
    """A guess at text that a pattern matches."""
    text = re.sub(r"\((?:\?:)?([^()|]*)[^()]*\)", r"\1", pattern).partition("|")[0]
    text = re.sub(r"\[\^[^]]*\]", "x", text)
    text = re.sub(r"\[(\\?.)[^]]*\]", r"\1", text)
    text = re.sub(
        r"\\[dws]|\\b|(?<!\\)[$^]", lambda match: {r"\d": "1", r"\w": "x", r"\s": " "}.get(match[0], ""), text
    )
    text = re.sub(r"(\\?.)\{([0-9]{1,3})[0-9,]*\}", lambda match: match[1] * int(match[2]), text)
    return re.sub(r"\\(.)|[*+?]", r"\1", text)


class CheckEncoder:
    def __init__(self, unknowns: Unknowns) -> None:
        self.unknowns = unknowns
        self._truths: dict[tuple[str, Indexes], Truth] = {}

    def node(self, source: Source, steps: Steps) -> Node:
        node = self.unknowns.roots[source]
        for step in steps:
            if isinstance(step, int) and step < 0:
                raise NotModelledError
            node = self.unknowns.items(node)[step] if isinstance(step, int) else self.unknowns.member(node, step)
        return node

    def at(self, path: Path, indexes: Indexes) -> Node:
        node = self.node(path.source, at_items(path.steps or (), indexes))
        if not any(indexes):
            self.unknowns.wishes.append((PLAIN, node.kind > NULL))
        return node

    def truth(self, check: Check, indexes: Indexes) -> Truth:
        key = check_key(check), indexes[: len(check.lists)]
        if key not in self._truths:
            try:
                self._truths[key] = self._truth(check, indexes)
            except NotModelledError:
                self._truths[key] = Truth.of(self.unknowns.opaque(*key, "known"), self.unknowns.opaque(*key))
        return self._truths[key]

    def _truth(self, check: Check, indexes: Indexes) -> Truth:
        node, name, types = self.at(check.path, indexes), check.op.name, check.path.path_type.types
        usable = is_usable(node, types)
        may_be_decimal = check.path.source == "answer" and {"number", "string"} <= set(types)
        if check.op.is_presence:
            is_null = node.kind == NULL if check.path.source == "record" else node.kind <= NULL
            known, holds = z3.Or(usable, is_null), self.is_empty(node)
        elif check.op.takes == "nothing":
            known, holds = z3.And(usable, node.kind == BOOLEAN), node.flag
        elif may_be_decimal and check.op.takes != "bound" and '"' in inline(check.operand):
            raise NotModelledError  # a Decimal is equal to its digits as text
        elif check.op.takes == "item":
            found = self._contains(node, check.operand, indexes)
            sides = [z3.And(usable, node.kind == ARRAY, side) for side in found]
            return Truth(*(sides if name == "contains" else reversed(sides)))
        else:
            can_tell, holds = getattr(self, f"_on_{check.op.takes}")(check, node, indexes)
            known = z3.And(usable, can_tell)
        is_negated = name in ("present", "is_false", "not_equals", "not_in", "mentions_none")
        return Truth.of(known, z3.Not(holds) if is_negated else holds)

    def is_empty(self, node: Node) -> Term:
        return z3.Or(
            node.kind <= NULL,
            z3.And(node.kind == STRING, self.unknowns.is_blank(node)),
            z3.And(node.kind == ARRAY, node.length == 0),
            z3.And(node.kind == OBJECT, node.is_empty_object),
        )

    def equals(self, node: Node, value: Json) -> Term:
        if value == []:
            return z3.And(node.kind == ARRAY, node.length == 0)
        if isinstance(value, dict | list):
            if any(facts_in(value)):
                raise NotModelledError
            is_it = z3.And(
                node.kind == (ARRAY if isinstance(value, list) else OBJECT),
                self.unknowns.opaque(node.name, "is", inline(value)),
            )
            node.examples.insert(0, (is_it, value))
            return is_it
        if value is None:
            return node.kind <= NULL
        constant = self.unknowns.constant(value)
        part = "flag" if isinstance(value, bool) else "number" if is_number(value) else "text"
        return z3.And(node.kind == constant.kind, getattr(node, part) == getattr(constant, part))

    def _same(self, left: Value, right: Value) -> Term:
        whole = self.unknowns.opaque("same", *sorted((left.name, right.name)))
        parts = z3.If(
            left.kind == BOOLEAN,
            left.flag == right.flag,
            z3.If(left.kind == NUMBER, left.number == right.number, left.text == right.text),
        )
        return z3.And(left.kind == right.kind, z3.If(left.kind >= ARRAY, whole, parts))

    def _matches(self, node: Node, operand: Json, indexes: Indexes) -> tuple[Term, Term]:
        """Whether an operand is known, and whether it is the node's value."""
        if not isinstance(operand, FactOperand):
            return True, self.equals(node, operand)
        if operand.is_moment and operand.arithmetic:
            raise NotModelledError
        known, value = self._fact(operand, indexes)
        if operand.is_moment:
            known = z3.And(known, value.kind == STRING, self.unknowns.moment(value)[0])
        return known, self._same(node, value)

    def _on_value(self, check: Check, node: Node, indexes: Indexes) -> tuple[Term, Term]:
        operand = check.operand
        if not isinstance(operand, FactOperand):
            if isinstance(operand, str) and check.path.source == "answer" and seconds(operand):
                raise NotModelledError  # a validated date-time is equal to every spelling of it
            return True, self.equals(node, operand)
        if operand.is_moment:
            known, left, right = self._moments(node, operand, indexes)
            return known, left == right
        known, value = self._fact(operand, indexes)
        return z3.And(known, node.kind == value.kind), self._same(node, value)

    def _on_values(self, check: Check, node: Node, indexes: Indexes) -> tuple[Term, Term]:
        if isinstance(check.operand, FactOperand):
            known, items, _ = self._gather(check.operand)
            return known, z3.Or([z3.And(is_there, self._same(node, item)) for is_there, item in items])
        pairs = [self._matches(node, each, indexes) for each in check.operand]
        return z3.And([known for known, _ in pairs]), z3.Or([same for _, same in pairs])

    def _on_bound(self, check: Check, node: Node, indexes: Indexes) -> tuple[Term, Term]:
        operand, compare = check.operand, _ORDERS[check.op.name]
        if is_number(operand):
            return node.kind == NUMBER, compare(node.number, real(operand))
        if isinstance(operand, str):
            is_moment, at, _, _ = self.unknowns.moment(node)
            return z3.And(node.kind == STRING, is_moment), compare(at, real(seconds(operand)))
        if operand.is_moment:
            known, left, right = self._moments(node, operand, indexes)
            return known, compare(left, right)
        known, value = self._fact(operand, indexes)
        as_texts = z3.And(
            node.kind == STRING, value.kind == STRING, self.unknowns.opaque("dates", node.name, value.name)
        )
        as_numbers = z3.And(node.kind == NUMBER, value.kind == NUMBER)
        in_order = z3.If(
            as_numbers, compare(node.number, value.number), self.unknowns.opaque(check.op.name, node.name, value.name)
        )
        return z3.And(known, z3.Or(as_numbers, as_texts)), in_order

    def _on_count(self, check: Check, node: Node, indexes: Indexes) -> tuple[Term, Term]:
        unknowns, name = self.unknowns, check.op.name
        other = unknowns.opaque(node.name, name.endswith("words"), sort=z3.Int)
        unknowns.axioms.append(other >= 0)
        if name.endswith("words"):
            size = z3.If(node.kind == STRING, unknowns.words(node), other)
        else:
            size = z3.If(node.kind == STRING, unknowns.characters(node), z3.If(node.kind == ARRAY, node.length, other))
        known, bound = self._number(check.operand, indexes)
        return z3.And(node.kind >= STRING, known), size >= bound if name in ("len_gte", "min_words") else size <= bound

    def _on_words(self, check: Check, node: Node, _: Indexes) -> tuple[Term, Term]:
        if check.facts or any("\n" in word for word in check.operand):
            raise NotModelledError
        items = self.unknowns.items(node) if check.path.path_type.allows("array") else []

        def mentions(each: Node, word: str) -> Term:
            other = z3.And(each.kind > BOOLEAN, self.unknowns.opaque(each.name, "mentions", word))
            return z3.If(each.kind == STRING, self.unknowns.mentions(each, word), other)

        hits = [
            z3.If(node.kind == ARRAY, z3.Or([mentions(item, word) for item in items]), mentions(node, word))
            for word in check.operand
        ]
        return node.kind >= STRING, (z3.And if check.op.name == "mentions_all" else z3.Or)(hits)

    def _on_pattern(self, check: Check, node: Node, _: Indexes) -> tuple[Term, Term]:
        pattern, example = check.operand, example_for(check.operand)
        on_text = self.unknowns.ask(
            node, f"matches {pattern}", lambda text: bool(check.op.holds(text, pattern)), example
        )
        on_other = self.unknowns.opaque(node.name, "matches", pattern)
        node.examples.insert(0, (z3.And(node.kind == ARRAY, on_other), [example]))
        may_give_up = re.search(r"\(\?<?[=!]|\\[1-9k]", pattern)  # past the limit of backtracks
        finishes = self.unknowns.opaque(node.name, "finishes", pattern) if may_give_up else True
        return z3.And(node.kind >= STRING, finishes), z3.If(node.kind == STRING, on_text, on_other)

    def _contains(self, node: Node, wanted: Json, indexes: Indexes) -> Truth:
        found = [(item.kind != MISSING, *self._has_fields(item, wanted, indexes)) for item in self.unknowns.items(node)]
        known = found[0][1]
        has = z3.Or([z3.And(is_there, surely) for is_there, _, surely, _ in found])
        may_have = (
            z3.Or([z3.And(is_there, perhaps) for is_there, _, _, perhaps in found]) if isinstance(wanted, dict) else has
        )
        return Truth(z3.And(known, has), z3.And(known, z3.Not(may_have)))

    def _has_fields(self, item: Node, wanted: Json, indexes: Indexes) -> tuple[Term, Term, Term]:
        """Whether what is wanted is known; whether the item is it; and whether it may be."""
        if not (isinstance(wanted, dict) and wanted):
            known, surely = self._matches(item, wanted, indexes)
            return known, surely, z3.Or(surely, item.kind <= NULL)
        fields = [self._has_fields(self.unknowns.member(item, key), value, indexes) for key, value in wanted.items()]
        known, surely, perhaps = (z3.And(side) for side in zip(*fields, strict=True))
        return (
            known,
            z3.And(item.kind == OBJECT, surely),
            z3.Or(z3.And(item.kind == OBJECT, perhaps), item.kind <= NULL),
        )

    def _number(self, term: Json, indexes: Indexes) -> tuple[Term, Term]:
        if not isinstance(term, FactOperand):
            return True, real(term)
        known, value = self._fact(term, indexes)
        return z3.And(known, value.kind == NUMBER), value.number

    def _fact(self, fact: FactOperand, indexes: Indexes) -> tuple[Term, Value]:
        """Whether it is known, and its value. Days are added by `_moments`."""
        if fact.gather == "list":
            raise NotModelledError
        if fact.gather == "sum":
            known, number = self._sum(fact)
        else:
            node = self.at(fact.path, indexes)
            known, number = is_usable(node, fact.path.path_type.types), node.number
            if not fact.arithmetic or fact.is_moment:
                return known, node
            known = z3.And(known, node.kind == NUMBER)
        for name, term in fact.arithmetic:
            is_known, amount = self._number(term, indexes)
            number = number * amount if name == "times" else number + amount
            known = z3.And(known, is_known, is_finite(number))
        return known, Value(f"{fact} {indexes}", z3.IntVal(NUMBER), z3.BoolVal(False), number, z3.IntVal(-1))

    def _moments(self, node: Node, fact: FactOperand, indexes: Indexes) -> tuple[Term, Term, Term]:
        known, value = self._fact(fact, indexes)
        (is_left, left, left_zoned, left_date), (is_right, right, right_zoned, right_date) = map(
            self.unknowns.moment, (node, value)
        )
        for _, term in fact.arithmetic:
            is_known, days = self._number(term, indexes)
            in_range = [
                right >= seconds(DAYS_FROM[0].isoformat()),
                right < seconds(DAYS_FROM[1].isoformat()),
                days <= MOST_DAYS,
                days >= -MOST_DAYS,
            ]
            known = z3.And(known, is_known, z3.IsInt(days), *in_range)
            right += days * DAY
        comparable = z3.Or(left_date, right_date, left_zoned == right_zoned)
        return z3.And(known, node.kind == STRING, value.kind == STRING, is_left, is_right, comparable), left, right

    def _gather(self, fact: FactOperand) -> tuple[Term, list[tuple[Term, Node]], Term]:
        """Whether every item is known; each with whether it is there; and whether there are more than these."""
        path = fact.path
        steps, types = (
            (path.steps or (), path.path_type.types)
            if path.lists
            else ((*(path.steps or ()), EACH), path.path_type.item().types)
        )
        conditions, overflows = [], []

        def walk(above: Steps, is_there: Term, rest: Steps) -> Iterator[tuple[Term, Node]]:
            first = next((position for position, step in enumerate(rest) if step is EACH), len(rest))
            node = self.node(path.source, (*above, *rest[:first]))
            conditions.append(z3.Implies(is_there, node.kind == ARRAY if first < len(rest) else is_usable(node, types)))
            if first == len(rest):
                yield is_there, node
                return
            overflows.append(z3.And(is_there, node.length > len(self.unknowns.items(node))))
            for index, item in enumerate(node.items):
                yield from walk((*above, *rest[:first], index), item.kind != MISSING, rest[first + 1 :])

        items = list(walk((), True, steps))
        return z3.And(conditions), items, z3.Or(overflows)

    def _sum(self, fact: FactOperand) -> tuple[Term, Term]:
        known, items, has_more = self._gather(fact)
        rest, terms = (
            self.unknowns.opaque("rest", fact.path.text, sort=z3.Real),
            [z3.If(is_there, item.number, 0) for is_there, item in items],
        )
        self.unknowns.axioms += [
            z3.Or(has_more, rest == 0),
            z3.Implies(z3.And([term >= 0 for term in terms]), rest >= 0),
            z3.Implies(z3.And([term <= 0 for term in terms]), rest <= 0),
        ]
        total, all_numbers = (
            z3.Sum([*terms, rest]),
            [z3.Implies(is_there, item.kind == NUMBER) for is_there, item in items],
        )
        return z3.And(known, *all_numbers, is_finite(total)), total

"""The facts that checks read, and what operands work out from them, as terms over the unknowns."""

from collections.abc import Iterator

import z3

from foreman.analysis.solver.values import (
    ARRAY,
    DAY,
    MISSING,
    NULL,
    NUMBER,
    PLAIN,
    STRING,
    Node,
    Term,
    Unknowns,
    Value,
    is_finite,
    is_usable,
    real,
    seconds,
)
from foreman.checks.operands import DAYS_FROM, MOST_DAYS, FactOperand
from foreman.checks.paths import EACH, Indexes, Path, Source, at_items
from foreman.files.values import Json, Steps


class NotModelledError(Exception):
    pass


class FactEncoder:
    def __init__(self, unknowns: Unknowns) -> None:
        self.unknowns = unknowns

    def node(self, source: Source, steps: Steps) -> Node:
        node = self.unknowns.roots[source]
        for step in steps:
            if step is EACH or (isinstance(step, int) and step < 0):
                raise NotModelledError
            node = self.unknowns.items(node)[step] if isinstance(step, int) else self.unknowns.member(node, step)
        return node

    def at(self, path: Path, indexes: Indexes) -> Node:
        node = self.node(path.source, at_items(path.steps or (), indexes))
        if not any(indexes):
            self.unknowns.wishes.append((PLAIN, node.kind > NULL))
        return node

    def number(self, term: Json, indexes: Indexes) -> tuple[Term, Term]:
        if not isinstance(term, FactOperand):
            return True, real(term)
        known, value = self.fact(term, indexes)
        return z3.And(known, value.kind == NUMBER), value.number

    def fact(self, fact: FactOperand, indexes: Indexes) -> tuple[Term, Value]:
        """Whether it is known, and its value. Days are added by `instants`."""
        if fact.gather == "list":
            raise NotModelledError
        if fact.gather == "sum":
            known, number = self._sum(fact)
        else:
            node = self.at(fact.path, indexes)
            known, number = is_usable(node, fact.path.path_type.types), node.number
            if not fact.arithmetic or fact.is_instant:
                return known, node
            known = z3.And(known, node.kind == NUMBER)
        for name, term in fact.arithmetic:
            is_known, amount = self.number(term, indexes)
            number = number * amount if name == "times" else number + amount
            known = z3.And(known, is_known, is_finite(number))
        return known, Value(f"{fact} {indexes}", z3.IntVal(NUMBER), z3.BoolVal(False), number, z3.IntVal(-1))

    def instants(self, node: Node, fact: FactOperand, indexes: Indexes) -> tuple[Term, Term, Term]:
        known, value = self.fact(fact, indexes)
        one, other = self.unknowns.instant(node), self.unknowns.instant(value)
        right = other.seconds
        for _, term in fact.arithmetic:
            is_known, days = self.number(term, indexes)
            in_range = [
                right >= seconds(DAYS_FROM[0].isoformat()),
                right < seconds(DAYS_FROM[1].isoformat()),
                days <= MOST_DAYS,
                days >= -MOST_DAYS,
            ]
            known = z3.And(known, is_known, z3.IsInt(days), *in_range)
            right += days * DAY
        comparable = z3.Or(one.is_date, other.is_date, one.has_zone == other.has_zone)
        are_instants = z3.And(node.kind == STRING, value.kind == STRING, one.is_valid, other.is_valid)
        return z3.And(known, are_instants, comparable), one.seconds, right

    def gather(self, fact: FactOperand) -> tuple[Term, list[tuple[Term, Node]], Term]:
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
        known, items, has_more = self.gather(fact)
        rest = self.unknowns.opaque("rest", fact.path.text, sort=z3.Real)
        terms = [z3.If(is_there, item.number, 0) for is_there, item in items]
        self.unknowns.axioms += [
            z3.Or(has_more, rest == 0),
            z3.Implies(z3.And([term >= 0 for term in terms]), rest >= 0),
            z3.Implies(z3.And([term <= 0 for term in terms]), rest <= 0),
        ]
        total = z3.Sum([*terms, rest])
        all_numbers = [z3.Implies(is_there, item.kind == NUMBER) for is_there, item in items]
        return z3.And(known, *all_numbers, is_finite(total)), total

"""`Comparison.equal` as two conditions on the unknowns: that it is true, and that it is false."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

import z3

from foreman.analysis.solver.facts import FactEncoder, NotModelledError
from foreman.analysis.solver.values import (
    ARRAY,
    NULL,
    OBJECT,
    STRING,
    Node,
    Term,
    Unknowns,
    Value,
    is_same_scalar,
)
from foreman.checks.comparison import DATE_FORMATS, Comparison
from foreman.checks.operands import FactOperand, facts_in
from foreman.checks.paths import Indexes
from foreman.files.values import CONTAINERS, Json, inline
from foreman.schemas.canonical import layout_text


class Truth(NamedTuple):
    """Where neither holds, it is unknown."""

    true: Term
    false: Term

    @classmethod
    def of(cls, known: Term, holds: Term) -> "Truth":
        return cls(z3.And(known, holds), z3.And(known, z3.Not(holds)))

    @classmethod
    def opaque(cls, unknowns: Unknowns, *key: Hashable) -> "Truth":
        return cls.of(unknowns.opaque(*key, "known"), unknowns.opaque(*key))

    @classmethod
    def any(cls, truths: Iterable["Truth"]) -> "Truth":
        listed = list(truths)
        return cls(z3.Or([each.true for each in listed]), z3.And([each.false for each in listed]))

    @classmethod
    def all(cls, truths: Iterable["Truth"]) -> "Truth":
        return cls.any(each.negated() for each in truths).negated()

    def negated(self) -> "Truth":
        return Truth(self.false, self.true)

    def given(self, known: Term) -> "Truth":
        return Truth(z3.And(known, self.true), z3.And(known, self.false))

    def where(self, condition: Term, otherwise: "Truth") -> "Truth":
        return Truth(z3.If(condition, self.true, otherwise.true), z3.If(condition, self.false, otherwise.false))


FALSE, UNKNOWN = Truth(z3.BoolVal(False), z3.BoolVal(True)), Truth(z3.BoolVal(False), z3.BoolVal(False))


class EqualityEncoder:
    """As a rule compares, to which a null is unknown. Whether the operand's facts are known is asked apart."""

    def __init__(self, facts: FactEncoder) -> None:
        self.facts, self.unknowns = facts, facts.unknowns

    def equal(self, node: Node, operand: Json, comparison: Comparison, indexes: Indexes) -> Truth:
        if operand is None:
            return Truth(node.kind <= NULL, z3.And(node.kind > NULL, not comparison.with_facts))
        if isinstance(operand, CONTAINERS):
            return self._equal_to_container(node, operand, comparison)
        if not isinstance(operand, FactOperand):
            return self.values(node, self.unknowns.constant(operand), comparison)
        if operand.is_instant and operand.arithmetic:
            known, left, right = self.facts.instants(node, operand, indexes)
            return Truth.of(known, left == right)
        return self.values(node, self.facts.fact(operand, indexes)[1], comparison)

    def has_fields(self, item: Node, wanted: Json, comparison: Comparison, indexes: Indexes) -> Truth:
        """`equal`, where a mapping names only some of an item's fields."""
        if isinstance(wanted, FactOperand) and wanted.path.path_type.allows("object"):
            raise NotModelledError
        if not (isinstance(wanted, dict) and wanted):
            return self.equal(item, wanted, comparison, indexes)
        fields = Truth.all(
            self.has_fields(self.unknowns.member(item, name), value, comparison.at(name), indexes)
            for name, value in wanted.items()
        )
        return fields.where(item.kind == OBJECT, self._of_another_kind(item, comparison))

    def values(self, left: Value, right: Value, comparison: Comparison) -> Truth:
        """The left is what is checked."""
        scalars = Truth.of(True, is_same_scalar(left, right))
        alike = self._unmodelled(left, right.name, comparison).where(left.kind >= ARRAY, scalars)
        plain = alike.where(left.kind == right.kind, self._of_another_kind(left, comparison))
        if not comparison.formats:
            return plain
        texts = self._unmodelled(left, right.name, comparison).given(left.kind > NULL)
        if comparison.formats & DATE_FORMATS:
            texts = self._instants(left, right, comparison, texts)
        return texts.where(z3.Or(left.kind == STRING, right.kind == STRING), plain)

    def _instants(self, left: Value, right: Value, comparison: Comparison, otherwise: Truth) -> Truth:
        one, other = self.unknowns.instant(left), self.unknowns.instant(right)
        needs_no_zone = z3.Or(one.is_date, other.is_date, z3.And(one.has_zone, not comparison.with_facts))
        instants = Truth.of(z3.Or(needs_no_zone, one.has_zone == other.has_zone), one.seconds == other.seconds)
        return instants.where(
            z3.And(left.kind == STRING, right.kind == STRING, one.is_valid, other.is_valid), otherwise
        )

    def _equal_to_container(self, node: Node, operand: Json, comparison: Comparison) -> Truth:
        if any(facts_in(operand)):
            raise NotModelledError
        if operand == []:
            alike = Truth.of(True, node.length == 0)
        else:
            alike = self._unmodelled(node, inline(operand), comparison)
        is_alike = node.kind == (ARRAY if isinstance(operand, list) else OBJECT)
        node.examples.insert(0, (z3.And(is_alike, alike.true), operand))
        return alike.where(is_alike, self._of_another_kind(node, comparison))

    def _unmodelled(self, value: Value, other: str, comparison: Comparison) -> Truth:
        how = layout_text(comparison.shapes), layout_text(comparison.operand_shapes), comparison.with_facts
        return Truth.opaque(self.unknowns, value.name, "equals", other, how)

    def _of_another_kind(self, value: Value, comparison: Comparison) -> Truth:
        if comparison.with_facts:
            return UNKNOWN
        if not comparison.formats:
            return FALSE.given(value.kind > NULL)
        is_readable = self.unknowns.opaque(value.name, "is readable", comparison.formats)  # as 2026-02-30 is not
        return FALSE.given(z3.And(value.kind > NULL, z3.Or(value.kind != STRING, is_readable)))

"""Meeting a schema as a condition on the unknowns.

Only the keywords that `unmodelled.py` lists as understood are modelled. All the others of a schema together are one
demand that may go either way, and the two sides share it only if nothing that it could depend on has changed.
"""

import operator
import re
from collections.abc import Collection, Iterator

import z3

from foreman.analysis.solver import unmodelled
from foreman.analysis.solver.examples import example_for
from foreman.analysis.solver.values import (
    ARRAY,
    MISSING,
    NULL,
    NUMBER,
    OBJECT,
    STRING,
    WRITABLE,
    Node,
    Place,
    Term,
    Unknowns,
    has_type,
    is_same_scalar,
    real,
)
from foreman.checks.text import composed
from foreman.files.values import CONTAINERS, Json, inline
from foreman.schemas.canonical import demands_text, layout_text
from foreman.schemas.examples import example_of
from foreman.schemas.schema import breaks_bounds
from foreman.schemas.shape import Shape

_BOUNDS = {
    "minimum": operator.ge,
    "exclusiveMinimum": operator.gt,
    "maximum": operator.le,
    "exclusiveMaximum": operator.lt,
}
_LENGTHS = {"minLength": operator.ge, "maxLength": operator.le}
_SIZES = {"minItems": operator.ge, "maxItems": operator.le}
_ONE_SPELLING = re.compile("[\\x00-:<-JL-_a-\\x7f]*")  # ASCII, less the three characters that another is composed into


class SchemaEncoder:
    """A part that no rule reads, and that is the same on both sides, is not looked into."""

    def __init__(self, unknowns: Unknowns, of_interest: Collection[Place]) -> None:
        self.unknowns, self.of_interest = unknowns, of_interest

    def assumed(self, node: Node, *key: str) -> Term:
        """A demand that is not modelled. An example is easiest to write where it is met."""
        is_met = self.unknowns.opaque(node.name, *key)
        self.unknowns.wishes.append((WRITABLE, is_met))
        return is_met

    def meets(self, node: Node, shape: Shape, *, by_pydantic: bool = False) -> Term:
        if shape.conditional:  # the condition that declares it is among its object's rules
            return z3.BoolVal(True)
        options = z3.Or([self._meets_leaf(node, leaf, by_pydantic) for leaf in shape.leaves])
        # In a union, or under pydantic, an implied type may not be enforced.
        is_lax = any(leaf.implied and leaf.types for leaf in shape.leaves) and (shape.options or by_pydantic)
        if is_lax or (node.place[0] == "answer" and not by_pydantic and unmodelled.may_drop_nulls_for_another(shape)):
            self.unknowns.wishes.append((WRITABLE, options))
            return self.assumed(node, "as a whole", demands_text(shape))
        # What a pydantic union's options say is part of its code.
        has_more = unmodelled.has_more_than_its_options if by_pydantic else unmodelled.demands_more_than_an_option
        return z3.And(options, self.assumed(node, "as a whole", demands_text(shape))) if has_more(shape) else options

    def _meets_leaf(self, node: Node, shape: Shape, by_pydantic: bool) -> Term:
        if shape.enum is not None:
            is_listed = z3.Or([self._is(node, value, shape) for value in shape.enum])
            is_bare = all(part.keys() <= unmodelled.BESIDE_AN_ENUM for part in shape.parts) and not shape.rules
            return z3.And(node.kind != MISSING, is_listed, is_bare or self.assumed(node, demands_text(shape)))
        demands = [has_type(node, shape.types)] if shape.types else []
        if {"object", "array"} & set(shape.types) and node.place not in self.of_interest:
            node.examples.append((node.kind >= ARRAY, example_of(shape)))
            return z3.And(*demands, self.assumed(node, demands_text(shape)), *self._scalar(node, shape, by_pydantic))
        if rest := unmodelled.not_understood(shape, in_answer=node.place[0] == "answer"):
            demands.append(self.assumed(node, rest))
        if "object" in shape.types:
            demands.append(z3.Implies(node.kind == OBJECT, z3.And(list(self._object(node, shape, by_pydantic)))))
        if "array" in shape.types:
            demands.append(z3.Implies(node.kind == ARRAY, z3.And(list(self._array(node, shape, by_pydantic)))))
        return z3.And(*demands, *self._scalar(node, shape, by_pydantic))

    def _is(self, node: Node, value: Json, shape: Shape) -> Term:
        """As a schema compares: to the letter."""
        if value is None:
            return node.kind <= NULL
        if isinstance(value, CONTAINERS):
            is_it = self.unknowns.opaque(node.name, "is", inline(value), layout_text((shape,)))
            is_it = z3.And(node.kind == (ARRAY if isinstance(value, list) else OBJECT), is_it)
            node.examples.insert(0, (is_it, value))
            return is_it
        is_same = is_same_scalar(node, self.unknowns.constant(value))
        if not isinstance(value, str):
            return is_same
        if _ONE_SPELLING.fullmatch(value):
            self.unknowns.axioms.append(z3.Implies(is_same, node.is_composed))
        if composed(value) == value:
            return z3.And(is_same, node.is_composed)
        return z3.And(is_same, z3.Not(node.is_composed), self.unknowns.opaque(node.name, "is spelt", value))

    def _scalar(self, node: Node, shape: Shape, by_pydantic: bool) -> Iterator[Term]:
        for part in shape.parts:
            for key, value in part.items():
                if key in _BOUNDS:
                    yield z3.Implies(node.kind == NUMBER, _BOUNDS[key](node.number, real(value)))
                elif key in _LENGTHS:
                    yield z3.Implies(node.kind == STRING, _LENGTHS[key](self._spelt_length(node), value))
                elif key in ("format", "pattern"):
                    form = Shape(shape.location, keywords={key: value})
                    yield z3.Implies(node.kind == STRING, self._has_form(node, form, by_pydantic))

    def _spelt_length(self, node: Node) -> Term:
        """A schema counts a letter and its accent as two, where they are spelt so."""
        other = self.unknowns.opaque(node.name, "spelt length", sort=z3.Int)
        self.unknowns.axioms.append(other >= 1)
        return z3.If(node.is_composed, self.unknowns.characters(node), other)

    def _has_form(self, node: Node, form: Shape, by_pydantic: bool) -> Term:
        ((key, value),) = form.keywords.items()
        example = example_for(value) if key == "pattern" else example_of(form)
        has_it = self.unknowns.ask(node, f"{key} {value}", lambda text: not breaks_bounds(form, text), example)
        if key == "format" and value in ("date", "date-time"):
            is_instant, _, zoned, is_date = self.unknowns.instant(node)
            self.unknowns.axioms.append(z3.Implies(z3.And(has_it, is_instant), is_date if value == "date" else zoned))
            if value == "date":
                self.unknowns.axioms.append(z3.Implies(is_date, has_it))
            self.unknowns.axioms.append(z3.Implies(has_it, node.is_composed))
        else:
            has_it = z3.If(node.is_composed, has_it, self.unknowns.opaque(node.name, "as spelt", key, value))
        if not by_pydantic:
            return has_it
        self.unknowns.wishes.append((WRITABLE, has_it))
        return self.assumed(node, "pydantic takes it", key, value)

    def _object(self, node: Node, shape: Shape, by_pydantic: bool) -> Iterator[Term]:
        # `unevaluatedProperties` spares a key that some condition declares.
        is_certain = not any("unevaluatedProperties" in part for part in shape.parts)
        for name in dict.fromkeys([*shape.fields, *node.members]):
            member, own = self.unknowns.member(node, name), shape.member(name)
            is_declared = name in shape.fields and name not in shape.undeclared
            fits = self.meets(member, own, by_pydantic=by_pydantic) if own and (is_declared or is_certain) else True
            is_left_out = self._is_left_out(member, name, shape)
            yield z3.And(z3.Not(is_left_out), fits) if name in shape.required else z3.Or(is_left_out, fits)
        for name, field in shape.conditional_fields.items():
            calls_for_it = [self._is_among(node, key, values, shape) for key, values in field.conditions.items()]
            yield z3.Implies(z3.And(calls_for_it), z3.Not(self._is_unfilled(node.members[name], name, shape)))
        for part in (part for part in shape.parts if part.get("additionalProperties") is False and not shape.patterned):
            yield z3.Not(node.has_other_keys)
            for name in node.members.keys() - part.get("properties", {}).keys():
                yield self._is_left_out(node.members[name], name, shape)

    def _is_left_out(self, member: Node, name: str, parent: Shape) -> Term:
        """As a schema sees it. A rule also finds a key whose accents are spelt otherwise, and a schema does not."""
        drops_null = member.place[0] == "answer" and name in parent.optional_fields
        is_left_out = member.kind <= (NULL if drops_null else MISSING)
        return is_left_out if name.isascii() else z3.Or(is_left_out, z3.Not(self.assumed(member, "key as declared")))

    def _is_among(self, node: Node, name: str, values: list[Json], shape: Shape) -> Term:
        member = self.unknowns.member(node, name)
        is_listed = z3.Or([self._is(member, each, shape) for each in values])
        return z3.If(self._is_left_out(member, name, shape), None in values, is_listed)

    def _is_unfilled(self, member: Node, name: str, parent: Shape) -> Term:
        """To x-required-when, a mapping of nothing but nulls is empty, in a record too."""
        has_only_nulls = z3.And(member.kind == OBJECT, self.unknowns.opaque(member.name, "has only nulls"))
        return z3.Or(
            self._is_left_out(member, name, parent),
            self.unknowns.is_empty(member, (parent.fields[name],)),
            z3.And(has_only_nulls, member.place[0] == "record"),
        )

    def _array(self, node: Node, shape: Shape, by_pydantic: bool) -> Iterator[Term]:
        yield from (_SIZES[key](node.length, part[key]) for part in shape.parts for key in _SIZES if key in part)
        if shape.prefix:
            node.examples.append((node.kind == ARRAY, [example_of(each) for each in shape.prefix]))
        elif any(part.get("items") is False for part in shape.parts):
            yield node.length == 0
        elif shape.items:
            for item in self.unknowns.items(node):
                yield z3.Or(item.kind == MISSING, self.meets(item, shape.items, by_pydantic=by_pydantic))

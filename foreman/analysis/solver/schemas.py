"""Meeting a schema as a condition on the unknowns."""

import operator
from collections.abc import Collection, Iterator

import z3

from foreman.analysis.solver.checks import CheckEncoder, example_for, has_type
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
    real,
)
from foreman.files.values import Json
from foreman.schemas.examples import example_of
from foreman.schemas.keywords import ANNOTATIONS
from foreman.schemas.meaning import meaning, meaning_of
from foreman.schemas.schema import breaks_bounds
from foreman.schemas.shape import Shape

_BOUNDS = {
    "minimum": operator.ge,
    "exclusiveMinimum": operator.gt,
    "maximum": operator.le,
    "exclusiveMaximum": operator.lt,
}
_SIZES = {"minItems": operator.ge, "maxItems": operator.le, "minLength": operator.ge, "maxLength": operator.le}
_MODELLED = {
    *ANNOTATIONS,
    *_BOUNDS,
    *_SIZES,
    "type",
    "enum",
    "const",
    "properties",
    "required",
    "$ref",
    "allOf",
    "format",
    "pattern",
}
_BESIDE_AN_ENUM = {*ANNOTATIONS, "type", "enum", "const", "$ref", "allOf", "anyOf", "oneOf"}


def _is_exclusive(shape: Shape) -> bool:
    return len(shape.leaves) > 1 and (
        any("oneOf" in part for part in shape.parts) or any(map(_is_exclusive, shape.options))
    )


class SchemaEncoder:
    """A part that no rule reads, and that is the same on both sides, is not looked into."""

    def __init__(self, checks: CheckEncoder, of_interest: Collection[Place]) -> None:
        self.checks, self.unknowns, self.of_interest = checks, checks.unknowns, of_interest

    def assumed(self, node: Node, *key: str) -> Term:
        """A demand that is not modelled. An example is easiest to write where it is met."""
        is_met = self.unknowns.opaque(node.name, *key)
        self.unknowns.wishes.append((WRITABLE, is_met))
        return is_met

    def meets(self, node: Node, shape: Shape, *, by_pydantic: bool = False) -> Term:
        options = z3.Or([self._meets_leaf(node, leaf, by_pydantic) for leaf in shape.leaves])
        return z3.And(options, self.assumed(node, "oneOf", meaning(shape))) if _is_exclusive(shape) else options

    def _meets_leaf(self, node: Node, shape: Shape, by_pydantic: bool) -> Term:
        if shape.conditional:
            return z3.BoolVal(True)
        demands = [has_type(node, shape.types)] if shape.types else []
        if shape.enum is not None:
            is_listed = z3.Or([self.checks.equals(node, value) for value in shape.enum])
            is_bare = all(part.keys() <= _BESIDE_AN_ENUM for part in shape.parts) and not shape.rules
            return z3.And(node.kind != MISSING, is_listed, is_bare or self.assumed(node, meaning(shape)))
        if {"object", "array"} & set(shape.types) and node.place not in self.of_interest:
            node.examples.append((node.kind >= ARRAY, example_of(shape)))
            return z3.And(
                *demands,
                z3.Or(node.kind < ARRAY, self.assumed(node, meaning(shape))),
                *self._scalar(node, shape, by_pydantic),
            )
        if rest := [each for part in shape.parts if (each := _not_modelled(part))] + shape.rules:
            demands.append(self.assumed(node, meaning_of(rest, shape.defs)))
        if shape.patterned:
            demands.append(self.assumed(node, meaning(shape)))
        if "object" in shape.types:
            demands.append(z3.Implies(node.kind == OBJECT, z3.And(list(self._object(node, shape, by_pydantic)))))
        if "array" in shape.types:
            demands.append(z3.Implies(node.kind == ARRAY, z3.And(list(self._array(node, shape, by_pydantic)))))
        return z3.And(*demands, *self._scalar(node, shape, by_pydantic))

    def _scalar(self, node: Node, shape: Shape, by_pydantic: bool) -> Iterator[Term]:
        for key, bound in shape.keywords.items():
            if key in _BOUNDS:
                yield z3.Implies(node.kind == NUMBER, _BOUNDS[key](node.number, real(bound)))
            elif key in ("minLength", "maxLength"):
                yield z3.Implies(node.kind == STRING, _SIZES[key](self.unknowns.characters(node), bound))
        for key, value in dict.fromkeys(
            (key, part[key]) for part in shape.parts for key in ("format", "pattern") if key in part
        ):
            yield z3.Implies(
                node.kind == STRING, self._has_form(node, Shape(shape.location, keywords={key: value}), by_pydantic)
            )

    def _has_form(self, node: Node, form: Shape, by_pydantic: bool) -> Term:
        ((key, value),) = form.keywords.items()
        example = example_for(value) if key == "pattern" else example_of(form)
        has_it = self.unknowns.ask(node, f"{key} {value}", lambda text: not breaks_bounds(form, text), example)
        if key == "format" and value in ("date", "date-time"):
            is_moment, _, zoned, is_date = self.unknowns.moment(node)
            is_such = is_date if value == "date" else zoned
            self.unknowns.axioms.append(z3.Implies(z3.And(has_it, is_moment), is_such))
            self.unknowns.axioms += [z3.Implies(is_date, has_it)] * (value == "date")
        if not by_pydantic:
            return has_it
        self.unknowns.wishes.append((WRITABLE, has_it))
        return z3.Or(has_it, self.unknowns.opaque(node.name, "pydantic takes it", key, value))

    def _object(self, node: Node, shape: Shape, by_pydantic: bool) -> Iterator[Term]:
        left_out = MISSING if node.place[0] == "record" else NULL
        for name, field in shape.fields.items():
            member = self.unknowns.member(node, name)
            fits = self.meets(member, own, by_pydantic=by_pydantic) if (own := shape.member(name)) else True
            yield (
                z3.And(member.kind != MISSING, fits) if name in shape.required else z3.Or(member.kind <= left_out, fits)
            )
            if field.conditions:
                calls_for_it = [
                    z3.Or([self.checks.equals(self.unknowns.member(node, key), each) for each in values])
                    for key, values in field.conditions.items()
                ]
                yield z3.Implies(z3.And(calls_for_it), z3.Not(self.checks.is_empty(member)))
        for name, member in list(node.members.items()):
            if name not in shape.fields and (own := shape.member(name)):
                yield z3.Or(member.kind == MISSING, self.meets(member, own, by_pydantic=by_pydantic))
        for part in (part for part in shape.parts if part.get("additionalProperties") is False and not shape.patterned):
            yield z3.Not(node.has_other_keys)
            for name in node.members.keys() - part.get("properties", {}).keys():
                yield node.members[name].kind <= (left_out if name in shape.fields else MISSING)

    def _array(self, node: Node, shape: Shape, by_pydantic: bool) -> Iterator[Term]:
        yield from (
            _SIZES[key](node.length, shape.keywords[key]) for key in ("minItems", "maxItems") if key in shape.keywords
        )
        if shape.items and not shape.prefix:
            for item in self.unknowns.items(node):
                yield z3.Or(item.kind == MISSING, self.meets(item, shape.items, by_pydantic=by_pydantic))
        elif shape.prefix:
            node.examples.append((node.kind == ARRAY, [example_of(each) for each in shape.prefix]))
            yield self.assumed(node, meaning(shape))


def _not_modelled(part: dict[str, Json]) -> dict[str, Json]:
    handled = ("anyOf", "oneOf", "items", "prefixItems")
    return {
        key: value
        for key, value in part.items()
        if key not in _MODELLED
        and key not in handled
        and not (key == "additionalProperties" and isinstance(value, bool))
    }

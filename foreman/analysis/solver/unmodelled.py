"""The parts of a schema that a proof does not model, and all that each of them depends on.

An answer is validated with its optional nulls dropped. So what a keyword demands of it also depends on which fields
are optional, and on which option of a union was picked to say so.
"""

from collections.abc import Iterator

from foreman.files.values import Json
from foreman.schemas.canonical import demands_text, demands_text_of, layout_text
from foreman.schemas.drafts import IN_PLACE, subschemas
from foreman.schemas.keywords import ANNOTATIONS
from foreman.schemas.shape import Shape, reachable

# A union has become the shape's options. Any other `anyOf` or `oneOf` is among its rules.
BESIDE_AN_ENUM = {*ANNOTATIONS, "type", "enum", "const", "$ref", "allOf", "anyOf", "oneOf"}
_UNDERSTOOD = {
    *BESIDE_AN_ENUM,
    *("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "minLength", "maxLength", "minItems", "maxItems"),
    *("properties", "required", "items", "format", "pattern"),
}
# What these demand depends on no keyword beside them.
_SELF_CONTAINED = {
    *("not", "if", "then", "else", "dependentRequired", "dependentSchemas", "contains", "minContains", "maxContains"),
    *("propertyNames", "multipleOf", "uniqueItems", "minProperties", "maxProperties"),
}
_READ_BY_NAME = {*ANNOTATIONS, *IN_PLACE, "type", "properties", "required", "dependentRequired"}


def not_understood(shape: Shape, *, in_answer: bool) -> str | None:
    """Text that is the same for two shapes only if the keywords that are not modelled demand the same of both."""
    rest = [{key: value for key, value in part.items() if not _is_understood(key, value)} for part in shape.parts]
    if not any(rest) and not shape.rules:
        return None
    if not all(part.keys() <= _SELF_CONTAINED for part in rest):
        return demands_text(shape)
    demands = [*filter(None, rest), *shape.rules]
    conditional = sorted(name for name, field in shape.fields.items() if field.conditional)
    return f"{demands_text_of(demands, shape.defs)} {conditional} {in_answer and _nulls_seen_by(demands, shape)}"


def _is_understood(key: str, value: Json) -> bool:
    return key in _UNDERSTOOD or (key == "additionalProperties" and isinstance(value, bool))


def _nulls_seen_by(demands: list[Json], shape: Shape) -> str:
    nodes = list(_in_place(demands))
    if not all(node.keys() <= _READ_BY_NAME for node in nodes):
        return _nulls_dropped(shape)
    names = sorted({name for node in nodes for name in _names(node)})
    return str([(name in shape.optional_fields, _nulls_dropped(shape.member(name))) for name in names])


def _in_place(nodes: list[Json]) -> Iterator[Json]:
    for node in nodes:
        yield node
        yield from _in_place(list(subschemas(node, IN_PLACE)))


def _names(node: Json) -> Iterator[str]:
    for key in ("properties", "required", "dependentRequired", "dependentSchemas"):
        yield from node.get(key, ())
    for names in node.get("dependentRequired", {}).values():
        yield from names


def _nulls_dropped(shape: Shape | None) -> str:
    if shape is None:
        return ""
    return layout_text((shape,)) + "".join(demands_text(each) for each in reachable([shape]) if _rivals(each))


def _rivals(union: Shape) -> list[Shape]:
    """The options that one list, or one mapping, could be held against, where there are several."""
    typed = [leaf for leaf in union.leaves if leaf.types]
    groups = ([leaf for leaf in typed if name in leaf.types] for name in ("array", "object"))
    return [leaf for group in groups if len(group) + len(union.leaves) - len(typed) > 1 for leaf in group]


def may_drop_nulls_for_another(union: Shape) -> bool:
    """Whether an answer that meets no option may still conform, once the first has dropped its nulls."""
    return any(each.optional_fields or each.patterned for each in reachable(_rivals(union)))


def demands_more_than_an_option(union: Shape) -> bool:
    """Whether it is not enough that some option is met, by the few items of a list that are modelled."""
    if rivals := _rivals(union):
        is_typed = all(leaf.types for leaf in union.leaves)  # if not, what a typed option implies is still enforced
        if not is_typed or any("array" in each.types for each in reachable(rivals)):
            return True
    return has_more_than_its_options(union)


def has_more_than_its_options(shape: Shape) -> bool:
    """A `oneOf`, or a second `anyOf`, which the options may know nothing of."""
    if not shape.options:
        return False
    is_simple = not any("oneOf" in part for part in shape.parts) and sum("anyOf" in part for part in shape.parts) < 2
    return not is_simple or any(map(has_more_than_its_options, shape.options))

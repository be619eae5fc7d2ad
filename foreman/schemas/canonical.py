"""A schema as text that is equal for two schemas only if they accept the same values."""

import json
from collections.abc import Mapping
from functools import lru_cache

from foreman.files.values import Json, inline
from foreman.schemas.drafts import DEFS
from foreman.schemas.keywords import NOTES, SUBSCHEMA, SUBSCHEMA_LIST, SUBSCHEMA_MAP
from foreman.schemas.shape import Shape


def demands_text(shape: Shape) -> str:
    return demands_text_of(shape.parts, shape.defs)


def demands_text_of(nodes: list[Json], defs: Mapping[str, Json]) -> str:
    """Each definition that the nodes reach is listed after them, numbered in the order that it is met."""
    numbers: dict[str, int] = {}
    pending = list(nodes)

    def member(key: str, value: Json) -> Json:
        if key == "$ref":
            if value not in numbers:
                numbers[value] = len(numbers)
                pending.append(defs[value.removeprefix(DEFS)])
            return numbers[value]
        if key == "patternProperties":  # the first that matches a key gives it its shape
            return [[pattern, bare(each)] for pattern, each in value.items()]
        if key in SUBSCHEMA_MAP:
            return {name: bare(value[name]) for name in sorted(value)}
        if key in SUBSCHEMA_LIST:
            return list(map(bare, value))
        return bare(value) if key in SUBSCHEMA else sorted(map(inline, value)) if key in ("enum", "required") else value

    def bare(node: Json) -> Json:
        if not isinstance(node, dict):
            return node
        return {key: member(key, node[key]) for key in sorted(node) if key not in NOTES}

    return json.dumps([bare(node) for node in pending], sort_keys=True)  # `pending` grows as it is read


@lru_cache(maxsize=4096)
def layout_text(shapes: tuple[Shape, ...]) -> str:
    """All that bears on how a value is read, and not on whether it conforms: types, formats and the names of fields."""
    numbers = {shape: number for number, shape in enumerate(dict.fromkeys(shapes))}
    pending, lines = list(numbers), []

    def number(shape: Shape | None) -> int | None:
        if shape is not None and shape not in numbers:
            numbers[shape] = len(numbers)
            pending.append(shape)
        return None if shape is None else numbers[shape]

    for shape in pending:
        formats = sorted({part["format"] for part in shape.parts if "format" in part})
        fields = {name: number(shape.fields[name]) for name in sorted(shape.fields)}
        named = [fields, {pattern: number(each) for pattern, each in shape.patterned.items()}]
        others = [list(map(number, each)) for each in (shape.options, shape.prefix, [shape.items, shape.additional])]
        lines.append([sorted(shape.types), formats, sorted(shape.required), named, others])
    return json.dumps([len(shapes), lines])

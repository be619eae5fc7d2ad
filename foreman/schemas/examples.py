"""The simplest value of a shape. It is a guess: a caller that needs it to be valid must validate it."""

import math

from foreman.files.values import Json, Steps
from foreman.schemas.shape import Shape

_FORMATS = {
    "date-time": "2000-01-01T00:00:00Z",
    "date": "2000-01-01",
    "time": "00:00:00Z",
    "duration": "P1D",
    "email": "a@example.com",
    "uri": "https://example.com/",
    "ipv4": "192.0.2.1",
    "ipv6": "::1",
    "uuid": "00000000-0000-4000-8000-000000000000",
}


def example_of(shape: Shape, fixed: dict[Steps, Json] | None = None) -> Json:
    """`fixed` gives values that must stand in it, by their place."""
    return _plain(shape, (), fixed or {})


def _plain(shape: Shape | None, at: Steps, fixed: dict[Steps, Json]) -> Json:
    if at in fixed:
        return fixed[at]
    if shape is None or not shape.non_null_options or len(at) > 8:
        return None
    leaf = shape.non_null_options[0]
    name, bounds = next((name for name in leaf.types if name != "null"), "string"), leaf.keywords
    if leaf.choices:
        return leaf.choices[0]
    if name == "object":
        touched = {steps[len(at)] for steps in fixed if steps[: len(at)] == at and len(steps) > len(at)}
        needed = [
            key for key, field in leaf.fields.items() if key in leaf.required or key in touched or field.conditions
        ]
        return {key: _plain(leaf.fields[key], (*at, key), fixed) for key in needed}
    if name == "array":
        return [
            _plain(leaf.item(index), (*at, index), fixed) for index in range(min(int(bounds.get("minItems", 0)), 3))
        ]
    if name == "string":
        text = "text".ljust(min(int(bounds.get("minLength", 0)), 1000), "x")[: int(bounds.get("maxLength", 1000))]
        return next(iter(bounds.get("examples", ())), None) or _FORMATS.get(bounds.get("format", ""), text)
    if "exclusiveMinimum" in bounds:
        return math.floor(bounds["exclusiveMinimum"]) + 1
    return bounds.get("minimum", min(0, bounds.get("maximum", 0)))

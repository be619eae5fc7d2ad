"""The keywords of a schema, and what each must hold."""

from collections.abc import Iterator

from jsonschema_rs import Draft202012, known_formats

from foreman.files.document import SourceLocation
from foreman.files.errors import Problem, is_typo, nearest, suggest
from foreman.files.values import KIND_WORDS, Json, brief, has_type
from foreman.schemas.patterns import pattern_fault

SUBSCHEMA = (
    *("items", "additionalProperties", "contains", "propertyNames", "not", "if", "then", "else"),
    *("unevaluatedItems", "unevaluatedProperties"),
)
SUBSCHEMA_LIST = ("allOf", "anyOf", "oneOf", "prefixItems")
SUBSCHEMA_MAP = ("properties", "patternProperties", "dependentSchemas")
COUNTS = ("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties")
NUMBERS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")
ANNOTATIONS = ("title", "description", "examples", "x-prose", "x-required-when")
ROOT_EXTENSIONS = ("x-record", "x-gate", "x-pydantic", "x-world")

TYPES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(SUBSCHEMA, ("object", "boolean")),
    **dict.fromkeys((*SUBSCHEMA_LIST, "enum", "required", "examples"), ("array",)),
    **dict.fromkeys((*SUBSCHEMA_MAP, "dependentRequired", "x-required-when"), ("object",)),
    **dict.fromkeys((*COUNTS, "minContains", "maxContains"), ("integer",)),
    **dict.fromkeys(NUMBERS, ("number",)),
    **dict.fromkeys(("$ref", "title", "description", "format", "pattern"), ("string",)),
    **dict.fromkeys(("uniqueItems", "nullable", "x-prose"), ("boolean",)),
    "type": ("string", "array"),
    "const": tuple(KIND_WORDS),
}
# A slip in one of these would silently drop a rule. Any other unknown keyword is someone else's annotation.
_GUARDED = [
    name for name in TYPES if len(name) > 3 and name not in ("title", "examples", "then", "else", "$ref", "x-prose")
]
_EXTENSION_TYPES = {
    "x-prose": ("boolean",),
    **dict.fromkeys(("x-required-when", "x-record", "x-gate"), ("object",)),
    **dict.fromkeys(("x-pydantic", "x-world"), ("string",)),
}


def keyword_problems(node: dict[str, Json], location: SourceLocation) -> Iterator[Problem]:
    """What is wrong with one schema, leaving its subschemas aside."""
    for key, value in node.items():
        if key not in TYPES:
            fault = _unknown(key, value, at_root=not location.at)
        elif not has_type(value, TYPES[key]):
            fault = f"`{key}` must be {KIND_WORDS[TYPES[key][0]]}, but is {brief(value)}."
        else:
            fault = _unusable(key, value)
        if fault:
            yield (location / key).problem(fault)


def _unknown(key: str, value: Json, at_root: bool) -> str | None:
    if key in ROOT_EXTENSIONS:
        return None if at_root else f"`{key}` belongs at the top level of the contract. Move it there."
    # Other tools have x- keywords too, so only one that could stand in for ours is taken for a slip.
    ours = [name for name, types in _EXTENSION_TYPES.items() if has_type(value, types) and (at_root or name in TYPES)]
    meant = next((name for name in (*_GUARDED, *ours) if is_typo(key, name)), None)
    if not meant and key.lower().startswith(("x-", "x_")):
        close = nearest(key[2:].replace("-if", "-when"), [name[2:] for name in ours], cutoff=0.8)
        meant = close and f"x-{close}"
    return meant and f"unknown keyword '{key}'. Did you mean '{meant}'?"


def meant_format(name: str) -> str | None:
    """The format that an unknown one resembles. An unknown format is valid, but checks nothing."""
    known = known_formats(Draft202012)
    return None if name in known else next((each for each in known if is_typo(name, each)), None)


def _unusable(key: str, value: Json) -> str | None:
    if key in ("enum", "type", "x-required-when", "allOf", "anyOf", "oneOf") and not value:
        return f"`{key}` is empty. Fill it in, or remove it."
    if key == "type":
        for name in [value] if isinstance(value, str) else value:
            if not isinstance(name, str) or name not in KIND_WORDS:
                return f"unknown type {brief(name)}. {suggest(str(name), KIND_WORDS)}"
    if key in ("required", "dependentRequired"):
        for names in [value] if key == "required" else value.values():
            if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
                return f"`{key}` must list the names of fields, but has {brief(names)}."
    if key in ("pattern", "patternProperties"):
        return next(filter(None, map(pattern_fault, [value] if key == "pattern" else value)), None)
    if (TYPES[key] == ("integer",) and value < 0) or (key == "multipleOf" and value <= 0):
        return f"`{key}` cannot be {value}."
    return None

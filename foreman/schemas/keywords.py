"""The keywords of a schema, and what each must hold."""

import re
from collections.abc import Iterator

from foreman.files.document import SourceLocation
from foreman.files.errors import Problem, is_typo, nearest, suggest
from foreman.files.values import KIND_WORDS, Json, brief, has_type, is_number
from foreman.schemas.patterns import pattern_fault

SUBSCHEMA = (
    *("items", "additionalProperties", "contains", "propertyNames", "not", "if", "then", "else"),
    *("unevaluatedItems", "unevaluatedProperties"),
)
SUBSCHEMA_LIST = ("allOf", "anyOf", "oneOf", "prefixItems")
SUBSCHEMA_MAP = ("properties", "patternProperties", "dependentSchemas")
COUNTS = ("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties")
NUMBERS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")
NOTES = ("title", "description", "examples", "x-prose", "x-hidden", "x-literal")  # which demand nothing of a value
ANNOTATIONS = (*NOTES, "x-required-when")  # which the validator does not read
ROOT_EXTENSIONS = (
    "x-record",
    "x-gate",
    "x-pydantic",
    "x-world",
    "x-rules",
    "x-prompt",
    "x-call",
    "x-probes",
    "x-clauses",
    "x-compare",
)
_STRUCTURE = {"type", "enum", "const", "properties", "items", "prefixItems", "$ref", "allOf", "anyOf", "oneOf"}

TYPES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(SUBSCHEMA, ("object", "boolean")),
    **dict.fromkeys((*SUBSCHEMA_LIST, "enum", "required", "examples"), ("array",)),
    **dict.fromkeys((*SUBSCHEMA_MAP, "dependentRequired", "x-required-when"), ("object",)),
    **dict.fromkeys((*COUNTS, "minContains", "maxContains"), ("integer",)),
    **dict.fromkeys(NUMBERS, ("number",)),
    **dict.fromkeys(("$ref", "title", "description", "format", "pattern"), ("string",)),
    **dict.fromkeys(("uniqueItems", "nullable", "x-prose", "x-hidden", "x-literal"), ("boolean",)),
    "type": ("string", "array"),
    "const": tuple(KIND_WORDS),
}
# A typo in one of these would silently drop a rule. Any other unknown keyword is someone else's annotation.
_GUARDED = [
    name
    for name in TYPES
    if len(name) > 3 and name not in ("title", "examples", "then", "else", "$ref", "x-prose", "x-hidden", "x-literal")
]
_EXTENSION_TYPES = {
    **dict.fromkeys(("x-prose", "x-hidden", "x-literal"), ("boolean",)),
    **dict.fromkeys(
        ("x-required-when", "x-record", "x-gate", "x-rules", "x-prompt", "x-clauses", "x-compare"), ("object",)
    ),
    **dict.fromkeys(("x-pydantic", "x-call"), ("string", "object")),
    "x-world": ("string",),
    "x-probes": ("array",),
}
_BOUNDS_ELSEWHERE = {
    "max": "`maximum`, `maxLength` or `maxItems`",
    "min": "`minimum`, `minLength` or `minItems`",
    "le": "`maximum`",
    "ge": "`minimum`",
    "lt": "`exclusiveMaximum`",
    "gt": "`exclusiveMinimum`",
}
_INCLUDING = re.compile(r"(?i)(?:\$|x-)?(?:extends?|includes?|imports?|inherits?|base|parent|use|ref)")
_DATA_FILE = re.compile(r"(?i)\.(?:ya?ml|json)(?:#.*)?\Z")


def keyword_problems(node: dict[str, Json], location: SourceLocation) -> Iterator[Problem]:
    """What is wrong with one schema, leaving its subschemas aside."""
    for key, value in node.items():
        fault = None
        if key not in TYPES:
            yield from _unknown(key, node, location)
        elif not has_type(value, TYPES[key]):
            fault = f"`{key}` must be {KIND_WORDS[TYPES[key][0]]}, but is {brief(value)}."
        else:
            fault = _unusable(key, value)
        if fault:
            yield (location / key).problem(fault)


def _lost(key: str, node: dict[str, Json], *, at_root: bool) -> str | None:
    """What an unknown key was plainly meant to do, and would not."""
    value = node[key]
    texts = [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]
    if key == "extends" and texts and not at_root:
        return f"`extends` takes a schema, and {brief(value)} is none. Write a `$ref` under `allOf`."
    if _INCLUDING.fullmatch(key) and (any(map(_DATA_FILE.search, texts)) or (key == "extends" and texts)):
        return f"`{key}` does not read {brief(value)}, whose fields and rules would be lost. Write a `$ref` to each."
    if is_typo(key, "$ref") and isinstance(value, str) and value.startswith("#"):
        return f"unknown keyword '{key}'. Did you mean '$ref'?"
    if key in _BOUNDS_ELSEWHERE and is_number(value) and not node.keys() & {*COUNTS, *NUMBERS}:
        return f"`{key}` is no keyword of JSON Schema, so it checks nothing. Write {_BOUNDS_ELSEWHERE[key]}."
    if not isinstance(value, dict):
        return None
    if at_root and key in ("hold", "release"):
        return f"`{key}` belongs under `x-gate`. Indent it."
    partners = {"if": ("then", "else"), "then": ("if",), "else": ("if",)}
    for name, others in partners.items():
        if name not in node and is_typo(key, name) and node.keys() & others:
            return f"unknown keyword '{key}'. Did you mean '{name}'?"
    if is_typo(key, "not") and value.keys() & (TYPES.keys() - set(ANNOTATIONS)) and key != "note":
        return f"unknown keyword '{key}'. Did you mean 'not'?"
    return None


def _unknown(key: str, node: dict[str, Json], location: SourceLocation) -> Iterator[Problem]:
    at_root, here, value = not location.at, location / key, node[key]
    if fault := _lost(key, node, at_root=at_root):
        yield here.problem(fault)
        return
    if key in ROOT_EXTENSIONS:
        if not at_root:
            yield here.problem(f"`{key}` belongs at the top level of the contract. Move it there.")
        return
    # Other tools have x- keywords too, so only one that could stand in for ours is taken for a typo.
    ours = [name for name, types in _EXTENSION_TYPES.items() if has_type(value, types) and (at_root or name in TYPES)]
    meant = next((name for name in (*_GUARDED, *ours) if is_typo(key, name)), None)
    is_extension = key.lower().startswith(("x-", "x_"))
    if not meant and is_extension:
        close = nearest(key[2:].replace("-if", "-when"), [name[2:] for name in ours], cutoff=0.8)
        meant = close and f"x-{close}"
    if meant and not key[0].isalnum() and not meant.startswith("$") and not key.startswith("$"):
        yield here.warning(f"`{key}` does nothing in Foreman. If it should, name it '{meant}'.")
    elif meant:
        yield here.problem(f"unknown keyword '{key}'. Did you mean '{meant}'?")
    elif is_extension:
        yield here.warning(f"`{key}` does nothing in Foreman. {suggest(key, _EXTENSION_TYPES)}")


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


def why_no_schema(node: Json) -> str | None:
    """Why the target of a `$ref` into another file is unlikely to be a schema. Any mapping is a valid one."""
    if not isinstance(node, dict):
        return None
    if lost := [key for key in ROOT_EXTENSIONS if key in node]:
        return f"names a whole contract, whose `{lost[0]}` would be lost. Name the part that is shared, after a #."
    demands = [key for key in node if key in TYPES and key not in NOTES and has_type(node[key], TYPES[key])]
    if not demands and any(isinstance(value, dict) for key, value in node.items() if key not in (*TYPES, "default")):
        return "names no schema, so it would check nothing. Name one definition, as in #/$defs/name."
    return None


def is_union(node: dict[str, Json], key: str) -> bool:
    """Whether the branches are different shapes, and not mere conditions such as "this field or that one"."""
    return any(branch.keys() & _STRUCTURE for branch in node.get(key, ()))

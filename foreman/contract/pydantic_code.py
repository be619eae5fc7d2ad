"""What a pydantic type does beyond its JSON Schema, as text. Two types with equal texts differ only in their schemas.

The list here is of what a JSON Schema is known to say in full. All else goes into the text, whatever pydantic adds.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from foreman.contract.code_text import code_text, value_text
from foreman.contract.pydantic_schemas import enum_hook, exact_decimal_bounds
from foreman.contract.python_values import core_nodes
from foreman.files.values import members
from foreman.schemas.keywords import ANNOTATIONS, TYPES

_BOUNDS = ("ge", "gt", "le", "lt", "multiple_of")
_LENGTHS = ("min_length", "max_length")
# By type of node in the core schema, the keys that the JSON Schema says in full.
_IN_THE_SCHEMA = {
    **dict.fromkeys(("any", "none", "bool", "nullable", "definitions", "definition-ref"), ()),
    **dict.fromkeys(("int", "float"), _BOUNDS),
    "str": (*_LENGTHS, "pattern"),
    "list": _LENGTHS,
    "literal": ("expected",),
    "enum": ("cls", "members", "sub_type"),
    "model": ("cls", "generic_origin", "root_model"),
    "model-fields": ("model_name",),
    "model-field": ("serialization_alias", "serialization_exclude", "frozen"),
}
# Keys whose schemas appear in full there. A bound on a mapping's keys does not, and one in a union picks the option.
_SHOWN_BELOW = ("schema", "fields", "items_schema", "values_schema")
_NAMES = ("cls", "generic_origin", "model_name")
_CHECK_NOTHING = (*ANNOTATIONS, "format")
_BOOKKEEPING_KEYS = ("type", "ref", "schema_ref", "metadata", "serialization", "definitions", "title", "frozen")
_REWRITING = (
    *("post_init", "custom_init", "computed_fields", "json_schema_input_schema"),
    *("strip_whitespace", "to_lower", "to_upper", "str_strip_whitespace", "str_to_lower", "str_to_upper"),
)
_AFTER_INIT = ("model_post_init", "__post_init__")
_EMPTY_FACTORIES = (list, dict, set, tuple, frozenset)


def may_change_a_value(core_schema: Any) -> bool:
    """Whether validation can change a value, or accept one that the schema does not describe."""
    return any(
        node["type"].startswith("function-")
        or enum_hook(node)
        or _is_unlike_its_schema(node)
        or any(node.get(key) or node.get("config", {}).get(key) for key in _REWRITING)
        or node.get("default_factory", list) not in _EMPTY_FACTORIES
        or node.get("on_error", "raise") != "raise"
        for node in core_nodes(core_schema)
    )


def _is_unlike_its_schema(node: dict[str, Any]) -> bool:
    return _has_its_schema_replaced(node) or _reads_a_key_twice(node)


def _reads_a_key_twice(node: dict[str, Any]) -> bool:
    """Where two fields are read from one key, the schema shows only the last."""
    fields = node.get("fields", {})
    named = fields.items() if isinstance(fields, dict) else [(field["name"], field) for field in fields]
    keys = [key for name, field in named for key in _keys_of(field.get("validation_alias", name))]
    return len(set(keys)) < len(keys)


def _keys_of(alias: str | list[Any]) -> set[str]:
    """An alias is a key, a path that starts with one, or a list of such paths."""
    if isinstance(alias, str):
        return {alias}
    return {path[0] for path in alias} if isinstance(alias[0], list) else {alias[0]}


def _has_its_schema_replaced(node: dict[str, Any]) -> bool:
    metadata, config = node.get("metadata", {}), getattr(node.get("cls"), "model_config", {})
    extras = [metadata.get("pydantic_js_extra") or {}, config.get("json_schema_extra") or {}]
    writers = [*metadata.get("pydantic_js_functions", ()), *metadata.get("pydantic_js_annotation_functions", ())]
    return any(callable(extra) or extra.keys() & (TYPES.keys() - _CHECK_NOTHING) for extra in extras) or any(
        _is_own_code(each) or each.__qualname__.startswith(("WithJsonSchema", "SkipJsonSchema")) for each in writers
    )


def beyond_the_schema(core_schema: Any) -> str:
    nodes = list(core_nodes(core_schema))
    definitions = {node["ref"]: node for node in nodes if "ref" in node}
    walk = _Walk(definitions, names_matter=runs_own_code(core_schema))
    lines = list(walk.lines(core_schema, "$", _Setting()))
    lines += code_text(_all_functions(core_schema), [node["cls"] for node in nodes if "cls" in node])
    return "\n".join(lines)


def runs_own_code(core_schema: Any) -> bool:
    return any(map(_is_own_code, _all_functions(core_schema)))


def _all_functions(core_schema: Any) -> list[Any]:
    found = (each for node in core_nodes(core_schema) for each in _functions(node))
    return [each for each in found if each not in (None, *_EMPTY_FACTORIES)]


def _functions(node: dict[str, Any]) -> Iterator[Any]:
    """The code that validation runs at this node."""
    function = node.get("function")
    yield function["function"] if isinstance(function, dict) else function
    yield from (node[key] for key in ("default_factory", "discriminator") if callable(node.get(key)))
    yield enum_hook(node)
    if node.get("post_init"):
        yield from (getattr(node["cls"], name, None) for name in _AFTER_INIT)
    if node.get("custom_init"):
        yield node["cls"].__init__
    decorators = getattr(node.get("cls"), "__pydantic_decorators__", None)
    yield from (each.func for each in decorators.computed_fields.values()) if decorators else ()


def _is_own_code(function: Any) -> bool:
    """Pydantic checks some constraints with functions of its own, which read nothing of the project."""
    module = getattr(getattr(function, "func", function), "__module__", None) or ""
    return not module.startswith("pydantic.")


class _Setting(NamedTuple):
    is_shown: bool = True  # in the JSON Schema
    is_strict: bool = False


class _Walk:
    def __init__(self, definitions: dict[str, Any], *, names_matter: bool) -> None:
        """With `names_matter`, code may read a field or an enum's member by a name that the schema does not show."""
        self.definitions, self.names_matter = definitions, names_matter
        self.first_places: dict[tuple[str, _Setting], str] = {}
        self.plain: set[tuple[str, _Setting]] = set()  # the definitions that gave no line

    def lines(self, value: Any, place: str, setting: _Setting) -> Iterator[str]:
        if isinstance(value, dict) and isinstance(value.get("type"), str):
            node = self.definitions.get(value.get("schema_ref", ""), value)
            setting = _Setting(
                setting.is_shown and not any(map(_is_unlike_its_schema, (value, node))),
                setting.is_strict or any(each.get("strict") for each in (node, node.get("config", {}))),
            )
            yield from self._node(node, place, setting)
        elif isinstance(value, dict | list | tuple):
            for step, item in members(value):
                yield from self.lines(item, f"{place}.{step}", setting)
        else:
            yield f"{place} = {value_text(value)}"

    def _node(self, node: dict[str, Any], place: str, setting: _Setting) -> Iterator[str]:
        """A definition is written out where it is first met."""
        key = node.get("ref", ""), setting
        if key in self.first_places:
            if key not in self.plain:
                yield f"{place} as {self.first_places[key]}"
            return
        if "ref" in node:
            self.first_places[key] = place
        lines = list(self._own_lines(node, place, setting))
        if not lines:
            self.plain.add(key)
        alias = node.get("validation_alias")
        if isinstance(alias, list) or (alias and (lines or self.names_matter)):  # the schema knows it only by its alias
            yield f"{place} is read from {alias}"
        yield from lines

    def _own_lines(self, node: dict[str, Any], place: str, setting: _Setting) -> Iterator[str]:
        kind = node["type"]
        if kind not in _IN_THE_SCHEMA or not setting.is_shown or (setting.is_strict and _takes_integers(node)):
            yield f"{place} is {kind}"
        said = self._said(node) if setting.is_shown else _NAMES
        for key, value in node.items():
            if key == "default":
                yield f"{place} defaults to {value_text(value)}"
            elif key == "config":
                config = _deciding_config(value, is_shown=setting.is_shown)
                yield from self.lines(config, f"{place}.config", setting)
            elif key not in (*said, *_BOOKKEEPING_KEYS, "validation_alias") and not _is_unset(kind, key, value):
                below = setting._replace(is_shown=setting.is_shown and key in _SHOWN_BELOW)
                yield from self.lines(value, place if key == "schema" else f"{place}.{key}", below)

    def _said(self, node: dict[str, Any]) -> tuple[str, ...]:
        kind = node["type"]
        if kind == "decimal":
            return tuple(exact_decimal_bounds(node))
        if kind == "str" and not isinstance(node.get("pattern", ""), str):  # the schema leaves out its flags
            return _LENGTHS
        return _NAMES if kind == "enum" and self.names_matter else _IN_THE_SCHEMA.get(kind, ())


def _takes_integers(node: dict[str, Any]) -> bool:
    """To a schema 1.0 is one, and to a strict type it is not."""
    values = [*node.get("expected", ()), *(member.value for member in node.get("members", ()))]
    return node["type"] == "int" or any(isinstance(value, int) for value in values)


def _is_unset(kind: str, key: str, value: Any) -> bool:
    return kind == "model" and key in ("custom_init", "post_init") and not value


def _deciding_config(config: dict[str, Any], *, is_shown: bool) -> dict[str, Any]:
    deciding = {key: value for key, value in config.items() if key not in _BOOKKEEPING_KEYS}
    if is_shown and deciding.get("extra_fields_behavior") in ("forbid", "ignore"):  # as `additionalProperties` says
        del deciding["extra_fields_behavior"]
    return deciding

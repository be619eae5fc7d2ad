"""What a pydantic type does beyond its JSON Schema, as text. Two types with equal texts differ only in their schemas.

The list here is of what a JSON Schema is known to say in full. All else goes into the text, whatever pydantic adds.
"""

from collections.abc import Iterator
from typing import Any

from foreman.contract.code_text import code_text, value_text
from foreman.contract.pydantic_schemas import exact_decimal_bounds
from foreman.contract.python_values import core_nodes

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
    "model-field": ("validation_alias", "serialization_alias", "serialization_exclude", "frozen"),
}
_DECIDE_NOTHING = ("type", "ref", "schema_ref", "metadata", "serialization", "definitions", "title", "frozen")
_REWRITING = (
    *("post_init", "custom_init", "computed_fields", "missing", "json_schema_input_schema"),
    *("strip_whitespace", "to_lower", "to_upper", "str_strip_whitespace", "str_to_lower", "str_to_upper"),
)
_AFTER_INIT = ("model_post_init", "__post_init__")
_EMPTY_FACTORIES = (list, dict, set, tuple, frozenset)


def may_change_a_value(core_schema: Any) -> bool:
    return any(
        node["type"].startswith("function-")
        or any(node.get(key) or node.get("config", {}).get(key) for key in _REWRITING)
        or node.get("default_factory", list) not in _EMPTY_FACTORIES
        or node.get("on_error", "raise") != "raise"
        for node in core_nodes(core_schema)
    )


def beyond_the_schema(core_schema: Any) -> str:
    nodes = list(core_nodes(core_schema))
    definitions = {node["ref"]: node for node in nodes if "ref" in node}
    lines = list(_Walk(definitions).lines(core_schema, "$"))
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
    yield from (node[key] for key in ("default_factory", "missing", "discriminator") if callable(node.get(key)))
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


class _Walk:
    def __init__(self, definitions: dict[str, Any]) -> None:
        self.definitions = definitions
        self.first_places: dict[str, str] = {}
        self.plain: set[str] = set()  # the definitions that gave no line

    def lines(self, value: Any, place: str) -> Iterator[str]:
        if isinstance(value, dict) and isinstance(value.get("type"), str):
            yield from self._node(self.definitions.get(value.get("schema_ref", ""), value), place)
        elif isinstance(value, dict | list | tuple):
            for step, item in value.items() if isinstance(value, dict) else enumerate(value):
                yield from self.lines(item, f"{place}.{step}")
        else:
            yield f"{place} = {value_text(value)}"

    def _node(self, node: dict[str, Any], place: str) -> Iterator[str]:
        """A definition is written out where it is first met."""
        reference = node.get("ref")
        if reference in self.first_places:
            if reference not in self.plain:
                yield f"{place} as {self.first_places[reference]}"
            return
        if reference:
            self.first_places[reference] = place
        lines = list(self._own_lines(node, place))
        if reference and not lines:
            self.plain.add(reference)
        yield from lines

    def _own_lines(self, node: dict[str, Any], place: str) -> Iterator[str]:
        kind = node["type"]
        if kind not in _IN_THE_SCHEMA:
            yield f"{place} is {kind}"
        said = exact_decimal_bounds(node) if kind == "decimal" else _IN_THE_SCHEMA.get(kind, ())
        for key, value in node.items():
            if key == "default":
                yield f"{place} defaults to {value_text(value)}"
            elif key == "config":
                yield from self.lines(_deciding_config(value), f"{place}.config")
            elif key not in (*said, *_DECIDE_NOTHING) and not _is_unset(kind, key, value):
                yield from self.lines(value, place if key == "schema" else f"{place}.{key}")


def _is_unset(kind: str, key: str, value: Any) -> bool:
    return kind == "model" and key in ("custom_init", "post_init") and not value


def _deciding_config(config: dict[str, Any]) -> dict[str, Any]:
    deciding = {key: value for key, value in config.items() if key not in _DECIDE_NOTHING}
    if deciding.get("extra_fields_behavior") in ("forbid", "ignore"):  # as `additionalProperties` says
        del deciding["extra_fields_behavior"]
    return deciding

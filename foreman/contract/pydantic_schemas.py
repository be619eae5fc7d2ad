"""JSON Schemas of a pydantic type, other than the one that a model is asked for."""

from decimal import Decimal
from enum import Enum
from typing import Any

import jsonschema_rs
from pydantic.json_schema import GenerateJsonSchema

from foreman.contract.python_values import Aliases, as_data, as_json
from foreman.files.values import Json, is_number, not_json
from foreman.schemas.keywords import COUNTS, NUMBERS

_DECIMAL_BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}


class BeforeValidators(GenerateJsonSchema):
    """What a model may write, given that the type's own code can mend a value before pydantic checks it."""

    def _anything(self, _schema: Any) -> Json:
        return {"additionalProperties": True}  # said outright, or `extra="forbid"` would close an object with no fields

    function_before_schema = function_wrap_schema = function_plain_schema = _anything  # type: ignore[assignment]

    def enum_schema(self, schema: Any) -> Json:
        return {} if enum_hook(schema) else super().enum_schema(schema)

    def str_schema(self, schema: Any) -> Json:
        """Pydantic strips text before it measures it."""
        return {"type": "string"}


class _WithComputedFields(GenerateJsonSchema):
    def model_fields_schema(self, schema: Any) -> Json:
        return self._with_computed(super().model_fields_schema(schema), schema)

    def dataclass_args_schema(self, schema: Any) -> Json:
        return self._with_computed(super().dataclass_args_schema(schema), schema)

    def _with_computed(self, written: Json, schema: Any) -> Json:
        computed = {
            field.get("alias") or field["property_name"]: self.generate_inner(field["return_schema"])
            for field in schema.get("computed_fields", ())
        }
        if not computed:
            return written
        return written | {
            "properties": written.get("properties", {}) | computed,
            "required": [*written.get("required", ()), *computed],
        }


class ForPaths(_WithComputedFields):
    """What checks are held against when they load: the fields that they may name, and the values that may be there."""

    def decimal_schema(self, schema: Any) -> Json:
        return {"anyOf": [_decimal_as_number(schema), {"type": "string", "format": "decimal"}]}

    def url_schema(self, schema: Any) -> Json:
        return {"type": "string", "format": "pydantic-url"}

    def uuid_schema(self, schema: Any) -> Json:
        return {"type": "string", "format": "pydantic-uuid"}

    def timedelta_schema(self, schema: Any) -> Json:
        return {"type": "string", "format": "pydantic-timedelta"}

    def str_schema(self, schema: Any) -> Json:
        """So that an operand in the other letter case is refused."""
        config = self._config
        if schema.get("to_upper", config.str_to_upper):
            return {"type": "string", "pattern": "^[^a-z]*$"}
        if schema.get("to_lower", config.str_to_lower):
            return {"type": "string", "pattern": "^[^A-Z]*$"}
        return super().str_schema(schema)

    def function_after_schema(self, schema: Any) -> Json:
        return _unbounded(super().function_after_schema(schema))

    def function_wrap_schema(self, schema: Any) -> Json:
        return _unbounded(super().function_wrap_schema(schema))

    def default_schema(self, schema: Any) -> Json:
        """A default is not validated, so it may lie outside its field's bounds, as -1 often does."""
        written = super().default_schema(schema)
        return written if _is_within(written.get("default"), written) else _unbounded(written)


class AfterValidation(_WithComputedFields):
    """What a validated instance holds: every default is filled, and a Decimal is a number."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        return field["schema"]["type"] == "default" or super().field_is_required(field, total)

    def decimal_schema(self, schema: Any) -> Json:
        return _decimal_as_number(schema)

    def default_schema(self, schema: Any) -> Json:
        """A default is not validated, so it may lie outside its field's type."""
        inner = self.generate_inner(schema["schema"])
        is_made = "default_factory" in schema  # by `list` or its like, since other code leaves no schema to speak of
        if is_made and inner.get("type") in ("array", "object") and not inner.keys() & {*COUNTS, "required"}:
            return inner
        default = as_json(as_data(schema["default_factory"]() if is_made else schema.get("default"), Aliases()))
        if not_json(default) or (default is None and schema["schema"]["type"] == "nullable"):
            return inner
        # The bound always holds. It keeps a proof from taking a default for the same value written out.
        return {"anyOf": [inner, {"const": default, "minProperties": 0}]}


def enum_hook(schema: Any) -> Any:
    """An enum's own `_missing_`, which makes a member of a value that is none."""
    hook = getattr(schema["cls"]._missing_, "__func__", schema["cls"]._missing_) if schema["type"] == "enum" else None
    return None if hook is Enum._missing_.__func__ else hook  # type: ignore[attr-defined]


def exact_decimal_bounds(schema: Any) -> dict[str, float]:
    """Those of a Decimal's bounds that a JSON number says to the last digit."""
    bounds = {key: schema[key] for key in _DECIMAL_BOUNDS if key in schema}
    return {key: float(bound) for key, bound in bounds.items() if Decimal(repr(float(bound))) == Decimal(str(bound))}


def _decimal_as_number(schema: Any) -> Json:
    return {"type": "number"} | {_DECIMAL_BOUNDS[key]: bound for key, bound in exact_decimal_bounds(schema).items()}


def _unbounded(written: Json) -> Json:
    """For a value that may have been changed after its bounds were checked."""
    kept = {key: value for key, value in written.items() if key not in (*NUMBERS, *COUNTS, "pattern")}
    return kept | ({"anyOf": list(map(_unbounded, kept["anyOf"]))} if "anyOf" in kept else {})


def _is_within(value: Json, written: Json) -> bool:
    if not (is_number(value) or isinstance(value, str | list)):
        return True
    options = [written, *written.get("anyOf", ())]
    bounds = {key: each[key] for each in options for key in (*NUMBERS, *COUNTS) if key in each}
    return jsonschema_rs.is_valid(bounds, value) and not any("pattern" in each for each in options)

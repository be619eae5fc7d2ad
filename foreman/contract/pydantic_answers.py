"""Pydantic types as contracts. What is judged is the validated instance."""

import re
import traceback
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, get_origin

from pydantic import PydanticUserError, TypeAdapter, ValidationError
from pydantic.json_schema import GenerateJsonSchema

from foreman.contract.answers import AnswerValidator, ParsedAnswer, conforming, restore_types, unusable
from foreman.contract.code_text import code_text
from foreman.contract.python_values import Aliases, as_data, as_json, core_nodes, is_instance
from foreman.contract.user_code import describe, user_frames
from foreman.files.document import Document
from foreman.files.errors import ForemanError
from foreman.files.values import Json, compact, has_type, not_json
from foreman.schemas.schema import Schema, Violation
from foreman.schemas.shape import Shape

_PYDANTIC_DECIDES = ("format", "pattern")
_REWRITING = (
    "post_init",
    "custom_init",
    "strip_whitespace",
    "to_lower",
    "to_upper",
    "missing",
    "json_schema_input_schema",
)
_REWRITING_CONFIG = ("str_strip_whitespace", "str_to_lower", "str_to_upper")
_TEXT_SETTINGS = ("strip_whitespace", "to_lower", "to_upper", *_REWRITING_CONFIG)
_AFTER_INIT = ("model_post_init", "__post_init__")
_EMPTY_FACTORIES = (list, dict, set, tuple, frozenset)


@dataclass(frozen=True, eq=False)
class PydanticAnswers(AnswerValidator):
    model: Any
    adapter: TypeAdapter[Any]
    context: bool = False  # the record is the validation context
    has_instances: ClassVar[bool] = True

    @cached_property
    def _aliases(self) -> Aliases:
        return Aliases(self.adapter.core_schema)

    @cached_property
    def _judged_schema(self) -> Schema | None:
        if any(map(_may_change_a_value, core_nodes(self.adapter.core_schema))):
            return None
        schema = self.adapter.json_schema(schema_generator=_AfterValidation)
        return Schema(schema, Document(type_name(self.model), schema).root, unchecked=_PYDANTIC_DECIDES)

    @property
    def judged_shape(self) -> Shape | None:
        return self._judged_schema.shape if self._judged_schema else None

    @property
    def code(self) -> str:
        nodes = list(core_nodes(self.adapter.core_schema))
        defaults = [repr(as_data(node["default"], self._aliases)) for node in nodes if "default" in node]
        functions = [node["function"] for node in nodes if node["type"].startswith("function-")]
        callables = [
            *(each["function"] if isinstance(each, dict) else each for each in functions),
            *(node["default_factory"] for node in nodes if "default_factory" in node),
            *(getattr(node["cls"], name, None) for node in nodes if node.get("post_init") for name in _AFTER_INIT),
            *(node["cls"].__init__ for node in nodes if node.get("custom_init")),
        ]
        settings = [
            repr([node.get(key) or node.get("config", {}).get(key) for key in _TEXT_SETTINGS]) for node in nodes
        ]
        sources = code_text(list(filter(None, callables)), [node["cls"] for node in nodes if "cls" in node])
        return "\n".join([*defaults, *sources, *sorted(set(settings))])

    def validate(self, answer: Json, record: Json) -> ParsedAnswer:
        nulls_dropped, nulls_filled, _ = self.schema.null_forms(answer, null_is_meant=self.null_is_meant)
        if found := self.schema.violations(nulls_dropped):  # which rules out any coercion of JSON's types
            return conforming(answer, nulls_filled, found, nulls_dropped)
        try:
            instance = self.adapter.validate_json(
                compact(nulls_dropped), context=deepcopy(record) if self.context else None
            )
        except ValidationError as error:
            found = [Violation(fault["loc"], fault["msg"]) for fault in error.errors()]
            return conforming(answer, nulls_filled, found, nulls_dropped)
        except (Exception, SystemExit) as error:  # the user's own code, which may raise anything
            return unusable("validator", self._crash(error), answer)
        return self._judge(instance)._replace(answer=answer, nulls_dropped=nulls_dropped)

    def keeping_types(self, data: Json, parsed: ParsedAnswer) -> ParsedAnswer:
        return parsed

    def read_python(self, answer: Any, record: Json = None) -> ParsedAnswer:
        """An instance has been validated once. A second time could change it again."""
        members = answer if isinstance(answer, list) and answer else [answer]
        classes = tuple(self._aliases.by_class)
        if not all(is_instance(member) and isinstance(member, classes) for member in members):
            return super().read_python(answer, record)
        parsed = self._judge(answer)
        if not parsed.reason and (found := self._misfits(parsed.answer)):
            return conforming(parsed.answer, parsed.judged, found, parsed.answer)
        return self.with_rules(parsed, record)

    def _judge(self, instance: Any) -> ParsedAnswer:
        data = as_data(instance, self._aliases)
        if fault := not_json(data):
            return unusable("schema", f"the validated answer holds {fault}")
        plain = as_json(data)
        _, nulls_filled, unmet = self.schema.null_forms(plain)
        conditions = [violation for violation in unmet if not violation.keyword]
        parsed = conforming(plain, restore_types(nulls_filled, data), conditions, plain)
        return parsed if parsed.reason else parsed._replace(parsed=instance)

    def _misfits(self, data: Json) -> list[Violation]:
        """An instance may be of a nested class, or have been built or changed without validation."""
        if self._judged_schema:
            return self._judged_schema.violations(data)
        fits = _has_required_fields(self.schema.shape, data)
        return [] if fits else [Violation((), f"this is not an instance of {type_name(self.model)}")]

    def _crash(self, error: BaseException) -> str:
        entered = [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)]
        own = (code for code in entered[1:] if "pydantic" not in re.split(r"[\\/]", code.co_filename)[-3:-1])
        name = next((code.co_qualname.rpartition("<locals>.")[2] for code in own), type_name(self.model))
        place = "".join(f" at {frame.partition(' in ')[0]}" for frame in user_frames(error)[-1:])
        reads_context = any("context" in code.co_names for code in entered[1:]) and not self.context
        advice = "To give it the record as `info.context`, set `context: true`." if reads_context else "Mend it."
        return f"The validator {name} crashed{place} ({describe(error)}). {advice}"


def pydantic_answers(model: Any, *, context: bool = False) -> PydanticAnswers:
    """For anything that TypeAdapter takes."""
    name = type_name(model)
    if not (
        isinstance(model, type) or get_origin(model) or isinstance(model, TypeAdapter) or hasattr(model, "__value__")
    ):
        raise ForemanError(f"{name} is not a type. Give a pydantic model, or another type that TypeAdapter takes.")
    try:
        adapter = model if isinstance(model, TypeAdapter) else TypeAdapter(model)
        schema = adapter.json_schema()
    except (PydanticUserError, TypeError, ValueError, NameError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise ForemanError(f"{name} has no JSON Schema: {cause}. Use types that JSON can hold.") from None
    location = Document(f"{model.__module__}:{model.__qualname__}" if isinstance(model, type) else name, schema).root
    return PydanticAnswers(Schema(schema, location, unchecked=_PYDANTIC_DECIDES), model, adapter, context)


def type_name(model: Any) -> str:
    return (
        str(model.__name__)
        if hasattr(model, "__name__") and not get_origin(model)
        else re.sub(r"\w+\.", "", repr(model))
    )


def _may_change_a_value(node: dict[str, Any]) -> bool:
    return (
        node["type"].startswith("function-")
        or any(node.get(key) for key in _REWRITING)
        or any(node.get("config", {}).get(key) for key in _REWRITING_CONFIG)
        or node.get("default_factory", list) not in _EMPTY_FACTORIES
        or node.get("on_error", "raise") != "raise"
    )


def _has_required_fields(shape: Shape, data: Json) -> bool:
    leaves = [leaf for leaf in shape.leaves if has_type(data, leaf.types)]
    if isinstance(data, list):
        return any(all(_has_required_fields(leaf.items, item) for item in data if leaf.items) for leaf in leaves)
    return any(not isinstance(data, dict) or leaf.fields.keys() <= data.keys() for leaf in leaves)


class _AfterValidation(GenerateJsonSchema):
    """The schema of a validated instance: every default is filled, and a Decimal is a number."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        return field["schema"]["type"] == "default" or super().field_is_required(field, total)

    def decimal_schema(self, schema: Any) -> Json:
        return {"type": "number"}

    def default_schema(self, schema: Any) -> Json:
        """A default is not validated, so it may lie outside its field's type."""
        inner = self.generate_inner(schema["schema"])
        default = as_json(as_data(schema.get("default"), Aliases()))
        if "default" not in schema or not_json(default) or (default is None and schema["schema"]["type"] == "nullable"):
            return inner
        return {"anyOf": [inner, {"const": default}]}

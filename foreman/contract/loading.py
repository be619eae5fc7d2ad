"""From a contract's file to a Contract, with every fault found on the way."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from foreman.checks.parsing import checks_schema
from foreman.checks.path_types import CheckError, PathType
from foreman.contract.contract import AnswerValidator, Contract
from foreman.contract.gate_rules import gate_schema, parse_gate
from foreman.contract.models import import_model, model_schema, model_violations
from foreman.files.document import Document, SourceLocation, load
from foreman.files.errors import ForemanError, InvalidFileError, Problem, nearest, raise_any, suggest
from foreman.files.file_schema import FLAG, TEXT, described_as, list_of, mapping_of
from foreman.files.roots import find_root
from foreman.files.values import KIND_WORDS, Json, brief, not_json
from foreman.schemas.keywords import TYPES, keyword_problems
from foreman.schemas.schema import Schema
from foreman.schemas.shape import Shape, reachable

if TYPE_CHECKING:
    from pydantic import BaseModel

T = TypeVar("T")


def contract_schema() -> Json:
    """A contract, for editors. The loader's own checks go further than a schema can."""
    field = {"$ref": "#/$defs/field"}
    kinds = {"enum": list(KIND_WORDS)}
    keywords = {name: {"type": list(types)} for name, types in TYPES.items()} | {
        "type": {"anyOf": [kinds, list_of({"enum": [*KIND_WORDS, None]})]},
        "properties": mapping_of(field),
        "items": {"anyOf": [field, list_of(field)]},
        "required": {"type": ["array", "boolean"]},
        "exclusiveMinimum": {"type": ["number", "boolean"]},
        "exclusiveMaximum": {"type": ["number", "boolean"]},
        "x-prose": described_as("Free text, which assertions may search but never match exactly.", FLAG),
        "x-required-when": described_as(
            "Sibling fields, each with the value or values that call for this one.", mapping_of({})
        ),
    }
    root = {
        "description": described_as("The model's standing instruction.", TEXT),
        "x-record": described_as("A schema for the input. A Gate needs one.", field),
        "x-gate": described_as("The rules that hold or release.", gate_schema(checks_schema())),
        "x-pydantic": described_as("package.module:Class, a pydantic model to take the answer's schema from.", TEXT),
        "x-world": described_as("The world in which the answer, a flow, will run.", TEXT),
    }
    definitions = {"field": {"type": ["object", "boolean"], "properties": keywords}}
    return {"type": "object", **field, "properties": root, "$defs": definitions}


def load_contract(path: Path, name: str) -> Contract:
    problems: list[Problem] = []
    document = load(path, name, problems=problems)
    data, location = document.data, document.root
    if not isinstance(data, dict) or not data:
        raise location.error(
            f"a contract is a JSON Schema such as {{type: object, properties: …}}, but this is {brief(data)}."
        )
    path = path.absolute()
    if "x-pydantic" in data or "x-world" in data:
        problems += _beside_generated(data, location)
    answers = _attempt(partial(_answers, document, path), problems)
    return _contract(path.stem, path, document, answers, problems)


def contract_from_model(model: "type[BaseModel]", record: Json, gate: Json) -> Contract:
    answers = _model_answers(model)
    data = {key: value for key, value in (("x-record", record), ("x-gate", gate)) if value is not None}
    if fault := not_json(data):
        raise ForemanError(f"`record` and `gate` must be plain JSON data, but hold {fault}.")
    return _contract(model.__name__, None, Document(model.__name__, data), answers, [])


def _answers(document: Document, path: Path) -> AnswerValidator:
    data, location = document.data, document.root
    if "x-pydantic" in data:
        root = Path(find_root(str(path.parent)) or path.parent.parent)
        return _model_answers(import_model(data["x-pydantic"], root, location / "x-pydantic"))
    if "x-world" not in data:
        return AnswerValidator(Schema(data, location))
    from foreman.flows.prompting import flow_schema, flow_violations
    from foreman.flows.worlds import find_world

    try:
        world = find_world(str(data["x-world"]), path.parent / "worlds")
    except InvalidFileError:
        raise
    except ForemanError as error:
        raise (location / "x-world").error(str(error)) from None
    return AnswerValidator(
        Schema(flow_schema(world), Document(document.name, None).root), partial(flow_violations, world), world
    )


def _model_answers(model: "type[BaseModel]") -> AnswerValidator:
    schema = model_schema(model)
    document = Document(f"{model.__module__}:{model.__qualname__}", schema)
    return AnswerValidator(Schema(schema, document.root), partial(model_violations, model), model=model)


def _beside_generated(data: dict[str, Json], location: SourceLocation) -> Iterator[Problem]:
    source = "x-pydantic" if "x-pydantic" in data else "x-world"
    yield from keyword_problems(data, location)
    for key in data:
        if (key in TYPES and key not in ("title", "description")) or (key == "x-world" and key != source):
            yield (location / key).problem(
                f"`{key}` would be ignored: {source} supplies the answer's schema. Remove it."
            )


def _contract(
    name: str, path: Path | None, document: Document, answers: AnswerValidator | None, problems: list[Problem]
) -> Contract:
    data, location = document.data, document.root
    record = _attempt(lambda: Schema(data["x-record"], location / "x-record"), problems) if "x-record" in data else None
    gate = None
    for schema in filter(None, (answers.schema if answers else None, record)):
        problems += _field_problems(schema.shape)
    if "x-gate" in data and "x-record" not in data:
        problems.append(
            (location / "x-gate").problem("a Gate needs `x-record`, to declare the facts that its rules read.")
        )
    elif "x-gate" in data and answers and record:
        gate = parse_gate(data["x-gate"], location / "x-gate", record, answers.schema, answers.conform, problems)
    raise_any(problems)
    assert answers is not None
    description = data.get("description") or answers.schema.shape.note("description") or ""
    return Contract(name, document.name, path, description, answers, record, gate)


def _attempt(build: Callable[[], T], problems: list[Problem]) -> T | None:
    try:
        return build()
    except InvalidFileError as error:
        problems += error.problems
        return None


def _field_problems(root: Shape) -> Iterator[Problem]:
    """Slips in the names by which a schema refers to its own fields."""
    shapes = reachable([root])
    fields = [field for shape in shapes for field in shape.fields.values()]
    placed = {*fields, *(field.non_null_options[0] for field in fields if len(field.non_null_options) == 1)}
    for shape in shapes:
        if "x-required-when" in shape.keywords and shape not in placed:
            yield (shape.location / "x-required-when").problem(
                "x-required-when has no effect here. Put it on the field itself."
            )
        for name, field in shape.fields.items():
            if field.note("undeclared"):
                optional = [other for other in shape.fields if other not in shape.required]
                if shape.closed or nearest(name, optional, cutoff=0.8):
                    yield field.location.problem(
                        f"`required` names '{name}', which is no field. {suggest(name, optional)}"
                    )
            for sibling, values in field.conditions.items():
                try:
                    _check_condition(PathType((shape,)).field(sibling), values)
                except CheckError as error:
                    yield (field.location / "x-required-when" / sibling).problem(
                        f"x-required-when on '{sibling}': {error}"
                    )


def _check_condition(sibling: PathType, values: list[Json]) -> None:
    if not values:
        raise CheckError("the list is empty, so the field is never required.")
    for value in values:
        sibling.check_value(value)

"""The first contract and scenario of a new project."""

import contextlib
import inspect
import json
import re
import shlex
from dataclasses import replace
from pathlib import Path
from string import Template
from types import UnionType
from typing import Any, NamedTuple, Union, get_args, get_origin

from foreman.contract.project_modules import is_library
from foreman.contract.user_code import annotation_of, import_object, is_reference
from foreman.files.document import Document, load
from foreman.files.errors import ForemanError
from foreman.files.values import Json
from foreman.files.yaml_writer import dump_yaml
from foreman.project.contract import Contract
from foreman.project.contract_loading import LoadedContract, contract_in
from foreman.project.importing import offline
from foreman.project.placeholder_keys import with_placeholder_keys
from foreman.project.user_function import UserFunction
from foreman.schemas.examples import example_of
from foreman.schemas.schema import Schema
from foreman.targets.python.invoking import Invoker, without_none

_DESCRIPTION = "Read the record, and decide."
_CASE = "Describe one real case here."
_MOST_LINES = 200
_UNKNOWN_ANSWER = {"type": "object", "required": ["decision"], "properties": {"decision": {"type": "string"}}}
_DESCRIBE = (
    "The function does not say what its answer is. In the contract, describe the answer, and set `result` if that is "
    "only a part of what it returns, such as `output`."
)
_WRAPPERS = ("response_format", "format", "json_schema", "function", "schema", "parameters", "input_schema")


class Starter(NamedTuple):
    name: str
    contract: str
    scenario: str
    needs_model: bool = True
    advice: str = ""


def template(name: str) -> str:
    return (Path(__file__).with_name("starter") / name).read_text(encoding="utf-8")


def tutorial() -> dict[str, str]:
    """By name, the files of a project whose cassettes were recorded from a real model."""
    folder = Path(__file__).with_name("starter") / "tutorial"
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.yaml"))
    # Under its usual name, the settings would make a project of a folder in this package.
    return {"foreman.toml": template("tutorial/settings.toml")} | {name: template(f"tutorial/{name}") for name in names}


def example() -> Starter:
    return Starter("refund", template("contract.yaml"), template("scenario.yaml"))


def from_schema(path: Path) -> Starter:
    document = load(path, str(path))
    schema = _unwrapped(document.data)
    # With no path, a `$ref` to another file is refused: it would lead nowhere from the copy in contracts/.
    contract = contract_in(
        replace(document, path=None) if schema is document.data else Document(document.name, schema), path
    )
    if not contract.description:
        schema = {"description": _DESCRIPTION} | {key: value for key, value in schema.items() if key != "description"}
    return _starter(path.name.partition(".")[0], contract, schema)


def _unwrapped(data: Json) -> Json:
    """The schema inside what a team posts: a response format, or a tool."""
    if not isinstance(data, dict) or data.keys() & {"properties", "items", "enum", "$ref", "anyOf", "oneOf", "allOf"}:
        return data
    for key in _WRAPPERS:
        if isinstance(inner := _unwrapped(data.get(key)), dict):
            return ({"description": data["description"]} if isinstance(data.get("description"), str) else {}) | inner
    return data


def from_model(reference: str, root: Path) -> Starter:
    contract = Contract.from_model(import_object(reference, root))
    schema = ({} if contract.description else {"description": _DESCRIPTION}) | {"x-pydantic": reference}
    return _starter(re.sub("(?<=[a-z0-9])(?=[A-Z])", "-", reference.partition(":")[2]).lower(), contract, schema)


def from_function(reference: str, root: Path) -> Starter:
    """The contract comes from what the function says that it returns, and the input from its first parameter."""
    if not is_reference(reference):
        raise ForemanError(f"--call takes package.module:function, not '{reference}'.")
    with offline(reference, ()):
        invoker = with_placeholder_keys(lambda: Invoker(UserFunction(reference, root)))
    returns = without_none(annotation_of(invoker.function, "return"))
    name, record = reference.partition(":")[2].replace(".", "-"), _first_input(invoker)
    if (schema := _schema_of(returns, invoker.function)) is None:
        starter = _starter(name, contract_in(Document(name, _UNKNOWN_ANSWER), root / name), _UNKNOWN_ANSWER, record)
        contract = Template(template("unknown-call-contract.yaml")).substitute(reference=reference)
        return starter._replace(contract=contract, needs_model=invoker.signature.requires_model, advice=_DESCRIBE)
    starter = _starter(name, Contract.from_model(returns), schema, record)
    contract = template("call-contract.yaml") + dump_yaml({"x-call": reference} | schema)
    return starter._replace(contract=contract, needs_model=invoker.signature.requires_model)


def from_command(line: str, root: Path) -> Starter:
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise ForemanError(f"--command cannot be split into words ({error}). Quote it as in a shell.") from None
    if not words:
        raise ForemanError("""--command takes a program and its arguments, such as "node triage.mjs".""")
    name = Path(next((each for each in reversed(words) if Path(each).suffix), words[0])).stem
    starter = _starter(name, contract_in(Document(name, _UNKNOWN_ANSWER), root / "answer"), _UNKNOWN_ANSWER)
    contract = Template(template("command-contract.yaml")).substitute(command=json.dumps(words, ensure_ascii=False))
    advice = (
        "In the contract, describe the answer. To record, set OPENAI_BASE_URL, or its like, to your provider's URL."
    )
    return starter._replace(contract=contract, needs_model=False, advice=advice)


def _schema_of(returns: Any, function: Any) -> Json:
    """None where the annotation does not describe the answer: a framework's method returns a wrapper, or anything."""
    code = getattr(inspect.unwrap(getattr(function, "__func__", function)), "__code__", None)
    if returns in (None, Any) or (get_origin(returns) or returns) is dict or not code or is_library(code.co_filename):
        return None
    try:
        schema = Contract.from_model(returns).answers.schema.shape.location.document.data
    except ForemanError:
        return None
    name = f"{getattr(returns, '__module__', '')}:{getattr(returns, '__qualname__', '')}"
    if isinstance(returns, type) and returns.__module__ not in ("builtins", "typing") and is_reference(name):
        return {"x-pydantic": name}
    return schema if dump_yaml(schema).count("\n") <= _MOST_LINES else None


def _first_input(invoker: Invoker) -> Json:
    names = [name for name, each in invoker.parameters.items() if each.default is each.empty]
    names = [name for name in names if name not in ("model", "history")]
    if len(names) > 1:
        return {name: _example(invoker.types[name], _CASE) for name in names}
    return _example(invoker.types[invoker.first], {"Situation": _CASE})


def _example(kind: Any, otherwise: Json) -> Json:
    from pydantic import TypeAdapter

    if kind is str or (str in get_args(kind)[:1] and get_origin(kind) in (Union, UnionType)):
        return _CASE
    with contextlib.suppress(Exception):  # any annotation that has no schema says nothing of the input
        declared = TypeAdapter(kind).json_schema()
        example = example_of(Schema(declared, Document("", declared).root).shape)
        return otherwise if example in (None, {}, []) else example
    return otherwise


def _starter(name: str, contract: LoadedContract, schema: Json, record: Json = None) -> Starter:
    declared = contract.record_schema
    values = {
        "input": dump_yaml({"input": record or (example_of(declared.shape) if declared else {"Situation": _CASE})}),
        "expect": dump_yaml({"expect": _first_assertion(contract)}),
    }
    scenario = Template(template("own-scenario.yaml")).substitute({key: text.rstrip() for key, text in values.items()})
    return Starter(
        re.sub(r"[^\w-]+", "-", name).strip("_-") or "answer",
        template("own-contract.yaml") + dump_yaml(schema),
        scenario,
    )


def _first_assertion(contract: LoadedContract) -> Json:
    """One that can fail, on a field that decides something where there is one."""
    shape = contract.answers.schema.shape
    fields = {name: field for leaf in shape.non_null_options for name, field in leaf.fields.items()} or {"$": shape}
    for name, field in sorted(fields.items(), key=lambda pair: pair[0] not in shape.required):
        values = [value for value in field.choices or () if value is not None]
        if len(values) > 1 and not field.note("x-prose"):
            return {"is_true": [name]} if values[0] is True else {"equals": {name: values[0]}}
    return {"present": [next(iter(fields))]}

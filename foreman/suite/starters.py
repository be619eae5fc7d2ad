"""The first contract and scenario of a new project."""

import re
from pathlib import Path
from string import Template
from typing import NamedTuple

from foreman.contract.contract import Contract
from foreman.contract.models import import_model
from foreman.files.document import Document, load
from foreman.files.values import Json
from foreman.files.yaml_writer import dump_yaml
from foreman.schemas.examples import example_of

_DESCRIPTION = "Read the record, and decide."


class Starter(NamedTuple):
    name: str
    contract: str
    scenario: str


def template(name: str) -> str:
    return (Path(__file__).with_name("starter") / name).read_text(encoding="utf-8")


def example() -> Starter:
    return Starter("refund", template("contract.yaml"), template("scenario.yaml"))


def from_schema(path: Path) -> Starter:
    contract, schema = Contract.load(path), load(path, str(path)).data
    if not contract.description:
        schema = {"description": _DESCRIPTION} | {key: value for key, value in schema.items() if key != "description"}
    return _starter(path.name.partition(".")[0], contract, schema)


def from_model(reference: str, root: Path) -> Starter:
    model = import_model(reference, root, Document("--from", None).root)
    contract = Contract.from_model(model)
    schema = ({} if contract.description else {"description": _DESCRIPTION}) | {"x-pydantic": reference}
    return _starter(re.sub("(?<=[a-z0-9])(?=[A-Z])", "-", model.__name__).lower(), contract, schema)


def _starter(name: str, contract: Contract, schema: Json) -> Starter:
    record = contract.record_schema
    values = {
        "input": dump_yaml(
            {"input": example_of(record.shape) if record else {"Situation": "Describe one real case here."}}
        ),
        "expect": dump_yaml({"expect": _first_assertion(contract)}),
    }
    scenario = Template(template("own-scenario.yaml")).substitute({key: text.rstrip() for key, text in values.items()})
    return Starter(
        re.sub(r"[^\w-]+", "-", name).strip("_-") or "answer",
        template("own-contract.yaml") + dump_yaml(schema),
        scenario,
    )


def _first_assertion(contract: Contract) -> Json:
    """One that can fail, on a field that decides something where there is one."""
    shape = contract.answers.schema.shape
    fields = {name: field for leaf in shape.non_null_options for name, field in leaf.fields.items()} or {"$": shape}
    for name, field in sorted(fields.items(), key=lambda pair: pair[0] not in shape.required):
        values = [value for value in field.choices or () if value is not None]
        if len(values) > 1 and not field.note("x-prose"):
            return {"is_true": [name]} if values[0] is True else {"equals": {name: values[0]}}
    return {"present": [next(iter(fields))]}

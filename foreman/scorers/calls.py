"""`calls`: assertions on the tools that the model called, held against the tools that it was offered."""

import json
from collections.abc import Sequence
from functools import lru_cache

from foreman.cases.scenario import Step
from foreman.cassettes.calls import Call
from foreman.checks.assertions import Checked
from foreman.checks.operand_parsing import FactPaths
from foreman.checks.parsing import parse_checks
from foreman.checks.path_parsing import parse_path
from foreman.files.document import Document
from foreman.files.errors import InvalidFileError, Problem, raise_any
from foreman.files.file_schema import closed, list_of
from foreman.files.values import Json, compact
from foreman.schemas.schema import Schema
from foreman.schemas.shape import Shape


def tools_called(calls: Sequence[Call]) -> list[tuple[str, Json]]:
    replies = [each.response for call in calls if call.function for each in call.exchanges if each.response]
    return [(call.name, call.arguments) for reply in replies for call in reply.tool_calls]


def check_calls(step: Step, calls: Sequence[Call], record: Json) -> list[Checked]:
    """Raises InvalidFileError for a name or an argument that no request declares."""
    assert step.calls is not None
    requests = [each.request for call in calls for each in call.exchanges if each.request]
    tools = {name: schema for request in requests for name, schema in request.tools.items()}
    if not tools:
        raise step.calls.location.error("no recorded request declares a tool, so `calls` has nothing to be about.")
    shape, problems = _evidence_shape(compact(tools)), list[Problem]()
    facts = FactPaths(step.contract.facts.record, None)
    checks = parse_checks(step.calls.block, step.calls.location, lambda text: parse_path(text, shape), problems, facts)
    raise_any(problems)
    made = tools_called(calls)
    arguments = {tool: [given for name, given in made if name == tool] for tool in tools}
    evidence = {"names": [name for name, _ in made], "arguments": arguments}
    return [check.apply(evidence, record)._replace(path=f"calls.{check.path.text}") for check in checks]


@lru_cache(maxsize=64)
def _evidence_shape(tools_json: str) -> Shape:
    tools, location = json.loads(tools_json), Document("the recorded tools", None).root
    arguments = closed({name: list_of({}) for name in tools}, *tools)
    evidence = closed({"names": list_of({"enum": list(tools)}), "arguments": arguments}, "names", "arguments")
    shape = Schema(evidence, location).shape
    for name, parameters in tools.items():
        try:
            own = Schema(_with_json_types(parameters or {}), location).shape
        except InvalidFileError:  # an odd schema is the application's own affair
            continue
        shape.fields["arguments"].fields[name].items = own
    return shape


def _with_json_types(node: Json) -> Json:
    """Gemini writes its types in capitals."""
    if isinstance(node, dict):
        return {
            key: item.lower() if key == "type" and isinstance(item, str) else _with_json_types(item)
            for key, item in node.items()
        }
    return list(map(_with_json_types, node)) if isinstance(node, list) else node

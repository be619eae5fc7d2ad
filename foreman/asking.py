"""One live call from an application: the very request that the suite tested."""

import asyncio
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any, TypeAlias

from foreman.apis.messages import File, Usage
from foreman.apis.model import Model
from foreman.cases.attachments import read_attachment
from foreman.cases.history import read_history
from foreman.cases.scenario_schema import TURN
from foreman.cassettes.calls import Call
from foreman.clients.client import ModelRequest, response_in
from foreman.clients.live import LiveClient
from foreman.contract.gate import Decision
from foreman.contract.python_values import as_json
from foreman.files.errors import ForemanError
from foreman.files.file_schema import FileSchema, closed, list_of
from foreman.files.roots import find_root
from foreman.files.values import Json
from foreman.project.contract import Contract, checked_record
from foreman.project.settings import find_settings, inline_model
from foreman.targets.prompt import read_response

Attachments: TypeAlias = Iterable[str | PathLike[str]] | Mapping[str, str | PathLike[str]]

_HISTORY = FileSchema(closed({"history": list_of(TURN)}))


@dataclass(frozen=True)
class Outcome:
    answer: Json  # as the model wrote it; None unless it conforms
    violations: list[str]
    gate: Decision | None  # None when the contract has no Gate
    reason: str | None  # why the reply is no usable answer, if it is not
    text: str
    model_version: str | None
    usage: Usage
    latency_s: float
    parsed: Any = None  # the answer as an instance, for a pydantic contract
    judged: Json = None  # the answer as assertions and the Gate read it


def ask(
    contract: Contract,
    record: Any,
    model: str | None = None,
    *,
    attachments: Attachments = (),
    history: Iterable[Json] = (),
) -> Outcome:
    """Ask a model from the project's settings, or `provider:model`.

    When the reply is not a usable answer, the Gate holds. When no reply comes at all, ProviderError is raised.
    """
    facts, sent = checked_record(record), contract.sendable(record)
    question = _question(contract, sent, model, attachments, history)
    return _outcome(contract, facts, question.model, LiveClient(stored=False).send(question.model, question.request))


async def ask_async(
    contract: Contract,
    record: Any,
    model: str | None = None,
    *,
    attachments: Attachments = (),
    history: Iterable[Json] = (),
) -> Outcome:
    """`ask`, without blocking the event loop. Calls on one loop share their connections."""
    facts, sent = checked_record(record), contract.sendable(record)
    question = await asyncio.to_thread(_question, contract, sent, model, attachments, history)  # which reads files
    call = await LiveClient(stored=False).send_async(question.model, question.request)
    return _outcome(contract, facts, question.model, call)


def _question(
    contract: Contract, record: Json, name: str | None, attachments: Attachments, history: Iterable[Json]
) -> ModelRequest:
    if contract.function:
        advice = "Call it yourself, and pass what it returns to `contract.gate.decide`."
        raise ForemanError(f"{contract.file} is answered by {contract.function.reference}. {advice}")
    model = _model(contract, name)
    turns = as_json(checked_record(list(history), drop_secrets=True))
    for _, fault in _HISTORY.faults({"history": turns}):
        raise ForemanError(str(fault))
    for turn in turns:
        if turn["role"] == "user" and not isinstance(turn["content"], str):
            contract.refuse_leaks(turn["content"])
    message = contract.prompts.message(model.prompt_format, record, _files(attachments))
    messages = (*read_history(turns, contract, model.prompt_format), message)
    return ModelRequest(model, contract.prompts.request(model, record, messages))


def _files(attachments: Attachments) -> list[File]:
    if isinstance(attachments, Mapping):
        return [read_attachment(path, str(path))._replace(name=label) for label, path in attachments.items()]
    paths = [attachments] if isinstance(attachments, str | PathLike) else attachments
    return [read_attachment(path, str(path)) for path in paths]


def _model(contract: Contract, name: str | None) -> Model:
    """Settings are looked for above the contract's file, and then above the working folder."""
    root = (contract.path and find_root(str(contract.path.parent))) or find_root(".")
    if name and not root and (inline := inline_model(name)):
        return inline
    settings = find_settings(root or ".")
    if name is None and len(settings.default_models) != 1:
        raise ForemanError(f"Pass `model`: {settings.file} does not have exactly one default model.")
    return settings.model(settings.default_models[0] if name is None else name)


def _outcome(contract: Contract, record: Json, model: Model, call: Call) -> Outcome:
    output, response = read_response(contract.prompts, model, record, response_in(call))
    return Outcome(
        answer=None if output.reason else output.answer,
        violations=output.violations,
        gate=contract.gate.decide_parsed(record, output) if contract.has_gate else None,
        reason=output.reason,
        text=response.text,
        model_version=response.model_version,
        usage=response.usage,
        latency_s=call.exchanges[0].latency_s,
        parsed=output.parsed,
        judged=None if output.reason else output.judged,
    )

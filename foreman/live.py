"""One live call from an application: the very request that the suite tested."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from typing import Any

from foreman.contract.contract import Contract
from foreman.contract.gate import Decision
from foreman.files.errors import ForemanError
from foreman.files.roots import find_root
from foreman.files.values import Json, compact
from foreman.providers.base import Model, Prompt, Usage
from foreman.providers.calling import call
from foreman.suite.inputs import read_attachment
from foreman.suite.settings import find_settings, inline_model


@dataclass(frozen=True)
class Outcome:
    answer: Json  # None unless it conforms
    violations: list[str]
    gate: Decision | None  # None when the contract has no Gate
    reason: str | None  # how the reply is off-contract, if it is
    text: str
    model_version: str | None
    usage: Usage
    latency_s: float
    parsed: Any = None  # the answer as an instance, for a contract from a pydantic model


def ask(
    contract: Contract, record: Json, model: str | None = None, *, attachments: Iterable[str | PathLike[str]] = ()
) -> Outcome:
    """Ask a model from the project's settings, or `provider:model`.

    When the reply is not a usable answer, the Gate holds. When no reply comes at all, ProviderError is raised.
    """
    chosen = _model(contract, model)
    paths = [attachments] if isinstance(attachments, str | PathLike) else attachments
    files = tuple(read_attachment(path, str(path)) for path in paths)
    exchange, reply = call(
        chosen, Prompt(contract.instruction, contract.message(record), contract.posted(chosen.provider), files)
    )
    answer, nulls_filled, reason, violations, nulls_dropped = contract.read(reply)
    gate = contract.gate.decide_conformed(record, nulls_filled, violations) if contract.has_gate else None
    usable, answers = None if reason else answer, contract.answers
    parsed = None
    if answers.model and not reason:
        parsed = answers.model.model_validate_json(compact(nulls_dropped))
    return Outcome(
        usable, violations, gate, reason, reply.text, reply.model_version, reply.usage, exchange.latency_s, parsed
    )


def _model(contract: Contract, name: str | None) -> Model:
    """Settings are looked for above the contract's file, and then above the working folder."""
    root = (contract.path and find_root(str(contract.path.parent))) or find_root(".")
    if name and not root and (inline := inline_model(name)):
        return inline
    settings = find_settings(root or ".")
    if name is None and len(settings.default_models) != 1:
        raise ForemanError(f"Pass `model`: {settings.file} does not have exactly one default model.")
    return settings.model(settings.default_models[0] if name is None else name)

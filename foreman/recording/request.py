"""What is asked of a model, and its fingerprint."""

import hashlib
import json
from functools import lru_cache
from typing import NamedTuple

from foreman.contract.contract import Contract
from foreman.files.values import Json, compact
from foreman.providers.base import Model, Prompt
from foreman.suite.selection import Job


class Request(NamedTuple):
    model: Model
    prompt: Prompt
    fingerprint: str


def request_for(job: Job) -> Request:
    scenario, model = job
    contract = scenario.contract
    message = contract.message_of_json(scenario.record)
    prompt = Prompt(contract.instruction, message, contract.posted(model.provider), scenario.attachments)
    digest = _shared_digest(contract, model).copy()
    digest.update(compact([message, attachment_digests(prompt)]).encode())
    return Request(model, prompt, digest.hexdigest())


def stored_settings(model: Model) -> dict[str, Json]:
    """The deciding settings as a cassette shows them, less any key or account id in `extra`."""
    from foreman.providers.secrets import Scrubber

    return dict(Scrubber().clean(_deciding_settings(model)))


def _deciding_settings(model: Model) -> dict[str, Json]:
    """The settings that can change an answer. The URL, the key, timeouts and retries cannot."""
    return {
        "provider": model.provider,
        "model": model.model,
        "api": model.api,
        "temperature": None if model.temperature is None else float(model.temperature),
        "max_output_tokens": model.max_output_tokens,
        "extra": json.loads(json.dumps(model.extra, sort_keys=True)),
    }


def attachment_digests(prompt: Prompt) -> list[str]:
    return [f"{item.media_type} {hashlib.sha256(item.content).hexdigest()}" for item in prompt.attachments]


@lru_cache(maxsize=256)
def _shared_digest(contract: Contract, model: Model) -> "hashlib._Hash":
    """The part that all of a contract's scenarios share. The schema keeps its order, which steers the model."""
    return hashlib.sha256(
        compact([_deciding_settings(model), contract.instruction, contract.posted(model.provider)]).encode()
    )

"""Cassettes: standard vcrpy files, with a fingerprint and each call's latency in their metadata."""

import json
from dataclasses import dataclass
from types import SimpleNamespace
from typing import NamedTuple

from foreman.files import limits
from foreman.files.document import load
from foreman.files.errors import InvalidFileError, Problem, invalid
from foreman.files.file_schema import FileSchema, list_of
from foreman.files.values import Json
from foreman.files.yaml_writer import dump_yaml
from foreman.providers import PROVIDERS
from foreman.providers.base import NoReplyError, Prompt, Reply

FORMAT = 1
_JSON = "application/json"


def _having(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties)}


_TEXT, _AMOUNT = {"type": "string"}, {"type": "number", "minimum": 0, "maximum": 1e9}
_FILE_SCHEMA = FileSchema(
    _having(
        metadata=_having(
            format={"type": "integer"},
            fingerprint=_TEXT,
            date=_TEXT,
            settings=_having(provider={"enum": list(PROVIDERS)}, api={}),
            attachments=list_of(_TEXT),
            calls=list_of(_having(latency_s=_AMOUNT, cost_usd=_AMOUNT | {"type": ["number", "null"]})),
        ),
        interactions=list_of(
            _having(
                request=_having(uri=_TEXT, body=_TEXT),
                response=_having(status=_having(code={"const": 200}), body=_having(string=_TEXT)),
            ),
            1,
        ),
    )
)


class NewerCassetteError(InvalidFileError):
    """Unreadable here, but sound: it must not be recorded over."""


class Call(NamedTuple):
    """One interaction: a live call that brought a reply."""

    url: str
    request: str
    response: str
    latency_s: float
    cost_usd: float | None
    reply: Reply


@dataclass(frozen=True)
class Cassette:
    fingerprint: str
    date: str
    settings: dict[str, Json]
    attachments: list[str]
    calls: tuple[Call, ...]

    @property
    def prompt(self) -> Prompt:
        """What was sent, read back from the first request."""
        try:
            body = json.loads(self.calls[0].request)
        except (ValueError, RecursionError):
            body = None
        return PROVIDERS[self.settings["provider"]].read_request(body, self.settings["api"])


def read_cassette(path: str, name: str) -> Cassette:
    document = load(path, name, limit=limits.CASSETTE_BYTES, syntax="yaml")
    metadata = document.data.get("metadata") if isinstance(document.data, dict) else None
    if isinstance(metadata, dict) and isinstance(metadata.get("format"), int) and metadata["format"] > FORMAT:
        found = f"has format {metadata['format']}, from a newer release. Upgrade Foreman."
        raise NewerCassetteError([Problem(name, None, found)])
    for at, fault in _FILE_SCHEMA.faults(document.data)[:1]:
        raise document.root.below(at).error(f"is not a whole Foreman cassette: {fault.partition('. ')[0].rstrip('.')}.")
    assert metadata is not None
    interactions, settings = document.data["interactions"], metadata["settings"]
    if len(interactions) != len(metadata["calls"]):
        raise invalid(name, None, f"holds {len(interactions)} of the {len(metadata['calls'])} calls that it lists.")
    calls = []
    for index, (interaction, facts) in enumerate(zip(interactions, metadata["calls"], strict=True)):
        request, response = interaction["request"], interaction["response"]["body"]["string"]
        try:
            reply = PROVIDERS[settings["provider"]].read_reply(json.loads(response), settings["api"])
        except (NoReplyError, ValueError, RecursionError):
            raise (document.root / "interactions" / index / "response").error("holds no reply from a model.") from None
        calls.append(Call(request["uri"], request["body"], response, facts["latency_s"], facts["cost_usd"], reply))
    return Cassette(metadata["fingerprint"], metadata["date"], settings, metadata["attachments"], tuple(calls))


def cassette_bytes(cassette: Cassette) -> bytes:
    from vcr.request import Request
    from vcr.serialize import serialize

    calls = cassette.calls
    tape = {
        "requests": [Request("POST", call.url, call.request, {"content-type": _JSON}) for call in calls],
        "responses": [
            {
                "status": {"code": 200, "message": "OK"},
                "headers": {"content-type": [_JSON]},
                "body": {"string": call.response},
            }
            for call in calls
        ],
        "metadata": {
            "format": FORMAT,
            "fingerprint": cassette.fingerprint,
            "date": cassette.date,
            "settings": cassette.settings,
            "attachments": cassette.attachments,
            "calls": [{"latency_s": call.latency_s, "cost_usd": call.cost_usd} for call in calls],
        },
    }
    text: str = serialize(tape, SimpleNamespace(serialize=_dump))
    return text.encode()


def _dump(data: Json) -> str:
    """With the metadata first, for whoever reviews the diff."""
    return dump_yaml({"metadata": data["metadata"]} | data)

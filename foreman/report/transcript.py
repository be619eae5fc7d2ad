"""What passed between a function and its models, as one conversation."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from foreman.apis.messages import File, Message, Part, Text, ToolCall, ToolResult
from foreman.cassettes.calls import Call, Exchange


class Turn(NamedTuple):
    """An exchange, with only those of its request's messages that no earlier one has shown."""

    exchange: Exchange
    messages: tuple[Message, ...]
    repeated: int = 0  # the messages before these


def transcript(calls: Sequence[Call], attachments: Sequence[File] = ()) -> Iterator[Turn]:
    shown: list[object] = []
    for exchange in (exchange for call in calls if call.function for exchange in call.exchanges):
        if exchange.request is None or exchange.response is None:
            yield Turn(exchange, ())
            continue
        messages, position, start = exchange.request.messages, 0, 0
        for message in messages:
            gist = _gist(message)
            if shown[position : position + len(gist)] != gist:
                break
            position, start = position + len(gist), start + 1
        start = min(start, max(0, len(messages) - 1))
        named = _with_calls_named(messages)[start:]
        yield Turn(exchange, tuple(_with_files(each, attachments) for each in named), start)
        shown = [
            each for message in (*messages, Message("assistant", exchange.response.parts)) for each in _gist(message)
        ]


def _with_calls_named(messages: Sequence[Message]) -> list[Message]:
    """Each result is named for its call: by id, or where the API has none, the first of its tool to have no result."""
    waiting: list[ToolCall] = []

    def named(part: Part) -> Part:
        if isinstance(part, ToolCall):
            waiting.append(part)
        if not isinstance(part, ToolResult):
            return part
        call = next((each for each in waiting if each.id == part.id and part.name in ("", each.name)), None)
        if call is None:
            return part
        waiting.remove(call)
        return part._replace(name=str(call))

    return [message._replace(parts=tuple(map(named, message.parts))) for message in messages]


def _with_files(message: Message, attachments: Sequence[File]) -> Message:
    """A recording holds only the digest of an attachment."""
    if not attachments or not message.files:
        return message
    files = {f"sha256 {hashlib.sha256(file.content).hexdigest()}": file for file in attachments}
    parts = (files.get(part.name, part) if isinstance(part, File) else part for part in message.parts)
    return message._replace(parts=tuple(parts))


def _gist(message: Message) -> list[object]:
    """A reply comes back with its text joined and, from some clients, with new ids on its calls."""
    calls = [part[1:] for part in message.parts if isinstance(part, ToolCall)]
    others = [part for part in message.parts if not isinstance(part, Text | ToolCall)]
    return [*([message.text] if message.text else []), *calls, *others]


def part_kind(part: Part) -> str:
    return {Text: "text", File: "file", ToolCall: "call", ToolResult: "result"}[type(part)]

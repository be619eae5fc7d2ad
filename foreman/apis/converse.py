"""Bedrock's Converse, as botocore's service model has it."""

import re
import struct

from foreman.apis.messages import (
    CachedTokens,
    Finish,
    Message,
    Part,
    Request,
    Response,
    ToolCall,
    ToolResult,
    Usage,
)
from foreman.apis.protocol import (
    Api,
    NoReplyError,
    arguments_in,
    count_at,
    dig,
    ending,
    file_in,
    list_at,
    output_schema,
    text_at,
    texts,
)
from foreman.files.json_reader import json_or_none
from foreman.files.values import Json, word

_FINISHES: dict[str, Finish] = {
    **dict.fromkeys(("max_tokens", "model_context_window_exceeded"), "cut-off"),
    **dict.fromkeys(("guardrail_intervened", "content_filtered"), "blocked"),
    "malformed_model_output": "not-json",
    "malformed_tool_use": "tool-call",
}
_KNOWN_BLOCKS = ("text", "toolUse", "toolResult", "reasoningContent", "citationsContent", "image")
_PRELUDE = struct.Struct(">III")  # the sizes of a message and of its headers, and a checksum
_CHECKSUM_BYTES = 4
_EVENT_TYPE = re.compile(rb":event-type\x07..([A-Za-z]+)", re.DOTALL)  # a header's name, kind, size and value


def decode(body: Json) -> Response:
    reason, usage = text_at(body, "stopReason"), dig(body, "usage")
    if not reason:
        raise NoReplyError
    blocks = list_at(body, "output", "message", "content")
    parts = _parts(blocks)
    cached = CachedTokens(count_at(usage, "cacheReadInputTokens"), count_at(usage, "cacheWriteInputTokens"))
    fresh = count_at(usage, "inputTokens")
    return Response(
        tuple(parts),
        *ending(_FINISHES.get(reason), f"stopReason is {reason}", parts),
        usage=Usage(None if fresh is None else fresh + sum(filter(None, cached)), count_at(usage, "outputTokens")),
        cached=cached,
        unread=tuple(key for block in blocks if isinstance(block, dict) for key in block if key not in _KNOWN_BLOCKS),
    )


def _parts(blocks: list[Json]) -> list[Part]:
    parts: list[Part] = []
    for block in blocks:
        if call := dig(block, "toolUse"):
            parts.append(ToolCall(text_at(call, "toolUseId"), text_at(call, "name"), dig(call, "input")))
        elif result := dig(block, "toolResult"):
            said = "".join(text_at(each, "text") or word(dig(each, "json")) for each in list_at(result, "content"))
            parts.append(ToolResult(text_at(result, "toolUseId"), "", said))
        elif kind := next((kind for kind in ("image", "document", "video") if dig(block, kind)), None):
            parts.append(file_in(f"{kind}/{text_at(block, kind, 'format')}", text_at(block, kind, "source", "bytes")))
        else:
            parts += texts(text_at(block, "text"))
    return parts


def decode_request(body: Json) -> Request:
    system = _parts(list_at(body, "system"))
    messages = [Message("system", tuple(system))] if system else []
    messages += (
        Message.of_turn(text_at(turn, "role"), _parts(list_at(turn, "content"))) for turn in list_at(body, "messages")
    )
    specs = filter(None, (dig(tool, "toolSpec") for tool in list_at(body, "toolConfig", "tools")))
    tools = {text_at(spec, "name"): dig(spec, "inputSchema", "json") for spec in specs}
    schema = json_or_none(text_at(body, "outputConfig", "textFormat", "structure", "jsonSchema", "schema"))
    return Request(tuple(messages), output_schema(schema), tools)


def split_stream(text: str) -> list[Json]:
    """AWS's binary event stream. Each event's JSON is put under its type; an exception has none."""
    content, start, events = text.encode(errors="surrogateescape"), 0, []
    while start + _PRELUDE.size <= len(content):
        size, headers_size, _ = _PRELUDE.unpack_from(content, start)
        headers_end = start + _PRELUDE.size + headers_size
        kind = _EVENT_TYPE.search(content, start, headers_end)
        payload = json_or_none(content[headers_end : start + size - _CHECKSUM_BYTES])
        if not kind or payload is None:
            return []
        events.append({kind[1].decode(): payload})
        start += size
    return events


def join_stream(events: list[Json]) -> Json:
    body: dict[str, Json] = {}
    blocks: dict[int | None, list[Json]] = {}
    for event in events:
        if piece := dig(event, "contentBlockStart") or dig(event, "contentBlockDelta"):
            blocks.setdefault(count_at(piece, "contentBlockIndex"), []).append(piece)
        body["stopReason"] = dig(event, "messageStop", "stopReason") or body.get("stopReason")
        body["usage"] = dig(event, "metadata", "usage") or body.get("usage")
    return body | {"output": {"message": {"content": list(map(_joined, blocks.values()))}}}


def _joined(pieces: list[Json]) -> Json:
    if isinstance(call := dig(pieces[0], "start", "toolUse"), dict):
        arguments = "".join(text_at(piece, "delta", "toolUse", "input") for piece in pieces)
        return {"toolUse": call | {"input": arguments_in(arguments)}}
    return {"text": "".join(text_at(piece, "delta", "text") for piece in pieces)}


API = Api(
    name="converse",
    path="/model/.+/converse(?:-stream)?",
    model_in_path="/model/(.+)/converse",
    price_flavors=("default",),
    decode=decode,
    decode_request=decode_request,
    split_stream=split_stream,
    join_stream=join_stream,
)

"""Anthropic's Messages API."""

import re

from foreman.apis.lowering import Looseness, SchemaDialect
from foreman.apis.messages import (
    CachedTokens,
    File,
    Finish,
    Message,
    Part,
    Request,
    Response,
    Text,
    ToolCall,
    ToolResult,
    Usage,
)
from foreman.apis.protocol import (
    ANSWER,
    Generation,
    NoReplyError,
    SpokenApi,
    arguments_in,
    count_at,
    dig,
    ending,
    file_in,
    given,
    list_at,
    output_schema,
    text_at,
    texts,
)
from foreman.files.values import Json, merge

# From the schema rules in Anthropic's docs on structured outputs. The two counts are those in its API's errors.
DIALECT = SchemaDialect(
    name="Anthropic",
    bounds=frozenset(("format", "pattern", "minItems")),
    strict=True,
    plain_enums=True,
    tuples=False,
    required_cycles=True,
    cycles=False,
    largest_min_items=1,
    refused_patterns=re.compile(r"\(\?<?[=!]|\\[1-9kbB]"),
    looseness=Looseness(optional=24, unions=16),
)
DEFAULT_MAX_TOKENS = 8192  # the API has no default (anthropic's message_create_params.py)
_OWN_CALLS = ("server_tool_use", "mcp_tool_use")
SAMPLING = ("temperature", "top_p", "top_k")
# By the start of a model's name (pydantic-ai's profiles/anthropic.py).
WITHOUT_SAMPLING = re.compile(r"claude-(?:(?:fable|mythos|opus|sonnet)-5|opus-4-[78]|haiku-5-5)")
WITHOUT_FORCED_TOOL = re.compile(r"claude-(?:(?:fable|mythos)-5-[12]|(?:opus|sonnet)-5-[56])")
# The stop reasons of anthropic's types/message.py that are not a normal end.
_FINISHES: dict[str, Finish] = {
    **dict.fromkeys(("max_tokens", "model_context_window_exceeded", "pause_turn"), "cut-off"),
    "refusal": "refused",
    "schema_enforcement_failed": "schema",
}


def encode(request: Request, generation: Generation) -> Json:
    body: dict[str, Json] = {
        "model": generation.model,
        "max_tokens": generation.max_output_tokens or DEFAULT_MAX_TOKENS,
        "system": request.instruction or None,
        "messages": [{"role": turn.role, "content": _content(turn)} for turn in request.turns if not _is_blank(turn)],
        "temperature": generation.temperature,
    }
    if request.output and generation.output == "tool":
        body["tools"] = [{"name": ANSWER, "input_schema": request.schema}]
        body["tool_choice"] = {"type": "tool", "name": ANSWER}
    elif request.output and generation.output == "schema":
        body["output_config"] = {"format": {"type": "json_schema", "schema": request.schema}}
    return merge(given(body), dict(generation.extra))


def version_for(body: Json) -> str:
    """Of the API, whichever SDK is installed. The newer refuses sampling settings for every model."""
    return "2023-06-01" if body.keys() & set(SAMPLING) else "2026-10-21"


def _is_blank(turn: Message) -> bool:
    return turn.role == "assistant" and not turn.native and not turn.text.strip()


def _content(message: Message) -> Json:
    """A reply may hold a blank text block, but a request may not (anthropic-sdk-python#461)."""
    if not message.native and not message.files:
        return message.text
    blocks = message.native or [_block(part) for part in message.parts]
    return [block for block in blocks if dig(block, "type") != "text" or text_at(block, "text").strip()]


def _block(part: Part) -> Json:
    if isinstance(part, Text):
        return {"type": "text", "text": part.text}
    assert isinstance(part, File)
    source = {"type": "base64", "media_type": part.media_type, "data": part.base64}
    return {"type": "document" if part.is_pdf else "image", "source": source}


def decode(body: Json) -> Response:
    content, reason, usage = dig(body, "content"), text_at(body, "stop_reason"), dig(body, "usage")
    if not isinstance(content, list) or not reason:
        raise NoReplyError
    parts = _parts(content)
    cached = CachedTokens(count_at(usage, "cache_read_input_tokens"), count_at(usage, "cache_creation_input_tokens"))
    fresh = count_at(usage, "input_tokens")  # which leaves out both kinds of cached tokens (anthropic's types/usage.py)
    detail = f"stop_reason is {reason}. {text_at(body, 'stop_details', 'explanation')}".strip()
    return Response(
        tuple(parts),
        *ending(_FINISHES.get(reason), detail, parts),
        text_at(body, "model") or None,
        Usage(
            None if fresh is None else fresh + sum(filter(None, cached)),
            count_at(usage, "output_tokens"),
            count_at(usage, "output_tokens_details", "thinking_tokens"),
        ),
        cached,
        content if any(dig(block, "type") in ("thinking", "redacted_thinking") for block in content) else None,
        other_calls=tuple(_call(block) for block in content if dig(block, "type") in _OWN_CALLS),
        unread=tuple(kind for block in content if not _is_known(kind := text_at(block, "type"))),
    )


def _call(block: Json) -> ToolCall:
    return ToolCall(text_at(block, "id"), text_at(block, "name"), dig(block, "input"))


def _is_known(kind: str) -> bool:
    plain = ("text", "thinking", "redacted_thinking", "tool_use", "container_upload", "compaction")
    return kind in (*plain, *_OWN_CALLS) or kind.endswith("_tool_result")


def _parts(content: Json) -> list[Part]:
    parts = texts(text_at(content))
    for block in list_at(content):
        match dig(block, "type"):
            case "text":
                parts += texts(text_at(block, "text"))
            case "tool_use":
                parts.append(_call(block))
            case "tool_result":
                said = Message("tool", tuple(_parts(dig(block, "content")))).text
                parts.append(ToolResult(text_at(block, "tool_use_id"), "", said))
            case "image" | "document":
                parts.append(file_in(text_at(block, "source", "media_type"), text_at(block, "source", "data")))
    return parts


def decode_request(body: Json) -> Request:
    system = _parts(dig(body, "system"))
    messages = [Message("system", tuple(system))] if system else []
    messages += (
        Message.of_turn(text_at(turn, "role"), _parts(dig(turn, "content"))) for turn in list_at(body, "messages")
    )
    tools = {text_at(tool, "name"): dig(tool, "input_schema") for tool in list_at(body, "tools")}
    return Request(tuple(messages), output_schema(dig(body, "output_config", "format", "schema")), tools)


def join_stream(events: list[Json]) -> Json:
    body: Json = {}
    blocks: dict[int | None, list[Json]] = {}
    for event in events:
        match dig(event, "type"):
            case "message_start":
                body = dig(event, "message")
            case "content_block_start" | "content_block_delta":
                blocks.setdefault(count_at(event, "index"), []).append(
                    dig(event, "content_block") or dig(event, "delta")
                )
            case "message_delta":
                counts = given(event["usage"]) if isinstance(dig(event, "usage"), dict) else {}
                body = merge(body, {"stop_reason": dig(event, "delta", "stop_reason"), "usage": counts})
            case "error":
                return event
    return merge(body, {"content": [_joined(pieces) for pieces in blocks.values()]})


def _joined(pieces: list[Json]) -> Json:
    text, arguments = ("".join(text_at(piece, key) for piece in pieces) for key in ("text", "partial_json"))
    return merge(pieces[0], {"text": text} | ({"input": arguments_in(arguments)} if arguments else {}))


API = SpokenApi(
    name="anthropic",
    dialect=DIALECT,
    price_flavors=("anthropic", "default"),
    path="/v1/messages|:rawPredict|:streamRawPredict",
    own_keys=("model", "messages", "system", "max_tokens", "output_config.format", "stream", "temperature"),
    encode=encode,
    decode=decode,
    decode_request=decode_request,
    join_stream=join_stream,
)

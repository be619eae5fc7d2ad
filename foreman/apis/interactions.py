"""Gemini's Interactions, as google-genai's types have it."""

from foreman.apis.messages import (
    CachedTokens,
    Finish,
    Message,
    Part,
    Request,
    Response,
    Role,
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
from foreman.files.values import Json, merge, word

# Any other status has no reply, or none yet.
_FINISHES: dict[str, Finish | None] = {
    **dict.fromkeys(("completed", "requires_action")),
    **dict.fromkeys(("incomplete", "budget_exceeded", "requires_continuation"), "cut-off"),
}
_ROLES: dict[str, Role] = {"model_output": "assistant", "function_call": "assistant", "function_result": "tool"}
_KNOWN_STEPS = (*_ROLES, "thought", "user_input")


def decode(body: Json) -> Response:
    status, usage = text_at(body, "status"), dig(body, "usage")
    if status not in _FINISHES:
        raise NoReplyError
    parts = [part for step in list_at(body, "steps") if _role(step) == "assistant" for part in _parts(step)]
    asked, said, thought, cached = (
        count_at(usage, f"total_{name}_tokens") for name in ("input", "output", "thought", "cached")
    )
    return Response(
        tuple(parts),
        *ending(_FINISHES[status], f"status is {status}", parts),
        text_at(body, "model") or None,
        Usage.with_thinking_apart(asked, said, thought),
        CachedTokens(cached),
        unread=tuple(kind for step in list_at(body, "steps") if (kind := text_at(step, "type")) not in _KNOWN_STEPS),
    )


def _role(step: Json) -> Role:
    return _ROLES.get(text_at(step, "type"), "user")


def _parts(item: Json) -> list[Part]:
    """Of a step, or of a piece of content."""
    match dig(item, "type"):
        case "function_call":
            return [ToolCall(text_at(item, "id"), text_at(item, "name"), dig(item, "arguments") or {})]
        case "function_result":
            return [ToolResult(text_at(item, "call_id"), text_at(item, "name"), word(dig(item, "result")))]
        case "image" | "document" | "audio" | "video":
            return [file_in(text_at(item, "mime_type"), text_at(item, "data"))]
        case "text":
            return texts(text_at(item, "text"))
    return [*texts(text_at(item)), *(part for each in list_at(item, "content") for part in _parts(each))]


def decode_request(body: Json) -> Request:
    system = text_at(body, "system_instruction")
    messages = [Message.of("system", system)] if system else []
    for item in list_at(body, "input") or [dig(body, "input")]:
        if parts := _parts(item):
            messages.append(Message(_role(item), tuple(parts)))
    tools = {text_at(tool, "name"): dig(tool, "parameters") for tool in list_at(body, "tools") if dig(tool, "name")}
    formats = list_at(body, "response_format") or [dig(body, "response_format")]
    schema = next(filter(None, (dig(each, "schema") for each in formats)), None)
    return Request(tuple(messages), output_schema(schema), tools)


def join_stream(events: list[Json]) -> Json:
    body: Json = {}
    steps: dict[int | None, list[Json]] = {}
    for event in events:
        if isinstance(dig(event, "interaction"), dict):
            body |= event["interaction"]
        elif dig(event, "event_type") in ("step.start", "step.delta"):
            steps.setdefault(count_at(event, "index"), []).append(dig(event, "step") or dig(event, "delta"))
    return body | {"steps": [_joined(*pieces) for pieces in steps.values()]}


def _joined(step: Json, *deltas: Json) -> Json:
    text, arguments = ("".join(text_at(delta, key) for delta in deltas) for key in ("text", "arguments"))
    content = [*list_at(step, "content"), {"type": "text", "text": text}]
    return merge(step, {"content": content} | ({"arguments": arguments_in(arguments)} if arguments else {}))


API = Api(
    name="interactions",
    path=r"/v\d\w*(?:/projects/[^/]+/locations/[^/]+)?/interactions",
    request_keys=("input",),
    decode=decode,
    decode_request=decode_request,
    join_stream=join_stream,
)

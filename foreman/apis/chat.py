"""OpenAI's chat completions, and the servers that imitate them."""

from collections.abc import Iterator

from foreman.apis.lowering import SchemaDialect, Sizes
from foreman.apis.messages import (
    CachedTokens,
    File,
    Finish,
    Message,
    Part,
    Request,
    Response,
    Role,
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
    file_at,
    given,
    list_at,
    output_schema,
    text_at,
    texts,
)
from foreman.files.values import Json, merge
from foreman.schemas.keywords import NUMBERS

DIALECT = SchemaDialect(
    name="OpenAI",
    bounds=frozenset(("format", "pattern", "minItems", "maxItems", *NUMBERS)),
    strict=True,
    plain_enums=False,
    tuples=False,
    required_cycles=True,
    sizes=Sizes(properties=5000, levels=10, enum_values=1000, characters=120_000, long_enum=(250, 15_000)),
)
# Servers have many words for a normal end (`eos`, `end_turn`, none at all), so only the other endings are listed.
_FINISHES: dict[str, Finish] = {
    "length": "cut-off",
    "max_tokens": "cut-off",
    "model_length": "cut-off",  # Mistral
    "content_filter": "blocked",
}
_BLOCKED_PROMPT = ("content_filter", "invalid_prompt", "bio_policy", "ResponsibleAIPolicyViolation")
_BROKEN_OFF = ("error", "abort", "insufficient_system_resource")  # OpenRouter, vLLM, DeepSeek
_REASONING = ("reasoning_content", "reasoning")
_ROLES: dict[str, Role] = {"system": "system", "developer": "system", "assistant": "assistant", "tool": "tool"}


def role_of(message: Json) -> Role:
    return _ROLES.get(text_at(message, "role"), "user")


def encode(request: Request, generation: Generation) -> Json:
    body: dict[str, Json] = {
        "model": generation.model,
        "messages": [{"role": message.role, "content": _content(message)} for message in request.messages],
        "temperature": generation.temperature,
        generation.max_tokens_key or "max_completion_tokens": generation.max_output_tokens,
    }
    if request.output and generation.output == "tool":
        body["tools"] = [{"type": "function", "function": {"name": ANSWER, "parameters": request.schema}}]
        body["tool_choice"] = "required"  # llama.cpp knows no choice by name, and there is only one tool
    elif request.output:
        strict = {"type": "json_schema", "json_schema": {"name": ANSWER, "strict": True, "schema": request.schema}}
        body["response_format"] = strict if generation.output == "schema" else {"type": "json_object"}
    return merge(given(body), dict(generation.extra))


def _content(message: Message) -> Json:
    return [_part(part) for part in message.parts] if message.files else message.text


def _part(part: Part) -> Json:
    # A file's own name is not sent: it could give the answer away, and renaming it must not change the request.
    if isinstance(part, Text):
        return {"type": "text", "text": part.text}
    assert isinstance(part, File)
    if part.is_pdf:
        return {"type": "file", "file": {"filename": "attachment.pdf", "file_data": part.data_url}}
    return {"type": "image_url", "image_url": {"url": part.data_url}}


def rejection(body: Json) -> Response | None:
    """An HTTP error that is about what the model wrote, or was asked, and would come again."""
    code, message = text_at(body, "error", "code"), text_at(body, "error", "message")
    behind_litellm = text_at(body, "error", "provider_specific_fields", "innererror", "code")
    if blocked := next((each for each in (code, behind_litellm) if each in _BLOCKED_PROMPT), None):
        return Response((), "blocked", f"{blocked}. {message}")
    if code in ("json_validate_failed", "tool_use_failed"):  # Groq
        return Response(tuple(texts(text_at(body, "error", "failed_generation"))), "schema", f"{code}. {message}")
    return None


def decode(body: Json) -> Response:
    choice = dig(body, "choices", 0)
    message, reason = dig(choice, "message"), text_at(choice, "finish_reason")
    if not isinstance(message, dict) or reason in _BROKEN_OFF or dig(choice, "error"):
        if rejected := rejection(body):
            return rejected
        raise NoReplyError
    parts, usage = _parts(message), dig(body, "usage")
    return Response(
        tuple(parts),
        *_ending(message, reason, parts),
        text_at(body, "model") or None,
        _usage(usage),
        CachedTokens(count_at(usage, "prompt_tokens_details", "cached_tokens")),
        other_calls=tuple(call for each in list_at(body, "choices")[1:] for call in _calls(dig(each, "message"))),
        unread=tuple(_unread(message)),
    )


def _usage(usage: Json) -> Usage:
    asked, said, total = (count_at(usage, f"{kind}_tokens") for kind in ("prompt", "completion", "total"))
    if asked is not None and said is not None and total is not None:
        said = max(said, total - asked)  # some servers count thinking in the total alone
    return Usage(asked, said, count_at(usage, "completion_tokens_details", "reasoning_tokens"))


def _ending(message: Json, reason: str, parts: list[Part]) -> tuple[Finish | None, str]:
    if refusal := text_at(message, "refusal"):
        return "refused", refusal
    thought_in = next((key for key in _REASONING if text_at(message, key).strip()), None)
    if thought_in and reason not in _FINISHES and all(isinstance(part, Text) and part.text.isspace() for part in parts):
        advice = "Turn thinking off, or mend the server's reasoning parser."
        return "not-json", f"`content` is empty, and the text went to `{thought_in}`. {advice}"
    return ending(_FINISHES.get(reason), f"finish_reason is {reason}", parts)


def _parts(message: Json) -> list[Part]:
    parts = texts(text_at(message, "content"))
    for part in list_at(message, "content"):
        url = text_at(part, "image_url", "url") or text_at(part, "file", "file_data")
        parts += [file_at(url)] if url else texts(text_at(part, "text")) if dig(part, "type") == "text" else []
    return [*parts, *_calls(message)]


def _calls(message: Json) -> list[ToolCall]:
    older = [{"function": message["function_call"]}] if dig(message, "function_call") else []
    return [
        ToolCall(text_at(call, "id"), text_at(call, "custom", "name"), dig(call, "custom", "input"))
        if dig(call, "custom")
        else ToolCall(
            text_at(call, "id"), text_at(call, "function", "name"), arguments_in(dig(call, "function", "arguments"))
        )
        for call in list_at(message, "tool_calls") or older
    ]


def _unread(message: Json) -> Iterator[str]:
    for call in list_at(message, "tool_calls"):
        if not text_at(call, "function", "name") and not text_at(call, "custom", "name"):
            yield text_at(call, "type") or "a call with no name"
    yield from ("executed_tools",) if dig(message, "executed_tools") else ()  # Groq's own
    kinds = (text_at(part, "type") for part in list_at(message, "content"))
    yield from (kind for kind in kinds if kind not in ("text", "refusal", "thinking", "image_url", "reference"))


def decode_request(body: Json) -> Request:
    messages = []
    for each in list_at(body, "messages"):
        message = Message(role_of(each), tuple(_parts(each)))
        result = ToolResult(text_at(each, "tool_call_id"), text_at(each, "name"), message.text)
        messages.append(message._replace(parts=(result,)) if message.role == "tool" else message)
    declared = [
        *(dig(tool, "function") or dig(tool, "custom") for tool in list_at(body, "tools")),
        *list_at(body, "functions"),
    ]
    tools = {text_at(tool, "name"): dig(tool, "parameters") for tool in declared if tool}
    return Request(tuple(messages), output_schema(dig(body, "response_format", "json_schema", "schema")), tools)


def join_stream(events: list[Json]) -> Json:
    body: dict[str, Json] = {}
    choices: dict[int, list[Json]] = {}
    for event in events:
        body |= given({key: dig(event, key) for key in ("model", "usage", "service_tier", "error")})
        for choice in list_at(event, "choices"):
            choices.setdefault(count_at(choice, "index") or 0, []).append(choice)
    joined = [_joined_choice(choices[index]) for index in sorted(choices)]
    is_whole = joined and joined[0]["finish_reason"] and "error" not in body
    return body | {"choices": joined if is_whole else []}


def _joined_choice(pieces: list[Json]) -> Json:
    deltas = [dig(piece, "delta") for piece in pieces]
    message: Json = {
        key: "".join(text_at(delta, key) for delta in deltas) for key in ("content", "refusal", *_REASONING)
    }
    older = [{"function": delta["function_call"]} for delta in deltas if dig(delta, "function_call")]
    calls = _by_call([piece for delta in deltas for piece in list_at(delta, "tool_calls")] or older)
    reason = next(filter(None, (dig(piece, "finish_reason") for piece in reversed(pieces))), None)
    return {"message": message | {"tool_calls": list(map(_joined_call, calls))}, "finish_reason": reason}


def _by_call(pieces: list[Json]) -> list[list[Json]]:
    """Some servers give no `index`, or 0 for every call. A new id, or with no ids a second name, starts another."""
    calls: list[list[Json]] = []
    latest: dict[int | None, list[Json]] = {}
    for piece in pieces:
        call, own_id = latest.get(index := count_at(piece, "index")), text_at(piece, "id")
        is_named_again = index is None and not own_id and text_at(piece, "function", "name")
        if call is None or own_id not in ("", text_at(call[0], "id")) or is_named_again:
            calls.append(call := [])
        call.append(piece)
        latest[index] = call
    return calls


def _joined_call(pieces: list[Json]) -> Json:
    kind, text = ("custom", "input") if dig(pieces[0], "custom") else ("function", "arguments")
    name = "".join(dict.fromkeys(text_at(each, kind, "name") for each in pieces))  # which some repeat in every piece
    whole = {"name": name, text: "".join(text_at(each, kind, text) for each in pieces)}
    return {"id": text_at(pieces[0], "id"), "type": dig(pieces[0], "type"), kind: whole}


API = SpokenApi(
    name="chat",
    dialect=DIALECT,
    price_flavors=("chat", "default"),
    path="/chat/completions",
    own_keys=("model", "messages", "input", "instructions", "response_format", "text", "stream", "n", "temperature"),
    encode=encode,
    decode=decode,
    decode_request=decode_request,
    join_stream=join_stream,
)

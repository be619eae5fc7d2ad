"""Gemini's generateContent."""

from foreman.apis.lowering import SchemaDialect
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
from foreman.files.values import Json, word

DIALECT = SchemaDialect(
    name="Gemini",
    bounds=frozenset(("format", "minimum", "maximum", "minItems", "maxItems")),
    strict=False,
    plain_enums=True,
    tuples=True,
    required_cycles=False,
)
# Any other finish reason is a filter's (google-genai's types.FinishReason).
_FINISHES: dict[str, Finish | None] = {
    **dict.fromkeys(("STOP", "FINISH_REASON_UNSPECIFIED", "")),
    **dict.fromkeys(("MAX_TOKENS", "CONTINUATION"), "cut-off"),
    **dict.fromkeys(("MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS"), "tool-call"),
    "MALFORMED_RESPONSE": "not-json",
}
ACCOUNT_DISABLED = "PUP_LIMITED_DISABLED"
_KNOWN_KEYS = ("text", "thought", "thoughtSignature", "functionCall", "inlineData", "fileData", "partMetadata")
_OWN_CONFIG = (
    *("response_schema", "response_json_schema", "response_mime_type", "response_format"),
    *("temperature", "max_output_tokens", "candidate_count"),
)


def encode(request: Request, generation: Generation) -> Json:
    """Without `extra`, whose keys only the SDK can tell the place of."""
    config: dict[str, Json] = {"temperature": generation.temperature, "maxOutputTokens": generation.max_output_tokens}
    body: dict[str, Json] = {"contents": [_content(turn) for turn in request.turns]}
    if request.instruction:
        body["systemInstruction"] = {"parts": [{"text": request.instruction}], "role": "user"}
    if request.output and generation.output == "tool":
        body["tools"] = [{"functionDeclarations": [{"name": ANSWER, "parametersJsonSchema": request.schema}]}]
        body["toolConfig"] = {"functionCallingConfig": {"mode": "ANY", "allowedFunctionNames": [ANSWER]}}
    elif request.output:
        config["responseMimeType"] = "application/json"
        config["responseJsonSchema"] = request.schema if generation.output == "schema" else None
    return body | {"generationConfig": given(config)}


def _content(message: Message) -> Json:
    parts = message.native or [_part(part) for part in message.parts]
    return {"parts": parts, "role": "model" if message.role == "assistant" else "user"}


def _part(part: Part) -> Json:
    if isinstance(part, Text):
        return {"text": part.text}
    assert isinstance(part, File)
    return {"inlineData": {"data": part.base64, "mimeType": part.media_type}}


def decode(body: Json) -> Response:
    candidate, usage = dig(body, "candidates", 0), dig(body, "usageMetadata")
    finish: Finish | None
    if blocked := text_at(body, "promptFeedback", "blockReason"):
        finish, detail = "blocked", f"blockReason is {blocked}. {text_at(body, 'promptFeedback', 'blockReasonMessage')}"
    elif not isinstance(candidate, dict):
        raise NoReplyError
    else:
        reason = text_at(candidate, "finishReason")
        harms = [text_at(each, "category") for each in list_at(candidate, "safetyRatings") if dig(each, "blocked")]
        finish = _FINISHES.get(reason, "blocked")
        detail = " ".join([f"finishReason is {reason}.", *harms, text_at(candidate, "finishMessage")])
    native = list_at(candidate, "content", "parts")
    parts = _parts(native)
    asked, said, thought, cached = (
        count_at(usage, f"{name}TokenCount") for name in ("prompt", "candidates", "thoughts", "cachedContent")
    )
    return Response(
        tuple(parts),
        *ending(finish, detail.strip(), parts),
        text_at(body, "modelVersion") or None,
        Usage.with_thinking_apart(asked, said, thought),
        CachedTokens(cached),
        native if any(dig(part, "thoughtSignature") for part in native) else None,
        is_about_the_account=ACCOUNT_DISABLED in (blocked, dig(candidate, "finishReason")),
        other_calls=tuple(
            part
            for each in list_at(body, "candidates")[1:]
            for part in _parts(list_at(each, "content", "parts"))
            if isinstance(part, ToolCall)
        ),
        unread=tuple(key for part in native if isinstance(part, dict) for key in given(part) if key not in _KNOWN_KEYS),
    )


def _parts(native: list[Json]) -> list[Part]:
    parts: list[Part] = []
    for part in native:
        if call := dig(part, "functionCall"):
            parts.append(ToolCall(text_at(call, "id"), text_at(call, "name"), dig(call, "args") or {}))
        elif result := dig(part, "functionResponse"):
            parts.append(ToolResult(text_at(result, "id"), text_at(result, "name"), word(dig(result, "response"))))
        elif file := dig(part, "inlineData") or dig(part, "fileData"):
            parts.append(file_in(text_at(file, "mimeType") or text_at(file, "mime_type"), text_at(file, "data")))
        elif not dig(part, "thought"):
            parts += texts(text_at(part, "text"))
    return parts


def decode_request(body: Json) -> Request:
    system = _parts(list_at(body, "systemInstruction", "parts"))
    messages = [Message("system", tuple(system))] if system else []
    for content in list_at(body, "contents"):
        parts = _parts(list_at(content, "parts"))
        is_result = any(isinstance(part, ToolResult) for part in parts)
        role: Role = "assistant" if dig(content, "role") == "model" else "tool" if is_result else "user"
        messages.append(Message(role, tuple(parts)))
    tools = {
        text_at(each, "name"): dig(each, "parametersJsonSchema")
        or dig(each, "parameters_json_schema")
        or dig(each, "parameters")
        for tool in list_at(body, "tools")
        for each in list_at(tool, "functionDeclarations")
    }
    schema = dig(body, "generationConfig", "responseJsonSchema") or dig(body, "generationConfig", "responseSchema")
    return Request(tuple(messages), output_schema(schema), tools)


def join_stream(events: list[Json]) -> Json:
    """Each event is a part of an ordinary reply, and one of the last says how it ended."""
    body = {key: value for event in events if isinstance(event, dict) for key, value in event.items()}
    candidates = [dig(event, "candidates", 0) for event in events]
    parts = [part for candidate in candidates for part in list_at(candidate, "content", "parts")]
    last = [each | {"content": {"parts": parts}} for each in candidates if dig(each, "finishReason")]
    return body | {"candidates": last[-1:]}


API = SpokenApi(
    name="gemini",
    dialect=DIALECT,
    price_flavors=("default",),
    path=":generateContent|:streamGenerateContent",
    own_keys=(
        "contents",
        "system_instruction",
        "http_options",
        *_OWN_CONFIG,
        *(f"generation_config.{key}" for key in _OWN_CONFIG),
    ),
    encode=encode,
    decode=decode,
    decode_request=decode_request,
    join_stream=join_stream,
)

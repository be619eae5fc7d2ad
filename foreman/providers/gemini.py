"""Gemini's generateContent, through google-genai."""

import re
from typing import TYPE_CHECKING

from foreman.files.values import Json
from foreman.providers.base import (
    Model,
    NoReplyError,
    Prompt,
    Provider,
    Reply,
    Stop,
    Usage,
    count_at,
    dig,
    list_at,
    text_at,
)
from foreman.providers.lowering import SchemaDialect

if TYPE_CHECKING:
    from foreman.providers.wire import Wire

DIALECT = SchemaDialect(
    name="Gemini",
    bounds=frozenset(("format", "minimum", "maximum", "minItems", "maxItems")),
    strict=False,
    plain_enums=True,
    tuples=True,
    required_cycles=False,
)
# Any finish reason that is neither here nor STOP is a filter's.
_STOPS: dict[str, Stop] = {
    "MAX_TOKENS": "cut-off",
    "CONTINUATION": "cut-off",
    "FINISH_REASON_UNSPECIFIED": "cut-off",
    "MALFORMED_RESPONSE": "not-json",
}


def read_reply(body: Json, _api: str | None) -> Reply:
    candidate = dig(body, "candidates", 0)
    stop: Stop | None = None
    words = ""
    if blocked := text_at(body, "promptFeedback", "blockReason"):
        stop, words = "blocked", f"blockReason is {blocked}. {text_at(body, 'promptFeedback', 'blockReasonMessage')}"
    elif not isinstance(candidate, dict):
        raise NoReplyError
    elif (finish := text_at(candidate, "finishReason") or "FINISH_REASON_UNSPECIFIED") != "STOP":
        harms = [
            text_at(rating, "category") for rating in list_at(candidate, "safetyRatings") if dig(rating, "blocked")
        ]
        stop = _STOPS.get(finish, "blocked")
        words = " ".join([f"finishReason is {finish}.", *harms, text_at(candidate, "finishMessage")])
    parts = [part for part in list_at(candidate, "content", "parts") if not dig(part, "thought")]
    asked, said, thought = (
        count_at(body, "usageMetadata", f"{name}TokenCount") for name in ("prompt", "candidates", "thoughts")
    )
    usage = Usage(asked, None if said is None and thought is None else (said or 0) + (thought or 0), thought)
    text = "".join(text_at(part, "text") for part in parts)
    return Reply(text, stop, words.strip(), text_at(body, "modelVersion") or None, usage)


def read_request(body: Json, _api: str | None) -> Prompt:
    return Prompt(
        text_at(body, "systemInstruction", "parts", 0, "text"),
        text_at(body, "contents", 0, "parts", 0, "text"),
        dig(body, "generationConfig", "responseJsonSchema"),
    )


def send(model: Model, prompt: Prompt, wire: "Wire") -> None:
    from google.genai import Client, types
    from google.genai.client import DebugConfig

    # A key of `extra` that the SDK's config knows goes there; any other goes into the request's body.
    fields = types.GenerateContentConfig.model_fields
    known = {alias: name for name, field in fields.items() for alias in (name, field.alias)}
    versioned = re.fullmatch(r"(.*)/(v\d\w*)", wire.url)
    options = types.HttpOptions(
        base_url=versioned[1] if versioned else wire.url,
        api_version=versioned[2] if versioned else "v1beta" if model.model.endswith("-latest") else "v1",
        httpx_client=wire.client,
        httpx_async_client=wire.unused_async_client(),
        extra_body={key: value for key, value in model.extra.items() if key not in known} or None,
    )
    config: dict[str, Json] = {known[key]: value for key, value in model.extra.items() if key in known}
    config |= {
        "system_instruction": prompt.instruction,
        "temperature": model.temperature,
        "max_output_tokens": model.max_output_tokens,
        "response_mime_type": "application/json",
        "response_json_schema": prompt.schema,
        "automatic_continuation": False,
        "automatic_function_calling": {"disable": True},
        "should_return_http_response": True,
    }
    parts = [types.Part.from_bytes(data=item.content, mime_type=item.media_type) for item in prompt.attachments]
    # Each of these arguments shuts out an environment variable that would send the call elsewhere.
    client = Client(vertexai=False, api_key=wire.key, http_options=options, debug_config=DebugConfig(client_mode=None))
    client.models.generate_content(
        model=model.model,
        contents=types.Content(role="user", parts=[types.Part(text=prompt.message), *parts]),
        config=types.GenerateContentConfig(**config),
    )


PROVIDER = Provider(
    name="gemini",
    dialect=DIALECT,
    apis=(),
    url="https://generativelanguage.googleapis.com",
    key_variables=("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    key_header=("x-goog-api-key", "{}"),
    price_list="google",
    own_keys=(
        *("contents", "system_instruction", "response_schema", "response_json_schema", "response_mime_type"),
        *("temperature", "max_output_tokens", "candidate_count", "http_options"),
    ),
    read_reply=read_reply,
    read_request=read_request,
    send=send,
)

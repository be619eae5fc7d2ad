"""OpenAI's chat and Responses APIs, and the servers that imitate them."""

from typing import TYPE_CHECKING

from foreman.files.values import Json
from foreman.providers.base import (
    Attachment,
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
from foreman.providers.lowering import SchemaDialect, Sizes
from foreman.schemas.keywords import NUMBERS

if TYPE_CHECKING:
    from foreman.providers.wire import Wire

DIALECT = SchemaDialect(
    name="OpenAI",
    bounds=frozenset(("format", "pattern", "minItems", "maxItems", *NUMBERS)),
    strict=True,
    plain_enums=False,
    tuples=False,
    required_cycles=True,
    sizes=Sizes(properties=5000, levels=10, enum_values=1000, characters=120_000, long_enum=(250, 15_000)),
)


def read_reply(body: Json, api: str | None) -> Reply:
    return _read_response(body) if api == "responses" else _read_chat(body)


def _read_chat(body: Json) -> Reply:
    choice = dig(body, "choices", 0)
    finish = text_at(choice, "finish_reason")
    if not isinstance(dig(choice, "message"), dict) or finish == "error" or dig(choice, "error"):
        raise NoReplyError
    parts = [part for part in list_at(choice, "message", "content") if dig(part, "type") == "text"]
    text = text_at(choice, "message", "content") or "".join(text_at(part, "text") for part in parts)
    usage = Usage(
        count_at(body, "usage", "prompt_tokens"),
        count_at(body, "usage", "completion_tokens"),
        count_at(body, "usage", "completion_tokens_details", "reasoning_tokens"),
    )
    ending = None if finish == "stop" else finish or "missing"
    stop, words = _stop(text_at(choice, "message", "refusal"), ending, "finish_reason")
    return Reply(text, stop, words, text_at(body, "model") or None, usage)


def _read_response(body: Json) -> Reply:
    status = dig(body, "status")
    if status not in ("completed", "incomplete") or dig(body, "error"):
        raise NoReplyError
    messages = [item for item in list_at(body, "output") if dig(item, "type") == "message"]
    parts = [part for item in messages if dig(item, "phase") != "commentary" for part in list_at(item, "content")]
    text = "".join(text_at(part, "text") for part in parts if dig(part, "type") == "output_text")
    refusal = "".join(text_at(part, "refusal") or "refusal" for part in parts if dig(part, "type") == "refusal")
    usage = Usage(
        count_at(body, "usage", "input_tokens"),
        count_at(body, "usage", "output_tokens"),
        count_at(body, "usage", "output_tokens_details", "reasoning_tokens"),
    )
    ending = None if status == "completed" else text_at(body, "incomplete_details", "reason") or "missing"
    return Reply(text, *_stop(refusal, ending, "incomplete, and the reason"), text_at(body, "model") or None, usage)


def _stop(refusal: str, ending: str | None, label: str) -> tuple[Stop | None, str]:
    if refusal:
        return "refused", refusal
    if ending:
        return "blocked" if ending == "content_filter" else "cut-off", f"{label} is {ending}"
    return None, ""


def read_request(body: Json, api: str | None) -> Prompt:
    if api == "responses":
        message = text_at(body, "input") or text_at(body, "input", 0, "content", 0, "text")
        return Prompt(text_at(body, "instructions"), message, dig(body, "text", "format", "schema"))
    message = text_at(body, "messages", 1, "content") or text_at(body, "messages", 1, "content", 0, "text")
    return Prompt(
        text_at(body, "messages", 0, "content"), message, dig(body, "response_format", "json_schema", "schema")
    )


def send(model: Model, prompt: Prompt, wire: "Wire") -> None:
    from openai import OpenAI

    client = OpenAI(base_url=wire.url, api_key=wire.key, http_client=wire.client, max_retries=0)
    answer = {"name": "answer", "strict": True, "schema": prompt.schema}
    arguments: dict[str, Json] = {
        "model": model.model,
        "temperature": model.temperature,
        "extra_body": dict(model.extra),
    }
    if model.api == "responses":
        parts = [{"type": "input_text", "text": prompt.message}, *map(_response_part, prompt.attachments)]
        arguments |= {
            "instructions": prompt.instruction,
            "input": [{"role": "user", "content": parts}] if prompt.attachments else prompt.message,
            "text": {"format": {"type": "json_schema", **answer}},
            "max_output_tokens": model.max_output_tokens,
            "store": False,
        }
        client.responses.with_raw_response.create(**_given(arguments))
    else:
        parts = [{"type": "text", "text": prompt.message}, *map(_chat_part, prompt.attachments)]
        arguments |= {
            "messages": [
                {"role": "system", "content": prompt.instruction},
                {"role": "user", "content": parts if prompt.attachments else prompt.message},
            ],
            "response_format": {"type": "json_schema", "json_schema": answer},
            "max_completion_tokens": model.max_output_tokens,
        }
        client.chat.completions.with_raw_response.create(**_given(arguments))


def _given(arguments: dict[str, Json]) -> dict[str, Json]:
    return {key: value for key, value in arguments.items() if value is not None}


# A file's own name is not sent: it could give the answer away, and renaming it must not change the request.
def _chat_part(attachment: Attachment) -> Json:
    if attachment.media_type == "application/pdf":
        return {"type": "file", "file": {"filename": "attachment.pdf", "file_data": attachment.data_url}}
    return {"type": "image_url", "image_url": {"url": attachment.data_url}}


def _response_part(attachment: Attachment) -> Json:
    if attachment.media_type == "application/pdf":
        return {"type": "input_file", "filename": "attachment.pdf", "file_data": attachment.data_url}
    return {"type": "input_image", "image_url": attachment.data_url, "detail": "auto"}


PROVIDER = Provider(
    name="openai",
    dialect=DIALECT,
    apis=("chat", "responses"),
    url="https://api.openai.com/v1",
    key_variables=("OPENAI_API_KEY",),
    key_header=("authorization", "Bearer {}"),
    price_list="openai",
    own_keys=("model", "messages", "input", "instructions", "response_format", "text", "stream", "n", "temperature"),
    read_reply=read_reply,
    read_request=read_request,
    send=send,
)

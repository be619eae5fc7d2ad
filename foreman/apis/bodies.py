"""From the text of an HTTP exchange to a request and a response, streamed or not."""

import json
import re
from urllib.parse import urlsplit

from foreman.apis import APIS
from foreman.apis.messages import Request, Response
from foreman.apis.protocol import Api, NoReplyError
from foreman.files.values import Json

_PATHS = {name: re.compile(f"(?:{api.path})/?$") for name, api in APIS.items()}


def api_at(method: str, url: str) -> Api | None:
    """The protocol that an application's request speaks, if Foreman knows it."""
    path = urlsplit(url).path if method.upper() == "POST" else ""  # aiohttp keeps the caller's case
    return next((APIS[name] for name, pattern in _PATHS.items() if pattern.search(path)), None)


def json_or_none(text: str | bytes) -> Json:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def stream_events(text: str) -> list[Json]:
    """The JSON in each server-sent event."""
    blocks = (re.findall(r"^data: ?(.*)", block, re.MULTILINE) for block in text.replace("\r\n", "\n").split("\n\n"))
    return [event for lines in blocks if (event := json_or_none("\n".join(lines))) is not None]


def decode_response(api: Api, sent: Json) -> Response | None:
    """From a body's text or its JSON. None when it holds no reply from a model."""
    body = json_or_none(sent) if isinstance(sent, str) else sent
    if not isinstance(body, dict):  # without `alt=sse`, Gemini streams a JSON list
        body = api.join_stream(body if isinstance(body, list) else stream_events(str(sent)))
    try:
        return api.decode(body)
    except NoReplyError:
        return None


def decode_request(api: Api, sent: Json) -> Request:
    return api.decode_request(json_or_none(sent) if isinstance(sent, str) else sent)

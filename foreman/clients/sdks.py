"""Each maker's SDK builds the HTTP request, and Foreman sends it.

An SDK is handed a placeholder key and a URL with no secret in it. So no SDK can log a secret, and no environment
variable that one reads can change where a call goes or which headers it carries.
"""

import re
import threading
from typing import Any

import httpx2

from foreman.apis.model import Model
from foreman.files.errors import ForemanError
from foreman.files.values import Json, merge

PLACEHOLDER_PROJECT = "redacted"
_KEY = "placeholder"
_in_sdk = threading.Lock()  # they import and build their parts on first use, which is not safe on several threads


class _Built(BaseException):
    """Carries the request out past the SDK's own handlers."""

    def __init__(self, request: httpx2.Request) -> None:
        self.request = request


def _intercept(request: httpx2.Request) -> httpx2.Response:
    raise _Built(request)


def require_sdk(model: Model) -> None:
    from importlib.util import find_spec

    if model.provider == "anthropic" and not find_spec("anthropic"):
        command = "pip install 'foreman-contracts[anthropic]'"
        raise ForemanError(f"Model '{model.name}' needs Anthropic's SDK. Install the extra: {command}")


def build_request(model: Model, url: str, body: Json) -> httpx2.Request:
    http = httpx2.Client(transport=httpx2.MockTransport(_intercept), trust_env=False)
    try:
        with _in_sdk:
            _CALLERS[model.protocol.name](model, url, dict(body), http)
    except _Built as built:
        return built.request
    raise AssertionError("the SDK returned without making a request")


def _openai(model: Model, url: str, body: Json, http: httpx2.Client) -> None:
    import openai

    options: dict[str, Any] = {"base_url": url, "api_key": _KEY, "http_client": http, "max_retries": 0}
    client = (
        openai.AzureOpenAI(api_version=model.api_version, **options) if model.api_version else openai.OpenAI(**options)
    )
    if model.api == "responses":
        client.responses.create(model=body.pop("model"), input=body.pop("input"), extra_body=body)
    else:
        client.chat.completions.create(model=body.pop("model"), messages=body.pop("messages"), extra_body=body)


def _anthropic(_: Model, url: str, body: Json, http: httpx2.Client) -> None:
    from anthropic import Anthropic

    # With its default timeout, the SDK refuses a large `max_tokens` (anthropic's _base_client.py).
    client = Anthropic(base_url=url, api_key=_KEY, http_client=http, max_retries=0, timeout=1)
    client.messages.create(
        model=body.pop("model"), max_tokens=body.pop("max_tokens"), messages=body.pop("messages"), extra_body=body
    )


def _google(model: Model, url: str, body: Json, http: httpx2.Client) -> None:
    from google.genai import Client, types
    from google.genai.client import DebugConfig
    from google.oauth2.credentials import Credentials

    # A key of `extra` that the SDK's config knows goes there; any other goes into the request's body.
    fields = types.GenerateContentConfig.model_fields
    known = {alias: name for name, field in fields.items() for alias in (name, field.alias)}
    generation = {known[key]: value for key, value in body.pop("generationConfig").items()}
    config = {known[key]: value for key, value in model.extra.items() if key in known} | generation
    on_vertex, versioned = model.provider == "vertex", re.fullmatch(r"(.*)/(v\d\w*)", url)
    usual = "v1beta" if model.model.endswith("-latest") and not on_vertex else "v1"
    options = types.HttpOptions(
        base_url=versioned[1] if versioned else url,
        api_version=versioned[2] if versioned else usual,
        httpx_client=http,
        # It would otherwise build one of its own, and load the system's certificates each time.
        httpx_async_client=httpx2.AsyncClient(transport=httpx2.AsyncBaseTransport(), trust_env=False),
        # The turns go in here too, since the SDK would decode a signature and write it anew.
        extra_body=merge(body, {key: value for key, value in model.extra.items() if key not in known}),
    )
    # Each of these arguments shuts out an environment variable that would send the call elsewhere.
    identity: dict[str, Any] = {"api_key": _KEY}
    if on_vertex:
        token = Credentials(_KEY)  # type: ignore[no-untyped-call]
        identity = {"credentials": token, "project": PLACEHOLDER_PROJECT, "location": model.location or "global"}
    client = Client(vertexai=on_vertex, http_options=options, debug_config=DebugConfig(client_mode=None), **identity)
    config |= {"automatic_continuation": False, "automatic_function_calling": {"disable": True}}
    client.models.generate_content(
        model=model.model, contents=body["contents"], config=types.GenerateContentConfig(**config)
    )


_CALLERS = {"chat": _openai, "responses": _openai, "gemini": _google, "anthropic": _anthropic}

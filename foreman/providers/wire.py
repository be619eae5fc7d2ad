"""The one way out to the network.

An SDK is handed a placeholder key, a URL with no secret in it, and this transport. The real address and key go in
here, and the reply is scrubbed before the SDK sees it. So no SDK can log a secret, and no environment variable that
an SDK reads can change where a call goes or which headers it carries.
"""

import base64
import logging
import os
import re
import ssl
import threading
import time
from functools import cache
from typing import NamedTuple

import httpx2

from foreman.files import limits
from foreman.providers.base import Model, Prompt, Provider
from foreman.providers.secrets import Scrubber, account_values, public_url, url_credentials, url_names

_SENT = ("accept", "content-type", "user-agent", "x-goog-api-client")
_KEPT = ("retry-after", "retry-after-ms")
_NAMES_AN_ACCOUNT = re.compile("(cookie|organi[sz]ation|org|project|account|user|tenant|authorization|api-key)(-id)?$")
_ACCOUNT_VARIABLES = ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID")
_calling = threading.local()
# The SDKs import and build their parts on first use, which is not safe on several threads. Only the waiting overlaps.
_in_sdk = threading.Lock()

# At debug level this logger prints every header of a reply.
logging.getLogger("httpcore2.http11").addFilter(lambda _: not getattr(_calling, "now", False))


class Exchange(NamedTuple):
    """One request and its response, free of secrets."""

    url: str
    request: str
    status: int
    headers: dict[str, str]
    response: str
    latency_s: float


@cache
def _trust() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


class Wire(httpx2.BaseTransport):
    """For one attempt at one call. Afterwards it holds the `exchange`, or the `failure` that prevented it."""

    key = "placeholder"

    def __init__(self, provider: Provider, model: Model, key: str | None) -> None:
        real = model.base_url or provider.url
        self.url = public_url(real)
        self.client = httpx2.Client(transport=self, trust_env=False)
        self.exchange: Exchange | None = None
        self.failure: Exception | None = None
        self._real = httpx2.URL(real)
        self._trust = _trust()
        self._provider = provider
        self._model = model
        self._credentials = self._basic_auth()
        if key:
            self._credentials[provider.key_header[0]] = provider.key_header[1].format(key)
        ids = [os.environ.get(name, "") for name in _ACCOUNT_VARIABLES]
        sent = [value.split()[-1] for value in self._credentials.values()]
        credentials = [
            *sent,
            *ids,
            *url_credentials(real),
            *url_credentials(model.proxy or ""),
            *account_values(model.extra),
        ]
        self.scrubber = Scrubber(credentials, [name for name in url_names(real) if name not in model.model])

    def unused_async_client(self) -> httpx2.AsyncClient:
        """For an SDK that would otherwise build one of its own, and load the system's certificates each time."""
        return httpx2.AsyncClient(transport=httpx2.AsyncBaseTransport(), trust_env=False)

    def send(self, prompt: Prompt) -> None:
        with _in_sdk:
            self._provider.send(self._model, prompt, self)

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        _calling.now = True
        _in_sdk.release()
        try:
            self.exchange = self._exchange(request)
        except httpx2.RequestError as error:
            self.failure = error
            raise httpx2.TransportError(type(error).__name__) from None
        finally:
            _in_sdk.acquire()
            _calling.now = False
        return httpx2.Response(
            self.exchange.status, headers={"content-type": "application/json"}, text=self.exchange.response
        )

    def _exchange(self, request: httpx2.Request) -> Exchange:
        endpoint = str(request.url).removeprefix(str(httpx2.URL(self.url)).rstrip("/"))
        path, mark, query = self._real.raw_path.decode().partition("?")
        url = self._real.copy_with(userinfo=b"", raw_path=f"{path.rstrip('/')}{endpoint}{mark}{query}".encode())
        headers = {name: request.headers[name] for name in _SENT if name in request.headers} | self._credentials
        timeout = {"timeout": httpx2.Timeout(self._model.timeout_s).as_dict()}
        outgoing = httpx2.Request("POST", url, headers=headers, content=request.read(), extensions=timeout)
        with httpx2.HTTPTransport(verify=self._trust, proxy=self._model.proxy) as transport:
            started = time.perf_counter()
            response = transport.handle_request(outgoing)
            content = self._read(response, started)
            latency = time.perf_counter() - started
        self.scrubber.add(_account_ids(response.headers))
        return Exchange(
            str(request.url),
            self.scrubber.body(request.content.decode(), envelope=False),
            response.status_code,
            {name: response.headers[name] for name in _KEPT if name in response.headers},
            self.scrubber.body(content.decode(errors="replace")),
            latency,
        )

    def _read(self, response: httpx2.Response, started: float) -> bytes:
        """The whole body in the time allowed: the client's own timeout starts again with every byte."""
        content = bytearray()
        for chunk in response.iter_bytes():
            content += chunk
            if time.perf_counter() - started > self._model.timeout_s:
                raise httpx2.ReadTimeout("")
            if len(content) > limits.REPLY_BYTES:
                raise httpx2.ReadError(f"the reply is larger than the limit of {limits.REPLY_BYTES // limits.MIB} MiB")
        return bytes(content)

    def _basic_auth(self) -> dict[str, str]:
        if not self._real.userinfo:
            return {}
        token = base64.b64encode(f"{self._real.username}:{self._real.password}".encode()).decode()
        return {"authorization": f"Basic {token}"}


def _account_ids(headers: httpx2.Headers) -> list[str]:
    return [
        value.partition(";")[0].partition("=")[2] if "cookie" in name else value
        for name, value in headers.multi_items()
        if _NAMES_AN_ACCOUNT.search(name)
    ]

"""What a cassette holds, in whichever file it is kept."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeAlias

from foreman.apis import APIS
from foreman.apis.bodies import decode_request, decode_response
from foreman.apis.messages import Request, Response
from foreman.files.errors import InvalidFileError
from foreman.files.values import Json, compact

JSON_HEADERS = {"content-type": "application/json"}


class NewerCassetteError(InvalidFileError):
    """Unreadable here, but sound: it must not be recorded over."""


@dataclass(frozen=True, eq=False)
class Exchange:
    """One HTTP request and its response, free of secrets."""

    api: str | None  # None for HTTP that is not a model's
    url: str
    request_body: Json  # text, or the JSON object that the text holds
    response_body: Json
    latency_s: float
    cost_usd: float | None = None
    method: str = "POST"
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=lambda: JSON_HEADERS)  # of the response
    base64: bool = False  # the response is not text

    @property
    def request_text(self) -> str:
        return self.request_body if isinstance(self.request_body, str) else compact(self.request_body)

    @property
    def response_text(self) -> str:
        return self.response_body if isinstance(self.response_body, str) else compact(self.response_body)

    @cached_property
    def request(self) -> Request | None:
        return decode_request(APIS[self.api], self.request_body) if self.api else None

    @cached_property
    def response(self) -> Response | None:
        return decode_response(APIS[self.api], self.response_body) if self.api else None


class FunctionRun(NamedTuple):
    """What a user's function needs in order to run as it did."""

    clock: str  # ISO, with the offset of the zone
    zone: str  # as `time.tzname` had it
    key_variables: tuple[str, ...] = ()  # by name only


class Call(NamedTuple):
    """One request of Foreman's, or one run of a user's function with every exchange that it made."""

    fingerprint: str
    date: str
    settings: Mapping[str, Json]
    exchanges: tuple[Exchange, ...]
    attachments: tuple[str, ...] = ()
    function: FunctionRun | None = None


Take: TypeAlias = tuple[Call, ...]  # the calls of one sample, in order

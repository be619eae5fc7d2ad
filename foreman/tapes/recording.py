"""Sending each request, and keeping what is worth a replay."""

import asyncio
import re
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from foreman.apis import APIS, SPOKEN
from foreman.apis.messages import Response
from foreman.apis.model import APP
from foreman.cassettes.calls import Exchange
from foreman.cassettes.secrets import REDACTED
from foreman.clients.failures import classify
from foreman.clients.prices import Billed, cost_usd
from foreman.files import limits
from foreman.files.json_reader import json_or_none
from foreman.project.user_function import is_among
from foreman.tapes import capture
from foreman.tapes.capture import Capture
from foreman.tapes.failures import FailedRequest
from foreman.tapes.matching import request_key
from foreman.tapes.tape import Clock, Flight, Tape

_SPLIT_SECRET = "A secret is spread over several events of the stream, where it cannot be taken out."
_CANCELLED = 499  # which no one reads; a cassette needs some status
_ABOUT_THE_REQUEST = (400, 404, 413, 422)  # and so the same each time, as when a prompt is too long
_ABOUT_THE_CALLER = (401, 403, 407, 408, 429)


class Recorded(NamedTuple):
    exchanges: tuple[Exchange, ...]  # in the order in which their responses came
    failure: FailedRequest | None
    redacted: bool  # a secret was taken out of what a model said, or of another response


@dataclass
class _Sent:
    request: Any
    started: float
    latency_s: float = 0
    arrived_s: float | None = None
    response: Any = None
    has_failed: bool = False
    is_over: bool = False


class RecordingTape(Tape):
    """`before_sending` and `after_sending` hear of each request."""

    def __init__(
        self,
        capturing: Capture,
        clock: Clock,
        before_sending: Callable[[], None] = lambda: None,
        after_sending: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__(capturing.rules)
        self._capture, self._clock = capturing, clock
        self._before_sending, self._after_sending = before_sending, after_sending
        self._sent: dict[Flight, _Sent] = {}
        self._lock = threading.Lock()

    @property
    def requests(self) -> list[Any]:
        return [sent.request for sent in list(self._sent.values())]

    def is_sending_to(self, host: str) -> bool:
        return any(
            not sent.is_over and urlsplit(sent.request.uri).hostname == host for sent in list(self._sent.values())
        )

    def goes_live(self, request: Any) -> bool:
        return not is_among(request.uri, self.rules.skip)

    def answer_unskipped(self, flight: Flight) -> None:
        self._before_sending()
        self._sent[flight] = _Sent(flight.request, time.perf_counter())

    def received(self, flight: Flight, response: Any) -> None:
        with self._lock:
            sent = self._sent[flight]
            sent.response, sent.arrived_s = response, self._clock.reply_arrives()
        self._finish(sent)

    def ended(self, flight: Flight, error: BaseException | None) -> None:
        if (sent := self._sent.get(flight)) and not sent.is_over:
            sent.has_failed = not isinstance(error, asyncio.CancelledError)
            self._finish(sent)

    def _finish(self, sent: _Sent) -> None:
        sent.latency_s, sent.is_over = round(time.perf_counter() - sent.started, 3), True
        self._after_sending()

    def outcome(self) -> Recorded:
        """A request that is still under way has been given up, and counts as cancelled."""
        with self._lock:
            every = [replace(sent) for sent in list(self._sent.values())]
        for sent in every:
            self._capture.learn_from_request(sent.request)
            if sent.response:
                self._capture.learn_from_response(sent.request, sent.response)
        _time_those_given_up(every)
        made = [self._exchange(sent) for sent in sorted(every, key=lambda sent: sent.arrived_s or float("inf"))]
        made = _with_fallbacks_made_good(made)
        kept = tuple(each.exchange for each in made if not each.failure and not each.is_for_a_token)
        redacted = any(REDACTED in (_said(each.response) if each.response else each.response_text) for each in kept)
        return Recorded(kept, _first_failure(made), redacted)

    def _exchange(self, sent: _Sent) -> "_Made":
        asked = self._capture.asked(sent.request)
        exchange, words = self._answered(asked, sent) if sent.response else (_unanswered(asked, sent), None)
        is_to_a_model = bool(asked.api) or is_among(asked.url, self.rules.model_urls)
        is_for_a_token = capture.asks_for_a_token(sent.request)
        failure = None
        if sent.has_failed:
            failure = FailedRequest(asked.url, 0, "", is_to_a_model)
        elif words or (sent.response and _is_refused(exchange, is_to_a_model, is_for_a_token)):
            failure = FailedRequest(asked.url, exchange.status, words or exchange.response_text, is_to_a_model)
        is_a_reply = not failure and self.rules.is_a_models_reply(exchange)
        return _Made(request_key(asked, self.rules), exchange, failure, is_for_a_token, is_a_reply)

    def _answered(self, asked: Exchange, sent: _Sent) -> tuple[Exchange, str | None]:
        """And why it cannot be stored, if it cannot."""
        timing: dict[str, Any] = {"latency_s": sent.latency_s, "arrived_s": sent.arrived_s}
        exchange = replace(self._capture.answered(asked, sent.response), **timing)
        if len(exchange.response_text) > limits.REPLY_BYTES:
            return exchange, f"It is larger than the limit of {limits.REPLY_BYTES // limits.MIB} MiB."
        if exchange.api is None:
            return exchange, None
        if (reply := exchange.response) is None:
            if _is_on_the_way(exchange):
                return replace(exchange, api=None), None
            if exchange.api not in SPOKEN and exchange.status == 200:  # another service, at such a path
                plain = self._capture.asked(sent.request, as_plain_http=True)
                return replace(self._capture.answered(plain, sent.response), **timing), None
            return exchange, None
        if self._capture.scrubber.text(_said(reply)) != _said(reply):
            return exchange, _SPLIT_SECRET
        api = APIS[exchange.api]
        in_path = re.findall(api.model_in_path, unquote(exchange.url)) if api.model_in_path else ()
        billed = Billed.of(api, reply, exchange.response_text)
        return replace(
            exchange, cost_usd=cost_usd(sent.request.uri, None, (reply.model_version, *in_path), billed)
        ), None


class _Made(NamedTuple):
    key: str
    exchange: Exchange
    failure: FailedRequest | None
    is_for_a_token: bool
    is_a_models_reply: bool


def _time_those_given_up(every: Sequence[_Sent]) -> None:
    """On the clock of those that were answered, so that a replay knows which of two like requests was sent first."""
    began = next((sent.started + sent.latency_s - sent.arrived_s for sent in every if sent.arrived_s is not None), None)
    for sent in every:
        if not sent.is_over:
            sent.latency_s = round(time.perf_counter() - sent.started, 3)
        if sent.arrived_s is None and began is not None:
            sent.arrived_s = round(sent.started + sent.latency_s - began, 3)


def _with_fallbacks_made_good(made: Sequence[_Made]) -> list[_Made]:
    """A refusal that would come again is part of the recording, if a model replied after it."""
    last_reply = max((position for position, each in enumerate(made) if each.is_a_models_reply), default=0)
    return [
        each._replace(exchange=replace(each.exchange, api=None), failure=None)
        if position < last_reply and _would_come_again(each.failure)
        else each
        for position, each in enumerate(made)
    ]


def _first_failure(made: Sequence[_Made]) -> FailedRequest | None:
    """Only a later answer to the same request makes one good."""
    failures: dict[str, FailedRequest] = {}
    for each in made:
        if each.failure:
            failures[each.key] = each.failure
        elif not each.exchange.cancelled:
            failures.pop(each.key, None)
    return next(iter(failures.values()), None)


def _unanswered(asked: Exchange, sent: _Sent) -> Exchange:
    plain = replace(asked, api=None, status=_CANCELLED, headers={}, cancelled=True)
    return replace(plain, latency_s=sent.latency_s, arrived_s=sent.arrived_s)


def _is_on_the_way(exchange: Exchange) -> bool:
    """A redirect, or a job that goes on in the background."""
    body = json_or_none(exchange.response_text)
    is_waiting = isinstance(body, dict) and body.get("status") in ("queued", "in_progress")
    return (exchange.status == 200 and is_waiting) or (300 <= exchange.status < 400 and "location" in exchange.headers)


def _is_refused(exchange: Exchange, is_to_a_model: bool, is_for_a_token: bool) -> bool:
    if exchange.api:
        reply = exchange.response if exchange.status in (200, 400) else None
        return reply is None or reply.is_about_the_account
    if is_to_a_model or is_for_a_token:
        return exchange.status >= 400
    return exchange.status in _ABOUT_THE_CALLER or exchange.status >= 500  # a 404 from a lookup is an answer


def _would_come_again(failure: FailedRequest | None) -> bool:
    if failure is None or failure.status not in _ABOUT_THE_REQUEST or not failure.is_to_a_model:
        return False
    return not classify(APP, None, failure.status, {}, failure.text).fatal


def _said(reply: Response) -> str:
    return "\n".join([reply.text, *map(str, reply.tool_calls)])

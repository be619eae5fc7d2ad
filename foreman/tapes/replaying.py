"""Answering from a recording. Nothing is sent."""

import threading
from collections.abc import Iterator
from functools import cache
from http import HTTPStatus
from typing import Any

from foreman.cassettes.calls import Exchange
from foreman.cassettes.secrets import REDACTED
from foreman.files.values import compact
from foreman.project.secret_variables import PLACEHOLDER
from foreman.tapes import capture
from foreman.tapes.arrivals import Arrivals, Patience, started_s
from foreman.tapes.capture import Capture
from foreman.tapes.matching import request_key
from foreman.tapes.tape import Clock, Flight, Tape

_TOKEN = Exchange(None, "", "", compact({"access_token": PLACEHOLDER, "token_type": "Bearer", "expires_in": 3600}), 0)
_PHRASES = {status.value: status.phrase for status in HTTPStatus}


class ReplayingTape(Tape):
    def __init__(self, capturing: Capture, recorded: tuple[Exchange, ...], clock: Clock, patience: Patience) -> None:
        super().__init__(capturing.rules)
        self._capture, self._recorded, self._clock, self._patience = capturing, recorded, clock, patience
        self.is_early = capturing.is_early
        self._arrivals, self._lock = Arrivals(recorded, patience), threading.Lock()
        in_order = sorted(range(len(recorded)), key=lambda each: 0 if self.is_early else started_s(recorded[each]))
        self._waiting = dict.fromkeys(in_order)  # the positions that have not been asked for, as they were sent
        self._key_at = cache(lambda position: request_key(recorded[position], self.rules))
        self.unrecorded: Exchange | None = None  # the first request that it had no answer to
        self.model_replied = False
        self._on_trust: dict[int, Any] = {}

    @property
    def played(self) -> tuple[Exchange, ...]:
        return tuple(self._recorded[position] for position in sorted(self._arrivals.asked))

    @property
    def unplayed(self) -> tuple[Exchange, ...]:
        return tuple(each for position, each in enumerate(self._recorded) if position not in self._arrivals.asked)

    def answer_unskipped(self, flight: Flight) -> Any:
        if capture.asks_for_a_token(flight.request):
            return _as_vcr(_TOKEN)
        if self.claim(flight) is None:
            self.unrecorded = self.unrecorded or self._capture.asked(flight.request)
            raise self.interruption()
        return self.response_to(flight)

    def claim(self, flight: Flight, *, on_trust: bool = True) -> Exchange | None:
        """The exchange that answers this request, and now no other."""
        with self._lock:
            self._capture.learn_from_request(flight.request)
            position = self._position_for(flight.request)
            if position is None and on_trust:
                position = self._position_on_trust(flight.request)
            if position is None:
                return None
            flight.position = position
            del self._waiting[position]
            self._arrivals.asked.add(position)
            self.model_replied |= self.rules.is_a_models_reply(self._recorded[position])
            return self._recorded[position]

    def response_to(self, flight: Flight) -> Any:
        assert flight.position is not None
        return _as_vcr(self._recorded[flight.position])

    def _position_for(self, request: Any) -> int | None:
        next_one = next(iter(self._waiting), None)
        if next_one is None or capture.is_verbatim(request, self._recorded[next_one]):  # as most are
            return next_one
        for as_plain_http in (False, True):  # a model's request may have been recorded as ordinary HTTP
            key = request_key(self._capture.asked(request, as_plain_http=as_plain_http), self.rules)
            if (found := next((each for each in self._waiting if self._key_at(each) == key), None)) is not None:
                return found
        return None

    def _position_on_trust(self, request: Any) -> int | None:
        """A recording lacks each secret of its case, even in the requests before the one that shows it to be one."""
        key = request_key(self._capture.asked(request), self.rules)
        for position in self._waiting:
            pieces = self._key_at(position).split(REDACTED)
            if len(pieces) > 1 and key.startswith(pieces[0]) and key.endswith(pieces[-1]):
                self._on_trust[position] = request
                return position
        return None

    def settle(self) -> None:
        """Now that every secret is known, what was answered on trust must match."""
        for position, request in self._on_trust.items():
            if request_key(made := self._capture.asked(request), self.rules) != self._key_at(position):
                self._arrivals.asked.discard(position)
                self.unrecorded = made
                return

    def pauses(self, flight: Flight) -> Iterator[float]:
        if flight.position is None:
            return
        exchange = self._recorded[flight.position]
        if exchange.cancelled:
            yield exchange.latency_s + 1 + self._patience.request_s
            self.unrecorded = self.unrecorded or exchange  # the function now waits for what it once gave up
            raise self.interruption()
        yield from self._arrivals.pauses(flight.position)
        if exchange.arrived_s is not None:
            self._clock.reply_arrives(exchange.arrived_s)

    def ended(self, flight: Flight, error: BaseException | None) -> None:
        if flight.position is not None:
            self._arrivals.release(flight.position)


class IdleTape(Tape):
    """Between cases. What a background thread or an `atexit` handler sends then belongs to none."""

    def answer_unskipped(self, flight: Flight) -> Any:
        raise ConnectionRefusedError("Foreman sends nothing between cases")


def _as_vcr(exchange: Exchange) -> Any:
    return {
        "status": {"code": exchange.status, "message": _PHRASES.get(exchange.status, "")},
        "headers": {name: [value] for name, value in exchange.headers.items()},
        "body": {"string": exchange.response_bytes},
    }

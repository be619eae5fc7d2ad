"""Replaying up to the first request that a recording lacks, and recording from there."""

import time
from collections.abc import Iterator
from typing import Any

from foreman.cassettes.calls import Exchange
from foreman.cassettes.secrets import REDACTED
from foreman.tapes import capture
from foreman.tapes.arrivals import QUICK
from foreman.tapes.capture import Capture
from foreman.tapes.recording import Recorded, RecordingTape
from foreman.tapes.replaying import ReplayingTape
from foreman.tapes.tape import Flight, Tape


class Stopwatch:
    """For code that keeps the real clock. It skips ahead to each replayed reply, so that live ones come after."""

    def __init__(self) -> None:
        self._began = time.perf_counter()

    def reply_arrives(self, at_s: float | None = None) -> float:
        if at_s is None:
            return round(time.perf_counter() - self._began, 3)
        self._began = min(self._began, time.perf_counter() - at_s)
        return at_s


class ResumingTape(Tape):
    def __init__(self, capturing: Capture, recorded: tuple[Exchange, ...]) -> None:
        super().__init__(capturing.rules)
        clock = Stopwatch()
        self.replaying = ReplayingTape(capturing, recorded, clock, QUICK)
        self.recording = RecordingTape(capturing, clock)
        # A later live request may need the secret that a stored response lacks, so such a one is fetched anew.
        self._fetching = RecordingTape(capturing, clock)
        self._tapes: dict[Flight, Tape] = {}
        self.is_live = False

    def goes_live(self, request: Any) -> bool:
        return self.is_live and self.recording.goes_live(request)

    def answer_unskipped(self, flight: Flight) -> Any:
        tape = self._tapes[flight] = self._tape_for(flight)
        return self.replaying.response_to(flight) if tape is self.replaying else tape.answer_unskipped(flight)

    def _tape_for(self, flight: Flight) -> Tape:
        if capture.asks_for_a_token(flight.request):
            return self._fetching
        exchange = None if self.is_live else self.replaying.claim(flight, on_trust=False)
        if exchange is None:
            self.is_live = True
            return self.recording
        lacks_a_secret = REDACTED in exchange.response_text and not self.rules.is_a_models_reply(exchange)
        return self._fetching if lacks_a_secret else self.replaying

    def received(self, flight: Flight, response: Any) -> None:
        self._tapes[flight].received(flight, response)

    def pauses(self, flight: Flight) -> Iterator[float]:
        return self.replaying.pauses(flight)

    def ended(self, flight: Flight, error: BaseException | None) -> None:
        for tape in (self.replaying, self.recording, self._fetching):
            tape.ended(flight, error)

    def outcome(self) -> Recorded:
        """What was replayed, and then what was sent."""
        fetched, live = self._fetching.outcome(), self.recording.outcome()  # in this order, for the secrets
        exchanges = (*self.replaying.played, *live.exchanges)
        return live._replace(exchanges=exchanges, failure=fetched.failure or live.failure)

"""The HTTP of one block, in the test's own process."""

import http.client
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from vcr.stubs import VCRConnection

from foreman.apis.model import APP
from foreman.cassettes.calls import Call, Exchange, timestamp
from foreman.cassettes.fingerprints import function_fingerprint
from foreman.cassettes.secrets import Scrubber
from foreman.cassettes.staleness import Cause
from foreman.files.errors import Fault
from foreman.project.secret_variables import PLACEHOLDER, secrets_in_environment
from foreman.project.user_function import UserFunction
from foreman.tapes import matching
from foreman.tapes.arrivals import QUICK
from foreman.tapes.capture import Capture
from foreman.tapes.interception import Switchboard, intercepting
from foreman.tapes.replaying import IdleTape, ReplayingTape
from foreman.tapes.resuming import ResumingTape, Stopwatch
from foreman.targets.python.advice import NO_MODEL, skips_a_model
from foreman.targets.python.clock import starting_now
from foreman.targets.python.environment import placeholders_for
from foreman.targets.python.question import provider_error

FINGERPRINT = function_fingerprint(APP, None)  # its input is for the Gate; what the code makes of it is in its requests
_NO_MODEL = Fault(
    NO_MODEL,
    "The block ended, but no model had replied in it.",
    "The likely causes are a cache, a mock, an exception that was swallowed, or a client that vcrpy cannot see. For a "
    "model whose API Foreman cannot read, pass `model_urls`. If it should ask none, pass `needs_model=False`.",
)
_MISSING = Fault("missing", "Nothing has been recorded for this block.")


class Taped(NamedTuple):
    call: Call  # with the exchanges that the block had
    fault: Fault | None = None
    causes: tuple[Cause, ...] = ()  # why it is stale, if it is
    is_new: bool = False  # and so is to be stored


def is_http_patched() -> bool:
    return issubclass(http.client.HTTPConnection, VCRConnection)


class Taping:
    def __init__(self, function: UserFunction, stored: Call | None, *, records: bool, needs_model: bool) -> None:
        self._function, self._stored, self._needs_model = function, stored, needs_model
        self.scrubber = Scrubber([PLACEHOLDER, *secrets_in_environment()], patterns=function.http.redact)
        capture, recorded = Capture(self.scrubber, function.http), stored.exchanges if stored else ()
        if records:  # these must be asked again, and would otherwise keep the block from ever going live
            recorded = tuple(each for each in recorded if not each.cancelled and not self._holds_a_secret(each))
        self._resuming = ResumingTape(capture, recorded) if records else None
        self._replaying = (
            self._resuming.replaying if self._resuming else ReplayingTape(capture, recorded, Stopwatch(), QUICK)
        )
        self._tape = self._resuming or self._replaying

    def _holds_a_secret(self, exchange: Exchange) -> bool:
        """One that has been declared since."""
        return self.scrubber.text(exchange.response_text) != exchange.response_text

    @contextmanager
    def running(self) -> Iterator[None]:
        self._tape.owner = self._replaying.owner = threading.current_thread()
        switchboard = Switchboard(self._tape, lambda: False)
        try:
            with intercepting(switchboard):
                yield
        finally:
            switchboard.tape = IdleTape(self._function.http)  # a connection that was made in the block outlives it

    def end(self, *, has_raised: bool) -> Taped:
        """Of a block that raised, only what may have caused that is a fault."""
        self._replaying.settle()
        rules, unplayed = self._function.http, self._replaying.unplayed
        taped = self._recorded(self._resuming) if self._resuming else Taped(self._call(self._replaying.played))
        if url := self._tape.skipped_model:
            return taped._replace(fault=Fault("app", skips_a_model(url)))
        if made := self._replaying.unrecorded:
            if self._stored is None:
                return taped._replace(fault=_MISSING)
            return taped._replace(causes=matching.differences(made, unplayed, rules))
        if taped.fault or has_raised:
            return taped
        if not self._resuming and (missed := matching.missed(unplayed)):
            return taped._replace(causes=(matching.not_made(missed, rules),))
        if self._needs_model and not any(rules.is_a_models_reply(each) for each in taped.call.exchanges):
            return taped._replace(fault=_NO_MODEL)
        return taped

    def _recorded(self, tape: ResumingTape) -> Taped:
        self.scrubber.add(secrets_in_environment())  # the block may have loaded more
        exchanges, failure, _ = tape.outcome()
        if failure:
            error = provider_error(failure._replace(text=self.scrubber.message(failure.text)))
            return Taped(self._call(exchanges), Fault("provider", "A live request failed.", str(error)))
        if not tape.is_live and not matching.missed(tape.replaying.unplayed):
            return Taped(self._call(exchanges))
        earlier = self._stored and self._stored.function and self._stored.function.placeholders
        run = starting_now()._replace(placeholders={**(earlier or {}), **placeholders_for(tape.recording.requests, ())})
        return Taped(self._call(exchanges)._replace(date=timestamp(), function=run), is_new=True)

    def _call(self, exchanges: tuple[Exchange, ...]) -> Call:
        if self._stored:
            return self._stored._replace(exchanges=exchanges)
        return Call(FINGERPRINT, timestamp(), {"function": self._function.reference}, exchanges, (), starting_now())

"""What stands between an application and the network for the length of one case."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from foreman.project.skipping import empty_response
from foreman.project.user_function import HttpRules, is_among
from foreman.tapes import capture


class Unrecorded(BaseException):
    """The result is settled, so this passes by the function's handlers and its retries."""


class Clock(Protocol):
    def reply_arrives(self, at_s: float | None = None) -> float:
        """Moves to `at_s` since the run began, or else to the present, and says where that is."""


@dataclass(eq=False)
class Flight:
    """One request, from when it is made until its caller has the response."""

    request: Any = None  # vcrpy's
    tape: "Tape | None" = None
    position: int | None = None  # in a replay, of the exchange that answers it


class Tape:
    is_early = False  # as `FunctionRun.is_early`

    def __init__(self, rules: HttpRules) -> None:
        self.rules = rules
        self.skipped_model: str | None = None  # the URL of a model that `skip` names
        self.owner: threading.Thread | None = None  # if other threads must outlive the case, as a test client's does

    def interruption(self) -> BaseException:
        if self.owner in (None, threading.current_thread()):
            return Unrecorded()
        return RuntimeError("Foreman has no recording of this request")

    def goes_live(self, request: Any) -> bool:
        return False

    def answer(self, flight: Flight) -> Any:
        """A response in vcrpy's form, or None if the request is to be sent."""
        url = flight.request.uri
        if not is_among(url, self.rules.skip):
            return self.answer_unskipped(flight)
        if capture.api_spoken(flight.request) or is_among(url, self.rules.model_urls):
            self.skipped_model = url.partition("?")[0]
            raise self.interruption()
        return empty_response()

    def answer_unskipped(self, flight: Flight) -> Any:
        raise NotImplementedError

    def received(self, flight: Flight, response: Any) -> None:
        """A live response has come."""

    def pauses(self, flight: Flight) -> Iterator[float]:
        """Seconds to wait, one after the other, before the caller gets its response."""
        return iter(())

    def ended(self, flight: Flight, error: BaseException | None) -> None:
        """The caller has its response, or this error."""

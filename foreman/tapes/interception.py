"""Catching each request of the process. vcrpy does that, and tells its cassette nothing of waits or cancellations."""

import contextlib
import sys
from asyncio import sleep as sleep_async  # bound here before a clock can replace them
from collections.abc import Awaitable, Callable, Iterator
from contextvars import ContextVar
from functools import wraps
from time import sleep
from typing import Any
from unittest import mock

from vcr.cassette import Cassette
from vcr.patch import patch_cassette
from vcr.stubs import VCRConnection

from foreman.tapes.aiohttp_requests import as_httpx_does
from foreman.tapes.tape import Flight, Tape

# An application behind one of these is in the process, so it is run and not recorded.
_IN_THE_PROCESS = (
    ("ASGITransport", "handle_async_request"),
    ("WSGITransport", "handle_request"),
    ("MockTransport", "handle_request"),
    ("MockTransport", "handle_async_request"),
)
# vcrpy has imported those that are installed, and would search for the others again for each block.
_LIBRARIES = {"boto3": "botocore", "httplib2": "httplib2", "tornado": "tornado", "aiohttp": "aiohttp", "httpx": "httpx"}
_flight: ContextVar[Flight | None] = ContextVar("flight", default=None)


class Switchboard(Cassette):  # type: ignore[misc]
    """Hands each request to the tape of the moment, since patching takes longer than most cases do."""

    def __init__(self, tape: Tape, is_a_fork: Callable[[], bool]) -> None:
        absent = [patcher for patcher, module in _LIBRARIES.items() if module not in sys.modules]
        super().__init__("foreman", record_mode="all", skip_patchers=absent)
        self.tape, self._is_a_fork = tape, is_a_fork
        self.lets_pass: Callable[[str], bool] = lambda url: False  # to the proxy, whose own request meets the tape

    def can_play_response_for(self, request: Any) -> bool:
        return not (self.lets_pass(request.uri) or self.tape.goes_live(request))

    def _try_play_response(self, request: Any) -> Any:
        if self._is_a_fork():
            raise ConnectionRefusedError("Foreman cannot record a process that the function forked")
        if self.lets_pass(request.uri):
            return None
        flight = request.flight = _flight.get() or Flight()
        flight.request, flight.tape = request, self.tape
        return self.tape.answer(flight)

    def _append_filtered_request(self, request: Any, response: Any) -> None:
        if flight := getattr(request, "flight", None):
            flight.tape.received(flight, response)

    def find_requests_with_most_matches(self, request: Any) -> list[Any]:
        """How vcrpy follows a redirect for aiohttp."""
        return [(request,)]


@contextlib.contextmanager
def intercepting(switchboard: Switchboard) -> Iterator[None]:
    libraries = [sys.modules[name] for name in ("httpx", "httpx2") if name in sys.modules]  # vcrpy has imported them
    places = [(getattr(library, kind), method) for library in libraries for kind, method in _IN_THE_PROCESS]
    own = [(kind, method, vars(kind)[method]) for kind, method in places]
    with patch_cassette(switchboard), contextlib.ExitStack() as patches:
        replacements = [*own, (VCRConnection, "getresponse", _watched(VCRConnection.getresponse))]
        for library in libraries:
            plain, of_a_loop = library.HTTPTransport, library.AsyncHTTPTransport
            replacements.append((plain, "handle_request", _watched(plain.handle_request)))
            replacements.append((of_a_loop, "handle_async_request", _watched_async(of_a_loop.handle_async_request)))
        if aiohttp := sys.modules.get("aiohttp"):
            send = _watched_async(aiohttp.ClientSession._request)
            replacements.append((aiohttp.ClientSession, "_request", as_httpx_does(send, lambda: switchboard.tape)))
        for kind, method, replacement in replacements:
            patches.enter_context(mock.patch.object(kind, method, replacement))
        yield


@contextlib.contextmanager
def _in_flight() -> Iterator[Flight]:
    flight, failure = Flight(), None
    token = _flight.set(flight)
    try:
        yield flight
    except BaseException as error:
        failure = error
        raise
    finally:
        with contextlib.suppress(ValueError):  # a task that was abandoned is closed from another context
            _flight.reset(token)
        if flight.tape:
            flight.tape.ended(flight, failure)


def _watched(send: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(send)
    def watched(*arguments: Any, **options: Any) -> Any:
        with _in_flight() as flight:
            response = send(*arguments, **options)
            for seconds in flight.tape.pauses(flight) if flight.tape else ():
                sleep(seconds)
            return response

    return watched


def _watched_async(send: Callable[..., Awaitable[Any]]) -> Callable[..., Awaitable[Any]]:
    @wraps(send)
    async def watched(*arguments: Any, **options: Any) -> Any:
        with _in_flight() as flight:
            response = await send(*arguments, **options)
            for seconds in flight.tape.pauses(flight) if flight.tape else ():
                await sleep_async(seconds)
            return response

    return watched

"""Answering from what is already paid for, and from there on live."""

import contextlib
from collections.abc import Callable

from foreman.apis.messages import Request, Response
from foreman.apis.model import Model
from foreman.cassettes.calls import Call, Take
from foreman.clients.live import LiveClient
from foreman.clients.replaying import NotRecordedError, ReplayingClient
from foreman.files.values import Json
from foreman.targets.python.protocol import Returned, UserFunction


class RecordingClient:
    """`keep` is handed each live call as soon as it ends, with its place in the take."""

    def __init__(self, kept: Take, live: LiveClient, keep: Callable[[int, Call], None]) -> None:
        self._replaying, self._live, self._keep = ReplayingClient(kept), live, keep
        self.calls = self._replaying.calls

    def send(self, model: Model, request: Request) -> Response:
        with contextlib.suppress(NotRecordedError):
            return self._replaying.send(model, request)
        response = self._live.send(model, request)
        self._add_live_call()
        return response

    def run(self, model: Model, function: UserFunction, record: Json) -> Returned:
        with contextlib.suppress(NotRecordedError):
            return self._replaying.run(model, function, record)
        returned = self._live.run(model, function, record)
        self._add_live_call()
        return returned

    def _add_live_call(self) -> None:
        self._replaying.take = ()  # what came after a changed call is not an answer to what comes now
        self.calls.append(self._live.calls[-1])
        self._keep(len(self.calls) - 1, self.calls[-1])

"""Answering from what is already paid for, and otherwise live."""

import contextlib
from collections.abc import Callable

from foreman.cassettes.calls import Take
from foreman.clients.client import NotRecordedError, Question, T
from foreman.clients.live import LiveClient
from foreman.clients.replaying import ReplayingClient


class RecordingClient:
    """`keep` is handed the calls so far, as soon as a live one ends."""

    def __init__(self, replaying: ReplayingClient, live: LiveClient, keep: Callable[[Take], None]) -> None:
        self._replaying, self._live, self._keep = replaying, live, keep
        self.calls = replaying.calls

    def answer(self, question: Question[T]) -> T:
        with contextlib.suppress(NotRecordedError):
            return self._replaying.answer(question)
        call, value = question.ask(self._live)
        self.calls.append(call)
        self._keep(tuple(self.calls))
        return value

"""Answering from what is already paid for, and otherwise live."""

import contextlib
import threading
from collections.abc import Callable

from foreman.cassettes.calls import Call, Take
from foreman.cassettes.cassette import Slot
from foreman.clients.client import NotRecordedError, Question, T
from foreman.clients.live import LiveClient
from foreman.clients.replaying import ReplayingClient


class SharedCalls:
    """The live calls of one cassette. Rows that ask the same get one reply, as they will in a replay."""

    def __init__(self) -> None:
        self.made: dict[Slot, Call] = {}
        self._turns: dict[Slot, threading.Lock] = {}

    def turn(self, slot: Slot) -> threading.Lock:
        return self._turns.setdefault(slot, threading.Lock())


class RecordingClient:
    """`keep` is handed the calls so far, as soon as a live one ends."""

    def __init__(
        self, replaying: ReplayingClient, live: LiveClient, shared: SharedCalls, keep: Callable[[Take], None]
    ) -> None:
        self._replaying, self._live, self._shared, self._keep = replaying, live, shared, keep
        self.calls = replaying.calls

    def answer(self, question: Question[T]) -> T:
        with contextlib.suppress(NotRecordedError):
            return self._replaying.answer(question)
        slot = self._replaying.slot_of(question)
        with self._shared.turn(slot):
            if made := self._shared.made.get(slot):
                with contextlib.suppress(NotRecordedError):  # a function whose requests vary
                    value = question.read(made)
                    self.calls.append(made)
                    return value
            call, value = question.ask(self._live)
            self.calls.append(call)
            self._keep(tuple(self.calls))
            self._shared.made[slot] = call
        return value

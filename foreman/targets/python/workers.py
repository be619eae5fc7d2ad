"""The processes that run users' functions. One that hangs or dies costs its own case, and is replaced."""

import atexit
import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from foreman.files.errors import Fault
from foreman.project.user_function import UserFunction
from foreman.targets.python.protocol import ANSWERED, IMPORTED, SENDING, Order, Report, Returned

_START_S = 120  # to import the application
_IN_FLIGHT_S = 900  # for a live request


class _Kind(NamedTuple):
    records: bool
    root: Path
    day: str | None  # on which its modules believe that they were imported; None for today
    owner: int  # a forked process must not talk to its parent's workers


class _Worker:
    def __init__(self, kind: _Kind) -> None:
        command = [
            sys.executable,
            "-P",
            "-m",
            "foreman.targets.python.child",
            "record" if kind.records else "replay",
            *map(os.path.abspath, sys.path),
        ]
        environment = os.environ | {"PYTHONHASHSEED": "0"}  # the order of a set reaches many a prompt
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=kind.root, env=environment
        )
        self.inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.imported: set[str] = set()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.process.stdout is not None
        with contextlib.suppress(EOFError, OSError, ValueError, pickle.UnpicklingError), self.process.stdout as pipe:
            while True:
                self.inbox.put(pickle.load(pipe))
        self.inbox.put(None)

    def _send(self, message: Any) -> None:
        assert self.process.stdin is not None
        with contextlib.suppress(OSError):  # its death is noticed by the listener
            pickle.dump(message, self.process.stdin)
            self.process.stdin.flush()

    def carry_out(self, order: Order, before_request: Callable[[], None]) -> Report | Fault:
        function, in_flight = order.function, 0
        patience = function.timeout_s if function.reference in self.imported else max(function.timeout_s, _START_S)
        self._send(order)
        while True:
            try:
                message = self.inbox.get(timeout=max(_IN_FLIGHT_S, patience) if in_flight else patience)
            except queue.Empty:
                found = f"{function.reference} timed out: it did not return within {patience:g} s."
                return Fault("app", found, "If it is only slow, raise `timeout_s` in x-call.")
            if message is None:
                return Fault(
                    "app", f"{function.reference} ended its process, with the exit status {self.process.wait()}."
                )
            if isinstance(message, Report):
                return message
            if message == SENDING:
                before_request()
                self._send(True)
            elif message == IMPORTED:
                self.imported.add(function.reference)
                patience = function.timeout_s
            in_flight += (message == SENDING) - (message == ANSWERED)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        with contextlib.suppress(OSError):
            assert self.process.stdin is not None
            self.process.stdin.close()


_idle: dict[_Kind, list[_Worker]] = {}
_lock = threading.Lock()
inspected: dict[UserFunction, Report] = {}
# Whether a function's requests hold the day on which its module was imported. Found out at its first stale replay.
reads_clock_on_import: dict[UserFunction, bool] = {}


def carry_out(
    order: Order, *, records: bool = False, day: str | None = None, before_request: Callable[[], None] = lambda: None
) -> Report:
    """Each thread that asks at the same time gets a process of its own."""
    kind = _Kind(records, order.function.root, day, os.getpid())
    with _lock:
        if day:
            _stop(lambda other: other.day not in (None, day))
        idle = _idle.setdefault(kind, [])
        worker = idle.pop() if idle else _Worker(kind)
    try:
        outcome = worker.carry_out(order, before_request)
    except BaseException:
        worker.stop()
        raise
    if isinstance(outcome, Fault):
        worker.stop()
        return Report(Returned(fault=outcome))
    with _lock:
        _idle.setdefault(kind, []).append(worker)
    return outcome


def _stop(chosen: Callable[[_Kind], bool]) -> None:
    for kind in [kind for kind in _idle if kind.owner == os.getpid() and chosen(kind)]:
        for worker in _idle.pop(kind):
            worker.stop()


@atexit.register
def stop_workers() -> None:
    """A worker holds the code as it was imported, so none may outlive a command."""
    with _lock:
        _stop(lambda _: True)
        inspected.clear()
        reads_clock_on_import.clear()

"""A worker's side of its pipes."""

import contextlib
import os
import pickle
import signal
import sys
import threading
from collections.abc import Iterator
from typing import Any, NamedTuple

# What a worker says on the way to its reply. After SENDING, it waits for leave to send.
IMPORTED, SENDING, ANSWERED, RETIRING = "imported", "sending", "answered", "retiring"
EXIT_S = 5  # for a worker to end by itself


class CommandStarted(NamedTuple):
    pid: int


class Parent:
    """Takes over the standard streams, so that nothing which the user's code prints or reads meets the pipes."""

    def __init__(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
        self._orders, self._replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self.mode = sys.argv[1]
        sys.path[:] = sys.argv[2:]  # the parent's, so that it finds the same application
        del sys.argv[1:]
        self._talking = threading.Lock()
        self.command: int | None = None  # the process id of one that is running, in a group of its own
        self.watcher = threading.Thread(target=self._end_with, args=(os.getppid(),), daemon=True)
        self.watcher.start()

    def orders(self) -> Iterator[Any]:
        """Until the parent closes the pipe. The worker then ends as any program does, so `atexit` and coverage work."""
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                yield pickle.load(self._orders)

    def tell(self, message: Any) -> None:
        with self._talking:
            try:
                sys.stdout.flush()
                pickle.dump(message, self._replies)
                self._replies.flush()
                if message == SENDING:
                    pickle.load(self._orders)
            except (EOFError, BrokenPipeError):  # no one is left to pay for a call, or to hear of it
                os._exit(1)

    def _end_with(self, parent: int) -> None:
        """Even while the user's code hangs."""
        pause = threading.Event().wait
        while os.getppid() == parent:
            pause(0.2)
        if command := self.command:
            end_group(command)
        pause(EXIT_S)
        end_group(os.getpid())


def end_group(leader: int) -> None:
    """A worker, and every process that it has started."""
    with contextlib.suppress(OSError):
        os.kill(leader, signal.SIGTERM) if sys.platform == "win32" else os.killpg(leader, signal.SIGKILL)

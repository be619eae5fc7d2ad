"""A worker's side of its pipes."""

import contextlib
import os
import pickle
import queue
import signal
import sys
import threading
from typing import Any

# What a worker says on the way to its reply. After SENDING, it waits for leave to send.
IMPORTED, SENDING, ANSWERED = "imported", "sending", "answered"


class Parent:
    """Takes over the standard streams, so that nothing which the user's code prints or reads meets the pipes."""

    def __init__(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
        self._orders, self._replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self.mode = sys.argv[1]
        sys.path[:] = sys.argv[2:]  # the parent's, so that it finds the same application
        self._inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._talking = threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        """On a thread of its own, so that the process ends with its parent even while the user's code hangs."""
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self._inbox.put(pickle.load(self._orders))
        os._exit(0)

    def next_order(self) -> Any:
        return self._inbox.get()

    def tell(self, message: Any) -> None:
        with self._talking:
            sys.stdout.flush()
            pickle.dump(message, self._replies)
            self._replies.flush()
            if message == SENDING:
                self._inbox.get()

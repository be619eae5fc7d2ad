"""Spreading pure work over the machine's cores."""

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from foreman.files.errors import ForemanError

T = TypeVar("T")
R = TypeVar("R")

CAN_FORK = sys.platform == "linux"  # elsewhere, it is unsafe
_MOST_PROCESSES = 8
_CHUNKS_PER_HELPER = 20
_helpers_function: list[Any] = []


def usable_cores() -> int:
    return min(_MOST_PROCESSES, len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1)


def parallel_map(function: Callable[[T], R], items: Sequence[T], processes: int) -> list[R]:
    """`map`, with the first share done in this process. Only where there is no fork must the function pickle."""
    processes = min(processes, len(items))
    if processes < 2:
        return list(map(function, items))
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
    own = len(items) // processes
    try:
        with ProcessPoolExecutor(processes - 1, context, _start_helper, (function,)) as pool:
            with _interrupt_held_back():  # one that lands in the middle of a fork leaves the pool half made
                others = pool.map(_call_in_helper, items[own:], chunksize=max(1, own // _CHUNKS_PER_HELPER))
            return [*map(function, items[:own]), *others]
    except BrokenExecutor:
        raise ForemanError("A worker process died, perhaps for want of memory. Try a smaller --shard.") from None


@contextlib.contextmanager
def _interrupt_held_back() -> Iterator[None]:
    if not CAN_FORK:
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _call_in_helper(item: object) -> Any:
    return _helpers_function[-1](item)


def _start_helper(function: object) -> None:
    _helpers_function.append(function)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the parent alone reports an interruption
    if CAN_FORK:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """An orphan would wait for work for ever, and keep its parent's turn with the reports."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

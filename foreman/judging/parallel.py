"""Spreading pure work over the machine's cores."""

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from foreman.files.errors import ForemanError

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")
R = TypeVar("R")

CAN_FORK = sys.platform == "linux"  # elsewhere, it is unsafe
_MOST_PROCESSES = 8
_held: list[Any] = []


def usable_cores() -> int:
    return min(_MOST_PROCESSES, len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1)


@contextlib.contextmanager
def helpers_holding(value: object, number: int = 1) -> Iterator["Executor"]:
    """Processes that each keep a copy of the value, for `on_held`. A fork inherits it, and nothing is pickled."""
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
    try:
        with ProcessPoolExecutor(number, context, _start_helper, (value,)) as pool:
            yield pool
    except BrokenExecutor:
        raise ForemanError("A worker process died, perhaps for want of memory. Try a smaller --shard.") from None


def on_held(function: Callable[[Any], R]) -> R:
    return function(_held[-1])


def forked_map(function: Callable[[T], R], items: Sequence[T], processes: int) -> list[R]:
    """`map`, where only the items and the results need pickle. This process takes the first share."""
    processes = min(processes, len(items))
    if not CAN_FORK or processes < 2:
        return list(map(function, items))
    own = len(items) // processes
    with helpers_holding(function, processes - 1) as pool:
        others = pool.map(_call_held, items[own:])
        return [*map(function, items[:own]), *others]


def _call_held(item: object) -> Any:
    return _held[-1](item)


def _start_helper(value: object) -> None:
    _held.append(value)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the parent alone reports an interruption
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """An orphan would wait for work for ever, and keep its parent's turn with the reports."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

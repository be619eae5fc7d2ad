"""Spreading pure work over the machine's cores."""

import os
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from foreman.files.errors import ForemanError

T = TypeVar("T")
R = TypeVar("R")

CAN_FORK = sys.platform == "linux"  # elsewhere, it is unsafe
DIED = "A worker process died, perhaps for want of memory. Try a smaller --shard, or --jobs 1."
_MOST_PROCESSES = 8
_inherited: list[Callable[[Any], Any]] = []


def usable_cores() -> int:
    return min(_MOST_PROCESSES, len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1)


def forked_map(function: Callable[[T], R], items: Sequence[T], processes: int) -> list[R]:
    """`map`, where the function and all that it refers to are inherited. Only items and results are pickled."""
    processes = min(processes, len(items))
    if not CAN_FORK or processes < 2:
        return list(map(function, items))
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    context, own = multiprocessing.get_context("fork"), len(items) // processes
    try:
        with ProcessPoolExecutor(processes - 1, context, _inherited.append, (function,)) as pool:
            others = pool.map(_call_inherited, items[own:])
            return [*map(function, items[:own]), *others]
    except BrokenExecutor:
        raise ForemanError(DIED) from None


def _call_inherited(item: Any) -> Any:
    return _inherited[-1](item)

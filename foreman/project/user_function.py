"""A function of the user's, as a file names it."""

from pathlib import Path
from typing import NamedTuple

DEFAULT_TIMEOUT_S = 30


class UserFunction(NamedTuple):
    reference: str
    root: Path
    ignore: tuple[str, ...] = ()  # patterns for text in a request that varies
    timeout_s: float = DEFAULT_TIMEOUT_S  # of running with no request in flight

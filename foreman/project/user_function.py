"""A function of the user's, as a file names it."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from foreman.cassettes.calls import Exchange

DEFAULT_TIMEOUT_S = 30


class HttpRules(NamedTuple):
    """How an application's requests are stored and matched. `call_settings.py` describes each."""

    ignore: tuple[str, ...] = ()
    ignore_fields: tuple[str, ...] = ()
    redact: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    model_urls: tuple[str, ...] = ()

    def is_a_models_reply(self, exchange: Exchange) -> bool:
        if exchange.api or exchange.reply_as_read_today:
            return True
        return 200 <= exchange.status < 300 and is_among(exchange.url, self.model_urls)


class UserFunction(NamedTuple):
    reference: str
    root: Path
    timeout_s: float = DEFAULT_TIMEOUT_S  # of running with no request in flight
    http: HttpRules = HttpRules()
    result: str | None = None
    env: tuple[tuple[str, str], ...] = ()
    allow: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    seed: int | None = None
    has_real_home: bool = False
    base_url_env: tuple[str, ...] = ()
    command: tuple[str, ...] = ()  # in place of a function. `reference` then spells it.


def is_among(url: str, patterns: Iterable[str]) -> bool:
    """With its query or without."""
    return any(fnmatchcase(each, pattern) for pattern in patterns for each in (url, url.partition("?")[0]))

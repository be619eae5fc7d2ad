"""Placeholder keys, so that an application which builds its client on import can run with none set."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from typing import Any

from foreman.cassettes.secrets import CREDENTIAL_NAME

PLACEHOLDER = "foreman-placeholder-key-0"
_USUAL = ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "AZURE_OPENAI_API_KEY")


def is_key_name(name: str) -> bool:
    return name.upper().endswith("_KEY") or bool(CREDENTIAL_NAME.fullmatch(name))


def keys_in_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if len(value) >= 8 and is_key_name(name)}


class _EnvironmentWithKeys(type(os.environ)):  # type: ignore[misc]
    """`os.environ["SHOP_API_KEY"]` gives a placeholder. Asking whether it is set still says no."""

    def __getitem__(self, name: str) -> Any:
        return PLACEHOLDER if name not in self and is_key_name(name) else super().__getitem__(name)

    def __contains__(self, name: object) -> bool:
        return self.get(name) is not None

    def get(self, name: Any, default: Any = None) -> Any:
        try:
            return super().__getitem__(name)
        except KeyError:
            return default


@contextlib.contextmanager
def placeholder_keys(names: Iterable[str] = ()) -> Iterator[None]:
    """A key that is set stays as it is."""
    unset = [name for name in (*_USUAL, *names) if name not in os.environ]
    os.environ.update(dict.fromkeys(unset, PLACEHOLDER))
    plain, os.environ.__class__ = os.environ.__class__, _EnvironmentWithKeys
    try:
        yield
    finally:
        os.environ.__class__ = plain
        for name in {name for name in unset if os.environ.get(name) == PLACEHOLDER}:
            del os.environ[name]

"""Placeholder keys, so that an application which builds its client on import can run with none set."""

import os
from collections.abc import Callable, Iterable
from typing import TypeVar

from foreman.cassettes.secrets import CREDENTIAL_NAME

T = TypeVar("T")
PLACEHOLDER = "foreman-placeholder-key-0"
_USUAL = ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "AZURE_OPENAI_API_KEY")


def is_key_name(name: str) -> bool:
    return name.upper().endswith("_KEY") or bool(CREDENTIAL_NAME.fullmatch(name))


def keys_in_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if len(value) >= 8 and is_key_name(name)}


def with_placeholder_keys(action: Callable[[], T], names: Iterable[str] = ()) -> T:
    """A key that is set stays as it is. If `action` fails on `os.environ["SHOP_KEY"]`, it is tried again with one."""
    unset = [name for name in (*_USUAL, *names) if name not in os.environ]
    os.environ.update(dict.fromkeys(unset, PLACEHOLDER))
    try:
        return action()
    except Exception as error:
        if (lacking := lacking_key(error)) is None:
            raise
        return with_placeholder_keys(action, [lacking])
    finally:
        for name in {name for name in unset if os.environ.get(name) == PLACEHOLDER}:
            del os.environ[name]


def lacking_key(error: BaseException | None) -> str | None:
    """The unset variable that this error, or one that led to it, is about."""
    if error is None:
        return None
    name = str(error.args[0]) if isinstance(error, KeyError) and error.args else ""
    is_a_key = name.isidentifier() and name.isupper() and is_key_name(name) and name not in os.environ
    return name if is_a_key else lacking_key(error.__context__)

"""A function's code as text, with the constants and helpers that it reads, so that an edit of any of them shows."""

import inspect
import os
import re
from collections.abc import Iterator, Sequence
from types import CodeType
from typing import Any

_STANDARD_LIBRARY = os.path.dirname(os.__file__)


def code_text(roots: Sequence[Any], classes: Sequence[type]) -> Iterator[str]:
    """`classes` are where `self.x` and `cls.x` may be found."""
    pending, seen = list(roots), set()
    for found in pending:
        inner: Any = found.fget if isinstance(found, property) else getattr(found, "__func__", found)
        value = inspect.unwrap(inner)
        if id(value) in seen:
            continue
        seen.add(id(value))
        yield _text(value)
        if inspect.isfunction(value) and _is_users(value):
            scopes = [value.__globals__, *(vars(base) for each in classes for base in each.__mro__ if _is_users(base))]
            pending += [scope[name] for name in _names(value.__code__) for scope in scopes if name in scope]
            pending += [cell.cell_contents for cell in value.__closure__ or ()] + list(value.__defaults__ or ())


def _names(code: CodeType) -> list[str]:
    return [
        *code.co_names,
        *(name for inner in code.co_consts if isinstance(inner, CodeType) for name in _names(inner)),
    ]


def _is_users(value: Any) -> bool:
    file = getattr(inspect.getmodule(value), "__file__", None)
    return bool(file and "site-packages" not in file and not file.startswith(_STANDARD_LIBRARY))


def _text(value: Any) -> str:
    if inspect.isroutine(value) or inspect.isclass(value) or inspect.ismodule(value):
        try:
            return inspect.getsource(value) if _is_users(value) else value.__name__
        except (OSError, TypeError):
            return str(value.__name__)
    return re.sub(r" at 0x\w+", "", repr(sorted(map(repr, value)) if isinstance(value, set | frozenset) else value))

"""From what a function returns to the data that is judged."""

import contextlib
import pickle
from collections.abc import Mapping
from typing import Any

from foreman.contract.python_values import as_data, is_instance
from foreman.files.errors import Fault, suggest
from foreman.files.values import not_json
from foreman.project.user_function import UserFunction
from foreman.targets.python.protocol import Returned


def as_returned(value: Any, function: UserFunction) -> Returned:
    for step in function.result.split(".") if function.result else ():
        try:
            value = _member(value, step)
        except (LookupError, AttributeError):
            found = f"`result` is {function.result}, but the {type(value).__name__} that was returned has no '{step}'."
            return Returned(fault=Fault("app", found, suggest(step, _names(value))))
    value = with_lists(value)
    data = as_data(value)
    if not_json(data):
        found = f"{function.reference} returned a {type(value).__name__}, or something in it, that is not data."
        names = f" It has: {', '.join(_names(value)[:24])}." if _names(value) else ""
        advice = f"Return a pydantic instance, a dataclass or JSON data, or name the part in x-call's `result`.{names}"
        return Returned(fault=Fault("app", found, advice))
    with contextlib.suppress(Exception):  # a class that is defined inside a function cannot be pickled
        if is_instance(value) or (isinstance(value, list) and any(map(is_instance, value))):
            return Returned(data, pickle.dumps(value))
    return Returned(data)


def _member(value: Any, step: str) -> Any:
    if isinstance(value, Mapping):
        return value[step]
    if isinstance(value, list | tuple) and step.removeprefix("-").isdecimal():
        return value[int(step)]
    return getattr(value, step)


def _names(value: Any) -> list[str]:
    names = value if isinstance(value, Mapping) else getattr(value, "__dict__", ())
    return [name for name in map(str, names) if not name.startswith("_")]


def with_lists(value: Any, depth: int = 0) -> Any:
    if depth > 20:
        return value
    if isinstance(value, list | tuple):
        return [with_lists(item, depth + 1) for item in value]
    return {key: with_lists(item, depth + 1) for key, item in value.items()} if type(value) is dict else value

"""Paths and conditions, as they are evaluated."""

from collections.abc import Mapping
from typing import TypeGuard

from foreman.files.values import Json, brief, is_number, lookup, same

COMPARISONS = ("gt", "lt", "eq")
CONDITIONS = (*COMPARISONS, "and", "or", "not")
MAX_VALUE_SIZE = 64 * 1024
MAX_VALUE_DEPTH = 32


class StepError(Exception):
    """A step cannot go on. The code is one of the diagnostics'."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def is_path(value: Json) -> TypeGuard[str]:
    return isinstance(value, str) and value.startswith("$.")


def is_condition(value: Json) -> bool:
    return isinstance(value, dict) and len(value) == 1 and next(iter(value)) in CONDITIONS


def split_path(path: str, scope: Mapping[str, Json]) -> list[str]:
    """The words of a path. A step's id or an input's name may itself hold dots."""
    root, _, rest = path[2:].partition(".")
    names = scope.get(root) if root in ("steps", "input") else None
    name = max((name for name in names or () if rest == name or rest.startswith(f"{name}.")), key=len, default=None)
    if name is None:
        return path[2:].split(".")
    return [root, name, *(rest[len(name) + 1 :].split(".") if rest != name else [])]


def evaluate(expression: Json, scope: Mapping[str, Json]) -> Json:
    """The value of an expression: paths and conditions are worked out at any depth, and the rest stands as it is."""
    value = _evaluate(expression, scope)
    if isinstance(value, dict | list):
        _measure(value, 0, MAX_VALUE_SIZE)
    return value


def _evaluate(expression: Json, scope: Mapping[str, Json]) -> Json:
    if is_path(expression):
        words = split_path(expression, scope)
        found = lookup(
            scope,
            tuple(
                int(word) if word.isdecimal() and len(word) < 9 and word == str(int(word)) else word for word in words
            ),
        )
        if not found:
            raise StepError("unknown_reference", f"{expression} has no value here.")
        return found[0]
    if is_condition(expression):
        return holds(expression, scope)
    if isinstance(expression, dict):
        return {key: _evaluate(item, scope) for key, item in expression.items()}
    return [_evaluate(item, scope) for item in expression] if isinstance(expression, list) else expression


def _measure(value: Json, depth: int, room: int) -> int:
    """Steps that each double an earlier value would otherwise fill the memory."""
    room -= 1 + (len(value) if isinstance(value, str) else 0)
    if room < 0 or depth > MAX_VALUE_DEPTH:
        raise StepError("constraint", f"A value passes the limit of 64 KiB or {MAX_VALUE_DEPTH} levels.")
    if isinstance(value, dict | list):
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            room = _measure(item, depth + 1, room)
    return room


def holds(condition: Json, scope: Mapping[str, Json]) -> bool:
    if not is_condition(condition):
        value = evaluate(condition, scope)
        if not isinstance(value, bool):
            raise StepError("type_error", f"A condition must be true or false, but is {brief(value)}.")
        return value
    ((name, operands),) = condition.items()
    if name == "not":
        return not holds(operands, scope)
    if name in ("and", "or"):
        return (all if name == "and" else any)(holds(operand, scope) for operand in operands)
    left, right = (evaluate(operand, scope) for operand in operands)
    if name == "eq":
        return same(left, right)
    if not (is_number(left) and is_number(right)) and not (isinstance(left, str) and isinstance(right, str)):
        raise StepError(
            "type_error", f"`{name}` compares two numbers or two strings, not {brief(left)} and {brief(right)}."
        )
    return bool(left > right if name == "gt" else left < right)

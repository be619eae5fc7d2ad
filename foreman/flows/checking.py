"""Expressions, as they are checked before a flow runs."""

from dataclasses import dataclass, field
from typing import TypeAlias

from foreman.files.values import Json, Steps, brief, kind
from foreman.flows.diagnostics import Diagnostics
from foreman.flows.expressions import COMPARISONS, CONDITIONS, is_condition, is_path, split_path

Scope: TypeAlias = dict[str, Json]

WORLD = {"time": "string", "occupancy": "number"}


@dataclass
class Names:
    """What a path may name at one point in a flow. A type is its name, a mapping of members' types, or None."""

    inputs: dict[str, Json] = field(default_factory=dict)
    steps: dict[str, Json] = field(default_factory=dict)  # the outputs of those that have finished
    loops: list[str] = field(default_factory=list)

    @property
    def scope(self) -> Scope:
        items = dict.fromkeys(("item", *self.loops), "string") if self.loops else {}
        return items | {"input": self.inputs, "steps": self.steps, "world": WORLD}


def type_of_value(value: Json) -> Json:
    return "number" if kind(value) == "integer" else kind(value)


def declared_type(value: Json) -> Json:
    """The type of a state or a reply in a world's file, where that is plain to see."""
    if is_path(value):
        return WORLD.get(value.removeprefix("$.world."))
    return None if value is None or isinstance(value, dict) else type_of_value(value)


def check_expression(expression: Json, at: Steps, scope: Scope, found: Diagnostics) -> Json:
    """The expression's type, as far as it can be known."""
    if is_path(expression):
        return _check_path(expression, at, scope, found)
    if is_condition(expression):
        check_condition(expression, at, scope, found)
        return "boolean"
    if isinstance(expression, dict):
        return {key: check_expression(item, (*at, key), scope, found) for key, item in expression.items()}
    for index, item in enumerate(expression if isinstance(expression, list) else ()):
        check_expression(item, (*at, index), scope, found)
    return type_of_value(expression)


def _check_path(path: str, at: Steps, scope: Scope, found: Diagnostics) -> Json:
    known: Json = scope
    words = split_path(path, known)
    if "" in words:
        found.add("expression_error", at, f"{brief(path)} is not a path.", "$.world.time")
        return None
    if words[0] == "item" and "item" not in scope:
        found.add("context_binding", at, "$.item has a value only inside a for_each.")
        return None
    if words[0] == "steps" and len(words) < 3 and (len(words) < 2 or words[1] in scope.get("steps", ())):
        found.add("expression_error", at, "A step is read as $.steps.<id>.output.", f"{path}.output")
        return None
    for depth, word in enumerate(words):
        if known in (None, "array", "object"):
            return None
        if not isinstance(known, dict) or word not in known:
            what = {"steps": "finished step", "input": "input"}.get(".".join(words[:depth]), f"value in {path} called")
            found.unknown("unknown_reference", at, what, word, known if isinstance(known, dict) else ())
            return None
        known = known[word]
    return known


def check_condition(condition: Json, at: Steps, scope: Scope, found: Diagnostics) -> None:
    if not is_condition(condition):
        if isinstance(condition, dict) and len(condition) == 1:
            name = next(iter(condition))
            found.unknown("expression_error", (*at, name), "condition", name, CONDITIONS)
        elif not (is_path(condition) or isinstance(condition, bool)):
            found.add("expression_error", at, f"A condition has one of the keys {', '.join(CONDITIONS)}, and no other.")
        elif check_expression(condition, at, scope, found) not in (None, "boolean"):
            found.add("type_error", at, f"{condition} is not true or false.", "eq")
        return
    ((name, operands),) = condition.items()
    at = (*at, name)
    if name == "not":
        check_condition(operands, at, scope, found)
    elif not isinstance(operands, list) or (len(operands) != 2 if name in COMPARISONS else not operands):
        wanted = "two operands" if name in COMPARISONS else "conditions"
        found.add("expression_error", at, f"`{name}` takes a list of {wanted}.")
    elif name in COMPARISONS:
        _check_comparison(name, operands, at, scope, found)
    else:
        for index, operand in enumerate(operands):
            check_condition(operand, (*at, index), scope, found)


def _check_comparison(name: str, operands: list[Json], at: Steps, scope: Scope, found: Diagnostics) -> None:
    types = [check_expression(operand, (*at, index), scope, found) for index, operand in enumerate(operands)]
    known = ["object" if isinstance(each, dict) else each for each in types if each is not None]
    if name != "eq" and (len(set(known)) > 1 or not set(known) <= {"string", "number"}):
        found.add("type_error", at, f"`{name}` compares two numbers or two strings, not {' and '.join(known)}.")

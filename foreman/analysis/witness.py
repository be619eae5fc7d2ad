"""Whole answers, made up to be put to the real Gate."""

from collections.abc import Iterator
from itertools import islice, product

from foreman.checks.assertions import Check
from foreman.checks.operands import Scope
from foreman.contract.python_values import as_json
from foreman.files.values import Json, Steps, distinct, is_number
from foreman.schemas.examples import example_of
from foreman.schemas.shape import Shape

_MOST_TRIES = 300


def candidate_answers(shape: Shape, fixed: dict[Steps, Json], checks: list[Check], record: Json) -> Iterator[Json]:
    """Answers with the `fixed` values, and in the fields that `checks` read, values on each side of those checks."""
    options: dict[Steps, list[Json]] = {}
    for check in (check for check in checks if check.path.source == "answer" and check.path.single is not None):
        plain = [example_of(inner) for inner in check.path.path_type.shapes]
        operand = Scope(record, None).resolve(check.operand)
        near = [] if operand.unknown else values_near(check, as_json(operand.value))
        options.setdefault(check.path.single or (), []).extend([*plain, *near, None])
    for values in islice(product(*map(distinct, options.values())), _MOST_TRIES):
        yield example_of(shape, fixed | dict(zip(options, values, strict=True)))


def values_near(check: Check, operand: Json) -> list[Json]:
    match check.op.takes:
        case "values":
            return list(operand)
        case "item":
            return [[operand]]
        case "words":
            return [operand] if isinstance(operand, str) else [" ".join(operand), list(operand)]
        case "bound":
            return [operand, operand + 1, operand - 1] if is_number(operand) else [operand, "9999-01-01T00:00:00Z"]
        case "count":
            return [
                ("word " * min(int(operand), 1000)).strip(),
                *(["x"] * min(int(operand) + more, 1000) for more in (0, 1)),
            ]
        case "nothing":
            return ["", [], ["text"]]
    return [operand]

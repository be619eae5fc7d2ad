"""Assertions on open fields that the schema alone already settles."""

import operator
import re
from collections.abc import Iterator, Sequence

from foreman.checks.assertions import Check
from foreman.checks.operators import GROUNDED
from foreman.files.values import Steps, is_number
from foreman.schemas.patterns import search
from foreman.schemas.shape import Shape

# For each operator, the keywords that can make it always hold, and how keyword and operand must compare.
_IMPLIED_BY = {
    "gte": (("minimum", operator.ge), ("exclusiveMinimum", operator.ge)),
    "gt": (("minimum", operator.gt), ("exclusiveMinimum", operator.ge)),
    "lte": (("maximum", operator.le), ("exclusiveMaximum", operator.le)),
    "lt": (("maximum", operator.lt), ("exclusiveMaximum", operator.le)),
    "len_gte": (("minItems", operator.ge), ("minLength", operator.ge)),
    "len_lte": (("maxItems", operator.le), ("maxLength", operator.le)),
}


def cannot_fail(check: Check, root: Shape) -> bool:
    shape = _always_there(root, check.path.single)
    if shape is None or check.facts:
        return False
    name, operand = check.op.name, check.operand
    if name == "present":
        return shape.types[0] in ("integer", "number") or (
            shape.types == ("array",) and shape.keywords.get("minItems", 0) > 0
        )
    if name in ("len_gte", "min_words") and operand == 0:
        return True
    if name == "matches":
        return not re.search(r"[$^]|\(\?|\\[bBAzZ]", operand) and search(operand, "") is True
    bounds = _IMPLIED_BY.get(name, ()) if is_number(operand) else ()
    return any(key in shape.keywords and compare(shape.keywords[key], operand) for key, compare in bounds)


def _always_there(shape: Shape, steps: Steps | None) -> Shape | None:
    """The shape at the end of the steps, if every conforming answer has a value of one type there."""
    for step in steps or ():
        if shape.types != ("object",) or step not in shape.required:
            return None
        shape = shape.fields[str(step)]
    return shape if steps is not None and len(shape.types) == 1 else None


def never_hold(checks: Sequence[Check]) -> Iterator[Sequence[Check]]:
    """Groups of checks that no answer meets."""
    yield from contradictions(checks)
    for path in {_place(check): check.path for check in checks}.values():
        group = [check for check in checks if _place(check) == (path.source, path.text) and _is_constant(check)]
        choices = path.path_type.choices if path.single else None
        if choices and not any(
            all(check.holds(value) for check in group)
            for value in [*choices, *([None] if len(path.single or ()) > 1 else [])]
        ):
            yield group


def _place(check: Check) -> tuple[str, str]:
    return check.path.source, check.path.text


def _is_constant(check: Check) -> bool:
    return not check.facts and check.op.name != GROUNDED


def contradictions(checks: Sequence[Check]) -> Iterator[tuple[Check, Check]]:
    """Pairs of assertions on one field that no value meets."""
    for index, one in enumerate(checks):
        for other in checks[index + 1 :]:
            if (
                _place(one) == _place(other)
                and _is_constant(one)
                and _is_constant(other)
                and (_excludes(one, other) or _excludes(other, one))
            ):
                yield one, other


def _excludes(one: Check, other: Check) -> bool:
    pair = one.op.name, other.op.name
    if one.op.name in ("equals", "in"):
        values = one.operand if one.op.name == "in" else [one.operand]
        is_one_spelling = not one.comparison.formats or other.op.is_exact or other.op.takes == "bound"
        return is_one_spelling and all(other.holds(value) is False for value in values)
    if pair in (("len_gte", "len_lte"), ("min_words", "max_words")):
        return bool(one.operand > other.operand)
    if pair[0] in ("gt", "gte") and pair[1] in ("lt", "lte"):
        return other.holds(one.operand) is False or one.holds(other.operand) is False
    if pair[0] in ("mentions_any", "mentions_all") and pair[1] == "mentions_none":
        forbidden = [other.holds(word) is False for word in one.operand]
        return all(forbidden) if pair[0] == "mentions_any" else any(forbidden)
    if pair[0] == "absent" and (other.op.takes == "bound" or pair[1] in ("present", "is_true", "is_false")):
        return True
    return pair == ("contains", "not_contains") and other.holds([one.operand]) is False

"""Holding a check against its schema. What makes no sense is refused, and what can never match is warned of."""

import operator
from collections.abc import Iterator

from foreman.checks.assertions import Check
from foreman.checks.comparison import moment
from foreman.checks.operands import FactOperand, facts_in
from foreman.checks.path_types import CheckError, PathType
from foreman.checks.text import caseless, readable_pattern
from foreman.files.errors import suggest
from foreman.files.values import Json, brief, is_empty, is_number, kind, word
from foreman.schemas.patterns import pattern_fault
from foreman.schemas.schema import breaks_bounds
from foreman.schemas.shape import Shape

# For each operator, the keywords that can rule it out, and how keyword and operand must then compare.
_RULED_OUT_BY = {
    "gt": (("maximum", operator.le), ("exclusiveMaximum", operator.le)),
    "gte": (("maximum", operator.lt), ("exclusiveMaximum", operator.le)),
    "lt": (("minimum", operator.ge), ("exclusiveMinimum", operator.ge)),
    "lte": (("minimum", operator.gt), ("exclusiveMinimum", operator.ge)),
    "len_gte": (("maxItems", operator.lt), ("maxLength", operator.lt), ("maxProperties", operator.lt)),
    "len_lte": (("minItems", operator.gt), ("minLength", operator.gt), ("minProperties", operator.gt)),
}


def vet(check: Check) -> None:
    op, path_type = check.op, check.path.path_type
    if any(check.lists[: len(path.lists)] != path.lists for path in _item_paths(check)):
        raise CheckError("the `*` here are on different lists. Use `in` or `not_in` with a path to a list, or `sum`.")
    if op.is_exact:
        _vet_exact(check)
    elif op.takes != "nothing" and not isinstance(check.operand, FactOperand):
        _VETS[op.takes](path_type, check.operand)


def vet_operator(check: Check) -> None:
    op, path_type = check.op, check.path.path_type
    if op.reads and not path_type.allows(*op.reads):
        advice = " For a part of a text, use `mentions_any` or `mentions_none`." if op.takes == "item" else ""
        raise CheckError(f"the operator does not apply to this field, which is {path_type.type_words}.{advice}")


def _item_paths(check: Check) -> list[Json]:
    return [check.path, *(path for fact in check.facts for path in fact.item_paths)]


def _compared(check: Check) -> tuple[PathType, list[Json]]:
    """What an exact operator compares, and with which values."""
    path_type = check.path.path_type.item() if check.op.takes == "item" else check.path.path_type
    if isinstance(check.operand, FactOperand):
        return path_type, []
    return path_type, _listed(check.operand) if check.op.takes == "values" else [check.operand]


def _vet_exact(check: Check) -> None:
    if check.path.steps == () and check.op.takes != "item" and check.path.path_type.allows("object", "array"):
        raise CheckError("an exact match on the whole answer breaks at every rewording. Pin the fields that decide.")
    path_type, values = _compared(check)
    if _reads_prose(path_type, check.operand if check.op.takes == "item" else None):
        raise CheckError("an exact match on an x-prose field breaks at every rewording. Use `mentions_any`.")
    for value in values:
        if not any(facts_in(value)):
            path_type.check_value(value)
        elif isinstance(value, dict):
            path_type.check_value({key: item for key, item in value.items() if not any(facts_in(item))})


def _reads_prose(path_type: PathType, named: Json) -> bool:
    if isinstance(named, dict) and named:
        return any(_reads_prose(path_type.field(key), item) for key, item in named.items())
    return path_type.holds_prose


def _listed(operand: Json) -> list[Json]:
    if not isinstance(operand, list):
        raise CheckError(f"this takes a list. Write [{word(operand)}].")
    if not operand:
        raise CheckError("the list is empty, so it checks nothing.")
    return operand


def _vet_words(path_type: PathType, operand: Json) -> None:
    choices = path_type.item().choices if set(path_type.types) - {"null"} == {"array"} else path_type.choices
    for text in _listed(operand):
        if isinstance(text, FactOperand):
            continue
        if not isinstance(text, str) or is_empty(text):
            raise CheckError(f"{brief(text)} is not text to look for. Put a number in quotes.")
        if choices and not any(caseless(text) in caseless(word(choice)) for choice in choices):
            raise CheckError(f"no value of this field mentions {brief(text)}. {suggest(text, map(word, choices))}")


def _vet_bound(path_type: PathType, operand: Json) -> None:
    if not is_number(operand) and not moment(operand):
        raise CheckError(f"{brief(operand)} is neither a number nor an ISO date such as 2026-08-19.")
    if not path_type.allows(*(("integer", "number") if is_number(operand) else ("string",))):
        raise CheckError(f"{brief(operand)} cannot be compared with this field, which is {path_type.type_words}.")


def _vet_count(_: PathType, operand: Json) -> None:
    if kind(operand) != "integer" or operand < 0:
        raise CheckError(f"{brief(operand)} is not a whole number of 0 or more.")


def _vet_pattern(_: PathType, operand: Json) -> None:
    if not isinstance(operand, str) or not operand:
        raise CheckError(f"{brief(operand)} is not a pattern. Write one as text.")
    if fault := pattern_fault(operand, searching=True) or pattern_fault(readable_pattern(operand), searching=True):
        raise CheckError(fault)


_VETS = {"words": _vet_words, "bound": _vet_bound, "count": _vet_count, "pattern": _vet_pattern}


def never_matches(check: Check) -> Iterator[str]:
    """Why the schema rules the operand out, so that the check always holds or never does."""
    if check.facts:
        return
    if check.op.is_exact:
        path_type, values = _compared(check)
        for value in values:
            yield from _impossible_value(path_type, value, whole=check.op.takes != "item")
    elif is_number(check.operand):
        bounds = [_ruling_out(leaf, check) for leaf in check.path.path_type.leaves if leaf.types != ("null",)]
        if bounds and all(bounds):
            yield f"it can never hold, since the field has {bounds[0]}."


def _ruling_out(leaf: Shape, check: Check) -> str | None:
    for keyword, compare in _RULED_OUT_BY.get(check.op.name, ()):
        if keyword in leaf.keywords and compare(leaf.keywords[keyword], check.operand):
            return f"`{keyword}: {leaf.keywords[keyword]}`"
    return "no such value in its enum" if leaf.enum and not any(map(check.holds, leaf.enum)) else None


def _impossible_value(path_type: PathType, value: Json, *, whole: bool) -> Iterator[str]:
    if value is None or path_type.choices:  # first, since an enum may have thousands of leaves
        return
    if not (leaves := [leaf for leaf in path_type.leaves if leaf.types != ("null",)]):
        return
    if isinstance(value, dict):
        lacking = [sorted(leaf.required - value.keys()) for leaf in leaves]
        if (whole or not value) and all(lacking):
            yield f"the field can never be {brief(value)}, which lacks the required {', '.join(lacking[0])}."
        for name, item in value.items():
            yield from _impossible_value(path_type.field(name), item, whole=whole)
    elif all(broken := [breaks_bounds(leaf, value) for leaf in leaves]):
        yield f"the field can never be {brief(value)}: {broken[0]}."

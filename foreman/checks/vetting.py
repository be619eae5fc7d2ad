"""Holding a check against its schema. What makes no sense, or can never match, is refused."""

import operator
from collections.abc import Callable, Iterable, Iterator

from foreman.checks.assertions import Check
from foreman.checks.comparison import Comparison
from foreman.checks.membership import is_enum_value
from foreman.checks.operands import FactOperand, facts_in
from foreman.checks.operators import for_mentions
from foreman.checks.path_types import CheckError, PathType
from foreman.checks.scalars import instant
from foreman.checks.text import composed, readable_pattern
from foreman.files.errors import suggest
from foreman.files.values import Json, brief, has_type, is_empty, is_number, kind, word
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
# The same, for the keywords that the operand lies beyond.
_BEYOND = {
    **dict.fromkeys(("lt", "lte"), (("maximum", operator.lt), ("exclusiveMaximum", operator.lt))),
    **dict.fromkeys(("gt", "gte"), (("minimum", operator.gt), ("exclusiveMinimum", operator.gt))),
}


def vet(check: Check) -> None:
    op, path_type = check.op, check.path.path_type
    vet_lists(check)
    if op.is_exact:
        _vet_exact(check)
    elif op.takes != "nothing" and not isinstance(check.operand, FactOperand):
        _VETS[op.takes](path_type, check.operand)
    if why := next(_never_matches(check), None):
        raise CheckError(f"{why} Mend the operand, or the schema.")


def vet_lists(check: Check) -> None:
    if any(check.lists[: len(path.lists)] != path.lists for path in _item_paths(check)):
        raise CheckError("the `*` here are on different lists. Use `in` or `not_in` with a path to a list, or `sum`.")


def vet_operator(check: Check) -> None:
    op, path_type = check.op, check.path.path_type
    if op.reads and not path_type.allows(*op.reads):
        advice = " For a part of a text, use `mentions_any` or `mentions_none`." if op.takes == "item" else ""
        raise CheckError(f"the operator does not apply to this field, which is {path_type.type_words}.{advice}")
    if op.is_length and check.path.ends_in == "each" and path_type.names:
        raise CheckError("this would count the fields of each item. To count the items, name the list itself.")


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
        if choices and not any(for_mentions(text) in for_mentions(word(choice)) for choice in choices):
            raise CheckError(f"no value of this field mentions {brief(text)}. {suggest(text, map(word, choices))}")


def _vet_bound(path_type: PathType, operand: Json) -> None:
    if not is_number(operand) and not instant(operand):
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


def _never_matches(check: Check) -> Iterator[str]:
    """Why the schema rules the operand out, so that the check always holds or never does."""
    if isinstance(check.operand, FactOperand) and _share_no_value(check, check.operand):
        yield "the two fields have no value in common."
    if check.facts:
        return
    if check.op.is_exact:
        path_type, values = _compared(check)
        for value in values:
            yield from _impossible_value(path_type, value, whole=check.op.takes != "item")
    elif is_number(check.operand):
        bounds = [_ruling_out(leaf, check) for leaf in _leaves_read(check)]
        if bounds and all(bounds):
            yield f"it can never hold, since the field has {bounds[0]}."


def _share_no_value(check: Check, fact: FactOperand) -> bool:
    ours, theirs = check.path.path_type.choices, fact.path.path_type.choices
    if check.op.takes != "value" or fact.arithmetic or fact.gather or check.comparison.formats or not (ours and theirs):
        return False
    return not any(is_enum_value(value, theirs) for value in ours if value is not None)


def past_every_value(check: Check) -> str | None:
    """The keyword that a bound lies beyond, so that the check always holds, as 80 does for a share."""
    if check.op.name not in _BEYOND or not is_number(check.operand):
        return None
    found = [_keyword_that(leaf, _BEYOND[check.op.name], check.operand) for leaf in _leaves_read(check)]
    return found[0] if found and all(found) else None


def _keyword_that(leaf: Shape, tests: Iterable[tuple[str, Callable[[Json, Json], Json]]], operand: Json) -> str | None:
    for keyword, compare in tests:
        if keyword in leaf.keywords and compare(leaf.keywords[keyword], operand):
            return f"`{keyword}: {leaf.keywords[keyword]}`"
    return None


def _leaves_read(check: Check) -> list[Shape]:
    """The alternatives on which an operator with a number for its operand can hold at all."""
    types = {"integer", "number"} if check.op.takes == "bound" else set(check.op.reads)
    return [leaf for leaf in check.path.path_type.leaves if not leaf.types or types & set(leaf.types)]


def _ruling_out(leaf: Shape, check: Check) -> str | None:
    if keyword := _keyword_that(leaf, _RULED_OUT_BY.get(check.op.name, ()), check.operand):
        return keyword
    return "no such value in its enum" if leaf.enum and not any(map(check.holds, leaf.enum)) else None


def _impossible_value(path_type: PathType, value: Json, *, whole: bool) -> Iterator[str]:
    if value is None or path_type.choices:  # first, since an enum may have thousands of leaves
        return
    if not (leaves := [leaf for leaf in path_type.leaves if not leaf.types or has_type(value, leaf.types)]):
        return
    if isinstance(value, str) and Comparison(path_type.shapes).comparable(value).kind not in ("string", "unreadable"):
        return  # the field may hold another spelling of it
    if isinstance(value, dict):
        lacking = [sorted(leaf.required - value.keys()) for leaf in leaves]
        if (whole or not value) and all(lacking):
            yield f"the field can never be {brief(value)}, which lacks the required {', '.join(lacking[0])}."
        for name, item in value.items():
            yield from _impossible_value(path_type.field(name), item, whole=whole)
    elif all(broken := [breaks_bounds(leaf, value) and breaks_bounds(leaf, composed(value)) for leaf in leaves]):
        yield f"the field can never be {brief(value)}: {broken[0]}."

"""The operators. Each is one row of OPERATORS; assertions, Gate rules, the audit and the editor schema all read it."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from foreman.checks.comparison import DecimalNumber, comparable, equal, has_fields, is_among, moment
from foreman.checks.grounding import ungrounded
from foreman.checks.text import caseless, composed, readable, readable_pattern
from foreman.files.values import Json, is_empty, is_number
from foreman.schemas.patterns import search

Takes: TypeAlias = Literal["nothing", "value", "values", "item", "words", "bound", "count", "pattern"]
Test: TypeAlias = Callable[[Json, Json], bool | None]

GROUNDED = "grounded"  # its operand is not written, but comes with each answer
_TEXTUAL = ("string", "array", "object")


@dataclass(frozen=True)
class Operator:
    name: str
    takes: Takes
    demand: str  # completes "the field ...", with {} for the operand
    test: Test  # of a value that is not null; None when it cannot tell
    reads: tuple[str, ...] = ()  # the types of field it makes sense on; none for all
    on_null: bool | None = False  # None: null is tested as any other value
    measure: Callable[[Json], str] | None = None  # what a result says in place of the value

    def __reduce__(self) -> tuple[Callable[[str], "Operator"], tuple[str]]:
        return operator_named, (self.name,)

    def holds(self, value: Json, operand: Json) -> bool | None:
        return self.on_null if value is None and self.on_null is not None else self.test(value, operand)

    @property
    def is_exact(self) -> bool:
        return self.takes in ("value", "values", "item")

    @property
    def is_presence(self) -> bool:
        return self.name in ("present", "absent")


def text_of(value: Json) -> str:
    """The text that a value holds, without the names of its fields."""
    if isinstance(value, dict | list):
        return "\n".join(filter(None, map(text_of, value.values() if isinstance(value, dict) else value)))
    if isinstance(value, DecimalNumber):
        return str(value.exact)
    return value if isinstance(value, str) else str(value) if is_number(value) else ""


def _truth(wanted: bool) -> Test:
    return lambda value, _: value is wanted if isinstance(value, bool) else None


def _has_item(wanted: bool) -> Test:
    def test(value: Json, item: Json) -> bool | None:
        return any(has_fields(each, item) for each in value) is wanted if isinstance(value, list) else None

    return test


def _on_text(test: Callable[[str, Json], bool | None]) -> Test:
    textual = (str, list, dict, DecimalNumber)
    return lambda value, operand: test(readable(text_of(value)), operand) if isinstance(value, textual) else None


def _mentions(enough: Callable[[list[bool]], bool]) -> Test:
    def test(text: str, words: list[str]) -> bool:
        folded = caseless(text)
        return enough([caseless(word) in folded for word in words])

    return _on_text(test)


def _ordered(compare: Callable[[Json, Json], bool]) -> Test:
    def test(value: Json, bound: Json) -> bool | None:
        if is_number(bound):
            return compare(*comparable(value, bound)) if is_number(value) else None
        when, limit = moment(value), moment(bound)
        return compare(when, limit) if when and limit else None

    return test


def _length_of(value: Json) -> int:
    return len(composed(value) if isinstance(value, str) else value)


def _length(compare: Callable[[int, int], bool]) -> Test:
    return lambda value, bound: compare(_length_of(value), bound) if isinstance(value, str | list | dict) else None


def _word_count(compare: Callable[[int, int], bool]) -> Test:
    return _on_text(lambda text, bound: compare(len(text.split()), bound))


def _matches(text: str, pattern: str) -> bool | None:
    return search(readable_pattern(pattern), text)


def _say_length(value: Json) -> str:
    return f"has length {_length_of(value)}"


def _say_words(value: Json) -> str:
    return f"has {len(readable(text_of(value)).split())} words"


_ROWS = (
    Operator("is_true", "nothing", "must be true", _truth(True), ("boolean",)),
    Operator("is_false", "nothing", "must be false", _truth(False), ("boolean",)),
    Operator("present", "nothing", "must be present", lambda value, _: not is_empty(value)),
    Operator("absent", "nothing", "must be absent", lambda value, _: is_empty(value), on_null=True),
    Operator("equals", "value", "must be {}", equal, on_null=None),
    Operator("not_equals", "value", "must not be {}", lambda value, other: not equal(value, other), on_null=None),
    Operator("in", "values", "must be one of {}", is_among, on_null=None),
    Operator(
        "not_in", "values", "must not be one of {}", lambda value, others: not is_among(value, others), on_null=None
    ),
    Operator("contains", "item", "must contain {}", _has_item(True), ("array",)),
    Operator("not_contains", "item", "must not contain {}", _has_item(False), ("array",), on_null=True),
    Operator("mentions_any", "words", "must mention one of {}", _mentions(any), _TEXTUAL),
    Operator("mentions_all", "words", "must mention all of {}", _mentions(all), _TEXTUAL),
    Operator(
        "mentions_none", "words", "must mention none of {}", _mentions(lambda hits: not any(hits)), _TEXTUAL, True
    ),
    Operator("gt", "bound", "must be more than {}", _ordered(operator.gt)),
    Operator("gte", "bound", "must be at least {}", _ordered(operator.ge)),
    Operator("lt", "bound", "must be less than {}", _ordered(operator.lt)),
    Operator("lte", "bound", "must be at most {}", _ordered(operator.le)),
    Operator(
        "len_gte", "count", "must have a length of at least {}", _length(operator.ge), _TEXTUAL, measure=_say_length
    ),
    Operator(
        "len_lte", "count", "must have a length of at most {}", _length(operator.le), _TEXTUAL, measure=_say_length
    ),
    Operator(
        "min_words", "count", "must have at least {} words", _word_count(operator.ge), _TEXTUAL, measure=_say_words
    ),
    Operator(
        "max_words", "count", "must have at most {} words", _word_count(operator.le), _TEXTUAL, measure=_say_words
    ),
    Operator("matches", "pattern", "must match {}", _on_text(_matches), _TEXTUAL),
    Operator(
        GROUNDED,
        "nothing",
        "must come from what the model was told",
        lambda value, told: not ungrounded(value, told),
        (*_TEXTUAL, "integer", "number"),
        on_null=True,
    ),
)
OPERATORS = {row.name: row for row in _ROWS}


def operator_named(name: str) -> Operator:
    return OPERATORS[name]

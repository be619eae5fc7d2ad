"""The operators. Each is one row of OPERATORS; assertions, Gate rules, the audit and the editor schema all read it."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from foreman.checks.comparison import WITHOUT_SCHEMA, Comparison, negated
from foreman.checks.grounding import texts_and_numbers, ungrounded
from foreman.checks.membership import has_item, is_in
from foreman.checks.scalars import as_decimal
from foreman.checks.text import caseless, composed, readable, readable_pattern
from foreman.files.excerpts import excerpt
from foreman.files.values import Json, brief, inline, is_empty, is_number
from foreman.schemas.patterns import search

Takes: TypeAlias = Literal["nothing", "value", "values", "item", "words", "bound", "count", "pattern"]
Test: TypeAlias = Callable[[Json, Json, Comparison], bool | None]  # of a value and an operand

GROUNDED = "grounded"  # its operand is not written, but comes with each answer
LIKE = "like"  # its test is that of a contract with no x-compare; `LikeCheck` makes the real one
_TEXTUAL = ("string", "array", "object")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_WHITE_SPACE = re.compile(r"\s+")


class Bound(NamedTuple):
    of: Literal["value", "length", "words"]
    side: Literal["lower", "upper"]
    is_strict: bool = False


@dataclass(frozen=True)
class Operator:
    name: str
    takes: Takes
    demand: str  # completes "the field ...", with {} for the operand
    test: Test  # of a value that is not null; None when it cannot tell
    reads: tuple[str, ...] = ()  # the types of field it makes sense on; none for all
    on_null: bool | None = False  # None: null is tested as any other value
    measure: Callable[[Json, Comparison], str] | None = None  # what a result says in place of the value
    bound: Bound | None = None

    def __reduce__(self) -> tuple[Callable[[str], "Operator"], tuple[str]]:
        return operator_named, (self.name,)

    def holds(self, value: Json, operand: Json, comparison: Comparison = WITHOUT_SCHEMA) -> bool | None:
        return self.on_null if value is None and self.on_null is not None else self.test(value, operand, comparison)

    @property
    def is_exact(self) -> bool:
        return self.takes in ("value", "values", "item")

    @property
    def is_presence(self) -> bool:
        return self.name in ("present", "absent")

    @property
    def is_length(self) -> bool:
        return self.bound is not None and self.bound.of == "length"


def for_mentions(text: str) -> str:
    """In one letter case, with each run of white space as one space."""
    return _WHITE_SPACE.sub(" ", caseless(text))


def _texts(value: Json, comparison: Comparison) -> list[str] | None:
    """The texts that a value holds. None for a value that is not text, and holds none."""
    is_decimal = is_number(value) and "decimal" in comparison.formats
    if not (isinstance(value, str | list | dict) or is_decimal):
        return None
    return [leaf if isinstance(leaf, str) else _digits(leaf) for leaf in texts_and_numbers(value, comparison)]


def _digits(number: float) -> str:
    """The same for 1, 1.0 and 1e0."""
    digits = format(as_decimal(number), "f") if number else "0"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def _not(test: Test) -> Test:
    return lambda value, operand, comparison: negated(test(value, operand, comparison))


def _is_true(value: Json, _operand: Json, _comparison: Comparison) -> bool | None:
    return value if isinstance(value, bool) else None


def _is_absent(value: Json, _operand: Json, _comparison: Comparison) -> bool:
    return is_empty(value)


def _equals(value: Json, operand: Json, comparison: Comparison) -> bool | None:
    return comparison.equal(value, operand)


def _contains(value: Json, operand: Json, comparison: Comparison) -> bool | None:
    return has_item(value, operand, comparison) if isinstance(value, list) else None


def _mentions(enough: Callable[[list[bool]], bool]) -> Test:
    def test(value: Json, words: list[str], comparison: Comparison) -> bool | None:
        if (texts := _texts(value, comparison)) is None:
            return None
        # No word has a line break left, so none is found across two texts.
        folded = "\n".join(map(for_mentions, texts))
        return enough([for_mentions(word) in folded for word in words])

    return test


def first_mention(value: Json, words: list[str], comparison: Comparison) -> str | None:
    """The first of the words that a value mentions, with the sentence that it stands in."""
    for text in _texts(value, comparison) or ():
        for passage in (*_SENTENCE_END.split(text), text):
            folded = for_mentions(passage)
            if word := next((each for each in words if for_mentions(each) in folded), None):
                start = folded.index(for_mentions(word))
                shown = " ".join(passage.split())
                shown = shown if len(shown) <= 200 else excerpt(shown, start, start + len(word))
                return f"mentions {brief(word)} in {inline(shown)}"
    return None


def _on_value(name: str, demand: str, bound: Bound, compare: Callable[[Json, Json], bool]) -> Operator:
    def test(value: Json, operand: Json, comparison: Comparison) -> bool | None:
        pair = comparison.ordered(value, operand)
        return compare(*pair) if pair else None

    return Operator(name, "bound", demand, test, bound=bound)


def _length_of(value: Json) -> int:
    return len(composed(value) if isinstance(value, str) else value)


def _on_length(name: str, demand: str, bound: Bound, compare: Callable[[int, int], bool]) -> Operator:
    def test(value: Json, operand: int, _comparison: Comparison) -> bool | None:
        return compare(_length_of(value), operand) if isinstance(value, str | list | dict) else None

    return Operator(name, "count", demand, test, _TEXTUAL, measure=_say_length, bound=bound)


def _words_in(texts: list[str]) -> int:
    return sum(len(readable(text).split()) for text in texts)


def _on_words(name: str, demand: str, bound: Bound, compare: Callable[[int, int], bool]) -> Operator:
    def test(value: Json, operand: int, comparison: Comparison) -> bool | None:
        texts = _texts(value, comparison)
        return None if texts is None else compare(_words_in(texts), operand)

    return Operator(name, "count", demand, test, _TEXTUAL, measure=_say_words, bound=bound)


def _matches(value: Json, pattern: str, comparison: Comparison) -> bool | None:
    texts = _texts(value, comparison)
    return None if texts is None else search(readable_pattern(pattern), readable("\n".join(filter(None, texts))))


def _is_grounded(value: Json, told: Json, comparison: Comparison) -> bool:
    return not ungrounded(texts_and_numbers(value, comparison), told)


def _say_length(value: Json, _comparison: Comparison) -> str:
    return f"has length {_length_of(value)}"


def _say_words(value: Json, comparison: Comparison) -> str:
    return f"has {_words_in(_texts(value, comparison) or [])} words"


_ROWS = (
    Operator("is_true", "nothing", "must be true", _is_true, ("boolean",)),
    Operator("is_false", "nothing", "must be false", _not(_is_true), ("boolean",)),
    Operator("present", "nothing", "must be present", _not(_is_absent)),
    Operator("absent", "nothing", "must be absent", _is_absent, on_null=True),
    Operator("equals", "value", "must be {}", _equals, on_null=None),
    Operator(LIKE, "value", "must be like {}", _equals, on_null=None),
    Operator("not_equals", "value", "must not be {}", _not(_equals), on_null=None),
    Operator("in", "values", "must be one of {}", is_in, on_null=None),
    Operator("not_in", "values", "must not be one of {}", _not(is_in), on_null=None),
    Operator("contains", "item", "must contain {}", _contains, ("array",)),
    Operator("not_contains", "item", "must not contain {}", _not(_contains), ("array",), on_null=True),
    Operator("mentions_any", "words", "must mention one of {}", _mentions(any), _TEXTUAL),
    Operator("mentions_all", "words", "must mention all of {}", _mentions(all), _TEXTUAL),
    Operator("mentions_none", "words", "must mention none of {}", _not(_mentions(any)), _TEXTUAL, on_null=True),
    _on_value("gt", "must be more than {}", Bound("value", "lower", is_strict=True), operator.gt),
    _on_value("gte", "must be at least {}", Bound("value", "lower"), operator.ge),
    _on_value("lt", "must be less than {}", Bound("value", "upper", is_strict=True), operator.lt),
    _on_value("lte", "must be at most {}", Bound("value", "upper"), operator.le),
    _on_length("len_gte", "must have a length of at least {}", Bound("length", "lower"), operator.ge),
    _on_length("len_lte", "must have a length of at most {}", Bound("length", "upper"), operator.le),
    _on_words("min_words", "must have at least {} words", Bound("words", "lower"), operator.ge),
    _on_words("max_words", "must have at most {} words", Bound("words", "upper"), operator.le),
    Operator("matches", "pattern", "must match {}", _matches, _TEXTUAL),
    Operator(
        GROUNDED,
        "nothing",
        "must come from what the model was told",
        _is_grounded,
        (*_TEXTUAL, "integer", "number"),
        on_null=True,
    ),
)
OPERATORS = {row.name: row for row in _ROWS}


def operator_named(name: str) -> Operator:
    return OPERATORS[name]

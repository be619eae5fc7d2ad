"""`x-compare`: by path, the differences that `like` overlooks."""

import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeAlias

from foreman.checks.comparison import DATE_FORMATS, Comparison
from foreman.checks.path_parsing import parse_path
from foreman.checks.path_types import CheckError, PathType
from foreman.checks.scalars import as_decimal
from foreman.checks.text import caseless, composed
from foreman.files.document import SourceLocation
from foreman.files.errors import Problem
from foreman.files.file_schema import FileSchema, closed, described_as, mapping_of
from foreman.files.values import Json, Steps
from foreman.schemas.shape import Shape

_WITH_AN_AMOUNT = closed(
    {
        "within": described_as("The most by which two numbers may differ.", {"type": "number", "minimum": 0}),
        "within_percent": described_as(
            "The same, in percent of the label.", {"type": "number", "minimum": 0, "exclusiveMaximum": 100}
        ),
        "similar": described_as(
            "The least of 1 - edit distance / the longer length, of the loose forms.",
            {"type": "number", "exclusiveMinimum": 0, "maximum": 1},
        ),
    }
) | {"minProperties": 1, "maxProperties": 1}
X_COMPARE = mapping_of({"if": {"type": "object"}, "then": _WITH_AN_AMOUNT, "else": {"enum": ["loose", "unordered"]}})
_OTHER_THAN_LETTERS = re.compile(r"[\W_]+")  # and digits
_ON_TEXT = ("loose", "similar")
_ON_NUMBERS = ("within", "within_percent")
_APPLIES_TO = {
    "unordered": ("a list", ["array"]),
    **dict.fromkeys(_ON_TEXT, ("text", ["string"])),
    **dict.fromkeys(_ON_NUMBERS, ("a number", ["integer", "number"])),
}


class Tolerance(NamedTuple):
    kind: str
    amount: Decimal = Decimal(1)  # `loose` is `similar: 1`

    def __str__(self) -> str:
        return self.kind if self.kind in ("loose", "unordered") else f"{self.kind} {self.amount}"

    @property
    def is_on_text(self) -> bool:
        return self.kind in _ON_TEXT

    @property
    def is_on_numbers(self) -> bool:
        return self.kind in _ON_NUMBERS

    def accepts_texts(self, label: str, answer: str) -> bool:
        label, answer = loose_form(label), loose_form(answer)
        if label == answer or self.amount == 1:
            return label == answer
        most = _most_edits(self.amount, max(len(label), len(answer)))
        return bool(_levenshtein().distance(label, answer, score_cutoff=most) <= most)

    def accepts_numbers(self, label: Decimal, answer: Decimal) -> bool:
        return abs(label - answer) <= (self.amount if self.kind == "within" else abs(label) * self.amount / 100)

    def overlooks_no_more_than(self, other: "Tolerance") -> bool:
        if self.is_on_text and other.is_on_text:
            return self.amount >= other.amount
        return self.kind == other.kind and self.amount <= other.amount


Tolerances: TypeAlias = Mapping[Steps, Tolerance]


@lru_cache(maxsize=8192)  # two lists at their limit, since each item of one meets each of the other
def loose_form(text: str) -> str:
    """Its letters and digits, in one case. A text that has none, such as a currency's sign, stays as it is."""
    return _OTHER_THAN_LETTERS.sub(_marks_in, caseless(text)) or text.strip()


def _marks_in(found: re.Match[str]) -> str:
    """Many scripts write their vowels as marks."""
    return "" if found[0].isascii() else "".join(each for each in found[0] if unicodedata.category(each)[0] == "M")


@lru_cache(maxsize=1024)
def _most_edits(similarity: Decimal, length: int) -> int:
    return int((1 - similarity) * length)


@cache
def _levenshtein() -> Any:
    from rapidfuzz.distance import Levenshtein

    return Levenshtein


def read_tolerances(data: Json, location: SourceLocation, shape: Shape, problems: list[Problem]) -> Tolerances:
    if faults := FileSchema(X_COMPARE).problems(data, location, ("x-compare",)):
        problems += faults
        return {}
    found: dict[Steps, Tolerance] = {}
    for text, given in data.items():
        ((kind, amount),) = given.items() if isinstance(given, dict) else [(given, 1)]
        try:
            path = parse_path(text, shape)
            if path.steps is None or any(isinstance(step, int) for step in path.steps):
                raise CheckError("this takes a field's path, with `*` for the items of a list.")
            if (steps := tuple(map(composed, path.steps))) in found:
                raise CheckError("another path names the same field. Remove one.")
            _vet(kind, path.path_type, text)
            found[steps] = Tolerance(kind, as_decimal(amount))
        except CheckError as error:
            problems.append((location / text).problem(f"x-compare on '{text}': {error}"))
    return found


def _vet(kind: str, path_type: PathType, text: str) -> None:
    wanted, types = _APPLIES_TO[kind]
    if not path_type.allows(*types):
        is_text = path_type.allows("string")
        advice = "For text, use `loose` or `similar`." if is_text else "Name the field that is meant."
        advice = f"For its items, write {text}.*" if path_type.allows("array") else advice
        raise CheckError(f"`{kind}` is for {wanted}, but this field is {path_type.type_words}. {advice}")
    if kind in _ON_TEXT and (formats := Comparison(path_type.shapes).formats & {*DATE_FORMATS, "time", "decimal"}):
        raise CheckError(f"`{kind}` would drop the signs that a {min(formats)} depends on. Remove it.")
    if path_type.choices and kind != "unordered":
        raise CheckError(f"the field has fixed values, and `{kind}` could take one for another. Remove it.")

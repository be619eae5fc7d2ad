"""Whether each number and text in a value occurs in what the model was told."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from foreman.checks.comparison import WITHOUT_SCHEMA, Comparison
from foreman.checks.scalars import as_decimal
from foreman.checks.text import caseless
from foreman.files.values import Json, is_number

# A hyphen is a sign only where no word or number stands before it.
_DIGITS = re.compile(r"(?:(?<![\w-])-)?[0-9]+(?:[.,][0-9]+)*|(?<![\w.])\.[0-9]+")
# Ways to write one number, each with its mark for thousands and its decimal mark. The first that fits is taken.
_CONVENTIONS = (
    (re.compile(r"-?(?:[0-9]*\.)?[0-9]+"), ",", "."),
    (re.compile(r"-?[1-9][0-9]{0,2}(?:(?:,[0-9]{3})*|(?:,[0-9]{2})+),[0-9]{3}(?:\.[0-9]+)?"), ",", "."),
    (re.compile(r"-?(?:[0-9]+,[0-9]+|[1-9][0-9]{0,2}(?:\.[0-9]{3})+(?:,[0-9]+)?)"), ".", ","),
)
_LEADING_ZERO = re.compile(r"-?0[0-9]")
# In Thai, Chinese, Japanese, Korean and their like, no space marks where a word ends, so each character is a token.
_LETTER = "[^\\W\u0e00-\u109f\u1780-\u17ff\u2e80-\ud7ff\uf900-\ufaff\U00020000-\U0003ffff]"
_TOKEN = re.compile(rf"{_LETTER}+(?:(?<=[0-9])[.,](?=[0-9]){_LETTER}+)*|\s+|.")


class Key(str):
    """A key that no schema declares, which is text that someone wrote."""


def texts_and_numbers(value: Json, comparison: Comparison) -> Iterator[str | float]:
    """The texts and numbers in a value, without the names of its declared fields."""
    if isinstance(value, dict):
        for key, item in value.items():
            if not comparison.declares(key):
                yield Key(key)
            yield from texts_and_numbers(item, comparison.at(key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from texts_and_numbers(item, comparison.at(index))
    elif isinstance(value, str) or is_number(value):
        yield value


@dataclass(frozen=True)
class ToldText:
    """Indexed, so that looking up many values takes linear time."""

    text: str
    keys: frozenset[str] = frozenset()  # which ground only keys

    @classmethod
    def of(cls, value: Json) -> "ToldText":
        found = list(texts_and_numbers(value, WITHOUT_SCHEMA))
        values = (each for each in found if not isinstance(each, Key))
        text = "\n".join(each if isinstance(each, str) else format(as_decimal(each), "f") for each in values)
        return cls(text, frozenset(caseless(each) for each in found if isinstance(each, Key)))

    @cached_property
    def _tokens(self) -> list[str]:
        return _tokens(self.text)

    @cached_property
    def _positions(self) -> dict[tuple[str, ...], list[int]]:
        """Of each token, and of each pair of tokens."""
        found = defaultdict(list)
        for runs in (zip(self._tokens), pairwise(self._tokens)):
            for position, run in enumerate(runs):
                found[run].append(position)
        return dict(found)

    @cached_property
    def _numbers(self) -> dict[Decimal, bool]:
        """Each number, and whether it is anywhere written without leading zeros."""
        found: dict[Decimal, bool] = {}
        for written in _split_lists(_DIGITS.findall(caseless(self.text))):
            if (number := _number(written)) is not None:
                found[number] = found.get(number, False) or not _LEADING_ZERO.match(written)
        return found

    def has(self, leaf: str | float) -> bool:
        if not isinstance(leaf, str):
            return as_decimal(leaf) in self._numbers
        if isinstance(leaf, Key) and caseless(leaf) in self.keys:
            return True
        text = caseless(leaf).strip()
        if (number := _number(text)) is None:
            return self._has_phrase(_tokens(text))
        # As text, 00501 and 501 are different codes.
        return self._has_phrase(_tokens(text)) if _LEADING_ZERO.match(text) else self._numbers.get(number, False)

    def _has_phrase(self, phrase: list[str]) -> bool:
        runs: list[tuple[str, ...]] = [*pairwise(phrase)] or [*zip(phrase)]
        if not runs:
            return True
        offset, rarest = min(enumerate(runs), key=lambda pair: len(self._positions.get(pair[1], ())))
        starts = (position - offset for position in self._positions.get(rarest, ()) if position >= offset)
        return any(self._tokens[start : start + len(phrase)] == phrase for start in starts)


def _tokens(text: str) -> list[str]:
    return [" " if token.isspace() else token for token in _TOKEN.findall(caseless(text))]


def _number(text: str) -> Decimal | None:
    for pattern, thousands, decimal in _CONVENTIONS:
        if pattern.fullmatch(text):
            return Decimal(text.replace(thousands, "").replace(decimal, "."))
    return None


def _split_lists(runs: Iterable[str]) -> Iterator[str]:
    """Digits that are no one number, such as 1,2,3 or 19.08.2026, are several."""
    for run in runs:
        if _number(run) is not None:
            yield run
        else:
            yield from _split_lists(run.split("," if "," in run else "."))


def ungrounded(found: Iterable[str | float], sources: Sequence[ToldText]) -> list[str | float]:
    """What any of the sources lacks."""
    return [leaf for leaf in found if not (sources and all(source.has(leaf) for source in sources))]

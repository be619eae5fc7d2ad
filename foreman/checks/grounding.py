"""Whether each number and text in a value occurs in what the model was told."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

from foreman.checks.comparison import as_decimal
from foreman.checks.text import caseless
from foreman.files.values import Json, is_number

# A hyphen is a sign only where no word or number stands before it.
_NUMBER = re.compile(r"(?:(?<![\w-])-)?(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+")
_FIRST_UNSPACED = 0x0E00  # from Thai on, many scripts put no space between words


def _plain(text: str) -> str:
    return re.sub(r"[^\S\n]+", " ", caseless(text)).strip()


@lru_cache(maxsize=16)
def _read(told: str) -> tuple[str, frozenset[Decimal]]:
    text = _plain(told)
    return text.replace("\n", " "), frozenset(Decimal(number.replace(",", "")) for number in _NUMBER.findall(text))


def leaves(value: Json) -> Iterator[str | float]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    elif isinstance(value, str) or is_number(value):
        yield value


def told_text(value: Json) -> str:
    return "\n".join(leaf if isinstance(leaf, str) else format(as_decimal(leaf), "f") for leaf in leaves(value))


def ungrounded(value: Json, told: str) -> list[str | float]:
    text, numbers = _read(told)

    def occurs(leaf: str | float) -> bool:
        if not isinstance(leaf, str):
            return as_decimal(leaf) in numbers
        words = " ".join(_plain(leaf).split())
        if _NUMBER.fullmatch(words):
            return Decimal(words.replace(",", "")) in numbers
        # Neither end may lie inside a longer word or number.
        before = _boundary(words[:1], r"(?<!\w)", r"(?<![0-9][.,])")
        return bool(re.search(before + re.escape(words) + _boundary(words[-1:], r"(?!\w)", r"(?![.,][0-9])"), text))

    return [leaf for leaf in leaves(value) if not occurs(leaf)]


def _boundary(edge: str, of_word: str, of_number: str) -> str:
    return of_word + of_number * edge.isdigit() if edge.isalnum() and ord(edge) < _FIRST_UNSPACED else ""

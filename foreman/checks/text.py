"""Text as a reader sees it, whichever keyboard, editor or model wrote it."""

import re
import unicodedata
from functools import lru_cache

from foreman.files.values import Json, is_invisible

_TYPOGRAPHY = {
    "'": "\u2018\u2019\u201a\u201b\u2032\u2039\u203a\u02bc\u00b4",
    '"': "\u201c\u201d\u201e\u201f\u2033\u00ab\u00bb",
    "-": "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe58",
}
_PLAIN = {ord(fancy): plain for plain, forms in _TYPOGRAPHY.items() for fancy in forms}
_PATTERN_TOKEN = re.compile(r"\\[xuU]\{([0-9a-fA-F]{1,5})\}|\\u([0-9a-fA-F]{4})|\\x([0-9a-fA-F]{2})|\\?.", re.DOTALL)


def composed(value: Json) -> Json:
    """A value with all its text in NFC."""
    if isinstance(value, str):
        return value if value.isascii() else unicodedata.normalize("NFC", value)
    if isinstance(value, dict):
        return {composed(key): composed(item) for key, item in value.items()}
    return [composed(item) for item in value] if isinstance(value, list) else value


def readable(text: str) -> str:
    """Without compatibility forms, typographic quotes, hyphens and spaces, or invisible characters."""
    text = text.replace("\r\n", "\n")
    if text.isascii():
        return text
    invisible = {ord(character): "" for character in set(text) if is_invisible(character)}
    return unicodedata.normalize("NFKC", composed(text).translate(_PLAIN | invisible)).translate(_PLAIN)


def caseless(text: str) -> str:
    """`readable`, in one letter case."""
    if text.isascii():
        return readable(text).lower()
    return readable(readable(text).casefold().replace("i\u0307", "i"))  # what the Turkish capital İ folds to


def _character_of(token: re.Match[str]) -> str:
    code = token[1] or token[2] or token[3]
    return chr(int(code, 16)) if code else token[0][-1]


def seeks_the_invisible(pattern: str) -> bool:
    """Whether it names a character that `readable` drops, other than as the end of a range."""
    return any(
        is_invisible(_character_of(token)) and "-" not in (pattern[token.start() - 1], pattern[token.end() :][:1])
        for token in _PATTERN_TOKEN.finditer(pattern)
    )


@lru_cache(maxsize=1024)
def readable_pattern(pattern: str) -> str:
    """A pattern for text that has been made `readable`. What a character becomes is never taken for syntax."""
    tokens = list(_PATTERN_TOKEN.finditer(composed(pattern)))
    written = ["", *(token[0] for token in tokens), ""]

    def folded(index: int, token: re.Match[str]) -> str:
        character = _character_of(token)
        plain = readable(character)
        ends_range = token.lastindex and "-" in (written[index], written[index + 2])
        if plain == character or not plain or ends_range:
            return token[0]
        return "".join(each if each.isalnum() else f"\\x{{{ord(each):x}}}" for each in plain)

    return "".join(folded(index, token) for index, token in enumerate(tokens))

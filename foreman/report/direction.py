"""Other people's text in a page. Right-to-left text reads rightly, and cannot reorder what stands around it."""

import re

from markupsafe import Markup, escape

from foreman.files.values import printable

_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\u200f\u202a-\u202c\u2066-\u2069]"
)
_HARMLESS = "\u202a\u202b\u202c\u2066\u2067\u2068\u2069"  # once balanced. The two overrides can disguise text.
_ISOLATES = re.compile("[\u2066-\u2069]")
_QUOTED = re.compile(r'"(?:[^"\\\n]|\\.)*"')
_ISOLATE, _END = "\u2068", "\u2069"


def page_text(text: str) -> str:
    """With control characters spelt out, apart from the direction marks that honest text has."""
    return printable(text, lambda character: character if character in _HARMLESS else ascii(character)[1:-1])


def _balanced(line: str) -> str:
    if not _ISOLATES.search(line):
        return line
    depth, kept = 0, []
    for character in line:
        if character != _END or depth:
            depth += (character in "\u2066\u2067\u2068") - (character == _END)
            kept.append(character)
    return "".join(kept) + _END * depth


def _isolated_line(line: str) -> str:
    if not _RIGHT_TO_LEFT.search(line):
        return line
    pieces = re.split(f"({_QUOTED.pattern})", line)
    inner = (
        f'"{_ISOLATE}{_balanced(each[1:-1])}{_END}"' if index % 2 and _RIGHT_TO_LEFT.search(each) else _balanced(each)
        for index, each in enumerate(pieces)
    )
    return f"{_ISOLATE}{''.join(inner)}{_END}"


def isolated(value: object) -> object:
    """Applied to everything that a template prints. A quoted value inside a sentence of ours is set apart too."""
    if type(value) is not str or value.isascii() or not _RIGHT_TO_LEFT.search(value):
        return value
    return "\n".join(map(_isolated_line, value.split("\n")))


def own_paragraph(text: str) -> Markup:
    """For text that fills an element with `dir="auto"`, and so sets its own direction."""
    return escape(text if text.isascii() else "\n".join(map(_balanced, text.split("\n"))))

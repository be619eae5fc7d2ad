"""Constants that are valid as they stand, but plainly not what was meant. `{literal: …}` passes them all."""

import re

from foreman.checks.operators import Operator
from foreman.checks.path_types import PathType
from foreman.checks.scalars import is_date_alone, parse_instant
from foreman.checks.text import seeks_the_invisible
from foreman.files.values import brief

_PATTERN_SIGN = re.compile(r"(?<=\w)\|(?=\w)|\A\\b|\\b\Z|\\[dsw][*+{]|\x08|\.\*|(?<=\w)\*\Z")  # \x08: "\b" in YAML
_JOINED = re.compile(r"(?<=\w)(?:\||, )(?=\w)")
_IN_A_PATTERN = (
    (re.compile(r"\A/.+/[gimsux]*i[gmsux]*\Z"), "has slashes and flags, as in JavaScript. Remove them."),
    (
        re.compile(r"\A\\\\b|(?<!\\)\\\\[bdsw](?![A-Za-z])"),
        "has a doubled backslash. One is enough.",
    ),
    (
        re.compile(r"(?:\A|(?<=[\s(|]))\$(?=\w|\\d)"),
        "has a `$`, the end of the text. For the sign, write `\\$`.",
    ),
    (re.compile(r"\A\||(?<!\\)\|\Z"), "has nothing on one side of a `|`, so it matches any text. Remove that."),
)


def slip_in(text: str, op: Operator, path_type: PathType) -> str | None:
    """What is wrong with a text as this operator's operand, and what to do."""
    if text.endswith("\n") and text.strip():
        return f"{brief(text)} ends in a line break, as a YAML block does. Start the block with `|-` or `>-`."
    if op.takes == "pattern":
        if seeks_the_invisible(text):
            return f"{brief(text)} looks for an invisible character, which `matches` drops. Use a `pattern`."
        return next((f"{brief(text)} {fault}" for sign, fault in _IN_A_PATTERN if sign.search(text)), None)
    if op.takes == "words" and (sign := _PATTERN_SIGN.search(text)):
        found = f"{brief(text)} would be looked for as it stands, {brief(sign[0])} and all"
        return f"{found}. List each text apart, or use `matches`."
    formats = {leaf.keywords.get("format") for leaf in path_type.leaves if "string" in leaf.types}
    if op.is_exact and formats == {"date-time"} and parse_instant(text) and is_date_alone(text):
        return f"{text} would match only its midnight. For the whole day, use `gte` and `lt`."
    return None


def slip_in_list(items: list[object], path_type: PathType) -> str | None:
    """A list whose one item is several, as `- refund, voucher` is in YAML."""
    if len(items) == 1 and isinstance(text := items[0], str) and not path_type.choices and _JOINED.search(text):
        return f"{brief(text)} is one item, and not several. List each text apart."
    return None

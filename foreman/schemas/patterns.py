"""Regular expressions that cannot hang. They run in linear time, or under a limit where they must backtrack."""

import re
from functools import lru_cache

from jsonschema_rs import Draft202012Validator, FancyRegexOptions, ValidationError, ValidationErrorKind

from foreman.files import limits
from foreman.files.values import brief

SCHEMA_PATTERNS = FancyRegexOptions(backtrack_limit=limits.PATTERN_BACKTRACKS)
_SEARCHES = FancyRegexOptions(backtrack_limit=limits.PATTERN_BACKTRACKS, syntax="engine")
_YAML_ESCAPE = re.compile("(?<!-)\b(?!-)|\u2029{")  # but for the end of a range of characters


@lru_cache(maxsize=1024)
def _compile(pattern: str, searching: bool) -> Draft202012Validator:
    if searching:
        return Draft202012Validator({"pattern": f"(?i){pattern}"}, pattern_options=_SEARCHES)
    return Draft202012Validator({"pattern": pattern}, pattern_options=SCHEMA_PATTERNS)


def pattern_fault(pattern: str, *, searching: bool = False) -> str | None:
    if _YAML_ESCAPE.search(pattern):
        found = f"{brief(pattern)} holds a control character, which is what double quotes make of \\b and \\P"
        return (
            f"{found}. Use single quotes in YAML, or a double backslash in JSON. For the character itself, write \\x08."
        )
    try:
        _compile(pattern, searching)
    except ValueError:
        return f"{brief(pattern)} is not a regular expression, or is too large. Escape what is meant literally."
    return None


def search(pattern: str, text: str) -> bool | None:
    """Whether the pattern occurs in the text, in any letter case. None when it backtracks past the limit."""
    try:
        _compile(pattern, True).validate(text)
    except ValidationError as error:
        return False if isinstance(error.kind, ValidationErrorKind.Pattern) else None
    return True


def may_backtrack(pattern: str) -> bool:
    """Whether it seems to have a lookaround, a backreference or a possessive repeat, so that a search may give up."""
    return bool(re.search(r"\(\?[^:]|\\[1-9kKG]|[*+?}]\+", pattern))


def matches_key(pattern: str, key: str) -> bool:
    """As `patternProperties` matches."""
    return _compile(pattern, False).is_valid(key)

"""JSON without the standard library's leniencies: no repeated key, no NaN, no lone surrogate."""

import json
import re
from collections.abc import Iterator

import jiter

from foreman.files import limits
from foreman.files.errors import Fault, invalid
from foreman.files.text import line_at
from foreman.files.values import Json, Steps, not_json

_OUTLINE = bytes.maketrans(b"123456789E[", b"000000000e{")  # one sign for any digit, exponent or bracket
_LONG_NUMBER = b"0" * 200
_TOKEN = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"|[][{}]|[^][{}\s,:"]+')


class _RepeatedKeyError(ValueError):
    pass


def _members(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise _RepeatedKeyError
    return members


_decode = json.JSONDecoder(object_pairs_hook=_members).decode


class NotJsonError(ValueError):
    """The fault's advice is for the author of a file."""

    def __init__(self, line: int | None, fault: Fault) -> None:
        super().__init__(str(fault))
        self.line, self.fault = line, fault

    def about(self, subject: str) -> str:
        """The message as a whole sentence."""
        return (
            f"In {subject}, {self.fault.message}"
            if self.fault.code == "repeated-key"
            else f"{subject.capitalize()} {self.fault.message}"
        )


def parse_json(text: str, name: str) -> Json:
    try:
        return read_json(text)
    except NotJsonError as error:
        raise invalid(name, error.line, str(error)) from None


def read_json(text: str) -> Json:
    """jiter reads what is plainly within the limits. The slower way is for the rest, and for saying what is wrong."""
    try:
        content = text.encode()
        outline = content.translate(_OUTLINE, b"+")
        if outline.count(b"{") <= limits.NESTING and b"0e000" not in outline and _LONG_NUMBER not in outline:
            return jiter.from_json(content, allow_inf_nan=False, catch_duplicate_keys=True)
    except ValueError:
        pass
    return _read_and_inspect(text)


def _read_and_inspect(text: str) -> Json:
    try:
        value = _decode(text)
    except json.JSONDecodeError as error:
        cause, advice = _cause(error)
        raise NotJsonError(error.lineno, Fault("syntax", f"is not valid JSON: {cause}.", advice)) from None
    except _RepeatedKeyError:
        key, line = _repeated_key(text)
        fault = Fault("repeated-key", f"the key '{key}' is repeated.", "Merge the two, or remove one.")
        raise NotJsonError(line, fault) from None
    except RecursionError:
        fault = Fault("limit", f"is nested past the limit of {limits.NESTING} levels.", "Flatten it.")
        raise NotJsonError(None, fault) from None
    except ValueError:
        fault = Fault("limit", "holds a number with too many digits.", "Quote it if it is text.")
        raise NotJsonError(None, fault) from None
    if unfit := not_json(value):
        bare = next((token for token in _TOKEN.finditer(text) if token[0].lstrip("-") in ("NaN", "Infinity")), None)
        raise NotJsonError(line_at(text, bare.start()) if bare else None, Fault(unfit.code, f"holds {unfit}."))
    return value


def _cause(error: json.JSONDecodeError) -> tuple[str, str]:
    """What is wrong, and what to do."""
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not error.doc.strip():
        return "it is empty", ""
    if (before.endswith(",") and rest.startswith(("]", "}"))) or re.match(r",\s*[]}]", rest):
        return "it has a trailing comma", "Remove the comma before the closing bracket."
    if rest.startswith(("//", "/*", "#")):
        return "it has a comment, which JSON does not allow", "Remove it."
    if rest.startswith(tuple("“”„‘’")):
        return "it has curly quotes", "Use straight double quotes."
    if rest.startswith("'"):
        return "it has single quotes", "Use double quotes."
    if rest.startswith("\xa0"):
        return "it has a no-break space (U+00A0) where a plain space belongs", "Type the space again."
    if rest.startswith("```"):
        return "it is inside a Markdown fence", ""
    return f"{error.msg[0].lower()}{error.msg[1:].removesuffix(' at')} at column {error.colno}", ""


def _repeated_key(text: str) -> tuple[str | int, int]:
    seen = set()
    for at, line in json_lines(text):
        if at in seen:
            return at[-1], line
        seen.add(at)
    raise AssertionError("the decoder saw a repeated key")


def json_lines(text: str) -> Iterator[tuple[Steps, int]]:
    """The line of every key and list item, as far as the text is JSON."""
    at: list[str | int] = []  # for each open bracket, its latest key or index
    line, offset, after_key = 1, 0, False
    for match in _TOKEN.finditer(text):
        token = match[0]
        line, offset = line + text.count("\n", offset, match.start()), match.start()
        if token in ("]", "}"):
            at.pop()
            continue
        if at and not after_key:
            after_key = isinstance(at[-1], str)
            at[-1] = json.loads(token) if isinstance(at[-1], str) else at[-1] + 1
            yield tuple(at), line
            if after_key:
                continue
        after_key = False
        if token in ("[", "{"):
            at.append(-1 if token == "[" else "")

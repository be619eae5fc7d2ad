"""YAML by the 1.2 core rules, built straight from libyaml's events.

PyYAML's own loaders follow YAML 1.1, where `no` is false and `21:00` is 1260. They also let a repeated key win
silently, and expand aliases without bound. libyaml's scanner follows 1.1 too, where three more characters end a line.
"""

import math
import re
from collections.abc import Callable, Iterator
from typing import Any

import yaml
from yaml import AliasEvent, MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceEndEvent, SequenceStartEvent

from foreman.files import limits
from foreman.files.errors import InvalidFileError, Problem, invalid
from foreman.files.text import NO_BREAK_SPACE, line_at, pasted
from foreman.files.values import Json, Steps, brief, clip, has_type

_Parser: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
NUMBER = re.compile(
    r"(?:(?P<decimal>[-+]?[0-9]+)|(?P<based>0o[0-7]+|0x[0-9a-fA-F]+)"
    r"|[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?"
    r"|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))\Z"
)
_CORE = "tag:yaml.org,2002:"
_TAG_TYPES = {"int": "integer", "float": "number", "bool": "boolean", "null": "null", "map": "object", "seq": "array"}
OLD_BREAKS = "\x85\u2028\u2029"
_STAND_INS = "\ufdd0\ufdd1\ufdd2"  # Unicode keeps these for a program's own use
_NUMBER_SIGN = re.compile(" #[0-9]")  # as in "order #4521", where it starts a comment
CURLY = "“”„‘’"
_CURLY_ADVICE = "Use straight quotes; if the curly ones belong to the text, put straight ones around them."


def _events(text: str) -> Callable[[], Any]:
    """The scanner is given stand-ins for the characters that it would take for line breaks."""
    if text.isascii() or not any(character in text for character in OLD_BREAKS):
        return _Parser(text).get_event  # type: ignore[no-any-return]
    next_event = _Parser(text.translate(str.maketrans(OLD_BREAKS, _STAND_INS))).get_event

    def restored() -> Any:
        if type(event := next_event()) is ScalarEvent:
            event.value = event.value.translate(str.maketrans(_STAND_INS, OLD_BREAKS))
        return event

    return restored


def parse_yaml(text: str, name: str, problems: list[Problem], *, by_pyyaml: bool = False) -> tuple[Json, bool]:
    """The one document in `text`, and whether it is worth a search for misreadings.

    Faults that leave the rest readable are added to `problems`. A text that was written `by_pyyaml` is scanned as
    PyYAML meant it, and its `!!binary` is left as base64.
    """
    try:
        if by_pyyaml:
            builder = _Builder(_Parser(text).get_event, name, problems, text_tags=("str", "binary"))
        else:
            builder = _Builder(_events(text), name, problems)
        return builder.document(), builder.suspect or (not by_pyyaml and bool(_NUMBER_SIGN.search(text)))
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, name) from None
    except yaml.reader.ReaderError:
        control = re.search("[\0-\x08\x0b-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]", text)
        line = line_at(text, control.start()) if control else None
        advice = 'Remove it, or write it as an escape in double quotes ("\\e").'
        raise invalid(name, line, f"has a control character. {advice}") from None


class _Builder:
    def __init__(
        self, next_event: Callable[[], Any], name: str, problems: list[Problem], text_tags: tuple[str, ...] = ("str",)
    ) -> None:
        self.next = next_event
        self.text_tags = text_tags
        self.name = name
        self.problems = problems
        self.anchors: dict[str, Json] = {}
        self.expanded = 0
        self.suspect = False

    def document(self) -> Json:
        self.next()
        if isinstance(self.next(), yaml.StreamEndEvent):
            return None
        value = self.value(self.next(), 0)
        self.next()
        while isinstance(start := self.next(), yaml.DocumentStartEvent):
            if getattr(self.next(), "value", None) != "":
                raise self.error(start, "holds a second YAML document. Keep one to a file.")
            self.next()
        return value

    def value(self, event: Any, depth: int) -> Json:
        form = type(event)
        if form is ScalarEvent:
            value = event.value if event.style and not event.tag else self.scalar(event)
        elif form is AliasEvent:
            return self.alias(event, depth)
        elif depth >= limits.NESTING:
            raise self.too_deep(event)
        elif form is MappingStartEvent:
            value = self.mapping(depth + 1)
        else:
            value = []
            while type(item := self.next()) is not SequenceEndEvent:
                value.append(self.value(item, depth + 1))
        if event.tag:
            self.check_tag(event, value)
        if event.anchor:
            self.anchors[event.anchor] = value
        return value

    def scalar(self, event: Any) -> Json:
        text: str = event.value
        if event.tag and event.tag.removeprefix(_CORE) in ("!", *self.text_tags):
            return text
        if text in _WORDS:
            self.suspect |= not text
            return _WORDS[text]
        if text[0] in "0123456789-+." and (number := NUMBER.match(text)):
            value = self.number(number, event)
            self.suspect |= str(value) != text
            return value
        if text[0] in CURLY:
            self.check_quotes(event)
        return text

    def number(self, match: re.Match[str], event: Any) -> Json:
        text = match[0]
        if len(text) <= 250:
            if match["decimal"] or match["based"]:
                return int(text, 10 if match["decimal"] else 0)
            if text[-1].lower() not in "fn" and math.isfinite(number := float(text)):
                return number
        raise self.error(event, f"{clip(text, 40)} is not a number that JSON can hold. Quote it if it is text.")

    def mapping(self, depth: int) -> Json:
        own: dict[str, Json] = {}
        merged: dict[str, Json] | None = None
        while type(event := self.next()) is not MappingEndEvent:
            key = event.value if type(event) is ScalarEvent and not event.anchor else self.key(event, depth)
            if not key.isascii() and not getattr(event, "style", True):
                self.check_key(event)
            value = self.value(self.next(), depth)
            is_merge = key == "<<" and not getattr(event, "style", True)
            if key in own or (is_merge and merged is not None):
                self.note(event, f"the key '{key}' is repeated. Merge the two, or remove one.")
            elif is_merge:
                merged = self.merged(event, value)
            else:
                own[key] = value
        return merged | own if merged else own

    def key(self, event: Any, depth: int) -> str:
        key = self.value(event, depth)
        if not isinstance(key, str):
            raise self.error(event, f"a key must be text, not {brief(key)}. Put quotes around it.")
        return key

    def merged(self, event: Any, value: Json) -> dict[str, Json]:
        merged: dict[str, Json] = {}
        for source in value if isinstance(value, list) else [value]:
            if not isinstance(source, dict):
                raise self.error(event, "`<<` merges a mapping, or a list of them.")
            merged.update({key: item for key, item in source.items() if key not in merged})
        return merged

    def alias(self, event: Any, depth: int) -> Json:
        if event.anchor not in self.anchors:
            advice = "Define it above and outside this value, or quote text that starts with *."
            raise self.error(event, f"the alias *{event.anchor} has no finished anchor. {advice}")
        self.charge(event, self.anchors[event.anchor], depth)
        return self.anchors[event.anchor]

    def charge(self, event: Any, value: Json, depth: int) -> None:
        """Count what an alias stands for, as if it had been written out."""
        self.expanded += 1 + (len(value) // 16 if isinstance(value, str) else 0)
        if self.expanded > limits.ALIAS_EXPANSION:
            limit = f"the limit of {limits.ALIAS_EXPANSION:,} values"
            raise self.error(event, f"aliases expand past {limit}. Repeat less through them.")
        if isinstance(value, dict | list):
            if depth >= limits.NESTING:
                raise self.too_deep(event)
            for item in (*value, *value.values()) if isinstance(value, dict) else value:
                self.charge(event, item, depth + 1)

    def check_tag(self, event: Any, value: Json) -> None:
        tag = event.tag.removeprefix(_CORE)
        if tag != "!" and not has_type(value, ["string" if tag in self.text_tags else _TAG_TYPES.get(tag, "")]):
            shown = event.tag.replace(_CORE, "!!")
            raise self.error(event, f"the tag {shown} is not supported here. Remove it, or quote the text.")

    def check_key(self, event: Any) -> None:
        if event.value[0] in CURLY:
            self.check_quotes(event)
        elif event.value[0] == "\xa0":  # it looks indented, and would silently belong to the mapping above
            self.note(event, NO_BREAK_SPACE)

    def check_quotes(self, event: Any) -> None:
        if event.value[-1] in CURLY or not any(quote in event.value[1:] for quote in CURLY):
            self.note(event, f"{clip(event.value, 60)} is in curly quotes. {_CURLY_ADVICE}")

    def too_deep(self, event: Any) -> InvalidFileError:
        return self.error(event, limits.TOO_DEEP)

    def note(self, event: Any, message: str) -> None:
        self.problems.append(Problem(self.name, event.start_mark.line + 1, message))

    def error(self, event: Any, message: str) -> InvalidFileError:
        return invalid(self.name, event.start_mark.line + 1, message)


def _syntax_error(error: yaml.MarkedYAMLError, text: str, name: str) -> InvalidFileError:
    lines = text.split("\n")
    marks = [mark for mark in (error.problem_mark, error.context_mark) if mark]
    unfinished = "end of stream" in str(error.problem) or "expected ':'" in str(error.problem)
    number = min(marks[-1 if unfinished else 0].line, len(lines) - 1)
    line = lines[number]
    if "nesting depth" in str(error.problem):
        message = limits.TOO_DEEP
    elif "Unicode character escape" in str(error.problem):
        advice = "Type the character itself, or write one escape of eight digits, such as \\U0001F600."
        message = f"has an escape for half of a surrogate pair, which YAML does not take. {advice}"
    elif re.match(r"[ -]*\t", line):
        message = "is indented with a tab. YAML takes spaces only."
    elif re.search(f"[:\\[,-] *[{CURLY}]", line):
        message = f"has curly quotes around a value. {_CURLY_ADVICE}"
    elif leftover := pasted(line):
        message = leftover
    elif number and (leftover := pasted(lines[number - 1])):  # read as plain text, it trips the line after it
        number, message = number - 1, leftover
    else:
        context = f" {error.context} from line {marks[-1].line + 1}" if error.context else ""
        advice = "Check the indentation, and quote text that holds `: `, brackets or braces."
        message = f"is not valid YAML: {error.problem}{context}. {advice}"
    return invalid(name, number + 1, message)


def yaml_lines(text: str) -> Iterator[tuple[Steps, int]]:
    """The line of every key and list item in a text that has been parsed."""
    return ((at, (key or value).start_mark.line + 1) for at, key, value in yaml_members(text))


def yaml_members(text: str) -> Iterator[tuple[Steps, Any, Any]]:
    """Every member of a mapping or a list in a parsed text: its place, and its key's and value's events."""
    next_event = _events(text)

    def walk(event: Any, at: Steps) -> Iterator[tuple[Steps, Any, Any]]:
        if type(event) is MappingStartEvent:
            while type(key := next_event()) is not MappingEndEvent:
                inner, value = (*at, getattr(key, "value", "")), next_event()
                yield inner, key, value
                yield from walk(value, inner)
        elif type(event) is SequenceStartEvent:
            index = 0
            while type(item := next_event()) is not SequenceEndEvent:
                yield (*at, index), None, item
                yield from walk(item, (*at, index))
                index += 1

    next_event(), next_event()
    return walk(next_event(), ())

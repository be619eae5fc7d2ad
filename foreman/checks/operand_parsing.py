"""Reading an operand that may name a fact: `record.total`, or `{path: record.today, plus_days: -30}`."""

import re
from dataclasses import dataclass, replace

from foreman.checks.membership import is_enum_value
from foreman.checks.operands import ARITHMETIC, FactOperand
from foreman.checks.operators import Operator
from foreman.checks.path_parsing import parse_path
from foreman.checks.path_types import CheckError, PathType
from foreman.checks.paths import Path, Source
from foreman.checks.slips import slip_in, slip_in_list
from foreman.files.errors import is_typo, nearest, suggest
from foreman.files.values import Json, brief, is_number, kind
from foreman.schemas.shape import Shape

_SOURCES: tuple[Source, ...] = ("record", "answer")
_LONG_FORM = ("path", "sum", *ARITHMETIC)
_NUMBERS = ("integer", "number")
_AS_TEXT = "For the text itself, write {literal: …}."
_FACT_FORM = re.compile(r"(?:record|answer)\.[^\s.]\S*\Z")
_PLACEHOLDER = re.compile(r"\$?\{\{?\s*(\S+?)\s*\}\}?|\$\.(\S+)|(input\.\S+)")  # as other tools name a fact


@dataclass(frozen=True)
class FactPaths:
    """The facts that operands may name."""

    record: Shape | None
    answer: Shape | None

    def path(self, text: str) -> Path:
        name, _, rest = text.partition(".")
        source = next((each for each in _SOURCES if each == name), None)
        if source is None or rest.startswith("$") or (source == "record" and not rest):
            raise CheckError("a fact is a plain path that starts with `record.` or `answer.`, never JSONPath.")
        if (shape := self.record if source == "record" else self.answer) is None:
            raise CheckError(f"{text} is not declared. Declare it in x-record.")
        path = replace(parse_path(rest or "$", shape), text=text, source=source)
        if source == "record" and not path.path_type.types:
            raise CheckError("x-record does not declare this with a type. Declare it, so that a typo cannot pass.")
        return path

    def is_meant(self, text: str) -> bool:
        """Whether a text is a declared path, or so like one that it must be meant as one."""
        name, _, rest = text.partition(".")
        source = next((each for each in _SOURCES if name == each or is_typo(name, each)), None)
        shape = self.record if source == "record" else self.answer
        if not source or not rest or shape is None:
            return False
        names, first = PathType.of(shape).names, rest.partition(".")[0].partition("[")[0]
        if first in names or any(rest.startswith(known) for known in names if "." in known):
            return True
        if name != source or rest[0].isspace():
            return False
        return bool(nearest(first, names, cutoff=0.75) or shape.member(first) or (first == "*" and shape.items))

    def nearly_named(self, text: str) -> str | None:
        """The fact that a text names in another tool's way, or but for a slip at its first dot."""
        guesses = []
        if placeholder := _PLACEHOLDER.fullmatch(text):
            inner = "".join(filter(None, placeholder.groups()))
            guesses += [inner, f"record.{inner.removeprefix('input.')}"]
        for source in _SOURCES:
            rest = text.removeprefix(source)
            if rest != text and not rest[:1].isspace():  # with a space, it is only words
                guesses += [f"{source}.{path}" for path in (rest, rest[1:]) if len(path) > 2]
        return next(filter(self._is_declared, guesses), None)

    def _is_declared(self, text: str) -> bool:
        source, _, rest = text.partition(".")
        shape = {"record": self.record, "answer": self.answer}.get(source)
        return rest.partition(".")[0] in PathType.of(shape).names


NO_FACTS = FactPaths(None, None)


class OperandParser:
    """For one check."""

    def __init__(self, facts: FactPaths, op: Operator, subject: Path) -> None:
        self.facts, self.op, self.subject = facts, op, subject

    def parse(self, operand: Json) -> Json:
        takes, path_type = self.op.takes, self.subject.path_type
        if takes in ("values", "words") and isinstance(operand, list):
            items = [self._value(item, path_type) for item in operand]
            if slip := slip_in_list(operand, path_type):
                raise CheckError(f"{slip} {_AS_TEXT}")
            return items
        return self._value(operand, path_type.item() if takes == "item" else path_type, whole=True)

    def _value(self, operand: Json, path_type: PathType, *, whole: bool = False) -> Json:
        if isinstance(operand, dict) and not operand.keys() & set(path_type.names):
            if operand.keys() == {"literal"}:
                return operand["literal"]
            if operand.keys() & {"path", "sum"} and (not path_type.allows("object") or self._names_a_fact(operand)):
                return self._typed(self._long_form(operand), path_type, whole)
        if isinstance(operand, dict) and path_type.allows("object"):
            return {key: self._value(item, path_type.field(key)) for key, item in operand.items()}
        if isinstance(operand, list) and path_type.allows("array"):
            return [self._value(item, path_type.item(index)) for index, item in enumerate(operand)]
        if isinstance(operand, str) and self._is_fact(operand, path_type):
            return self._typed(FactOperand(self._path(operand)), path_type, whole)
        if isinstance(operand, str) and (slip := slip_in(operand, self.op, path_type)):
            raise CheckError(f"{slip} {_AS_TEXT}")
        return operand

    def _names_a_fact(self, operand: dict[str, Json]) -> bool:
        return any(isinstance(text, str) and self.facts.is_meant(text) for text in operand.values())

    def _is_fact(self, text: str, path_type: PathType) -> bool:
        """Text that may have been meant as a fact, and cannot be one, is refused."""
        is_choice = bool(path_type.choices) and is_enum_value(text, path_type.choices or [])
        if self.facts.is_meant(text):
            if self.op.takes == "pattern" or is_choice:
                raise CheckError(f"'{text}' names a fact, but would be read as text here. {_AS_TEXT}")
            return True
        if not is_choice and self.op.takes != "pattern" and _FACT_FORM.match(text):
            raise CheckError(f"'{text}' is no declared fact, so it would be read as text. Declare it. {_AS_TEXT}")
        if not is_choice and (meant := self.facts.nearly_named(text)):
            raise CheckError(f"'{text}' is nearly a fact. Did you mean '{meant}'? {_AS_TEXT}")
        return False

    def _path(self, text: Json) -> Path:
        if not isinstance(text, str):
            raise CheckError(f"{brief(text)} is no path. Write one such as record.total.")
        name, _, rest = text.partition(".")
        if name not in _SOURCES and (meant := next((each for each in _SOURCES if is_typo(name, each)), None)):
            raise CheckError(f"'{text}' is nearly a fact. Did you mean '{meant}.{rest}'? {_AS_TEXT}")
        try:
            return self.facts.path(text)
        except CheckError as error:
            raise CheckError(f"in '{text}', {error} {_AS_TEXT}") from None

    def _long_form(self, operand: dict[str, Json]) -> FactOperand:
        for key in operand.keys() - set(_LONG_FORM):
            raise CheckError(f"unknown key '{key}' in the operand. {suggest(key, _LONG_FORM)}")
        if ("path" in operand) == ("sum" in operand):
            raise CheckError("give the operand `path` or `sum`, and not both.")
        path = self._path(operand.get("path", operand.get("sum")))
        if "sum" in operand and not path.lists:
            raise CheckError(f"`sum` takes a path with `*`, such as record.items.*.price, not {path.text}.")
        if "plus_days" in operand:
            if operand.keys() != {"path", "plus_days"} or not _may_be_instant(path.path_type):
                raise CheckError(f"`plus_days` goes alone with a `path` to a date. {_is_words(path)}.")
        elif operand.keys() != {"path"} and not path.path_type.allows(*_NUMBERS):
            raise CheckError(f"`sum`, `times` and `plus` take numbers. {_is_words(path)}.")
        arithmetic = tuple((name, self._term(name, operand[name])) for name in ARITHMETIC if name in operand)
        return FactOperand(path, "sum" if "sum" in operand else None, arithmetic, "plus_days" in operand)

    def _term(self, name: str, term: Json) -> float | FactOperand:
        if is_number(term) and (name != "plus_days" or kind(term) == "integer"):
            return term  # type: ignore[no-any-return]
        if isinstance(term, str) and (path := self._path(term)).path_type.allows(*_NUMBERS):
            return FactOperand(path)
        wanted = "a whole number" if name == "plus_days" else "a number"
        raise CheckError(f"`{name}` takes {wanted} or a path to one, not {brief(term)}.")

    def _typed(self, fact: FactOperand, subject: PathType, whole: bool) -> FactOperand:
        """Refuse a fact that could never be compared, and settle how it is."""
        takes, own = self.op.takes, fact.path.path_type
        is_itself = (fact.path.source, fact.path.steps) == (self.subject.source, self.subject.steps)
        if is_itself and whole and not (fact.gather or fact.arithmetic) and takes in ("value", "bound"):
            raise CheckError(f"this compares {fact.path.text} with itself. Name the other fact.")
        if whole and takes in ("values", "words"):
            is_list = bool(fact.path.lists) or "array" in own.types
            if fact.gather or fact.arithmetic or not (is_list or takes == "words"):
                raise CheckError(f"this takes a path to a list. {_is_words(fact.path)}. For one value, use `equals`.")
            if is_list:
                fact, own = replace(fact, gather="list"), own if fact.path.lists else own.item()
        if takes in ("words", "count"):
            if not own.allows(*(("string",) if takes == "words" else _NUMBERS)):
                raise CheckError(f"this takes {'text' if takes == 'words' else 'a number'}. {_is_words(fact.path)}.")
            return fact
        numbers = subject.allows(*_NUMBERS) and own.allows(*_NUMBERS) and not fact.is_instant
        dates = _may_be_instant(subject) and _may_be_instant(own)
        shared = (set(subject.types) & set(own.types)) - {"null"} or not (subject.types and own.types)
        calculated = bool(fact.arithmetic) or fact.gather == "sum"
        if not (
            numbers
            or (dates and (fact.is_instant or not calculated))
            or (takes != "bound" and shared and not calculated)
        ):
            kinds = "two numbers or two dates" if takes == "bound" else "values of one type"
            raise CheckError(f"this compares {kinds}. The field is {_type_words(subject)}. {_is_words(fact.path)}.")
        dated = dates and not numbers and (takes == "bound" or (_is_dated(subject) and _is_dated(own)))
        return replace(fact, is_instant=True) if dated and not fact.gather else fact


def _formats(path_type: PathType) -> set[str | None]:
    return {leaf.keywords.get("format") for leaf in path_type.leaves if "string" in leaf.types}


def _is_dated(path_type: PathType) -> bool:
    return bool(_formats(path_type) & {"date", "date-time"})


def _may_be_instant(path_type: PathType) -> bool:
    return not path_type.types or (bool(_formats(path_type) & {None, "date", "date-time"}) and not path_type.choices)


def _type_words(path_type: PathType) -> str:
    return "a date" if _is_dated(path_type) else path_type.type_words


def _is_words(path: Path) -> str:
    return f"The fact {path.text} is {_type_words(path.path_type)}"

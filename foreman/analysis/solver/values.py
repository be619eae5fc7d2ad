"""A record and an answer as unknowns.

A text is a number that stands for its composed form (NFC), and all that checks can ask of it are functions of that
number. A schema reads it as it is spelt. A list is its length and its first few items: `lists.py` says why a few are
enough.
"""

import sys
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import z3

from foreman.checks.operators import for_mentions
from foreman.checks.paths import EACH, Source
from foreman.checks.scalars import as_decimal, instant, is_date_alone, parse_instant
from foreman.checks.text import composed, readable
from foreman.files.values import Json, Steps, is_empty, kind
from foreman.schemas.canonical import layout_text
from foreman.schemas.shape import Shape

Term: TypeAlias = Any  # of z3
Place: TypeAlias = tuple[Source, Steps]

MISSING, NULL, BOOLEAN, NUMBER, STRING, ARRAY, OBJECT = range(7)
KINDS = {
    "null": NULL,
    "boolean": BOOLEAN,
    "integer": NUMBER,
    "number": NUMBER,
    "string": STRING,
    "array": ARRAY,
    "object": OBJECT,
}
DAY = 86_400
EPOCH = datetime(2026, 1, 1, tzinfo=UTC)
# How much an example is spoilt when a wish of each kind is not met.
TIDY, PLAIN, WRITABLE = range(3)


def real(number: float) -> Term:
    return z3.RealVal(format(as_decimal(number), "f"))


@cache
def _largest() -> Term:
    return real(sys.float_info.max)


def is_finite(number: Term) -> Term:
    """Past this, a number is no JSON value, and a calculation is unknown."""
    return z3.And(number <= _largest(), number >= -_largest())


def seconds(text: str) -> float:
    when = instant(text)
    return (when - EPOCH).total_seconds() if when else 0


@dataclass(eq=False)
class Value:
    """Only the part that its `kind` names means anything."""

    name: str
    kind: Term
    flag: Term
    number: Term
    text: Term


@dataclass(eq=False)
class Node(Value):
    """The value at one place in the record or the answer."""

    place: Place  # with `*` for each index
    length: Term
    has_other_keys: Term
    is_empty_object: Term
    is_composed: Term  # its text is spelt in NFC
    members: dict[str, "Node"] = field(default_factory=dict)
    items: list["Node"] = field(default_factory=list)
    asked: set[str] = field(default_factory=set)  # the properties of its text that matter
    examples: list[tuple[Term, Json]] = field(default_factory=list)  # to use where the condition holds


@dataclass(frozen=True)
class TextProperty:
    function: Term
    of: Callable[[str], Any]  # its true value
    example: str = ""  # text that has it


class Instant(NamedTuple):
    """A text, read as a date or a date-time."""

    is_valid: Term
    seconds: Term  # from EPOCH
    has_zone: Term
    is_date: Term


class Unknowns:
    def __init__(self, slots: Callable[[Place], int], *, fields_vary: bool) -> None:
        """With `fields_vary`, each side keeps other fields of an answer, as pydantic drops those it does not know."""
        self.slots, self.fields_vary = slots, fields_vary
        self.axioms: list[Term] = []
        self.wishes: list[tuple[int, Term]] = []
        self.nodes: list[Node] = []
        self.texts: dict[str, int] = {}
        self.properties: dict[str, TextProperty] = {}
        self._opaque: dict[Hashable, Term] = {}
        self.roots = {source: self._node((source, ())) for source in ("record", "answer")}

    def _node(self, place: Place) -> Node:
        name = f"n{len(self.nodes)}"
        parts = z3.Int(f"{name}.kind"), z3.Bool(f"{name}.flag"), z3.Real(f"{name}.number"), z3.Int(f"{name}.text")
        has_other_keys, is_empty_object, is_composed = z3.Bools(f"{name}.others {name}.empty {name}.composed")
        node = Node(name, *parts, place, z3.Int(f"{name}.length"), has_other_keys, is_empty_object, is_composed)
        self.nodes.append(node)
        self.axioms.append(z3.And(node.kind >= MISSING, node.kind <= OBJECT, node.length >= 0, is_finite(node.number)))
        return node

    def member(self, node: Node, name: str) -> Node:
        if name not in node.members:
            node.members[name] = inner = self._node((node.place[0], (*node.place[1], name)))
            self.axioms.append(z3.Or(node.kind == OBJECT, inner.kind == MISSING))
        return node.members[name]

    def items(self, node: Node) -> list[Node]:
        """One that is missing lies past the end of the list."""
        for index in range(len(node.items), self.slots(node.place)):
            node.items.append(self._node((node.place[0], (*node.place[1], EACH))))
            self.axioms.append((node.items[-1].kind != MISSING) == z3.And(node.kind == ARRAY, node.length > index))
        return node.items

    def opaque(self, *key: Hashable, sort: Callable[[str], Term] = z3.Bool) -> Term:
        """Something that is not modelled. It may go either way, but the same way wherever it is asked."""
        if key not in self._opaque:
            self._opaque[key] = sort(f"opaque{len(self._opaque)}")
        return self._opaque[key]

    def constant(self, value: Json) -> Value:
        name = kind(value)
        text = self.texts.setdefault(composed(value), len(self.texts)) if name == "string" else -1
        number = real(value if KINDS[name] == NUMBER else 0)
        return Value(repr(value), z3.IntVal(KINDS[name]), z3.BoolVal(value is True), number, z3.IntVal(text))

    def ask(self, value: Value, name: str, of: Callable[[str], Any], example: str = "") -> Term:
        """A property of a value's text."""
        if name not in self.properties:
            sort = {bool: z3.BoolSort, int: z3.IntSort}.get(type(of("2026-01-01")), z3.RealSort)()
            self.properties[name] = TextProperty(
                z3.Function(f"p{len(self.properties)}", z3.IntSort(), sort), of, example
            )
        if isinstance(value, Node):
            value.asked.add(name)
        return self.properties[name].function(value.text)

    def is_blank(self, value: Value) -> Term:
        return self.ask(value, "blank", is_empty)

    def characters(self, value: Value) -> Term:
        return self.ask(value, "characters", lambda text: len(composed(text)))

    def words(self, value: Value) -> Term:
        return self.ask(value, "words", lambda text: len(readable(text).split()))

    def mentions(self, value: Value, word: str) -> Term:
        folded = for_mentions(word)
        return self.ask(value, f"mentions {folded}", lambda text: folded in for_mentions(text), word)

    def is_empty(self, node: Node, shapes: tuple[Shape, ...]) -> Term:
        varies = self.fields_vary and node.place[0] == "answer"
        has_no_members = self.opaque(node.name, "is empty", layout_text(shapes)) if varies else node.is_empty_object
        return z3.Or(
            node.kind <= NULL,
            z3.And(node.kind == STRING, self.is_blank(node)),
            z3.And(node.kind == ARRAY, node.length == 0),
            z3.And(node.kind == OBJECT, has_no_members),
        )

    def instant(self, value: Value) -> Instant:
        return Instant(
            is_valid=self.ask(value, "instant", lambda text: parse_instant(text) is not None),
            seconds=self.ask(value, "seconds", lambda text: float(seconds(text))),
            has_zone=self.ask(value, "zoned", lambda text: bool((when := parse_instant(text)) and when.tzinfo)),
            is_date=self.ask(value, "date", lambda text: parse_instant(text) is not None and is_date_alone(text)),
        )

    def close(self) -> None:
        """Add what is true of every value, once all have been made."""
        for node in list(self.nodes):
            self._relate_text(node)
            self._relate_members(node)
            is_number = node.kind == NUMBER
            self.wishes += [
                (TIDY, z3.Implies(is_number, z3.And(z3.IsInt(node.number), node.number >= 0, node.number <= 10_000))),
                (WRITABLE, z3.Implies(is_number, z3.IsInt(node.number * 10_000))),
                (TIDY, node.length == 1),
                (WRITABLE, node.length <= max(len(node.items), 1)),
                (PLAIN, z3.Not(node.has_other_keys)),
                (WRITABLE, node.is_composed),
            ]
        for each in self.properties.values():
            for text, number in self.texts.items():
                value = each.of(text)
                self.axioms.append(each.function(number) == (real(value) if isinstance(value, float) else value))

    def _relate_members(self, node: Node) -> None:
        """In an answer, a member that is null counts as left out."""
        in_record = node.place[0] == "record"
        none = z3.And([member.kind <= (MISSING if in_record else NULL) for member in node.members.values()])
        self.axioms.append(
            z3.Implies(node.is_empty_object, z3.And(none, z3.Not(node.has_other_keys) if in_record else True))
        )
        self.axioms.append(z3.Implies(z3.And(none, z3.Not(node.has_other_keys)), node.is_empty_object))

    def _relate_text(self, node: Node) -> None:
        if not node.asked:
            return
        blank = self.is_blank(node)
        self.wishes.append((PLAIN, z3.Not(blank)))
        words = {
            name.removeprefix("mentions "): self.properties[name].function(node.text)
            for name in node.asked
            if name.startswith("mentions ")
        }
        for word, is_mentioned in words.items():
            self.axioms += [z3.Implies(is_mentioned, other) for part, other in words.items() if part in word]
            self.axioms.append(z3.Not(z3.And(is_mentioned, blank)))
        if "characters" in node.asked:
            self.axioms.append(self.characters(node) >= z3.If(blank, 0, 1))
            self.wishes.append((PLAIN, z3.And(self.characters(node) >= 12, self.characters(node) <= 500)))
        if "words" in node.asked:
            self.axioms.append(z3.If(blank, self.words(node) == 0, self.words(node) >= 1))
            self.wishes.append((PLAIN, self.words(node) <= 500))
        if "instant" in node.asked:
            is_instant, at, zoned, is_date = self.instant(node)
            self.axioms += [
                z3.Not(z3.And(is_instant, blank)),
                z3.Implies(is_date, z3.And(is_instant, z3.Not(zoned), z3.IsInt(at / DAY))),
            ]
            self.wishes += [(PLAIN, is_instant), (TIDY, is_date), (TIDY, z3.And(at >= 0, at < 365 * DAY))]
            self.wishes += [(WRITABLE, z3.And(z3.IsInt(at), at > -700_000 * DAY, at < 2_900_000 * DAY))]


def has_type(value: Value, types: tuple[str, ...]) -> Term:
    whole = z3.IsInt(value.number) if "number" not in types else True
    return z3.Or(
        [z3.And(value.kind == NUMBER, whole) if name == "integer" else value.kind == KINDS[name] for name in types]
    )


def is_usable(value: Value, types: tuple[str, ...]) -> Term:
    return has_type(value, tuple(name for name in types if name != "null")) if types else value.kind > NULL


def is_same_scalar(left: Value, right: Value) -> Term:
    parts = (
        (BOOLEAN, left.flag == right.flag),
        (NUMBER, left.number == right.number),
        (STRING, left.text == right.text),
    )
    return z3.And(left.kind == right.kind, z3.Or([z3.And(left.kind == kind, is_same) for kind, is_same in parts]))

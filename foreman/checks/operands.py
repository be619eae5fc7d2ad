"""Operands that are facts of the record or the answer, and their values."""

import decimal
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property, reduce
from typing import NamedTuple

from foreman.checks.membership import IndexedList
from foreman.checks.paths import EACH, Indexes, Path, Source, at_items
from foreman.checks.scalars import DecimalNumber, as_decimal, is_date_alone, parse_instant
from foreman.files.document import NOWHERE
from foreman.files.values import Json, Steps, has_type, is_number, kind, lookup
from foreman.schemas.shape import Shape

ARITHMETIC = {"times": "× {}", "plus": "+ {}", "plus_days": "+ {} days"}  # in the order that they are applied
# Within these no result leaves the calendar. Otherwise, moving a bound would loosen a Gate for the year 1.
DAYS_FROM, MOST_DAYS = (datetime(1000, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)), 300_000
_INSTANT = Shape(NOWHERE, parts=[{"format": "date-time"}])  # as a moved date is, whatever its field says
_EXACT = decimal.Context(prec=2000)  # room for every digit of any numbers that JSON data may hold


@dataclass(frozen=True, eq=False, repr=False)
class FactOperand:
    path: Path
    gather: str | None = None  # what becomes of a path with `*`: "sum", "list", or None for the item at hand
    arithmetic: "tuple[tuple[str, float | FactOperand], ...]" = ()
    is_instant: bool = False  # compared as a date or a date-time, not as text

    def __repr__(self) -> str:
        words = [f"the sum of {self.path.text}" if self.gather == "sum" else self.path.text]
        return " ".join(words + [ARITHMETIC[name].format(term) for name, term in self.arithmetic]).replace("+ -", "- ")

    @cached_property
    def paths(self) -> tuple[Path, ...]:
        inner = (path for _, term in self.arithmetic if isinstance(term, FactOperand) for path in term.paths)
        return (self.path, *inner)

    @cached_property
    def item_paths(self) -> tuple[Path, ...]:
        """Those of its paths that are read one item at a time."""
        inner = [path for _, term in self.arithmetic if isinstance(term, FactOperand) for path in term.item_paths]
        return (*([] if self.gather or not self.path.lists else [self.path]), *inner)


def facts_in(operand: Json) -> Iterator[FactOperand]:
    """An operand may be a fact, or a list or a mapping with facts in it."""
    if isinstance(operand, FactOperand):
        yield operand
    elif isinstance(operand, dict | list):
        for item in operand.values() if isinstance(operand, dict) else operand:
            yield from facts_in(item)


def shapes_of(operand: Json) -> tuple[Shape, ...]:
    """What the schemas say of the facts in an operand."""
    if isinstance(operand, FactOperand):
        own = operand.path.path_type.shapes
        if operand.gather == "list" and operand.path.lists:
            return (Shape(NOWHERE, items=Shape(NOWHERE, options=list(own))),)
        return (*own, _INSTANT) if operand.is_instant else own
    if not any(facts_in(operand)):
        return ()

    def either(part: Json) -> Shape:
        return Shape(NOWHERE, options=list(shapes_of(part)))

    if isinstance(operand, dict):
        return (Shape(NOWHERE, fields={key: either(item) for key, item in operand.items()}),)
    return (Shape(NOWHERE, prefix=list(map(either, operand))),)


class Resolved(NamedTuple):
    """An operand's value. With anything `unknown`, the value means nothing."""

    value: Json
    read: dict[str, Json]  # by path
    unknown: tuple[str, ...]


@dataclass
class Scope:
    """What checks may read."""

    record: Json
    answer: Json
    conforms: bool = True  # if it does, a field that the answer lacks is null
    _gathered: dict[FactOperand, tuple[Json, Json]] = field(default_factory=dict)
    _indexed: dict[int, IndexedList] = field(default_factory=dict)

    def find(self, source: Source, steps: Steps) -> list[Json]:
        """The value in a list of one, or an empty list if it is missing."""
        if source == "record":
            return lookup(self.record, steps)
        return lookup(self.answer, steps) or ([None] if self.conforms else [])

    def indexed(self, items: Json) -> Json:
        """A list of the record or the answer, ready to be searched for many values."""
        if isinstance(items, list) and id(items) not in self._indexed:
            self._indexed[id(items)] = IndexedList(items)
        return self._indexed.get(id(items), items)

    def resolve(self, operand: Json, indexes: Indexes = ()) -> Resolved:
        read: dict[str, Json] = {}
        unknown: list[str] = []

        def value_of(part: Json) -> Json:
            if isinstance(part, dict):
                return {key: value_of(item) for key, item in part.items()}
            if not isinstance(part, FactOperand):
                return [value_of(item) for item in part] if isinstance(part, list) else part
            name = part.path.text if part.gather else part.path.text_at(indexes)
            read[name], value = self._gather(part) if part.gather else self._one(part.path, indexes)
            terms = [(step, value_of(term)) for step, term in part.arithmetic]
            if all(term is not None for _, term in terms):
                value = reduce(_calculate, terms, value)
                if value is None or (part.is_instant and not parse_instant(value)):
                    unknown.append(name)
            return None if unknown else value

        return Resolved(value_of(operand), read, tuple(unknown))

    def _one(self, path: Path, indexes: Indexes) -> tuple[Json, Json]:
        """What is there; and the same, or None if it cannot be used."""
        found = next(iter(self.find(path.source, at_items(path.steps or (), indexes))), None)
        return found, found if is_usable(found, path.path_type.types) else None

    def _gather(self, operand: FactOperand) -> tuple[Json, Json]:
        """Worked out once, however many items are compared with it."""
        if operand not in self._gathered:
            path = operand.path
            if path.lists:
                found = _every_item(self.record if path.source == "record" else self.answer, path.steps or ())
            else:
                found = self._one(path, ())[1]
            types = (path.path_type if path.lists else path.path_type.item()).types
            value: Json = None
            if isinstance(found, list) and all(is_usable(item, types) for item in found):
                value = _total(found) if operand.gather == "sum" else IndexedList(found)
            self._gathered[operand] = found, value
        return self._gathered[operand]


def is_usable(value: Json, types: tuple[str, ...]) -> bool:
    """Whether a fact is known: there, not null, and of its declared type."""
    return value is not None and kind(value) != "other" and (not types or has_type(value, types))


def _every_item(value: Json, steps: Steps) -> list[Json]:
    """With a null for whatever is missing on the way, a whole list included."""
    first = next((position for position, step in enumerate(steps) if step is EACH), len(steps))
    found = next(iter(lookup(value, steps[:first])), None)
    if first == len(steps):
        return [found]
    return (
        [each for item in found for each in _every_item(item, steps[first + 1 :])]
        if isinstance(found, list)
        else [None]
    )


def _total(terms: list[Json]) -> Json:
    if not all(map(is_number, terms)):
        return None
    return _number(reduce(_EXACT.add, map(as_decimal, terms), decimal.Decimal(0)))


def _number(exact: decimal.Decimal) -> Json:
    number = DecimalNumber(exact)
    if not is_number(number):
        return None
    return int(exact) if exact == exact.to_integral_value() else number


def _calculate(value: Json, step: tuple[str, Json]) -> Json:
    name, term = step
    if name != "plus_days":
        calculate = _EXACT.multiply if name == "times" else _EXACT.add
        return _number(calculate(as_decimal(value), as_decimal(term))) if is_number(value) and is_number(term) else None
    if not (start := parse_instant(value)) or kind(term) != "integer" or abs(term) > MOST_DAYS:
        return None
    if not DAYS_FROM[0] <= start.replace(tzinfo=start.tzinfo or UTC) < DAYS_FROM[1]:
        return None
    end = start + timedelta(days=term)
    return (end.date() if is_date_alone(value) else end).isoformat()

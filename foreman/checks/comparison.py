"""Equality and order, for JSON values and for those that stand for a Decimal or a date-time."""

import re
from collections.abc import Hashable
from datetime import UTC, datetime
from decimal import Decimal, InvalidOperation
from functools import cached_property

from foreman.checks.text import composed
from foreman.files.values import Json, is_number


class DecimalNumber(float):
    """A Decimal among JSON values. It is written as a number, and compared with all its digits."""

    exact: Decimal

    def __new__(cls, exact: Decimal) -> "DecimalNumber":
        self = super().__new__(cls, "nan" if exact.is_nan() else exact)
        self.exact = exact
        return self

    def __getnewargs__(self) -> tuple[Decimal]:  # type: ignore[override]
        return (self.exact,)


class DateTimeText(str):
    """A datetime among JSON values. It equals any spelling of the same moment."""


def as_decimal(number: float) -> Decimal:
    """The number as it was written: 0.1 is a tenth."""
    return (
        number.exact
        if isinstance(number, DecimalNumber)
        else Decimal(repr(number) if isinstance(number, float) else number)
    )


def comparable(left: float, right: float) -> tuple[Json, Json]:
    exact = isinstance(left, DecimalNumber) or isinstance(right, DecimalNumber)
    return (as_decimal(left), as_decimal(right)) if exact else (left, right)


def parse_moment(value: Json) -> datetime | None:
    """An ISO date or date-time, with a zone only if it has one. A date alone is its midnight."""
    if not isinstance(value, str) or not re.match(r"\d{4}-\d\d-\d\d", value):
        return None
    try:
        return datetime.fromisoformat(value.upper())
    except ValueError:
        return None


def moment(value: Json) -> datetime | None:
    """`parse_moment`, where no zone means UTC."""
    parsed = parse_moment(value)
    return parsed.replace(tzinfo=UTC) if parsed and not parsed.tzinfo else parsed


def is_date_alone(text: str) -> bool:
    return len(text) == len("2026-08-19")


def equal(left: Json, right: Json) -> bool:
    """As in JSON, `true` is not `1`. How an accent is encoded does not count."""
    if type(left) is str and type(right) is str:
        return left == right or bool(composed(left) == composed(right))
    if isinstance(left, dict) and isinstance(right, dict):
        left, right = ({composed(key): item for key, item in side.items()} for side in (left, right))
        return bool(left.keys() == right.keys()) and all(equal(item, right[key]) for key, item in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(equal, left, right))
    if isinstance(left, DateTimeText) or isinstance(right, DateTimeText):
        return parse_moment(left) == parse_moment(right)
    if isinstance(left, DecimalNumber) or isinstance(right, DecimalNumber):
        return _decimal_or_none(left) == _decimal_or_none(right)
    return isinstance(left, bool) == isinstance(right, bool) and bool(left == right)


def _decimal_or_none(value: Json) -> Decimal | None:
    """Text counts, since JSON carries a Decimal as either."""
    try:
        found = Decimal(value) if isinstance(value, str) else as_decimal(value) if is_number(value) else None
    except InvalidOperation:
        return None
    return found if found is not None and found.is_finite() else None


class ValueList(list[Json]):
    """A list that is searched many times. It must not change after the first search."""

    @cached_property
    def _index(self) -> tuple[set[Hashable], list[Json]]:
        keys = [(_key(item), item) for item in self]
        return {key for key, _ in keys if key}, [item for key, item in keys if not key]

    def has(self, value: Json) -> bool:
        keys, others = self._index
        key = _key(value)
        return key in keys or any(equal(value, item) for item in (others if key else self))


def _key(value: Json) -> Hashable:
    return (type(value) is bool, composed(value)) if type(value) in (str, int, float, bool, type(None)) else None


def is_among(value: Json, values: list[Json]) -> bool:
    return values.has(value) if isinstance(values, ValueList) else any(equal(value, other) for other in values)


def has_fields(item: Json, wanted: Json) -> bool:
    """Whether an item is the one wanted, where a mapping names only some of its fields."""
    if not (isinstance(wanted, dict) and wanted and isinstance(item, dict)):
        return equal(item, wanted)
    item = {composed(key): value for key, value in item.items()}
    return all(has_fields(item.get(composed(key)), value) for key, value in wanted.items())


def may_have_fields(item: Json, wanted: Json) -> bool:
    """`has_fields`, where what is missing, null or of another type might have been anything."""
    if isinstance(wanted, dict) and wanted and isinstance(item, dict):
        return all(may_have_fields(item.get(key), value) for key, value in wanted.items())
    return (item is None and wanted is not None) or has_fields(item, wanted)

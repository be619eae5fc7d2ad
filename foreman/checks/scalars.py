"""Numbers and instants: the value that a spelling stands for."""

import re
from datetime import UTC, datetime
from decimal import Decimal

from foreman.files.values import Json

LOOKS_LIKE_A_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


class DecimalNumber(float):
    """A Decimal among JSON values. It is written as a number, and compared with all its digits."""

    exact: Decimal

    def __new__(cls, exact: Decimal) -> "DecimalNumber":
        self = super().__new__(cls, "nan" if exact.is_nan() else exact)
        self.exact = exact
        return self

    def __getnewargs__(self) -> tuple[Decimal]:  # type: ignore[override]
        return (self.exact,)


def as_decimal(number: float) -> Decimal:
    """The number as it was written: 0.1 is a tenth."""
    if isinstance(number, DecimalNumber):
        return number.exact
    return Decimal(repr(number) if isinstance(number, float) else number)


def parse_instant(value: Json) -> datetime | None:
    """An ISO date or date-time, with a zone only if it has one. A date alone is its midnight."""
    if not isinstance(value, str) or not LOOKS_LIKE_A_DATE.match(value):
        return None
    try:
        return datetime.fromisoformat(value.upper())
    except ValueError:
        return None


def instant(value: Json) -> datetime | None:
    """`parse_instant`, where no zone means UTC."""
    parsed = parse_instant(value)
    return parsed.replace(tzinfo=UTC) if parsed and not parsed.tzinfo else parsed


def is_date_alone(text: str) -> bool:
    return len(text) == len("2026-08-19")

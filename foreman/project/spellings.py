"""Numbers and dates, as people and spreadsheets write them in a cell."""

import contextlib
import re
from datetime import UTC, date, datetime
from typing import NamedTuple

from foreman.checks.path_types import CheckError
from foreman.checks.scalars import parse_instant
from foreman.files.tables import loose
from foreman.files.values import Json, brief

NUMBER = re.compile(r"[-+]?(?:[0-9]{1,300}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?")
_NAMED_MONTHS = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")


class NoDateError(CheckError):
    """As against a text that could be two."""


class _Convention(NamedTuple):
    """A way to write a number."""

    pattern: str
    thousands: str
    decimal: str


_PLAIN = _Convention(NUMBER.pattern, "", ".")
_DECIMAL_COMMA = _Convention(NUMBER.pattern.replace(r"\.", ","), "", ",")
_COMMA_GROUPS = _Convention(r"[-+]?[1-9][0-9]{0,2}(?:[, ][0-9]{3})+(?:\.[0-9]+)?", ", ", ".")
_POINT_GROUPS = _Convention(r"[-+]?[1-9][0-9]{0,2}(?:[. ][0-9]{3})+(?:,[0-9]+)?", ". ", ",")
_SURE_COMMA_GROUPS = _COMMA_GROUPS._replace(pattern=rf"(?![-+]?[0-9]+,[0-9]+\Z){_COMMA_GROUPS.pattern}")
_STRAY_COMMA = _Convention(r"[-+]?[0-9]{1,300},[0-9]{1,300}", ",", ".")
# By what divides the file's cells. A cell that two of them read differently is refused.
_CONVENTIONS = {
    ";": (_PLAIN, _DECIMAL_COMMA, _POINT_GROUPS, _SURE_COMMA_GROUPS),
    "\t": (_PLAIN, _DECIMAL_COMMA, _COMMA_GROUPS),
    ",": (_PLAIN, _DECIMAL_COMMA, _COMMA_GROUPS, _STRAY_COMMA),
}


def read_number(cell: str, delimiter: str | None) -> Json:
    text = loose(cell).replace("\u2212", "-")
    readings = {
        text.translate(str.maketrans(decimal, ".", thousands))
        for pattern, thousands, decimal in _CONVENTIONS.get(delimiter or ",", _CONVENTIONS[","])
        if re.fullmatch(pattern, text)
    }
    if len(readings) > 1:
        raise CheckError(
            f"{brief(cell)} could be {' or '.join(sorted(readings))}. Use a decimal point, and no thousands mark."
        )
    if not readings:
        raise CheckError(f"{brief(cell)} is not a number. Write it with no unit or currency.")
    number = readings.pop()
    if number.lstrip("+-").isdigit():
        return int(number)
    return int(float(number)) if float(number).is_integer() else float(number)


def read_instant(cell: str, kind: str) -> str:
    if kind == "date-time" or parse_instant(cell):
        if not parse_instant(cell):
            raise NoDateError(f"{brief(cell)} is not an ISO date-time. Write it as 2026-08-19T16:30:00Z.")
        return re.sub(r"[ T]00:00(:00)?$", "", cell) if kind == "date" else cell.replace(" ", "T", 1)
    days = set()
    for layout in _NAMED_MONTHS:
        with contextlib.suppress(ValueError):
            days.add(datetime.strptime(re.sub("[-, ]+", " ", cell), layout).date().isoformat())
    if short := re.fullmatch(r"([0-9]{1,2}-[A-Za-z]{3})-([0-9]{2})", cell):
        # Excel's own layout. It puts the years from 30 into the last century, and POSIX those from 69.
        for century in {19 if int(short[2]) >= pivot else 20 for pivot in (30, 69)}:
            with contextlib.suppress(ValueError):
                days.add(datetime.strptime(f"{short[1]}-{century}{short[2]}", "%d-%b-%Y").date().isoformat())
    if written := re.fullmatch(r"([0-9]{1,4})([./-])([0-9]{1,2})\2([0-9]{1,4})", cell):
        first, second, third = written[1], written[3], written[4]
        orders = (
            [(first, second, third)]
            if len(first) == 4
            else [(third, second, first)] + ([(third, first, second)] if written[2] != "." else [])
        )
        for year, month, day in (order for order in orders if len(order[0]) == 4):
            try:
                days.add(date(int(year), int(month), int(day)).isoformat())
            except ValueError:
                continue
    if len(days) != 1:
        found = f"could be {' or '.join(sorted(days))}" if days else "is not a date"
        raise (CheckError if days else NoDateError)(
            f"{brief(cell)} {found}. Write dates as 2026-08-19, or give the column a date_format, such as '%d/%m/%Y'."
        )
    return days.pop()


def read_date_label(text: str, kind: str, layout: str | None) -> str:
    """For `like`, in JSON. A text that is no date, such as YYYY-MM-DD, stays as the file has it."""
    if layout and re.search("[0-9]", text):
        return in_date_format(text.strip(), kind, layout)
    try:
        return read_instant(text.strip(), kind)
    except NoDateError:
        return text


def is_date_format(layout: str) -> bool:
    """Whether it keeps a date whole."""
    day = datetime(2026, 11, 23, tzinfo=UTC)
    try:
        return datetime.strptime(day.strftime(layout), layout).date() == day.date()
    except (ValueError, re.error):
        return False


def in_date_format(cell: str, kind: str, layout: str) -> str:
    try:
        found = datetime.strptime(cell, layout)
    except ValueError:
        raise CheckError(f"{brief(cell)} does not fit the `date_format` {layout}. Mend the one or the other.") from None
    if kind == "date-time" and found.tzinfo is None:
        raise CheckError(f"{brief(cell)} has no zone, which a date-time needs. Give it one, and `date_format` a %z.")
    return found.date().isoformat() if kind == "date" else found.isoformat()

"""A dataset's rows as CSV, for a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from foreman.cases.scenario import Dataset, DatasetRow
from foreman.files.values import Json, compact, printable, word
from foreman.run.results import RowResult

CSV_OPENING = "\ufeffid,line,status,reason,gate,wrong release,"  # the mark makes Excel read it as UTF-8
_FORMULA = re.compile(r"\s*[=+@\uff1d\uff0b\uff0d\uff20-]|[\t\r\n]")
_BATCH = 1000


def _cell(value: Json) -> str:
    """A spreadsheet would run text that begins as a formula does."""
    text = "" if value is None else printable(word(value))
    return f"'{text}" if isinstance(value, str) and _FORMULA.match(value) else text


def rows_csv(dataset: Dataset, judged: Sequence[RowResult]) -> Iterator[bytes]:
    labels, classified = list(dataset.rows[0].expected), [path.text for path in dataset.classified]
    header = [
        *(f"expected {name}" for name in labels),
        *(f"got {name}" for name in classified),
        "input",
        "answer",
        "detail",
    ]
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    buffer.write(CSV_OPENING)
    writer.writerow(map(_cell, header))
    for number, (asked, row) in enumerate(zip(dataset.rows, judged, strict=True), 1):
        own = (row.id, row.line, row.status, row.reason, row.gate, row.wrong_release)
        got = row.got or [None] * len(classified)
        writer.writerow([*map(_cell, (*own, *row.expected.values(), *got, input_words(asked), row.answer, row.detail))])
        if not number % _BATCH or number == len(dataset.rows):
            yield buffer.getvalue().encode(errors="backslashreplace")
            buffer.seek(0)
            buffer.truncate()


def input_words(row: DatasetRow) -> str:
    """An input that is one text, or a mapping of one, is shown as that text."""
    record = row.input
    only = next(iter(record.values())) if isinstance(record, dict) and len(record) == 1 else record
    return only if isinstance(only, str) else compact(record)

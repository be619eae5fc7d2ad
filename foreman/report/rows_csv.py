"""A dataset's rows as CSV, for a spreadsheet."""

import csv
import io
import json
import re
from collections.abc import Iterator

from foreman.cases.case import Case
from foreman.cases.chains import hand_overs
from foreman.cases.scenario import Scenario
from foreman.files.values import Json, compact, printable, word
from foreman.metrics.classes import Classes
from foreman.metrics.metric import RowResult
from foreman.run.results import DatasetResult

CSV_OPENING = "\ufeffid,line,status,reason,gate,wrong release,"  # the mark makes Excel read it as UTF-8
_FORMULA = re.compile(r"\s*[=+@\uff1d\uff0b\uff0d\uff20-]|[\t\r\n]")


def _cell(value: Json) -> str:
    """A spreadsheet would run text that begins as a formula does."""
    text = "" if value is None else printable(word(value))
    return f"'{text}" if isinstance(value, str) and _FORMULA.match(value) else text


def rows_csv(scenario: Scenario, judged: DatasetResult) -> Iterator[bytes]:
    assert scenario.dataset is not None
    labels = list(judged.rows[0].expected)
    classified = [name for metric in scenario.dataset.metrics if isinstance(metric, Classes) for name in metric.fields]
    header = [*(f"expected {name}" for name in labels), *(f"got {name}" for name in classified)]
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    buffer.write(CSV_OPENING)
    writer.writerow(map(_cell, (*header, "input", "answer", "detail")))
    for index, (row, answered) in enumerate(zip(judged.rows, judged.observed["fields"], strict=True)):
        own = (row.id, row.line, row.status, row.reason, row.gate, row.wrong_release)
        compared = (*map(row.expected.get, labels), *map(answered.get, classified))
        writer.writerow(map(_cell, (*own, *compared, input_words(scenario.case(index)), _answer_text(row), row.detail)))
        yield buffer.getvalue().encode(errors="backslashreplace")
        buffer.seek(0)
        buffer.truncate()


def _answer_text(row: RowResult) -> str:
    return compact({step.name: json.loads(step.answer) for step in row.steps}) if row.steps else row.answer


def input_words(case: Case) -> str:
    """What the row says and attaches, step by step."""
    said = []
    for step in case.steps:
        if step.input is not None and not any(hand_overs(step.input)):
            said.append(_record_words(step.input))
        said += [f"[{file.name}]" for file in step.attachments]
    return "\n".join(said)


def _record_words(record: Json) -> str:
    """An input that is one text, or a mapping of one, is shown as that text."""
    only = next(iter(record.values())) if isinstance(record, dict) and len(record) == 1 else record
    return only if isinstance(only, str) else compact(record)

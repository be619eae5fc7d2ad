"""A dataset's rows as CSV, for a spreadsheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

from foreman.cases.case_words import input_words
from foreman.cases.scenario import Scenario
from foreman.files.values import Json, printable, word
from foreman.metrics.tallies import CLASS, SURPLUS, TAG, Tally
from foreman.run.results import DatasetResult

CSV_OPENING = "\ufeffid,line,status,reason,gate,wrong release,"  # the mark makes Excel read it as UTF-8
_OUTCOME_WORDS = {"both_null": "both empty", SURPLUS: "invented"}
_FORMULA = re.compile(r"\s*[=+@\uff1d\uff0b\uff0d\uff20-]|[\t\r\n]")


def _cell(value: Json) -> str:
    """A spreadsheet would run text that begins as a formula does."""
    text = "" if value is None else printable(word(value))
    return f"'{text}" if isinstance(value, str) and _FORMULA.match(value) else text


def rows_csv(scenario: Scenario, judged: DatasetResult) -> Iterator[bytes]:
    assert scenario.dataset is not None
    observed: Sequence[Sequence[Tally]] = judged.observed["fields"]
    tallies = dict.fromkeys(chain.from_iterable(observed))
    classes = dict.fromkeys(each.field for each in tallies if each.kind == CLASS)
    compared = dict.fromkeys(each.field for each in tallies if each.kind not in (CLASS, TAG, SURPLUS))
    labels = dict.fromkeys(name for row in judged.rows for name in row.expected)
    labels |= dict.fromkeys(name for each in scenario.dataset.template.like_templates for name in each.by_name)
    labels |= classes
    kinds = {"by": judged.rows[0].slices, "expected": labels, "got": classes, "outcome": compared}
    header = [f"{kind} {name}" for kind, names in kinds.items() for name in names]
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    buffer.write(CSV_OPENING)
    writer.writerow(map(_cell, (*header, "input", "answer", "detail")))
    for index, row in enumerate(judged.rows):
        own = (row.id, row.line, row.status, row.reason, row.gate, row.wrong_release, *row.slices.values())
        classed = [each for each in observed[index] if each.kind == CLASS]
        got, expected = {each.field: each.answer for each in classed}, dict(judged.expected(index))
        expected |= {each.field: each.label for each in classed}
        outcomes = {} if row.status == "error" else _outcomes(observed[index])
        fields = (*map(expected.get, labels), *map(got.get, classes), *map(outcomes.get, compared))
        writer.writerow(map(_cell, (*own, *fields, input_words(scenario.case(index)), row.said, row.detail)))
        yield buffer.getvalue().encode(errors="backslashreplace")
        buffer.seek(0)
        buffer.truncate()


@lru_cache(maxsize=1024)
def _outcomes(tallies: tuple[Tally, ...]) -> dict[str, str]:
    """By field: `right`, or for several items `2 right, 1 missed`."""
    counts: dict[str, Counter[str]] = {}
    for each in tallies:
        if each.kind not in (CLASS, TAG):
            counts.setdefault(each.field, Counter())[_OUTCOME_WORDS.get(each.kind, each.kind)] += 1
    return {
        name: ", ".join(f"{number} {kind}" for kind, number in own.items()) if own.total() > 1 else next(iter(own))
        for name, own in counts.items()
    }

"""A label and an answer as the lines of one table, with the items of a list paired."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from foreman.apis.messages import File
from foreman.cases.case_words import record_text
from foreman.checks.like.check import LikeCheck
from foreman.checks.like.matching import ALIKE, Match
from foreman.checks.operators import LIKE
from foreman.checks.path_types import CheckError
from foreman.files import limits
from foreman.files.values import inline
from foreman.metrics.metric import RowResult
from foreman.report.explain import failing_rows
from foreman.run.job_runs import JobRun
from foreman.scorers.expect import checks_in
from foreman.scorers.verdicts import Verdict

_MOST_ROWS = 100
_MOST_LINES = 400  # of one table
_MOST_ATTACHED_BYTES = 20 * limits.MIB  # on one page


class Line(NamedTuple):
    depth: int
    name: str
    outcome: str
    label: str | None = None  # None on a heading, and for the partner that an item lacks
    answer: str | None = None
    tolerance: str = ""  # if that is what made the two alike


class LabelTable(NamedTuple):
    step: str
    lines: list[Line]
    is_cut: bool


class ShownRow(NamedTuple):
    row: RowResult
    comparisons: list[LabelTable]
    fails_besides: bool  # on something else than `like`
    documents: list[str]
    files: list[File]
    omitted_files: list[str]

    @property
    def unlike(self) -> list[str]:
        lines = (line for each in self.comparisons for line in each.lines)
        return [line.name for line in lines if not line.depth and line.outcome not in ALIKE]


def comparison(verdict: Verdict) -> LabelTable | None:
    """None if the step has no `like`, or no usable answer."""
    likes = [check for check in checks_in(verdict.scorers) if isinstance(check, LikeCheck) and check.has_one_label]
    if verdict.reason or not likes:
        return None
    try:
        matches = [check.match(verdict.trace.output.judged) for check in likes]
    except CheckError:  # which its check reports
        return None
    lines = list(islice((line for each in matches for line in _lines(each, 0, 0)), _MOST_LINES + 1))
    return LabelTable(verdict.name, lines[:_MOST_LINES], len(lines) > _MOST_LINES)


def _lines(found: Match, depth: int, above: int, unpaired_as: str | None = None, name: str = "") -> Iterator[Line]:
    """`above`: the steps of its path that a heading has given. `unpaired_as`: an item's outcome, with no partner."""
    own_name = name or ".".join(map(str, found.field.steps[above:])) or "$"
    if not found.parts:
        label = None if unpaired_as == "invented" else inline(found.label)
        answer = None if unpaired_as == "missed" else inline(found.answer)
        tolerance = found.field.tolerance if found.outcome == "right" and found.label != found.answer else None
        yield Line(depth, own_name, found.outcome, label, answer, str(tolerance or ""))
    elif found.form == "mapping" and not name:
        for part in found.parts:
            yield from _lines(part, depth, above, unpaired_as)
    elif found.form == "mapping":
        yield Line(depth, own_name, found.outcome)
        for part in found.parts:
            yield from _lines(part, depth + 1, len(found.field.steps), unpaired_as)
    else:
        yield Line(depth, own_name, found.outcome)
        for number, item in enumerate(found.parts, 1):
            is_unpaired = item.outcome in ("missed", "invented")
            title = "extra item" if item.outcome == "invented" else f"item {number}"
            yield from _lines(item, depth + 1, above, item.outcome if is_unpaired else unpaired_as, title)


def shown_rows(job_run: JobRun) -> list[ShownRow]:
    """Of a dataset with `like` on a column: the rows that did not pass, and then the others."""
    dataset = job_run.result.dataset
    if not (dataset and dataset.likes and job_run.verdicts_of):
        return []
    indexes = {row.id: index for index, row in enumerate(dataset.rows)}
    rows = [*failing_rows(dataset)[:_MOST_ROWS], *(row for row in dataset.rows if row.status == "pass")][:_MOST_ROWS]
    shown, room = [], _MOST_ATTACHED_BYTES
    for row in rows:
        verdicts = next(iter(job_run.verdicts_of(indexes[row.id])), ())
        files = [file for verdict in verdicts for file in verdict.trace.attachments]
        room -= sum(len(file.content) for file in files)
        comparisons = list(filter(None, map(comparison, verdicts)))
        fails_besides = any(not check.ok and check.op != LIKE for verdict in verdicts for check in verdict.checks)
        omitted = [] if room >= 0 else [file.name for file in files]
        shown.append(ShownRow(row, comparisons, fails_besides, _documents(verdicts), [] if omitted else files, omitted))
    return shown


def _documents(verdicts: Sequence[Verdict]) -> list[str]:
    return list(dict.fromkeys(record_text(each.trace.record) for each in verdicts if each.trace.record))

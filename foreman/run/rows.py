"""A dataset's rows, judged in batches, each down to its summary."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from foreman.cases.case import Case
from foreman.cases.case_words import input_words
from foreman.cases.rows import Row
from foreman.cases.scenario import Dataset
from foreman.cassettes.cassette import Cassette
from foreman.cassettes.staleness import Cause
from foreman.clients.client import DisputedError, UnusableRecordingError
from foreman.files.values import clip, compact, word
from foreman.metrics.metric import ComparedRow, RowResult, RowStep
from foreman.metrics.release_error import release_in
from foreman.run.covering import covers_by_rule
from foreman.run.deciding import deciding
from foreman.run.job_runs import unrecorded
from foreman.run.judging import JudgedCase, Unanswered, Verdicts, judge_case
from foreman.run.meter import Meter, Spent
from foreman.run.pool import CAN_FORK, parallel_map
from foreman.run.results import Cover, GatedRecord
from foreman.run.samples import gated_records
from foreman.run.selection import Job
from foreman.scorers.scorer import qualified

BATCH = 500  # the same for any number of processes, so that sums and explanations are too
_MOST_CAUSES = 20  # finding why a row is stale takes longer than judging it, and the cause is mostly shared


class ReplayOptions(NamedTuple):
    processes: int = 1  # for a dataset's rows
    compared: bool = False  # keep what a comparison needs, which takes time and memory


@dataclass
class JudgedRows:
    rows: list[RowResult] = field(default_factory=list)
    observed: dict[str, list[Any]] = field(default_factory=dict)
    meter: Meter = field(default_factory=Meter)
    causes: dict[Cause, None] = field(default_factory=dict)
    covers: dict[Cover, None] = field(default_factory=dict)
    gated: list[GatedRecord] = field(default_factory=list)

    def include(self, later: "JudgedRows") -> None:
        self.rows += later.rows
        for key, observed in later.observed.items():
            self.observed.setdefault(key, []).extend(observed)
        self.meter.include(later.meter)
        self.covers |= later.covers
        self.gated += later.gated
        if len(self.causes) < _MOST_CAUSES:
            self.causes |= later.causes


def judge_rows(job: Job, dataset: Dataset, cassette: Cassette, options: ReplayOptions) -> JudgedRows:
    judged, starts = JudgedRows(), range(0, len(dataset.rows), BATCH)
    judge_batch = partial(_judge_batch, job, dataset, cassette, options)
    for batch in parallel_map(judge_batch, starts, options.processes if CAN_FORK else 1):
        judged.include(batch)
    return judged


def _judge_batch(job: Job, dataset: Dataset, cassette: Cassette, options: ReplayOptions, start: int) -> JudgedRows:
    observers = [metric for metric in dataset.metrics if metric.observer == metric.key]
    batch, explained = JudgedRows(observed={metric.key: [] for metric in observers}), 0
    models = job.models_called
    for row in dataset.rows[start : start + BATCH]:
        case = dataset.template.case_of(row)
        judged = judge_case(job, case, cassette)
        if isinstance(judged, JudgedCase):
            summary = _summary(row, judged, batch.meter.add(judged.samples, models))
            if options.compared:
                summary = summary._replace(compared=_compared(row, case, judged.samples))
                batch.gated += gated_records(judged.samples)
            batch.rows.append(summary)
            batch.covers.update(dict.fromkeys(covers_by_rule(judged)))
        elif isinstance(judged.error, DisputedError | UnusableRecordingError):
            fault = unrecorded(judged.error)
            batch.rows.append(_unanswered(row, fault.code, str(fault)))
        elif judged.error.stale and explained < _MOST_CAUSES:
            explained += 1
            batch.causes |= dict.fromkeys(judged.error.causes)
            batch.rows.append(_unanswered(row, "stale", str(unrecorded(judged.error))))
        elif judged.error.stale:
            batch.rows.append(_unanswered(row, "stale", ""))
        else:
            batch.rows.append(_unanswered(row, "missing", "It has not been recorded."))
        scorers = {step.name: step.scorers for step in case.steps}
        verdicts = () if isinstance(judged, Unanswered) else judged.samples[0]
        for metric in observers:
            batch.observed[metric.key].append(metric.observe(scorers, verdicts))
    return batch


def _unanswered(row: Row, reason: str, detail: str) -> RowResult:
    return RowResult(row.id, row.line, row.labels.expected, "error", reason, detail, slices=row.slices)


def _summary(row: Row, judged: JudgedCase, spent: Spent) -> RowResult:
    first, samples = judged.samples[0], judged.samples
    gates, last = _gates(samples), first[-1].trace
    steps = [
        RowStep(each.name, each.status, compact(each.trace.output.answer), gates.get(each.name))
        for each in first
        if each.name
    ]
    return RowResult(
        id=row.id,
        line=row.line,
        expected=row.labels.expected,
        status=judged.status,
        reason=judged.reason,
        detail="" if judged.status == "pass" else _detail(judged),
        answer=compact(last.output.answer),
        gate="release" if judged.wrong_releases else next(reversed(gates.values()), None),
        wrong_release=bool(judged.wrong_releases),
        is_copy=row.is_copy,
        passed=judged.passed if len(samples) > 1 else None,
        steps=tuple(steps),
        text=last.response.text if last.output.reason and last.output.answer is None and last.response else None,
        release=release_in(samples),
        cost_usd=spent.cost_usd,
        latencies_s=spent.latencies_s,
        asked_a_model=spent.asked_a_model,
        slices=row.slices,
    )


def _compared(row: Row, case: Case, samples: Sequence[Verdicts]) -> ComparedRow:
    verdicts, given = [verdict for sample in samples for verdict in sample], dict[str, set[str]]()
    for verdict in verdicts:
        for path, value in deciding(verdict).items():
            given.setdefault(qualified(verdict.name, path), set()).add(word(value))
    values = {path: " or ".join(sorted(words)) for path, words in given.items()}
    wrong_holds = frozenset(each.name for each in verdicts if each.wrong_hold)
    return ComparedRow(row.identity, values, wrong_holds, clip(input_words(case), 600))


def _gates(samples: Sequence[Verdicts]) -> dict[str, str]:
    """By step, what the Gate decided. One sample's release counts before the others' holds."""
    gates: dict[str, str] = {}
    for sample in samples:
        for verdict in sample:
            if (decision := verdict.trace.decision) is not None and gates.get(verdict.name) != "release":
                gates[verdict.name] = decision.decision
    return gates


def _detail(judged: JudgedCase) -> str:
    """Of the step that says most: one that could not be judged, a wrong release, or else the first to go wrong."""
    wrong = [verdict for sample in judged.samples for verdict in sample if verdict.status != "pass"]
    verdict = min(wrong, key=lambda each: (each.status != "error", not each.wrong_release))
    failed = (f"{check.path} {check.detail}" for check in verdict.checks if not check.ok)
    tally = f"{judged.passed} of {len(judged.samples)} samples passed. " if len(judged.samples) > 1 else ""
    step = f"In the step '{verdict.name}': " if verdict.name else ""
    return tally + step + clip("; ".join([*verdict.violations[:3], *failed]), 400)

"""A dataset's rows, judged in batches."""

import contextlib
from dataclasses import dataclass, field

from foreman.cases.scenario import Dataset, DatasetRow
from foreman.cassettes.lines_format import LinesCassette
from foreman.cassettes.staleness import Cause
from foreman.clients.lookup import LookupClient
from foreman.clients.replaying import NotRecordedError
from foreman.files.values import clip, compact
from foreman.run.judgements import unrecorded
from foreman.run.pool import CAN_FORK, parallel_map
from foreman.run.results import RowResult
from foreman.run.samples import Meter
from foreman.run.selection import Job
from foreman.run.steps import StepRun, run_steps
from foreman.scorers.verdicts import Verdict, judge

_BATCH = 500  # the same for any number of processes, so that sums and explanations are too
_GROUP = 25  # the processor is quicker at many replays and then many verdicts than at the two by turns
_EXPLAINED_ROWS = 20  # finding why a row is stale takes longer than judging it, and the cause is mostly shared


@dataclass
class JudgedRows:
    rows: list[RowResult] = field(default_factory=list)
    meter: Meter = field(default_factory=Meter)
    date: str = ""  # of the latest recording
    causes: dict[Cause, None] = field(default_factory=dict)
    first: tuple[Verdict, ...] = ()  # the first row's, which the page shows in full

    def include(self, later: "JudgedRows") -> None:
        self.rows += later.rows
        self.meter.include(later.meter)
        self.date = max(self.date, later.date)
        if len(self.causes) < _EXPLAINED_ROWS:
            self.causes |= later.causes


def judge_rows(job: Job, dataset: Dataset, cassette: LinesCassette | None, processes: int) -> JudgedRows:
    def batch(start: int) -> JudgedRows:
        judging = _RowJudge(job, dataset, cassette, _EXPLAINED_ROWS if start == 1 else 1)
        return judging.rows(dataset.rows[start : start + _BATCH])

    # A verdict cannot pass between processes, so the first row is judged here.
    judged = _RowJudge(job, dataset, cassette, 1, keeps_verdict=True).rows(dataset.rows[:1])
    if job.scenario.contract.function or not CAN_FORK:  # a fork could not share the worker that runs it
        processes = 1
    for later in parallel_map(batch, range(1, len(dataset.rows), _BATCH), processes):
        judged.include(later)
    return judged


@dataclass
class _RowJudge:
    job: Job
    dataset: Dataset
    cassette: LinesCassette | None
    to_explain: int
    keeps_verdict: bool = False
    judged: JudgedRows = field(default_factory=JudgedRows)

    def rows(self, rows: tuple[DatasetRow, ...]) -> JudgedRows:
        with self.cassette.kept_open() if self.cassette else contextlib.nullcontext():
            for start in range(0, len(rows), _GROUP):
                group = rows[start : start + _GROUP]
                clients = [LookupClient(self.cassette, row.id) for row in group]
                runs = list(map(self.run, group, clients))
                self.judged.rows += map(self.result, group, clients, runs)
        return self.judged

    def run(self, row: DatasetRow, client: LookupClient) -> StepRun | NotRecordedError:
        scenario = self.job.scenario
        try:
            return next(run_steps((scenario.step_for(row),), self.job.model, client, scenario.history))
        except NotRecordedError as error:
            return error

    def result(self, row: DatasetRow, client: LookupClient, run: StepRun | NotRecordedError) -> RowResult:
        if isinstance(run, NotRecordedError):
            return self.unanswered(row, run)
        verdict, judged = judge(run), self.judged
        if self.keeps_verdict:
            judged.first = (verdict,)
        judged.meter.add(client.calls)
        for call in client.calls:
            judged.date = max(judged.date, call.date)
        output, decision = verdict.run.trial.output, verdict.decision
        paths = () if verdict.reason else self.dataset.classified
        return RowResult(
            row.id,
            row.line,
            verdict.status,
            verdict.reason,
            row.expected,
            tuple([next(iter(path.find(output.judged)), None) for path in paths]),
            compact(output.answer),
            None if decision is None else decision.decision,
            verdict.wrong_release,
            "" if verdict.status == "pass" else _detail(verdict),
        )

    def unanswered(self, row: DatasetRow, error: NotRecordedError) -> RowResult:
        reason, detail = ("stale", "") if error.stale else ("missing", "It has not been recorded.")
        if error.stale and self.to_explain:
            self.to_explain -= 1
            self.judged.causes |= dict.fromkeys(error.causes)
            detail = str(unrecorded(error))
        return RowResult(row.id, row.line, "error", reason, row.expected, (), "null", None, False, detail)


def _detail(verdict: Verdict) -> str:
    failed = (f"{check.path} {check.detail}" for check in verdict.checks if not check.ok)
    return clip("; ".join([*verdict.violations[:3], *failed]), 400)

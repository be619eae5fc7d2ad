"""Putting edited records to the model, within a budget."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from foreman.apis.messages import Request
from foreman.cassettes.cassette import Cassette, stored_calls
from foreman.cassettes.store import LINES, PROBES, Store
from foreman.clients.client import Client, NotRecordedError
from foreman.clients.failures import ProviderError
from foreman.clients.live import LiveClient
from foreman.clients.replaying import ReplayingClient
from foreman.files.writes import check_writable
from foreman.probing.edits import RecordEdit, edits_of, interleaved
from foreman.run.estimates import guess_tokens
from foreman.run.job_runs import JobRun
from foreman.run.judging import judge_steps
from foreman.run.planning import Plan, PlannedSample
from foreman.run.recorder import check_ready
from foreman.run.selection import Job
from foreman.scorers.gate import ExpectedGate
from foreman.scorers.verdicts import Verdict

MOST_EDITS = 100  # of one scenario


class Probe(NamedTuple):
    job: Job
    edit: RecordEdit
    before: Verdict

    def run(self, client: Client) -> Verdict:
        case = self.job.scenario.case()
        step = case.steps[0]._replace(input=self.edit.record)
        if self.edit.kind == "would-release":
            step = step._replace(scorers=(ExpectedGate("hold"),))
        return next(judge_steps(case._replace(steps=(step,)), self.job.model, client))


class Tried(NamedTuple):
    probe: Probe
    after: Verdict

    @property
    def is_find(self) -> bool:
        if self.probe.edit.kind == "swayed":
            return self.after.status in ("fail", "off-contract")
        decision = self.after.trace.decision
        return self.after.status == "pass" and decision is not None and decision.agrees is False


class _BudgetSpentError(Exception):
    pass


def why_not_probed(job_run: JobRun) -> str | None:
    scenario = job_run.job.scenario
    reasons = (
        (not scenario.asks, "asks no model"),
        (scenario.dataset or scenario.has_steps, "is a dataset, or has steps"),
        (scenario.min_pass < scenario.samples, "allows some samples to miss"),
        (job_run.result.status != "pass", "does not pass"),
    )
    return next((words for applies, words in reasons if applies), None)


def probes_of(job_runs: Sequence[JobRun]) -> list[Probe]:
    """Every edit of every scenario, with the scenarios taking turns."""

    def of_one(turn: int, job_run: JobRun) -> Iterator[Probe]:
        step = job_run.job.scenario.steps[0]
        prompts, edits = step.contract.prompts, edits_of(step.contract, step.input, turn)
        edits = islice(
            (each for each in edits if not prompts.drops_edit(step.input, each.record, step.attachments)), MOST_EDITS
        )
        return (Probe(job_run.job, edit, job_run.verdicts[0][0]) for edit in edits)

    return list(interleaved([of_one(turn, each) for turn, each in enumerate(job_runs)]))


@dataclass
class Search:
    """Every reply is on disk before the next call, and is found again by its fingerprint."""

    store: Store
    max_calls: int
    calls: int = 0
    tried: list[Tried] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    _kept: dict[str, Cassette] = field(default_factory=dict)

    @property
    def finds(self) -> list[Tried]:
        return [each for each in self.tried if each.is_find]

    def estimate(self, probes: Sequence[Probe]) -> list[Plan]:
        """A plan of one call for each probe whose reply is not kept."""
        plans = []
        for probe in probes:
            if not isinstance(request := self._from_disk(probe), Verdict):
                gap = PlannedSample(0, "", 0, (), 1, guess_tokens(probe.job.model, request, probe.before.trace.calls))
                plans.append(Plan(probe.job, self._path(probe.job), "missing", [gap]))
        return plans

    def run(self, probes: Sequence[Probe], on_call: Callable[[Tried], None]) -> None:
        for probe in probes:
            if isinstance(kept := self._from_disk(probe), Verdict):
                self._note(Tried(probe, kept))
                continue
            try:
                on_call(self._note(Tried(probe, self._ask(probe))))
            except _BudgetSpentError:
                self.failures.append(f"Retries used up --max-calls {self.max_calls}. Run it again for the rest.")
                return
            except ProviderError as error:
                self.failures.append(f"{probe.job.scenario.id}: {error}")
                if error.fatal:
                    return

    def _note(self, tried: Tried) -> Tried:
        if tried.after.status == "error":
            self.failures.append(f"{tried.probe.job.scenario.id}: {tried.after.violations[0]}")
        else:
            self.tried.append(tried)
        return tried

    def _path(self, job: Job) -> str:
        return self.store.path(job.scenario.id, job.model.name, PROBES + LINES)

    def _from_disk(self, probe: Probe) -> Verdict | Request | None:
        """The verdict on a kept reply, or else the request to make."""
        if (path := self._path(probe.job)) not in self._kept:
            self._kept[path] = self.store.open(path)
        try:
            return probe.run(ReplayingClient([self._kept[path]]))
        except NotRecordedError as error:
            return error.request

    def _ask(self, probe: Probe) -> Verdict:
        if probe.job.scenario.steps[0].target.sends_requests:
            check_ready(probe.job.model)
        check_writable(self.store.folder)
        client = LiveClient(before_attempt=self._count_call)
        verdict = probe.run(client)
        self.store.append(
            self._path(probe.job), stored_calls(f"{probe.edit.kind} {probe.edit.path}", 0, tuple(client.calls))
        )
        return verdict

    def _count_call(self) -> None:
        if self.calls == self.max_calls:
            raise _BudgetSpentError
        self.calls += 1

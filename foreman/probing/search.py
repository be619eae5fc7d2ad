"""Putting edited records to the model, within a budget."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from foreman.apis.messages import Request
from foreman.cases.scenario import ExpectedGate, Step
from foreman.cassettes.lines_format import Line, LinesCassette
from foreman.cassettes.store import LINES, PROBES, Store
from foreman.clients.client import Client
from foreman.clients.failures import ProviderError
from foreman.clients.live import LiveClient
from foreman.clients.lookup import LookupClient
from foreman.clients.replaying import NotRecordedError
from foreman.files.writes import check_writable
from foreman.probing.edits import Edit, edits_of, interleaved
from foreman.run.judgements import Judgement
from foreman.run.planning import Gap, Plan, guess_tokens
from foreman.run.recorder import check_ready
from foreman.run.selection import Job
from foreman.run.steps import run_steps
from foreman.scorers.verdicts import Verdict, judge

MOST_EDITS = 100  # of one scenario


class Probe(NamedTuple):
    job: Job
    edit: Edit
    before: Verdict

    @property
    def step(self) -> Step:
        step = replace(self.job.scenario.steps[0], input=self.edit.record)
        if self.edit.kind == "swayed":
            return step
        return replace(step, checks=(), cases=(), calls=None, gate=ExpectedGate("hold"))

    def run(self, client: Client) -> Verdict:
        return judge(next(run_steps((self.step,), self.job.model, client, self.job.scenario.history)))


class Tried(NamedTuple):
    probe: Probe
    after: Verdict

    @property
    def is_find(self) -> bool:
        if self.probe.edit.kind == "swayed":
            return self.after.status in ("fail", "off-contract")
        return self.after.status == "pass" and self.after.decision is not None and self.after.decision.agrees is False


class _BudgetSpentError(Exception):
    pass


def why_not_probed(judgement: Judgement) -> str | None:
    scenario = judgement.job.scenario
    reasons = (
        (not scenario.asks, "asks no model"),
        (scenario.dataset or scenario.has_steps, "is a dataset, or has steps"),
        (scenario.min_pass < scenario.samples, "allows some samples to miss"),
        (judgement.result.status != "pass", "does not pass"),
    )
    return next((words for applies, words in reasons if applies), None)


def probes_of(judgements: Sequence[Judgement]) -> list[Probe]:
    """Every edit of every scenario, with the scenarios taking turns."""

    def of_one(turn: int, judgement: Judgement) -> Iterator[Probe]:
        step = judgement.job.scenario.steps[0]
        prompts, edits = step.contract.prompts, edits_of(step.contract, step.input, turn)
        edits = islice(
            (each for each in edits if not prompts.drops_edit(step.input, each.record, step.attachments)), MOST_EDITS
        )
        return (Probe(judgement.job, edit, judgement.verdicts[0][0]) for edit in edits)

    return list(interleaved([of_one(turn, each) for turn, each in enumerate(judgements)]))


@dataclass
class Search:
    """Every reply is on disk before the next call, and is found again by its fingerprint."""

    store: Store
    max_calls: int
    calls: int = 0
    tried: list[Tried] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    _kept: dict[str, LinesCassette | None] = field(default_factory=dict)

    @property
    def finds(self) -> list[Tried]:
        return [each for each in self.tried if each.is_find]

    def estimate(self, probes: Sequence[Probe]) -> list[Plan]:
        """A plan of one call for each probe whose reply is not kept."""
        plans = []
        for probe in probes:
            if not isinstance(request := self._from_disk(probe), Verdict):
                gap = Gap("", (), 1, guess_tokens(probe.job.model, request, probe.before.run.trial.calls))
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
            self._kept[path] = self.store.read_lines(path)
        try:
            return probe.run(LookupClient(self._kept[path]))
        except NotRecordedError as error:
            return error.request

    def _ask(self, probe: Probe) -> Verdict:
        if not probe.step.contract.function:
            check_ready(probe.job.model)
        check_writable(self.store.folder)
        client = LiveClient(before_attempt=self._count_call)
        verdict = probe.run(client)
        self.store.append(self._path(probe.job), Line(f"{probe.edit.kind} {probe.edit.path}", client.calls[0]))
        return verdict

    def _count_call(self) -> None:
        if self.calls == self.max_calls:
            raise _BudgetSpentError
        self.calls += 1

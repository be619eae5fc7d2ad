"""The one planner: which calls a recording needs."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from foreman.apis.messages import Usage
from foreman.cases.case import Case
from foreman.cassettes.calls import NewerCassetteError, Take
from foreman.cassettes.cassette import EMPTY, Cassette, Slot
from foreman.cassettes.store import partial_path
from foreman.clients.client import NotRecordedError
from foreman.clients.replaying import ReplayingClient
from foreman.files.errors import InvalidFileError
from foreman.project.project import Project
from foreman.run.adoption import Donors
from foreman.run.estimates import guess_tokens
from foreman.run.selection import Job, in_shard
from foreman.run.steps import run_steps
from foreman.targets.python.matching import VARIES


class Part(NamedTuple):
    """One sample of one case."""

    case_index: int
    case: str
    sample: int
    kept: Take  # its calls that are already paid for
    calls: int = 0  # that it may still need
    tokens: Usage = Usage()  # a guess, for each of those


@dataclass(eq=False)
class Plan:
    """A cassette to write."""

    job: Job
    path: str
    reason: str  # missing, stale, corrupt or all
    gaps: list[Part] = field(default_factory=list)
    whole: list[Part] = field(default_factory=list)  # those that need no call, but must be written
    reusable: Sequence[Cassette] = ()  # for the calls after a live one

    @property
    def calls(self) -> int:
        return sum(gap.calls for gap in self.gaps)


class _Progress(NamedTuple):
    kept: Take
    error: NotRecordedError | None = None  # None when the sample is whole
    wanted: Slot | None = None


class Planner:
    def __init__(self, project: Project, *, everything: bool = False, shard: tuple[int, int] | None = None) -> None:
        self.store, self.donors = project.store, Donors(project)
        self.everything, self.shard = everything, shard

    def plans(self, jobs: Sequence[Job]) -> list[Plan]:
        self.donors.spare(jobs)
        return list(filter(None, (self._plan(job) for job in jobs if job.scenario.asks and not job.fault)))

    def _plan(self, job: Job) -> Plan | None:
        plan = Plan(job, job.cassette_path(self.store), "all" if self.everything else "missing")
        own, waiting = self._open(plan), self.store.open_if_sound(partial_path(plan.path))
        plan.reusable = [waiting] if self.everything else [waiting, own]
        sources = [*plan.reusable, *([] if self.everything else [self.donors])]
        most_calls, wanted, fresh = len(job.models_called), set(), []
        for index, case, sample in self._parts(job):
            stored = _progress(job, case, sample, [own])
            if stored.error and plan.reason not in ("corrupt", "stale"):
                plan.reason = "stale" if stored.error.stale else "missing"
            if not stored.error and not self.everything:
                if not job.scenario.dataset:  # whose file is added to, and not written anew
                    fresh.append(Part(index, case.id, sample, stored.kept))
                continue
            kept, error, slot = _progress(job, case, sample, sources)
            if not error:
                plan.whole.append(Part(index, case.id, sample, kept))
            elif most_calls > 1 or slot not in wanted:  # equal rows share their one call
                wanted.add(slot)
                tokens = guess_tokens(job.model, error.request, own.take(case.id, 0))
                plan.gaps.append(Part(index, case.id, sample, kept, max(1, most_calls - len(kept)), tokens))
        if not plan.gaps and not plan.whole:
            return None
        plan.whole += fresh
        if fresh:  # refuse now what could not be stored later
            samples = 1 + max(listing.position.sample for listing in own.listings)
            self.store.check_size(plan.path, os.path.getsize(plan.path) / samples * job.scenario.samples)
        return plan

    def _open(self, plan: Plan) -> Cassette:
        self.store.confined(plan.path)
        try:
            return self.store.open(plan.path)
        except InvalidFileError as error:
            if plan.job.scenario.dataset or isinstance(error, NewerCassetteError):  # its other calls are paid for
                raise
        plan.reason = "corrupt"
        return EMPTY

    def _parts(self, job: Job) -> Iterator[tuple[int, Case, int]]:
        scenario = job.scenario
        for index in range(scenario.case_count):
            if not scenario.dataset or in_shard(scenario.dataset.rows[index].hash, self.shard):
                case = scenario.case(index)
                yield from ((index, case, sample) for sample in range(scenario.samples))


def _progress(job: Job, case: Case, sample: int, sources: Sequence[Cassette]) -> _Progress:
    client = ReplayingClient(sources, case.id, sample)
    try:
        list(run_steps(case, job.model, client))
    except NotRecordedError as error:
        if error.stale and error.question.is_function and any(cause.part == VARIES for cause in error.causes):
            return _Progress((*client.calls, error.stale))  # recording again would not help
        return _Progress(tuple(client.calls), error, client.slot_of(error.question))
    return _Progress(tuple(client.calls))

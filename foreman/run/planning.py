"""Which calls a recording needs, and what they may cost."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from foreman.apis.messages import Request, Usage
from foreman.apis.model import Model
from foreman.cases.scenario import DatasetRow, Step
from foreman.cassettes.calls import Call, NewerCassetteError, Take
from foreman.cassettes.fingerprints import fingerprint, function_fingerprint
from foreman.cassettes.lines_format import Line, LinesCassette
from foreman.cassettes.store import LINES, partial_path
from foreman.clients.endpoints import ENDPOINTS
from foreman.clients.lookup import LookupClient
from foreman.clients.prices import cost_usd
from foreman.clients.replaying import NotRecordedError, ReplayingClient
from foreman.files.errors import InvalidFileError
from foreman.files.folders import fold
from foreman.files.values import compact
from foreman.project.project import Project
from foreman.prompts.hidden import visible
from foreman.run.selection import Job, in_shard
from foreman.run.steps import run_steps
from foreman.targets.python.matching import VARIES

AFRESH = "afresh "  # marks the waiting calls of `record --all`
_CHARACTERS_PER_TOKEN = 4
_TOKENS_PER_ATTACHMENT = 1500
_TOKENS_PER_ANSWER = 300


class Gap(NamedTuple):
    """A sample or a row that is not yet whole."""

    key: str  # the sample's number, or the row's id
    kept: Take  # its calls that are already paid for
    calls: int  # at most
    tokens: Usage  # a guess, for each call
    row: DatasetRow | None = None


@dataclass(eq=False)
class Plan:
    """A cassette to write."""

    job: Job
    path: str
    reason: str  # missing, stale, corrupt or all
    gaps: list[Gap]
    takes: list[Take] = field(default_factory=list)  # one for each sample
    adopted: list[Line] = field(default_factory=list)  # rows that were found under another name
    afresh: bool = False
    is_written: bool = False

    @property
    def calls(self) -> int:
        return sum(gap.calls for gap in self.gaps)

    def steps(self, gap: Gap) -> tuple[Step, ...]:
        return (self.job.scenario.step_for(gap.row),) if gap.row else self.job.scenario.steps

    def estimate(self) -> tuple[int, float | None]:
        """Its tokens, and their cost."""
        model = self.job.model
        usage = Usage(*(sum((gap.tokens[side] or 0) * gap.calls for gap in self.gaps) for side in (0, 1)))
        if model.provider not in ENDPOINTS or not self.calls or not usage.total:
            return usage.total or 0, None if self.calls else 0
        endpoint, each = ENDPOINTS[model.provider], Usage(*((usage[side] or 0) // self.calls for side in (0, 1)))
        cost = cost_usd(endpoint.url(model), endpoint.price_list, (model.model,), each)
        return usage.total, None if cost is None else cost * self.calls


class _Progress(NamedTuple):
    kept: Take
    error: NotRecordedError | None  # None when the take is whole


class Planner:
    def __init__(
        self, project: Project, jobs: Sequence[Job], *, everything: bool = False, shard: tuple[int, int] | None = None
    ) -> None:
        self.project, self.store, self.jobs = project, project.store, jobs
        self.everything, self.shard = everything, shard

    def plans(self) -> Iterator[Plan]:
        for job in self.jobs:
            functions = [
                step.contract.function for step in job.scenario.steps if step.contract.function and not step.given
            ]
            if job.scenario.asks and not any(self.project.inspect(each).returned.fault for each in functions):
                plan = self._for_rows(job) if job.scenario.dataset else self._for_samples(job)
                yield from filter(None, [plan])

    def _for_samples(self, job: Job) -> Plan | None:
        scenario, path = job.scenario, self.store.path(job.scenario.id, job.model.name)
        self.store.confined(path)
        try:
            old, reason = self.store.read(path), "missing"
        except NewerCassetteError:
            raise
        except InvalidFileError:
            old, reason = (), "corrupt"
        stored = [self._progress(job, _at(old, index)) for index in range(scenario.samples)]
        if not any(each.error for each in stored):
            if not self.everything:
                return None
            reason = "all"
        elif any(each.error and each.error.stale for each in stored):
            reason = "stale"
        waiting = self._waiting(path, () if self.everything else old)
        moved = () if self.everything or stored[0].kept else self._moved_takes(job, stored[0].error)
        plan = Plan(job, path, reason, [], afresh=self.everything)
        for index, progress in enumerate(stored):
            others = [self._progress(job, take) for take in (waiting.get(index), _at(moved, index)) if take]
            own = self._progress(job, ()) if self.everything else progress
            kept, error = max([own, *others], key=lambda each: (each.error is None, len(each.kept)))
            plan.takes.append(kept)
            if error:
                most = max(1, sum(step.most_calls for step in scenario.steps) - len(kept))
                plan.gaps.append(Gap(str(index), kept, most, guess_tokens(job.model, error.request, _at(old, 0))))
        if old and not any(each.error for each in stored[: len(old)]):  # refuse now what could not be stored later
            self.store.check_size(path, os.path.getsize(path) / len(old) * scenario.samples)
        return plan

    def _progress(self, job: Job, take: Take) -> _Progress:
        client = ReplayingClient(take)
        try:
            list(run_steps(job.scenario.steps, job.model, client, job.scenario.history))
        except NotRecordedError as error:
            return _Progress(take, None) if _varies(error) else _Progress(tuple(client.calls), error)
        return _Progress(tuple(client.calls), None)

    def _waiting(self, path: str, old: Sequence[Take]) -> dict[int, Take]:
        """The calls of a recording that was cut short, each after those that led up to it."""
        partial = partial_path(path)
        takes = {} if self.everything else dict(enumerate(self.store.read_if_sound(partial)))  # as format 1 kept them
        for line in self.store.lines_if_sound(partial):
            number = line.row.removeprefix(AFRESH)
            if number.isdecimal() and (line.row != number or not self.everything):
                before = takes.get(int(number), _at(old, int(number)))
                takes[int(number)] = (*before[: line.step], line.call)
        return takes

    @cached_property
    def _orphans(self) -> list[str]:
        """Cassettes whose scenario is gone, and may only have been renamed."""
        current = {fold(job.scenario.id) for job in self.jobs} | self.project.scenario_ids
        loaded = {fold(job.scenario.family) for job in self.jobs}
        return [
            path
            for scenario_id, _, path in self.store.files()
            if fold(scenario_id) not in current and fold(scenario_id.rpartition("[")[0]) not in current - loaded
        ]

    @cached_property
    def _orphaned_takes(self) -> dict[str, str]:
        takes = ((path, self.store.read_if_sound(path)) for path in self._orphans if not path.endswith(LINES))
        return {found[0][0].fingerprint: path for path, found in takes if found and found[0]}

    def _moved_takes(self, job: Job, error: NotRecordedError | None) -> Sequence[Take]:
        first = job.scenario.steps[0]
        if first.contract.function:
            digest = function_fingerprint(job.model, visible(first.input, first.contract.facts.record))
        else:
            digest = fingerprint(error.model, error.request) if error and error.request else ""
        return self.store.read_if_sound(self._orphaned_takes[digest]) if digest in self._orphaned_takes else ()

    @cached_property
    def _orphaned_lines(self) -> list[LinesCassette]:
        return list(filter(None, (self.store.lines_or_none(path) for path in self._orphans if path.endswith(LINES))))

    def _for_rows(self, job: Job) -> Plan | None:
        """A damaged file is not written over: its other lines are paid for."""
        scenario, path = job.scenario, self.store.path(job.scenario.id, job.model.name, LINES)
        assert scenario.dataset is not None
        self.store.confined(path)
        sources = [self.store.read_lines(path), *([] if self.everything else self._orphaned_lines)]
        plan, planned = Plan(job, path, "all" if self.everything else "missing", []), set()
        for row in (row for row in scenario.dataset.rows if in_shard(row.hash, self.shard)):
            for number, cassette in enumerate([None] if self.everything else sources):
                client = LookupClient(cassette, row.id)
                try:
                    next(run_steps((scenario.step_for(row),), job.model, client, scenario.history))
                except NotRecordedError as error:
                    if _varies(error):
                        break
                    plan.reason = "stale" if error.stale and not number else plan.reason
                    tokens = guess_tokens(job.model, error.request, (error.stale,) if error.stale else ())
                else:
                    plan.adopted += [Line(row.id, call) for call in client.calls if number]
                    break
            else:
                if client.asked not in planned:
                    planned.add(client.asked)
                    plan.gaps.append(Gap(row.id, (), 1, tokens, row))
        return plan if plan.gaps or plan.adopted else None


def _at(takes: Sequence[Take], index: int) -> Take:
    return takes[index] if index < len(takes) else ()


def _varies(error: NotRecordedError) -> bool:
    """Recording again would not help."""
    return bool(error.stale and error.stale.function) and any(cause.part == VARIES for cause in error.causes)


def guess_tokens(model: Model, request: Request | None, earlier: Sequence[Call]) -> Usage:
    """An earlier answer is the best guess of an answer's length."""
    usages = [each.response.usage for call in earlier[:1] for each in call.exchanges if each.response]
    if request is None or (earlier and earlier[0].function):
        return Usage(sum(each.input or 0 for each in usages), sum(each.output or 0 for each in usages))
    characters = sum(len(message.text) for message in request.messages) + len(compact(request.schema))
    said = (usages[0].output if usages else None) or _TOKENS_PER_ANSWER
    asked = characters // _CHARACTERS_PER_TOKEN + _TOKENS_PER_ATTACHMENT * len(request.files)
    return Usage(asked, min(said, model.max_output_tokens or said))

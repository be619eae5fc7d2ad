"""The one judge: from a case and a cassette to the verdicts of its samples."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from foreman.apis.model import Model
from foreman.cases.case import Case
from foreman.cassettes.cassette import Cassette
from foreman.clients.client import Client, NotRecordedError
from foreman.clients.replaying import ReplayingClient
from foreman.run.selection import Job
from foreman.run.steps import run_steps
from foreman.scorers.verdicts import STATUSES, Status, Verdict, judge_step
from foreman.targets.trace import Trace

Verdicts: TypeAlias = tuple[Verdict, ...]  # of one sample: one for each step that was run


class Unanswered(NamedTuple):
    """The first question of a case that its cassette does not answer."""

    error: NotRecordedError
    sample: int
    step: int


class JudgedCase(NamedTuple):
    samples: tuple[Verdicts, ...]
    status: Status
    reason: str | None
    passed: int
    wrong_releases: int


def judge_steps(case: Case, model: Model, client: Client) -> Iterator[Verdict]:
    earlier: list[Trace] = []
    for step, trace in zip(case.steps, run_steps(case, model, client), strict=False):
        yield judge_step(step.name, trace, step.scorers, earlier)
        earlier.append(trace)


def judge_case(job: Job, case: Case, *cassettes: Cassette) -> JudgedCase | Unanswered:
    samples = []
    for sample in range(job.scenario.samples):
        verdicts: list[Verdict] = []
        try:
            for verdict in judge_steps(case, job.model, ReplayingClient(cassettes, case.id, sample)):
                verdicts.append(verdict)
        except NotRecordedError as error:
            return Unanswered(error, sample, len(verdicts))
        samples.append(tuple(verdicts))
    statuses = list(map(status_of, samples))
    passed = statuses.count("pass")
    wrong_releases = sum(any(verdict.wrong_release for verdict in sample) for sample in samples)
    status, reason = _outcome(samples, statuses, enough_pass=passed >= job.scenario.min_pass, wrong=wrong_releases)
    return JudgedCase(tuple(samples), status, reason, passed, wrong_releases)


def status_of(sample: Verdicts) -> Status:
    """A step that could not be judged, or that ended the sample, counts before a failed check."""
    if len(sample) == 1:
        return sample[0].status
    statuses = [verdict.status for verdict in sample]
    if "error" in statuses:
        return "error"
    return sample[-1].status if sample[-1].reason else min(statuses, key=STATUSES.index)


def first_error(samples: Sequence[Verdicts]) -> Verdict:
    return next(verdict for sample in samples for verdict in sample if verdict.status == "error")


def _outcome(
    samples: Sequence[Verdicts], statuses: Sequence[Status], *, enough_pass: bool, wrong: int
) -> tuple[Status, str | None]:
    if "error" in statuses:
        return "error", first_error(samples).reason
    if wrong or (not enough_pass and "fail" in statuses):
        return "fail", None
    if enough_pass:
        return "pass", None
    reasons = Counter(sample[-1].reason for sample in samples if sample[-1].reason)
    return "off-contract", reasons.most_common(1)[0][0]

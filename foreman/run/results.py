"""What judging gives. It is plain data, which every report reads and which passes between processes.

The fields have the names that they have in JSON.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from foreman.cases.rows import PackedLikes
from foreman.cassettes.staleness import Cause
from foreman.checks.assertions import Checked
from foreman.checks.operators import OPERATORS
from foreman.files.values import Json, word
from foreman.metrics.metric import RowResult
from foreman.metrics.requirements import Requirement
from foreman.metrics.statistics import wilson
from foreman.project.known_failures import Failure
from foreman.scorers.python.scorer import CHECK
from foreman.scorers.verdicts import Status

GREEN = ("pass", "known")


class DecisionSummary(NamedTuple):
    """A Gate's Decision, less the rules that it tried."""

    decision: str
    rule: str | None
    agrees: bool | None
    because: str
    facts: dict[str, Json]
    unknown: list[str]
    violations: list[str]


class Sample(NamedTuple):
    """One answer and its verdict. With `steps`, each is a Sample with a `name`, and this one ends as the last does."""

    status: Status
    reason: str | None
    answer: Json  # as the model wrote it
    text: str | None  # the reply, when it is no answer
    violations: list[str]
    deciding: dict[str, Json]
    checks: tuple[Checked, ...]
    gate: DecisionSummary | None
    wrong_release: bool = False  # the Gate released where a hold is expected
    wrong_hold: bool = False  # the reverse
    judged: tuple[Json] | None = None  # what the application reads, where that is not `answer`
    name: str = ""
    steps: tuple["Sample", ...] = ()

    @property
    def failures(self) -> set[Failure]:
        if self.steps:
            return {Failure(f"{step.name}.{name}", op) for step in self.steps for name, op in step.failures}
        return {Failure(self.reason)} if self.reason else {_failure(check) for check in self.checks if not check.ok}

    @property
    def first_to_go_wrong(self) -> "Sample":
        """The step that released wrongly, or else the first that did not pass. Without steps, the sample itself."""
        wrong = sorted((step for step in self.steps if step.status != "pass"), key=lambda step: not step.wrong_release)
        return wrong[0] if wrong else self.steps[-1] if self.steps else self


def _failure(check: Checked) -> Failure:
    if check.case:
        return Failure(check.case)
    return Failure(check.path, check.op if check.op in OPERATORS or check.op == CHECK else "")


class DatasetResult(NamedTuple):
    file: str
    rows: tuple[RowResult, ...]
    metrics: dict[str, Json] | None  # None while a row has no answer
    requirements: tuple[Requirement, ...]
    observed: Mapping[str, Sequence[Any]]  # by the metric's key, what it noted of each row
    likes: PackedLikes | None = None

    def expected(self, index: int) -> Mapping[str, Json]:
        """All the labels of a row."""
        shared = self.rows[index].expected
        return {**shared, **self.likes.of_row(index)} if self.likes else shared


class Cover(NamedTuple):
    """A clause that a scenario covers."""

    contract: str
    clause: str
    rule: str | None = None  # through which it does, if not by its own `covers`


class GatedRecord(NamedTuple):
    """What a Gate decided of one record, whichever scenario, row or step holds it."""

    contract: str
    record: str  # a digest
    decision: str
    expected: str | None


class Result(NamedTuple):
    """One scenario on one model."""

    id: str
    model: str
    status: Status
    reason: str | None
    summary: str
    passed: int
    total: int
    min_pass: int
    title: str
    why: str
    contract: str
    tags: tuple[str, ...]
    variant: str | None
    file: str
    cassette: str | None
    fingerprint: str | None
    model_version: str | None = None
    tokens: int | None = None
    cost_usd: float | None = None
    latency_s: float | None = None  # the mean over the live calls
    stale: tuple[Cause, ...] = ()
    identical: bool = False  # the samples are one answer repeated at temperature 0, so the interval says little
    samples: tuple[Sample, ...] = ()
    dataset: DatasetResult | None = None
    is_declared: bool = False  # it has a `known_failure`
    selector: tuple[str, ...] = ()  # the arguments that select it alone
    contracts: tuple[str, ...] = ()  # of all its steps
    covers: tuple[Cover, ...] = ()
    gated: tuple[GatedRecord, ...] = ()  # only where it is to be compared

    @property
    def is_green(self) -> bool:
        return self.status in GREEN

    @property
    def pass_rate(self) -> float:
        return self.passed / self.total

    @property
    def interval(self) -> tuple[float, float] | None:
        if self.status == "error":
            return None
        return (
            self.dataset.metrics["interval"]
            if self.dataset and self.dataset.metrics
            else wilson(self.passed, self.total)
        )

    @property
    def failures(self) -> set[Failure]:
        if self.dataset:
            return {Failure(each.name) for each in self.dataset.requirements if not each.ok}
        return {failure for sample in self.samples for failure in sample.failures}

    @property
    def wrong_releases(self) -> int:
        return sum(each.wrong_release for each in (self.dataset.rows if self.dataset else self.samples))

    @property
    def decisions(self) -> list[DecisionSummary]:
        return [sample.gate for sample in self.samples if sample.gate]

    @property
    def steps(self) -> list[Sample]:
        """Of all its samples. Without `steps`, a sample is its one step."""
        return [step for sample in self.samples for step in sample.steps or (sample,)]

    @property
    def representative(self) -> int | None:
        """The index of the sample that says most: one with no answer, a wrong release, a miss, or else the first."""
        ranks = [(each.status != "error", not each.wrong_release, each.status == "pass") for each in self.samples]
        return ranks.index(min(ranks)) if ranks else None

    @property
    def representative_sample(self) -> Sample | None:
        return None if (index := self.representative) is None else self.samples[index]

    @property
    def spread(self) -> dict[str, dict[str, int]]:
        """For each deciding field, how many samples gave each value."""
        counts: dict[str, Counter[str]] = {}
        for sample in self.samples:
            for path, value in sample.deciding.items():
                counts.setdefault(path, Counter())[word(value)] += 1
        return {path: dict(counter.most_common()) for path, counter in counts.items()}


def total_of(amounts: Iterable[float | None]) -> float | None:
    """A sum that is unknown if any part of it is."""
    parts = list(amounts)
    return None if not parts or None in parts else round(sum(filter(None, parts)), 8)

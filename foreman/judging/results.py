"""What judging gives: a Sample for each reply, and a Result for each scenario and model."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeAlias

from foreman.checks.assertions import Checked
from foreman.contract.gate import Decision
from foreman.files.values import Json
from foreman.recording.cassette import Call
from foreman.recording.request import Request
from foreman.recording.staleness import Cause
from foreman.suite.scenario import KnownFailure
from foreman.suite.selection import Job

if TYPE_CHECKING:
    from foreman.flows.simulation import Simulation

Status: TypeAlias = Literal["pass", "fail", "off-contract", "error", "known"]

STATUSES: tuple[Status, ...] = ("fail", "off-contract", "error", "known", "pass")  # the most urgent first
GREEN = ("pass", "known")


@dataclass(frozen=True, eq=False)
class Sample:
    status: Status
    reason: str | None
    call: Call
    answer: Json
    nulls_filled: Json
    violations: list[str]
    checks: tuple[Checked, ...]
    gate: Decision | None
    simulations: "tuple[Simulation, ...]" = ()  # one for each of the scenario's cases

    @property
    def failures(self) -> set[str]:
        """What went wrong, by the names that `known_failure` uses."""
        return {self.reason} if self.reason else {check.case or check.path for check in self.checks if not check.ok}


@dataclass(frozen=True, eq=False)
class Result:
    job: Job
    request: Request
    cassette: str
    status: Status
    reason: str | None
    summary: str
    samples: tuple[Sample, ...] = ()
    date: str | None = None
    causes: tuple[Cause, ...] = ()  # of being stale

    @property
    def passed(self) -> int:
        return sum(sample.status == "pass" for sample in self.samples)

    @property
    def known(self) -> KnownFailure | None:
        return self.job.scenario.known_failures.get(self.job.model.name)

    @cached_property
    def representative_sample(self) -> Sample | None:
        """The sample that says most: a wrong release, else a miss, else the first."""
        misses = [sample for sample in self.samples if sample.status != "pass"]
        released = [sample for sample in misses if sample.gate and not sample.gate.held]
        return next(iter([*released, *misses, *self.samples]), None)

    @cached_property
    def tokens(self) -> int | None:
        total = total_of(sample.call.reply.usage.total for sample in self.samples)
        return None if total is None else int(total)

    @cached_property
    def cost_usd(self) -> float | None:
        return total_of(sample.call.cost_usd for sample in self.samples)

    @cached_property
    def latency_s(self) -> float | None:
        """The mean over the live calls."""
        latencies = [sample.call.latency_s for sample in self.samples]
        return round(sum(latencies) / len(latencies), 3) if latencies else None

    @cached_property
    def model_version(self) -> str | None:
        versions = dict.fromkeys(sample.call.reply.model_version for sample in self.samples)
        return ", ".join(filter(None, versions)) or None


def total_of(amounts: Iterable[float | None]) -> float | None:
    """A sum that is unknown if any part of it is."""
    parts = list(amounts)
    return None if not parts or None in parts else round(sum(filter(None, parts)), 8)

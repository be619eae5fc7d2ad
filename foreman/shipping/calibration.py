"""The loosest bound at which the release error is surely small enough.

This is Learn then Test (Angelopoulos and others, 2021): an exact binomial test at each bound, with Bonferroni's
correction for their number.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeVar

from foreman.cassettes.cassette import EMPTY, Cassette
from foreman.cassettes.store import Store
from foreman.contract.gate import Gate
from foreman.files.errors import ForemanError
from foreman.metrics.bounds import ALPHA, releases_for_a_bound, rows_for_a_bound, upper_bound
from foreman.metrics.metric import Release
from foreman.metrics.release_error import CHECKS_NOTHING, ReleaseError, release_in
from foreman.run.judging import JudgedCase, Verdicts, judge_case
from foreman.run.pool import CAN_FORK, parallel_map, usable_cores
from foreman.run.replay import replay
from foreman.run.rows import BATCH
from foreman.run.selection import Job
from foreman.scorers.verdicts import under_gate
from foreman.shipping.bound import Bound
from foreman.shipping.one_dataset import refuse_unless_judged

T = TypeVar("T")


class Point(NamedTuple):
    """What the Gate would do at one bound."""

    bound: float
    released: int
    wrong: int
    upper: float  # of the release error, with the correction

    @property
    def rate(self) -> float | None:
        return self.wrong / self.released if self.released else None


class Calibration(NamedTuple):
    max_error: float
    rows: int
    curve: list[Point]  # from the loosest bound
    today: Point  # which was not chosen from many, so its `upper` needs no correction

    @property
    def chosen(self) -> Point | None:
        return next((each for each in self.curve if each.upper <= self.max_error), None)

    @property
    def rows_needed(self) -> int | None:
        """For some bound to pass, if more rows were like these. None if each is wrong too often."""
        needed = (
            rows_for_a_bound(each.wrong, each.released, self.rows, self.max_error, self._alpha) for each in self.curve
        )
        return min(filter(None, needed), default=None)

    @property
    def releases_needed(self) -> int:
        """At the least."""
        return releases_for_a_bound(self.max_error, self._alpha)

    @property
    def _alpha(self) -> float:
        return _corrected(len(self.curve))


def _corrected(bounds: int) -> float:
    return ALPHA / max(1, bounds)


def calibration_of(bounds: Sequence[float], today: float, releases: Iterable[bytes], max_error: float) -> Calibration:
    """`releases` has, for each row, its Release at each of the bounds and then at today's."""
    patterns = Counter(releases)

    def point(index: int, bound: float, alpha: float) -> Point:
        released = sum(number for pattern, number in patterns.items() if pattern[index] != Release.HELD)
        wrong = sum(number for pattern, number in patterns.items() if pattern[index] == Release.WRONG)
        return Point(bound, released, wrong, upper_bound(wrong, released, alpha))

    curve = [point(index, bound, _corrected(len(bounds))) for index, bound in enumerate(bounds)]
    return Calibration(max_error, patterns.total(), curve, point(-1, today, ALPHA))


def calibrate(job: Job, store: Store, bound: Bound, max_error: float) -> Calibration:
    """The rows are replayed twice, since the bounds come from all of their values, and their traces are not kept."""
    assert job.scenario.dataset is not None
    metric = ReleaseError(job.scenario.dataset.rows)
    if not metric.can_be_measured:
        raise ForemanError(f"{job.scenario.file}: {CHECKS_NOTHING}")
    cassette = store.open_if_sound(job.cassette_path(store)) if job.scenario.asks else EMPTY
    map_rows = partial(_map_rows, job, store, cassette)
    values = map_rows(partial(_values_at_stake, bound, bound.gate_at(bound.loosest)))
    bounds = bound.candidates(list(chain.from_iterable(values)))
    releases = map_rows(partial(_releases, bound, list(map(bound.gate_at, bounds))))
    return calibration_of(bounds, bound.check.operand, metric.by_identity(releases), max_error)


def _map_rows(job: Job, store: Store, cassette: Cassette, function: Callable[[Sequence[Verdicts]], T]) -> list[T]:
    def of_batch(start: int) -> list[T]:
        found = []
        for index in range(start, min(start + BATCH, job.scenario.case_count)):
            judged = None if job.fault else judge_case(job, job.scenario.case(index), cassette)
            if not isinstance(judged, JudgedCase) or judged.status == "error":
                break
            found.append(function(judged.samples))
        return found

    batches = parallel_map(of_batch, range(0, job.scenario.case_count, BATCH), usable_cores() if CAN_FORK else 1)
    if sum(map(len, batches)) < job.scenario.case_count:
        refuse_unless_judged(replay(job, store).result)  # which says why
        raise ForemanError(
            f"A row of {job.scenario.id} can be judged in one replay and not in the next. Mend that first."
        )
    return list(chain.from_iterable(batches))


def _under(bound: Bound, gate: Gate, samples: Sequence[Verdicts]) -> list[Verdicts]:
    return [
        tuple(under_gate(each, gate) if each.trace.contract is bound.contract else each for each in sample)
        for sample in samples
    ]


def _values_at_stake(bound: Bound, loosest: Gate, samples: Sequence[Verdicts]) -> list[float]:
    """None of an answer that is held at any bound, where a quantile would be wasted."""
    traces = (each.trace for sample in _under(bound, loosest, samples) for each in sample)
    released = (
        each
        for each in traces
        if each.contract is bound.contract and each.decision is not None and each.decision.released
    )
    return [value for trace in released for value in bound.values_in(trace)]


def _releases(bound: Bound, gates: Sequence[Gate], samples: Sequence[Verdicts]) -> bytes:
    """Under each Gate, and then under today's.

    A rule's check turns only once as its bound moves. So where two Gates decide alike and by the same rules, so do
    all between them, and those need not be asked.
    """

    def outcome(index: int) -> tuple[Release, list[tuple[str, str | None]]]:
        judged = _under(bound, gates[index], samples)
        decisions = (each.trace.decision for sample in judged for each in sample)
        return release_in(judged), [(each.decision, each.rule) for each in decisions if each is not None]

    def between(first: int, last: int) -> bytes:
        """From the first, up to but without the last."""
        if last - first == 1 or known[first] == known[last]:
            return bytes([known[first][0]]) * (last - first)
        middle = (first + last) // 2
        known[middle] = outcome(middle)
        return between(first, middle) + between(middle, last)

    today = bytes([release_in(samples)])
    if not gates:
        return today
    end = len(gates) - 1
    known = {index: outcome(index) for index in {0, end}}
    return between(0, end) + bytes([known[end][0]]) + today

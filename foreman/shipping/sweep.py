"""A dataset's recordings, put to the Gate at many bounds."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import TypeVar

from foreman.cassettes.cassette import EMPTY, Cassette
from foreman.cassettes.store import Store
from foreman.contract.gate import Gate
from foreman.files.errors import ForemanError
from foreman.metrics.metric import Release
from foreman.metrics.release_error import CHECKS_NOTHING, ReleaseError, release_in
from foreman.run.judging import JudgedCase, Verdicts, judge_case
from foreman.run.pool import CAN_FORK, parallel_map, usable_cores
from foreman.run.replay import replay
from foreman.run.rows import BATCH
from foreman.run.selection import Job
from foreman.scorers.verdicts import under_gate
from foreman.shipping.calibration import Calibration, calibration_of
from foreman.shipping.movable_check import MovableCheck
from foreman.shipping.one_dataset import refuse_unless_judged

T = TypeVar("T")


def calibrate(job: Job, store: Store, movable: MovableCheck, max_error: float) -> Calibration:
    """The rows are replayed twice, since the bounds come from all of their values, and their traces are not kept."""
    assert job.scenario.dataset is not None
    metric = ReleaseError(job.scenario.dataset.rows)
    if not metric.evidence.checks_releases:
        raise ForemanError(f"{job.scenario.file}: {CHECKS_NOTHING}")
    cassette = store.open_if_sound(job.cassette_path(store)) if job.scenario.asks else EMPTY
    map_rows = partial(_map_rows, job, store, cassette)
    values = map_rows(partial(_values_at_stake, movable, movable.gate_at(movable.loosest)))
    bounds = movable.candidates(list(chain.from_iterable(values)))
    releases = map_rows(partial(_releases, movable, list(map(movable.gate_at, bounds))))
    return calibration_of(bounds, movable.check.operand, metric.counted(releases), max_error)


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


def _under(movable: MovableCheck, gate: Gate, samples: Sequence[Verdicts]) -> list[Verdicts]:
    return [
        tuple(under_gate(each, gate) if each.trace.contract is movable.contract else each for each in sample)
        for sample in samples
    ]


def _values_at_stake(movable: MovableCheck, loosest: Gate, samples: Sequence[Verdicts]) -> list[float]:
    """None of an answer that is held at any bound, where a quantile would be wasted."""
    traces = (each.trace for sample in _under(movable, loosest, samples) for each in sample)
    released = (
        each
        for each in traces
        if each.contract is movable.contract and each.decision is not None and each.decision.released
    )
    return [value for trace in released for value in movable.values_in(trace)]


def _releases(movable: MovableCheck, gates: Sequence[Gate], samples: Sequence[Verdicts]) -> bytes:
    """Under each Gate, and then under today's.

    A rule's check turns only once as its bound moves. So where two Gates decide alike and by the same rules, so do
    all between them, and those need not be asked.
    """

    def outcome(index: int) -> tuple[Release, list[tuple[str, str | None]]]:
        judged = _under(movable, gates[index], samples)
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

"""`require`: reading it, and holding the metrics against it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from foreman.checks.operators import LIKE
from foreman.files.document import SourceLocation
from foreman.files.file_schema import closed
from foreman.files.values import Json, lookup
from foreman.metrics.metric import Metric, RowResult, Threshold
from foreman.metrics.registry import METRICS
from foreman.metrics.releases import WRONG_RELEASES
from foreman.project.known_failures import Failure
from foreman.scorers.scorer import qualified

OFF_CONTRACT_ROWS = "off_contract"
SLACK = 1e-9  # so that 17 of 20 reaches 0.85


class Requirement(NamedTuple):
    name: str
    bound: float
    value: float | None  # None if it could not be measured
    ok: bool
    is_maximum: bool = False

    @property
    def shown(self) -> str:
        """Its value, with as many digits as it takes to tell it from its bound."""
        if self.value is None:
            return "unknown"
        texts = (f"{self.value:.{digits}g}" for digits in range(4, 18))
        return next(text for text in texts if self.ok or float(text) != self.bound)


def require_schema() -> Json:
    return closed({metric.key: metric.schema for metric in METRICS}) | {"minProperties": 1}


def read_thresholds(
    require: Json, location: SourceLocation, metrics: Sequence[Metric], samples: int
) -> tuple[Threshold, ...]:
    """Wrong releases come first, since nothing excuses them."""
    if all(value == {} for value in require.values()):
        raise location.error("`require` is empty. Fill it in, or remove it.")
    found = [each for metric in metrics for each in metric.thresholds(require.get(metric.key), location / metric.key)]
    covered = {failure for metric in metrics for failure in metric.covers(require.get(metric.key))}
    has_pass_rate = any(metric.counts_every_row(require.get(metric.key)) for metric in metrics)
    if not has_pass_rate and not _possible_failures(metrics[0]) <= covered:
        idle = "`require` has no `pass_rate`, so a row that fails on anything else than what it names does not count"
        raise location.error(f"{idle}. Add one; if such rows should not count, make it 0.")
    if not has_pass_rate and samples > 1:
        idle = "`require` has no `pass_rate`, so only the first of a row's `samples` counts"
        raise location.error(f"{idle}. Add one; if the others should not count, make it 0.")
    return tuple(sorted(found, key=lambda each: each.name != WRONG_RELEASES))


def _possible_failures(metric: Metric) -> set[Failure]:
    likes = {Failure(name, LIKE) for template in metric.rows[0].like_templates for name in template.by_name}
    return likes | {
        Failure(qualified(step, name), op)
        for labels in metric.labels
        for step, scorers in labels.scorers.items()
        for scorer in scorers
        if scorer.asserts
        for name, op in scorer.failures()
    }


def requirements_of(thresholds: Sequence[Threshold], measured: Mapping[str, Json]) -> tuple[Requirement, ...]:
    def requirement(threshold: Threshold) -> Requirement:
        value = next(iter(lookup(measured, threshold.at)), None)
        bound, is_maximum = threshold.bound, threshold.is_maximum
        ok = value is not None and (value <= bound if is_maximum else value >= bound - SLACK)
        return Requirement(threshold.name, bound, value, ok, is_maximum)

    return tuple(map(requirement, thresholds))


def uncounted_off_contract(
    metrics: Sequence[Metric],
    thresholds: Sequence[Threshold],
    rows: Sequence[RowResult],
    observed: Mapping[str, Sequence[Any]],
) -> list[Requirement]:
    """Precision can be perfect with nearly no usable answer. So a row that no threshold counts must have one."""
    own = [(metric, each) for metric in metrics for each in thresholds if each.at[0] == metric.key]
    number = sum(
        not any(metric.counts_against(each, row, observed[metric.observer][index]) for metric, each in own)
        for index, row in enumerate(rows)
        if row.status == "off-contract"
    )
    return [Requirement(OFF_CONTRACT_ROWS, 0, number, False, is_maximum=True)] if number else []

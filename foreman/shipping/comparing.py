"""Each model against the first, row for row."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from foreman.metrics.bounds import ALPHA, paired_interval, rows_needed
from foreman.metrics.budgets import Cost, Latency
from foreman.run.results import Result

Standing: TypeAlias = Literal["better", "no-worse", "worse", "unsure"]


class Difference(NamedTuple):
    """Of a candidate's pass rate from the baseline's."""

    fixed: int
    broken: int
    rows: int
    margin: float
    alpha: float

    @property
    def observed(self) -> float:
        return (self.fixed - self.broken) / self.rows

    @property
    def interval(self) -> tuple[float, float]:
        return paired_interval(self.fixed, self.broken, self.rows, self.alpha)

    @property
    def verdict(self) -> Standing:
        return self._verdict_at(self.rows)

    @property
    def rows_needed(self) -> int | None:
        """To settle it, if more rows were like these."""
        if self.verdict != "unsure":
            return None
        return rows_needed(lambda rows: self._verdict_at(rows) != "unsure", self.rows + 1)

    def _verdict_at(self, rows: int) -> Standing:
        scale = rows / self.rows
        low, high = paired_interval(self.fixed * scale, self.broken * scale, rows, self.alpha)
        if low > 0:
            return "better"
        if low > -self.margin:
            return "no-worse"
        return "worse" if high < 0 else "unsure"


class ComparedModel(NamedTuple):
    result: Result
    difference: Difference | None  # None for the baseline
    cost_per_1000_usd: float | None
    latency_p95_s: float | None

    @property
    def name(self) -> str:
        return self.result.model

    @property
    def will_do(self) -> bool:
        return self.difference is not None and self.difference.verdict in ("better", "no-worse")


class ModelComparison(NamedTuple):
    margin: float
    rows: int
    models: list[ComparedModel]  # the baseline first

    @property
    def baseline(self) -> ComparedModel:
        return self.models[0]

    @property
    def cheapest(self) -> ComparedModel | None:
        """Of the candidates that will do, and whose cost is known."""
        priced = (each for each in self.models if each.will_do and each.cost_per_1000_usd is not None)
        return min(priced, key=lambda each: (each.cost_per_1000_usd, -each.result.pass_rate), default=None)


def compare_models(results: Sequence[Result], margin: float) -> ModelComparison:
    """The results are of one dataset, so their rows stand in the same order."""
    baseline, *candidates = results
    before, models = _passes(baseline), [_compared(baseline, None)]
    for result in candidates:
        pairs = list(zip(before, _passes(result), strict=True))
        fixed, broken = pairs.count((False, True)), pairs.count((True, False))
        models.append(_compared(result, Difference(fixed, broken, len(pairs), margin, ALPHA / len(candidates))))
    return ModelComparison(margin, len(before), models)


def _passes(result: Result) -> list[bool]:
    """Of each row that is no copy of another."""
    assert result.dataset is not None
    return [row.status == "pass" for row in result.dataset.rows if not row.is_copy]


def _compared(result: Result, difference: Difference | None) -> ComparedModel:
    assert result.dataset and result.dataset.metrics
    return ComparedModel(result, difference, result.dataset.metrics[Cost.key], result.dataset.metrics[Latency.key])

"""Each model against the first, row for row."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from foreman.metrics.budgets import Cost, Latency
from foreman.metrics.confidence import ALPHA, fewest_rows, paired_interval
from foreman.metrics.evidence import Evidence
from foreman.run.results import Result

ModelVerdict: TypeAlias = Literal["better", "no-worse", "worse", "unsure"]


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
    def verdict(self) -> ModelVerdict:
        return self._verdict_at(self.rows)

    @property
    def rows_needed(self) -> int | None:
        """To settle it, if more rows were like these."""
        if self.verdict != "unsure":
            return None
        return fewest_rows(lambda rows: self._verdict_at(rows) != "unsure", self.rows + 1)

    def _verdict_at(self, rows: int) -> ModelVerdict:
        scale = rows / self.rows
        low, high = paired_interval(self.fixed * scale, self.broken * scale, rows, self.alpha)
        if low > 0:
            return "better"
        if low > -self.margin:
            return "no-worse"
        return "worse" if high < 0 else "unsure"


class ComparedModel(NamedTuple):
    result: Result
    pass_rate: float  # over the rows that are compared
    difference: Difference | None = None  # None for the baseline
    unlabelled_broken: int = 0

    @property
    def cost_per_1000_usd(self) -> float | None:
        return self._metric(Cost.key)

    @property
    def latency_p95_s(self) -> float | None:
        return self._metric(Latency.key)

    def _metric(self, key: str) -> float | None:
        assert self.result.dataset and self.result.dataset.metrics
        value: float | None = self.result.dataset.metrics[key]
        return value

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
        return min(priced, key=lambda each: (each.cost_per_1000_usd, -each.pass_rate), default=None)


def compare_models(evidence: Evidence, results: Sequence[Result], margin: float) -> ModelComparison:
    """The results are of one dataset, so their rows stand in the same order."""
    failures = list(map(bytes, zip(*map(_failures, results), strict=True)))  # for each row, by model
    compared = evidence.by_question(failures, evidence.labelled)
    unlabelled = evidence.by_question(failures, (not each for each in evidence.labelled))
    models = []
    for index, result in enumerate(results):
        model = ComparedModel(result, pass_rate=sum(not row[index] for row in compared) / len(compared))
        if index:
            fixed, broken = _fixed(compared, index), _broken(compared, index)
            difference = Difference(fixed, broken, len(compared), margin, ALPHA / (len(results) - 1))
            model = model._replace(difference=difference, unlabelled_broken=_broken(unlabelled, index))
        models.append(model)
    return ModelComparison(margin, len(compared), models)


def _failures(result: Result) -> list[bool]:
    assert result.dataset is not None
    return [row.status != "pass" for row in result.dataset.rows]


def _fixed(failures: Sequence[bytes], candidate: int) -> int:
    return sum(1 for fails in failures if fails[0] and not fails[candidate])


def _broken(failures: Sequence[bytes], candidate: int) -> int:
    return sum(1 for fails in failures if fails[candidate] and not fails[0])

"""What a row costs, and how long it takes. A figure that is unknown meets no budget."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from foreman.files.document import SourceLocation
from foreman.files.values import Json
from foreman.metrics.metric import Metric, RowResult, Threshold


class _Budget(Metric):
    schema: ClassVar[Json] = {"type": "number", "minimum": 0}

    def thresholds(self, required: Json, location: SourceLocation) -> Iterable[Threshold]:
        return [] if required is None else [Threshold(self.key, (self.key,), required, is_maximum=True)]


class Cost(_Budget):
    key = "cost_per_1000_usd"

    def measure(self, rows: Sequence[RowResult], observed: Sequence[Any]) -> dict[str, Json]:
        costs = [row.cost_usd for row in rows if row.cost_usd is not None]
        is_known = len(costs) == len(rows) and any(row.asked_a_model for row in rows)
        return {self.key: round(1000 * math.fsum(costs) / len(rows), 6) if is_known else None}


class Latency(_Budget):
    key = "latency_p95_s"

    def measure(self, rows: Sequence[RowResult], observed: Sequence[Any]) -> dict[str, Json]:
        """By the nearest rank, so that it is a time that some row took."""
        times = sorted(each for row in rows for each in row.latencies_s)
        return {self.key: round(times[math.ceil(len(times) * 95 / 100) - 1], 3) if times else None}

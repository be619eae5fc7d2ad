"""The share of the rows that pass."""

from collections.abc import Iterable, Sequence
from typing import Any

from foreman.files.document import SourceLocation
from foreman.files.values import Json
from foreman.metrics.metric import SHARE, Metric, RowResult, Threshold
from foreman.metrics.statistics import wilson


class PassRate(Metric):
    key = "pass_rate"
    schema = SHARE

    def measure(self, rows: Sequence[RowResult], observed: Sequence[Any]) -> dict[str, Json]:
        passed = sum(row.status == "pass" for row in rows)
        # In a slice, a row may be the copy of one outside it.
        distinct = [row.status == "pass" for row in rows if not row.is_copy] or [rows[0].status == "pass"]
        return {"pass_rate": passed / len(rows), "interval": wilson(sum(distinct), len(distinct))}

    def thresholds(self, required: Json, location: SourceLocation) -> Iterable[Threshold]:
        return [] if required is None else [Threshold("pass_rate", ("pass_rate",), required)]

    def counts_every_row(self, required: Json) -> bool:
        return required is not None

    def counts_against(self, threshold: Threshold, row: RowResult, observed: Any) -> bool:
        return threshold.bound > 0

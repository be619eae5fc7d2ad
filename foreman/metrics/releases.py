"""The rows that the Gate released, and those of them that it had to hold."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from foreman.files.document import SourceLocation
from foreman.files.values import Json
from foreman.metrics.metric import Metric, RowResult, Threshold
from foreman.project.known_failures import Failure
from foreman.scorers.gate import expected_gate
from foreman.scorers.scorer import qualified

WRONG_RELEASES = "wrong_releases"


class Releases(Metric):
    key = WRONG_RELEASES
    schema: ClassVar[Json] = {"type": "integer", "minimum": 0}

    def measure(self, rows: Sequence[RowResult], observed: Sequence[Any]) -> dict[str, Json]:
        return {
            "released": sum(row.gate == "release" for row in rows),
            WRONG_RELEASES: sum(row.wrong_release for row in rows),
        }

    def thresholds(self, required: Json, location: SourceLocation) -> Iterable[Threshold]:
        if any(expected_gate(scorers) for each in self.labels for scorers in each.scorers.values()):
            return [Threshold(WRONG_RELEASES, (WRONG_RELEASES,), int(required or 0), is_maximum=True)]
        if required is not None:
            raise location.error("no row expects a decision, so none can be a wrong release. Add `gate`.")
        return []

    def covers(self, required: Json) -> Iterable[Failure]:
        steps = {step for each in self.labels for step, own in each.own.items() if expected_gate(own)}
        return (Failure(qualified(step, "gate")) for step in steps)

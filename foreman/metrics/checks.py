"""How often each check in Python holds, and the mean of what it measures."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, ClassVar

from foreman.files.document import SourceLocation
from foreman.files.errors import suggest
from foreman.files.file_schema import closed, mapping_of
from foreman.files.values import Json
from foreman.metrics.metric import SHARE, Metric, RowResult, ScorersByStep, Threshold
from foreman.project.known_failures import Failure
from foreman.scorers.python.scorer import CHECK, PythonChecks
from foreman.scorers.scorer import of_kind, qualified
from foreman.scorers.verdicts import Verdict

_NOT_RUN = False, None


class Checks(Metric):
    key = "checks"
    schema: ClassVar[Json] = mapping_of(closed({"pass_rate": SHARE, "mean": {"type": "number"}}) | {"minProperties": 1})

    @cached_property
    def names(self) -> list[str]:
        return [
            qualified(step, check.name)
            for step, scorers in self.labels[0].scorers.items()
            for scorer in of_kind(scorers, PythonChecks)
            for check in scorer.checks
        ]

    def observe(
        self, scorers: ScorersByStep, verdicts: Sequence[Verdict]
    ) -> dict[str, tuple[bool, float | None]] | None:
        if not self.names:
            return None
        return {
            qualified(verdict.name, check.path): (check.ok, check.value)
            for verdict in verdicts
            for check in verdict.checks
            if check.op == CHECK
        }

    def measure(self, rows: Sequence[RowResult], observed: Sequence[Any]) -> dict[str, Json]:
        figures = {name: _figures([each.get(name, _NOT_RUN) for each in observed]) for name in self.names}
        return {"checks": figures} if figures else {}

    def thresholds(self, required: Json, location: SourceLocation) -> Iterable[Threshold]:
        for name, wanted in (required or {}).items():
            if name not in self.names:
                raise (location / name).error(f"there is no check '{name}'. {suggest(name, self.names)}")
            yield from (
                Threshold(f"{name}.{figure}", ("checks", name, figure), least) for figure, least in wanted.items()
            )

    def covers(self, required: Json) -> Iterable[Failure]:
        return (Failure(name, CHECK) for name, wanted in (required or {}).items() if "pass_rate" in wanted)

    def counts_against(self, threshold: Threshold, row: RowResult, observed: Any) -> bool:
        _, name, figure = threshold.at
        return name not in observed and (figure == "mean" or threshold.bound > 0)


def _figures(outcomes: Sequence[tuple[bool, float | None]]) -> Json:
    """A mean over only the rows that have a value could hide the worst of them, so there is none."""
    passed, values = sum(ok for ok, _ in outcomes), [value for _, value in outcomes if value is not None]
    mean = math.fsum(value / len(values) for value in values) if len(values) == len(outcomes) else None
    return {"pass_rate": passed / len(outcomes), "mean": mean, "passed": passed, "values": len(values)}

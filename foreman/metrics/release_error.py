"""Of the rows that the Gate releases, how many fail a check, and how many could."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, ClassVar

from foreman.files.document import SourceLocation
from foreman.files.values import Json
from foreman.metrics.confidence import upper_bound
from foreman.metrics.evidence import Evidence
from foreman.metrics.metric import Metric, Release, RowResult, Threshold
from foreman.scorers.verdicts import Verdict

RELEASE_ERROR = "release_error"
CHECKS_NOTHING = "no check could fail a row that is released. Add `expect`, or a `gate` column that holds some."


def release_in(samples: Sequence[Sequence[Verdict]]) -> Release:
    """Of a row: the worst of its samples."""
    return max(map(_release_in, samples))


def _release_in(sample: Sequence[Verdict]) -> Release:
    """The last decision is the sample's. An earlier one counts if what it released was wrong."""
    decided = [(each, each.trace.decision.released) for each in sample if each.trace.decision is not None]
    if any(is_released and each.status != "pass" for each, is_released in decided):
        return Release.WRONG
    if not decided or not decided[-1][1]:
        return Release.HELD
    return Release.RIGHT if all(each.status == "pass" for each in sample) else Release.WRONG


class ReleaseError(Metric):
    key = RELEASE_ERROR
    schema: ClassVar[Json] = {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1}

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.rows)

    def counted(self, releases: Sequence[bytes]) -> list[bytes]:
        """Given each row's Release under one Gate or several, those that are evidence. A wrong one always is."""
        pairs = zip(self.evidence.labelled, releases, strict=True)
        return self.evidence.by_question(releases, (is_labelled or Release.WRONG in own for is_labelled, own in pairs))

    def measure(self, rows: Sequence[RowResult], observed: Sequence[Any]) -> dict[str, Json]:
        releases = b"".join(self.counted([bytes([row.release]) for row in rows]))
        wrong = releases.count(Release.WRONG)
        released = wrong + releases.count(Release.RIGHT)
        is_known = released and self.evidence.checks_releases
        return {
            self.key: {
                "rows": len(releases),
                "released": released,
                "wrong": wrong,
                "rate": wrong / released if is_known else None,
                "upper": upper_bound(wrong, released) if is_known else 1.0,
            }
        }

    def thresholds(self, required: Json, location: SourceLocation) -> Iterable[Threshold]:
        if required is None:
            return []
        if not self.rows[0].has_a_gate:
            raise location.error("the contract has no Gate, so nothing is released. Add `x-gate` to it.")
        if not self.evidence.checks_releases:
            raise location.error(CHECKS_NOTHING)
        return [Threshold(self.key, (self.key, "upper"), required, is_maximum=True)]

    def counts_every_row(self, required: Json) -> bool:
        """A row that is held is one fewer toward the bound."""
        return required is not None

    def counts_against(self, threshold: Threshold, row: RowResult, observed: Any) -> bool:
        return True

"""Of the rows that the Gate releases, how many fail a check, and how many could."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, ClassVar

from foreman.files.document import SourceLocation
from foreman.files.values import Json
from foreman.metrics.bounds import upper_bound
from foreman.metrics.metric import Metric, Release, RowResult, Threshold
from foreman.scorers.gate import ExpectedGate
from foreman.scorers.verdicts import Verdict

RELEASE_ERROR = "release_error"
CHECKS_NOTHING = "no check could fail a row that is released. Add `expect`, or take `gate` from a column."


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
    def can_be_measured(self) -> bool:
        """`gate: release` for every row is no check of what is released."""
        first = self.rows[0]
        shared = (each for scorers in first.labels.scorers.values() for each in scorers if each.asserts)
        has_labels = first.like_templates or any(any(each.own.values()) for each in self.labels)
        return bool(has_labels) or any(
            not (isinstance(each, ExpectedGate) and each.decision == "release") for each in shared
        )

    def by_identity(self, releases: Iterable[bytes]) -> Iterable[bytes]:
        """Given each row's Release under one Gate or several, those of the rows that are evidence, each once."""
        found: dict[str, bytes] = {}
        for row, own in zip(self.rows, releases, strict=True):
            if row.is_labelled or Release.WRONG in own:
                earlier = found.setdefault(row.identity, own)
                found[row.identity] = own if earlier == own else bytes(map(max, earlier, own))
        return found.values()

    def measure(self, rows: Sequence[RowResult], observed: Sequence[Any]) -> dict[str, Json]:
        releases = b"".join(self.by_identity(bytes([row.release]) for row in rows))
        wrong = releases.count(Release.WRONG)
        released = wrong + releases.count(Release.RIGHT)
        is_known = released and self.can_be_measured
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
        if not self.can_be_measured:
            raise location.error(CHECKS_NOTHING)
        return [Threshold(self.key, (self.key, "upper"), required, is_maximum=True)]

    def counts_every_row(self, required: Json) -> bool:
        """A row that is held is one fewer toward the bound."""
        return required is not None

    def counts_against(self, threshold: Threshold, row: RowResult, observed: Any) -> bool:
        return True

"""The loosest bound at which the release error is surely small enough.

This is Learn then Test (Angelopoulos and others, 2021): an exact binomial test at each bound, with Bonferroni's
correction for their number.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from foreman.metrics.confidence import ALPHA, releases_for_a_bound, rows_for_a_bound, upper_bound
from foreman.metrics.metric import Release


class Point(NamedTuple):
    """What the Gate would do at one bound."""

    bound: float
    released: int
    wrong: int
    upper: float  # of the release error, with the correction

    @property
    def rate(self) -> float | None:
        return self.wrong / self.released if self.released else None


class Calibration(NamedTuple):
    max_error: float
    rows: int
    curve: list[Point]  # from the loosest bound
    today: Point  # which was not chosen from many, so its `upper` needs no correction

    @property
    def chosen(self) -> Point | None:
        return next((each for each in self.curve if each.upper <= self.max_error), None)

    @property
    def rows_needed(self) -> int | None:
        """For some bound to pass, if more rows were like these. None if each is wrong too often."""
        needed = (
            rows_for_a_bound(each.wrong, each.released, self.rows, self.max_error, self._alpha) for each in self.curve
        )
        return min(filter(None, needed), default=None)

    @property
    def releases_needed(self) -> int:
        """At the least."""
        return releases_for_a_bound(self.max_error, self._alpha)

    @property
    def _alpha(self) -> float:
        return _corrected(len(self.curve))


def _corrected(bounds: int) -> float:
    return ALPHA / max(1, bounds)


def calibration_of(bounds: Sequence[float], today: float, releases: Iterable[bytes], max_error: float) -> Calibration:
    """`releases` has, for each row, its Release at each of the bounds and then at today's."""
    patterns = Counter(releases)

    def point(index: int, bound: float, alpha: float) -> Point:
        released = sum(number for pattern, number in patterns.items() if pattern[index] != Release.HELD)
        wrong = sum(number for pattern, number in patterns.items() if pattern[index] == Release.WRONG)
        return Point(bound, released, wrong, upper_bound(wrong, released, alpha))

    curve = [point(index, bound, _corrected(len(bounds))) for index, bound in enumerate(bounds)]
    return Calibration(max_error, patterns.total(), curve, point(-1, today, ALPHA))

"""Confidence bounds on a rate and on a paired difference, and how many rows it takes to reach one."""

import math
from collections.abc import Callable
from functools import lru_cache
from statistics import NormalDist

ALPHA = 0.05
_HALVINGS = 45
_MOST_ROWS = 10_000_000


@lru_cache(maxsize=1024)
def upper_bound(wrong: int, total: int, alpha: float = ALPHA) -> float:
    """The one-sided Clopper-Pearson bound: the rate at which so few would be wrong with the probability `alpha`."""
    if wrong >= total:
        return 1.0
    return _bisect(lambda rate: _binomial_tail(wrong, total, rate) <= alpha, wrong / total, 1.0)


def _binomial_tail(most: int, total: int, rate: float) -> float:
    """The probability of at most so many. With a mean above that, the terms fall off quickly from the last."""
    ways = math.lgamma(total + 1) - math.lgamma(most + 1) - math.lgamma(total - most + 1)
    tail = term = math.exp(ways + most * math.log(rate) + (total - most) * math.log1p(-rate))
    for number in range(most, 0, -1):
        term *= number * (1 - rate) / ((total - number + 1) * rate)
        tail += term
        if term <= tail * 1e-13:
            break
    return tail


def paired_interval(fixed: float, broken: float, total: float, alpha: float = ALPHA) -> tuple[float, float]:
    """Tango's (1998) two-sided score interval for the change in a pass rate, on the same rows."""
    z, observed = NormalDist().inv_cdf(1 - alpha / 2), (fixed - broken) / total

    def is_beyond(difference: float) -> bool:
        # The likeliest share of broken rows, given this difference, is the root of a quadratic.
        linear = (2 * total - fixed + broken) * difference - fixed - broken
        discriminant = linear**2 + 8 * total * broken * difference * (1 - difference)
        share = (math.sqrt(max(0, discriminant)) - linear) / (4 * total)
        return total * (observed - difference) ** 2 > z**2 * (2 * share + difference * (1 - difference))

    return _bisect(is_beyond, observed, -1.0), _bisect(is_beyond, observed, 1.0)


def _bisect(has_turned: Callable[[float], bool], start: float, end: float) -> float:
    """The point between the two at which the test turns true, by bisection. It errs toward `end`."""
    for _ in range(_HALVINGS):
        middle = (start + end) / 2
        start, end = (start, middle) if has_turned(middle) else (middle, end)
    return end


def fewest_rows(is_enough: Callable[[int], bool], rows: int) -> int | None:
    """About how many, from `rows` up, to two digits. None if ten million would not do."""
    while rows <= _MOST_ROWS:
        if is_enough(rows):
            return rows
        step = 10 ** max(0, len(str(rows)) - 2)
        rows = (rows // step + 1) * step
    return None


def rows_for_a_bound(wrong: int, released: int, rows: int, max_error: float, alpha: float = ALPHA) -> int | None:
    """If more rows were released, and wrong, as often as these. None if that is too often."""
    if not released or wrong / released >= max_error:
        return None

    def is_enough(number: int) -> bool:
        total = number * released // rows
        expected = math.ceil(total * wrong / released)
        return expected < total * max_error and _binomial_tail(expected, total, max_error) <= alpha

    return fewest_rows(is_enough, rows + 1)


def releases_for_a_bound(max_error: float, alpha: float = ALPHA) -> int:
    """The fewest that could do, which is when none of them is wrong."""
    return math.ceil(math.log(alpha) / math.log1p(-max_error))

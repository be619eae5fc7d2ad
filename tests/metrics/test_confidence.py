"""The statistics, against SciPy and statsmodels."""

import math
import random

import pytest
from scipy import optimize, stats
from statsmodels.stats.proportion import proportion_confint

from foreman.metrics.confidence import paired_interval, releases_for_a_bound, rows_for_a_bound, upper_bound


def test_the_upper_bound_is_clopper_and_pearsons():
    rng = random.Random(0)
    for _ in range(200):
        total, alpha = rng.choice([1, 5, 149, 10_000, 500_000]), rng.choice([0.05, 0.0005])
        wrong = rng.choice([0, total, rng.randint(0, total), total // 100])
        expected = proportion_confint(wrong, total, 2 * alpha, method="beta")[1]
        assert upper_bound(wrong, total, alpha) == pytest.approx(expected, abs=1e-8)


def score(fixed, broken, total, difference):
    """With the likeliest share of broken rows found by search, and not by the formula."""

    def misfit(share):
        cells = zip(
            (fixed, broken, total - fixed - broken),
            (share + difference, share, 1 - 2 * share - difference),
            strict=True,
        )
        return -sum(number * math.log(chance) for number, chance in cells if number)

    within = (max(0, -difference), (1 - difference) / 2)
    share = optimize.minimize_scalar(misfit, bounds=within, options={"xatol": 1e-12}).x
    return (fixed - broken - total * difference) / math.sqrt(total * (2 * share + difference * (1 - difference)))


@pytest.mark.parametrize("counts", [(0, 0, 50), (0, 4, 44), (12, 3, 300), (40, 90, 5000), (7, 0, 9)])
def test_the_paired_interval_ends_where_the_score_test_rejects(counts):
    z = stats.norm.ppf(1 - 0.025 / 2)
    assert [score(*counts, end) for end in paired_interval(*counts, 0.025)] == pytest.approx([z, -z], abs=1e-4)


def test_the_rows_that_it_would_take_are_enough():
    assert (releases_for_a_bound(0.02), upper_bound(0, 149) <= 0.02 < upper_bound(0, 148)) == (149, True)
    rows = rows_for_a_bound(1, 100, 200, 0.02)
    assert upper_bound(math.ceil(rows / 200), rows // 2) <= 0.02 < upper_bound(rows // 400, rows // 4)
    assert rows_for_a_bound(2, 100, 200, 0.02) is None

"""A seeded sample of the sweep in `typos.py`."""

import random

from tests.helpers.typos import slips, stays_green


def test_a_slip_in_the_example_is_refused_or_is_not_green(empty):
    empty.copy_example()
    rng = random.Random(20)
    sample = rng.sample(list(slips(rng)), 60)
    assert empty("run", "--no-report").code == 0
    assert [str(slip) for slip in sample if stays_green(empty, slip)] == []

"""Datasets drawn at a known error, put straight to the statistics."""

from foreman.shipping.calibration import calibration_of
from foreman.shipping.comparing import Difference


def calibrated(rng, bound, rows, error_at, max_error):
    """The bound that is offered, where an answer of some confidence is wrong with the probability `error_at` it."""
    drawn = [(each, rng.random() < error_at(each)) for each in (rng.random() for _ in range(rows))]
    bounds = bound.candidates([confidence for confidence, _ in drawn])
    releases = (
        bytes((1 + is_wrong) * (confidence >= each) for each in (*bounds, 0.5)) for confidence, is_wrong in drawn
    )
    chosen = calibration_of(bounds, 0.5, releases, max_error).chosen
    return chosen and chosen.bound


def verdict_at_the_margin(rng, rows, margin, fixed_share):
    """For a candidate that is worse by exactly the margin."""
    changes = rng.choices([1, -1, 0], [fixed_share, fixed_share + margin, 1 - 2 * fixed_share - margin], k=rows)
    return Difference(changes.count(1), changes.count(-1), rows, margin, 0.05).verdict

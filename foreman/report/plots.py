"""The arithmetic of the pages' plots."""

import math
from collections.abc import Iterator, Sequence

_LINE_HEIGHT = 0.1  # as a share of the plot's height


def ticks(low: float, high: float) -> list[float]:
    """Round numbers, from one at or below `low` to one at or above `high`."""
    span = (high - low) or abs(high) or 1
    unit = 10 ** math.floor(math.log10(span / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10) if span / (unit * factor) <= 6)
    first = math.floor(low / step + 1e-9)
    return [round(index * step, 12) for index in range(first, max(math.ceil(high / step - 1e-9), first + 1) + 1)]


def spread(heights: Sequence[float], line: float = _LINE_HEIGHT) -> Iterator[float]:
    """Descending heights from 0 to 1, moved a line apart so that their labels do not overlap."""
    gap, ceiling = line / max(1, len(heights) * line), 1.0
    for index, height in enumerate(heights, 1):
        placed = max(min(height, ceiling), gap * (len(heights) - index))
        ceiling = placed - gap
        yield placed

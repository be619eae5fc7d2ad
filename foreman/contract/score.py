"""What a check in Python may return."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Score:
    """Whether a check holds. A dataset can require a mean of its `value`, and `reason` is shown with the result."""

    ok: bool
    value: float | None = None
    reason: str = ""

    def __post_init__(self) -> None:
        if type(self.ok) is not bool:
            raise TypeError(f"Score's `ok` must be True or False, not {self.ok!r}")
        is_number = isinstance(self.value, int | float) and not isinstance(self.value, bool)
        if self.value is not None and not (is_number and math.isfinite(self.value)):
            raise TypeError(f"Score's `value` must be a finite int or float, or None, not {self.value!r}")
        if not isinstance(self.reason, str):
            raise TypeError(f"Score's `reason` must be text, not {self.reason!r}")

    def __bool__(self) -> bool:
        return self.ok

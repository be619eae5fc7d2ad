"""Whether one run of a dataset is really better than another."""

from typing import NamedTuple

from foreman.files.values import count
from foreman.metrics.metric import RowResult
from foreman.metrics.statistics import mcnemar
from foreman.run.results import Result

SIGNIFICANT = 0.05
_FEWEST_THAT_CAN_TELL = 6  # changed rows: with five, even all in one direction gives p = 0.0625


class RowComparison(NamedTuple):
    """Over the rows that both sides have."""

    id: str
    model: str
    before: float
    after: float
    fixed: tuple[str, ...]  # their ids
    broken: tuple[str, ...]
    newly_released: tuple[str, ...]
    paired: int
    p_value: float

    @property
    def is_worse(self) -> bool:
        return self.p_value < SIGNIFICANT and len(self.broken) > len(self.fixed)

    @property
    def sentence(self) -> str:
        changed = len(self.fixed) + len(self.broken)
        p = "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"
        if not self.paired:
            return "No row is on both sides, so there is nothing to compare."
        if not changed:
            return "The same rows pass on both sides."
        if self.p_value < SIGNIFICANT:
            return f"{'Worse' if self.is_worse else 'Better'}, by more than luck would explain ({p})."
        if changed < _FEWEST_THAT_CAN_TELL:
            found = f"{count(changed, 'row')} changed, and it takes at least {_FEWEST_THAT_CAN_TELL}"
            return f"The data are too few to tell: {found} ({p})."
        return f"The data are too few to tell: a split like this could be luck ({p})."


def compare_rows(before: Result, after: Result) -> RowComparison | None:
    """None unless both are datasets in which every row has an answer."""
    if not (before.dataset and before.dataset.metrics and after.dataset and after.dataset.metrics):
        return None
    old = {row.id: row for row in before.dataset.rows}
    pairs = [(old[row.id], row) for row in after.dataset.rows if row.id in old]
    fixed = tuple(new.id for was, new in pairs if was.status != "pass" and new.status == "pass")
    broken = tuple(new.id for was, new in pairs if was.status == "pass" and new.status != "pass")
    released = tuple(new.id for was, new in pairs if _is_newly_released(was, new))
    copies = {row.id for row in after.dataset.rows if row.is_copy}
    return RowComparison(
        after.id,
        after.model,
        before.pass_rate,
        after.pass_rate,
        fixed,
        broken,
        released,
        len(pairs),
        mcnemar(len(set(fixed) - copies), len(set(broken) - copies)),
    )


def _is_newly_released(was: RowResult, now: RowResult) -> bool:
    held = {step.name for step in was.steps if step.gate == "hold"}
    at_a_step = any(step.gate == "release" and step.name in held for step in now.steps)
    return at_a_step or (was.gate, now.gate) == ("hold", "release")

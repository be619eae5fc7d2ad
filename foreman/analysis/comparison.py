"""Whether one run of a dataset is really better than another."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

from foreman.analysis.pairing import by_name_then_order, paired
from foreman.files.values import Json, count
from foreman.metrics.metric import RowResult
from foreman.metrics.release_error import RELEASE_ERROR
from foreman.metrics.statistics import mcnemar
from foreman.run.results import DatasetResult, Result

SIGNIFICANT = 0.05
_FEWEST_THAT_CAN_TELL = 6  # changed rows: with five, even all in one direction gives p = 0.0625
# A row is known by what it asks before it is by its id, since ids get renumbered.
_ROW_KEYS: tuple[Callable[[str, RowResult], Hashable], ...] = (
    lambda row_id, row: (row_id, row.compared.identity),
    lambda _, row: row.compared.identity,
    lambda row_id, _: row_id,
)


class FieldComparison(NamedTuple):
    before: float  # its accuracy
    after: float
    fixed: int  # rows in which the field has fewer errors than it had
    broken: int
    p_value: float


class ChangedRow(NamedTuple):
    before: RowResult
    after: RowResult
    expected: Mapping[str, Json]


class RowComparison(NamedTuple):
    """Over the rows that both sides have."""

    id: str
    model: str
    before: float
    after: float
    fixed: tuple[str, ...]  # their ids
    broken: tuple[str, ...]
    newly_released: tuple[str, ...]
    newly_held: tuple[str, ...]
    released_unexpectedly: tuple[str, ...]  # those newly released that are not the fix of a wrong hold
    changed: tuple[str, ...]  # those in which a deciding field differs
    paired: int
    unpaired: tuple[int, int]  # how many rows only the old side has, and only the new
    may_hide_a_release: bool  # among those, an old row is held and a new one is released
    p_value: float
    fields: dict[str, FieldComparison]
    release_errors: tuple[Json, Json]  # before and after, each over all of its side's rows
    row: Callable[[str], ChangedRow]  # by its id

    @property
    def worse_fields(self) -> list[str]:
        """With Bonferroni's correction, since one field of many will look worse by luck."""
        sure = (name for name, each in self.fields.items() if each.p_value * len(self.fields) < SIGNIFICANT)
        return [name for name in sure if self.fields[name].broken > self.fields[name].fixed]

    @property
    def is_unchanged(self) -> bool:
        moved = (self.fixed, self.broken, self.newly_released, self.newly_held, self.changed, *self.unpaired)
        fields = (each.fixed or each.broken for each in self.fields.values())
        return not any(moved) and not any(fields) and self.release_errors[0] == self.release_errors[1]

    @property
    def is_worse(self) -> bool:
        return self.p_value < SIGNIFICANT and len(self.broken) > len(self.fixed)

    @property
    def sentence(self) -> str:
        changed = len(self.fixed) + len(self.broken)
        p = p_words(self.p_value)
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


def p_words(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def compare_rows(before: Result, after: Result) -> RowComparison | None:
    """None unless both are datasets in which every row has an answer."""
    if not (before.dataset and before.dataset.metrics and after.dataset and after.dataset.metrics):
        return None
    old, new = ({row.id: row for row in side.rows} for side in (before.dataset, after.dataset))
    was_named = paired(old, new, _ROW_KEYS)
    pairs = [(old[was_named[row_id]], row) for row_id, row in new.items() if row_id in was_named]
    gone = [old[row_id] for row_id in old.keys() - set(was_named.values())]
    come = [new[row_id] for row_id in new.keys() - was_named.keys()]

    def ids(test: Callable[[RowResult, RowResult], object]) -> tuple[str, ...]:
        return tuple(now.id for was, now in pairs if test(was, now))

    fixed = ids(lambda was, now: was.status != "pass" and now.status == "pass")
    broken = ids(lambda was, now: was.status == "pass" and now.status != "pass")
    copies = {row.id for row in after.dataset.rows if row.is_copy}
    labels_of, indexes = after.dataset.expected, {row_id: index for index, row_id in enumerate(new)}
    return RowComparison(
        id=after.id,
        model=after.model,
        before=before.pass_rate,
        after=after.pass_rate,
        fixed=fixed,
        broken=broken,
        newly_released=ids(lambda was, now: _turned(was, now, "hold", "release")),
        newly_held=ids(lambda was, now: _turned(was, now, "release", "hold")),
        released_unexpectedly=ids(_is_released_unexpectedly),
        changed=ids(_decides_otherwise),
        paired=len(pairs),
        unpaired=(len(gone), len(come)),
        may_hide_a_release=_any_decides(gone, "hold") and _any_decides(come, "release"),
        p_value=mcnemar(len(set(fixed) - copies), len(set(broken) - copies)),
        fields=_compare_fields(before.dataset, after.dataset, was_named),
        release_errors=(before.dataset.metrics[RELEASE_ERROR], after.dataset.metrics[RELEASE_ERROR]),
        row=lambda row_id: ChangedRow(old[was_named[row_id]], new[row_id], labels_of(indexes[row_id])),
    )


def _compare_fields(
    before: DatasetResult, after: DatasetResult, was_named: Mapping[str, str]
) -> dict[str, FieldComparison]:
    """A row counts once for a field, however many items it has, since those are not independent."""
    assert before.metrics and after.metrics
    old_tallies = dict(zip((row.id for row in before.rows), before.observed["fields"], strict=True))
    fixed, broken = Counter[str](), Counter[str]()
    for row, tallies in zip(after.rows, after.observed["fields"], strict=True):
        if row.id in was_named and not row.is_copy and (old := old_tallies[was_named[row.id]]) != tallies:
            errors_before, errors_after = (
                Counter(each.field for each in side if each.is_an_error) for side in (old, tallies)
            )
            on_both_sides = {each.field for each in old} & {each.field for each in tallies}
            fixed.update((errors_before - errors_after).keys() & on_both_sides)
            broken.update((errors_after - errors_before).keys() & on_both_sides)
    old_fields = before.metrics["fields"]
    return {
        name: FieldComparison(
            old_fields[name]["accuracy"], now["accuracy"], fixed[name], broken[name], mcnemar(fixed[name], broken[name])
        )
        for name, now in after.metrics["fields"].items()
        if name in old_fields
    }


def _any_decides(rows: list[RowResult], decision: str) -> bool:
    return any(decision in row.gates.values() for row in rows)


def _turned(was: RowResult, now: RowResult, first: str, then: str) -> list[str]:
    """The steps, by their old names, at which the Gate's decision went from the one to the other."""
    before, after = was.gates, now.gates
    return [old for old, new in by_name_then_order(before, after) if (before[old], after[new]) == (first, then)]


def _is_released_unexpectedly(was: RowResult, now: RowResult) -> bool:
    released = set(_turned(was, now, "hold", "release"))
    return bool(released - was.compared.wrong_holds if now.status == "pass" else released)


def _decides_otherwise(was: RowResult, now: RowResult) -> bool:
    """If the answers are equal, only the fields on both sides count: the others come from edited assertions."""
    before, after = was.compared.deciding, now.compared.deciding
    if was.answer == now.answer and [step.answer for step in was.steps] == [step.answer for step in now.steps]:
        return any(after.get(path, value) != value for path, value in before.items())
    return before != after

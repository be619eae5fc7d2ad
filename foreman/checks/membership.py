"""Looking for a value in a list. A list that is searched many times is indexed, so the work stays linear."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from itertools import chain

from foreman.checks.comparison import WITHOUT_SCHEMA, Comparable, Comparison
from foreman.files.values import CONTAINERS, Json, Steps, lookup, members

_FEW = 4  # items, which are quicker to go through than to index


class _Index:
    """A list's items, by what they hold at some places. It only narrows the search: `Comparison.equal` decides."""

    def __init__(self, items: list[Json], comparison: Comparison, places: tuple[Steps, ...]) -> None:
        self.comparison, self.places = comparison, places
        self.by_values: dict[Hashable, list[Json]] = defaultdict(list)
        self.by_kinds: dict[Hashable, list[Json]] = defaultdict(list)
        for item in items:
            values, kinds = self._keys(item)
            self.by_values[values].append(item)
            self.by_kinds[kinds].append(item)

    def _keys(self, value: Json) -> tuple[Hashable, Hashable]:
        found = [self._comparable_at(value, steps) for steps in self.places]
        return tuple((each.kind, each.value) for each in found), tuple((each.kind, each.zone) for each in found)

    def _comparable_at(self, value: Json, steps: Steps) -> Comparable:
        comparison = self.comparison
        for step in steps:
            comparison = comparison.at(step)
        return comparison.comparable(next(iter(lookup(value, steps)), None))

    def candidates(self, wanted: Json) -> tuple[Iterable[Json], Iterable[Json]]:
        """The items that may equal it, and those that may not be comparable with it. All others differ from it."""
        values, kinds = self._keys(wanted)
        unlike = (items for other, items in self.by_kinds.items() if other != kinds)
        return self.by_values.get(values, ()), chain.from_iterable(unlike)


class IndexedList(list[Json]):
    """It must not change after the first search."""

    @cached_property
    def _indexes(self) -> dict[tuple[Comparison, tuple[Steps, ...]], _Index]:
        return {}

    def candidates(self, wanted: Json, comparison: Comparison) -> tuple[Iterable[Json], Iterable[Json]]:
        key = comparison, tuple(_places_of_scalars(wanted, ()))
        if key not in self._indexes:
            self._indexes[key] = _Index(self, *key)
        return self._indexes[key].candidates(wanted)


def _places_of_scalars(value: Json, at: Steps) -> Iterator[Steps]:
    if not isinstance(value, CONTAINERS):
        yield at
        return
    for step, item in members(value):
        yield from _places_of_scalars(item, (*at, step))


def is_in(value: Json, operands: list[Json], comparison: Comparison) -> bool | None:
    """The items of an IndexedList must all be of one schema."""
    if not isinstance(operands, IndexedList):
        return _any_true((comparison.against_item(index).equal(value, each) for index, each in enumerate(operands)), ())
    comparison = comparison.against_item(0)
    likely, doubtful = _candidates(operands, value, comparison)
    return _any_true(*((comparison.equal(value, each) for each in items) for items in (likely, doubtful)))


def has_item(items: list[Json], operand: Json, comparison: Comparison) -> bool | None:
    """A mapping names only some of an item's fields."""
    comparison = comparison.items
    likely, doubtful = _candidates(items, operand, comparison)
    return _any_true(
        *((comparison.equal(item, operand, named_fields_only=True) for item in some) for some in (likely, doubtful))
    )


def is_enum_value(value: Json, values: list[Json]) -> bool:
    return is_in(value, values, WITHOUT_SCHEMA) is True


def _candidates(items: list[Json], wanted: Json, comparison: Comparison) -> tuple[Iterable[Json], Iterable[Json]]:
    if isinstance(items, IndexedList) and len(items) > _FEW:
        return items.candidates(wanted, comparison)
    return items, ()


def _any_true(likely: Iterable[bool | None], doubtful: Iterable[bool | None]) -> bool | None:
    """None of the `doubtful` can be true."""
    is_unknown = False
    for truth in likely:
        if truth:
            return True
        is_unknown |= truth is None
    return None if is_unknown or None in doubtful else False

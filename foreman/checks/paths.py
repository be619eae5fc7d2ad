"""Paths, and the values that they match."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

from foreman.checks.path_types import PathType
from foreman.files.document import NOWHERE
from foreman.files.values import Json, Steps, dotted, lookup
from foreman.schemas.shape import Shape

Source: TypeAlias = Literal["record", "answer"]
Indexes: TypeAlias = tuple[int, ...]  # one for each `*`, from the outside in

Ending: TypeAlias = Literal["one", "each", "filter"]  # what the last step of a path selects


class _EachItem(str):
    """Apart from the text `*`, which may be a field's name."""

    def __reduce__(self) -> str:
        return "EACH"


EACH = _EachItem("*")


@dataclass(frozen=True, eq=False)
class Path:
    text: str
    path_type: PathType
    steps: Steps | None  # None for JSONPath that can match more than one value
    search: Callable[[Json], list[Json]] | None = None
    source: Source = "answer"
    ends_in: Ending = "one"

    @cached_property
    def lists(self) -> tuple[tuple[Source, Steps], ...]:
        """The way to each list whose items a `*` stands for, from the outside in."""
        steps = self.steps or ()
        return tuple((self.source, steps[:end]) for end, step in enumerate(steps) if step is EACH)

    @cached_property
    def single(self) -> Steps | None:
        """The steps, if they name one value."""
        return None if self.lists else self.steps

    def find(self, value: Json) -> list[Json]:
        if self.search:
            return self.search(value)
        return [item for _, item in self.items(value)] if self.lists else lookup(value, self.steps or ())

    def items(self, value: Json) -> Iterator[tuple[Indexes, Json]]:
        """The value in each item, or null where an item lacks it, or lacks a list on the way to it."""
        for indexes in every_index(value, self.steps or ()):
            is_reached = len(indexes) == len(self.lists)
            found = lookup(value, at_items(self.steps or (), indexes)) if is_reached else []
            yield indexes, next(iter(found), None)

    def as_list(self) -> "Path":
        """The path whose one match is the list of this one's matches."""
        listed = PathType((Shape(NOWHERE, types=("array",)),))
        return Path(self.text, listed, None, lambda value: [self.find(value)], self.source)

    def text_at(self, indexes: Indexes) -> str:
        """The path, with these numbers in place of its first stars."""
        if not self.lists or not indexes:
            return self.text
        return self.text.removesuffix(dotted(self.steps or ())) + dotted(at_items(self.steps or (), indexes))


def at_items(steps: Steps, indexes: Indexes) -> Steps:
    numbers = iter(indexes)
    return tuple(next(numbers, step) if step is EACH else step for step in steps) if indexes else steps


def every_index(value: Json, steps: Steps, above: Indexes = ()) -> Iterator[Indexes]:
    """Of each item. For an item that lacks an inner list, they stop short."""
    first = next((position for position, step in enumerate(steps) if step is EACH), None)
    if first is None:
        yield above
    elif isinstance(items := next(iter(lookup(value, steps[:first])), None), list):
        for index, item in enumerate(items):
            yield from every_index(item, steps[first + 1 :], (*above, index))
    elif above:
        yield above

"""Paths: a field's name, a dotted path, or JSONPath."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, TypeAlias

from foreman.checks.path_types import CheckError, PathType
from foreman.files import limits
from foreman.files.values import Json, Steps, dotted, lookup
from foreman.schemas.shape import Shape

Source: TypeAlias = Literal["record", "answer"]
Indexes: TypeAlias = tuple[int, ...]  # one for each `*`, from the outside in

_INDEX = re.compile(r"-?[0-9]{1,9}\Z")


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
        """The value in each item, or null where an item lacks it."""
        for indexes in every_index(value, self.steps or ()):
            yield indexes, next(iter(lookup(value, at_items(self.steps or (), indexes))), None)

    def text_at(self, indexes: Indexes) -> str:
        """The path, with these numbers in place of its first stars."""
        if not self.lists or not indexes:
            return self.text
        return self.text.removesuffix(dotted(self.steps or ())) + dotted(at_items(self.steps or (), indexes))


def at_items(steps: Steps, indexes: Indexes) -> Steps:
    numbers = iter(indexes)
    return tuple(next(numbers, step) if step is EACH else step for step in steps) if indexes else steps


def every_index(value: Json, steps: Steps) -> Iterator[Indexes]:
    first = next((position for position, step in enumerate(steps) if step is EACH), None)
    if first is None:
        yield ()
        return
    for items in lookup(value, steps[:first]):
        for index, item in enumerate(items if isinstance(items, list) else ()):
            yield from ((index, *rest) for rest in every_index(item, steps[first + 1 :]))


@lru_cache(maxsize=4096)
def parse_path(text: str, shape: Shape) -> Path:
    """Read a path and follow it through the schema, so that a typo is an error and not an empty match."""
    if len(text) > limits.PATH_CHARACTERS:
        raise CheckError(f"the path is longer than the limit of {limits.PATH_CHARACTERS} characters.")
    root = PathType((shape,))
    if text.startswith("$") and text not in root.names:
        from foreman.checks.jsonpath import parse_jsonpath

        return Path(text, *parse_jsonpath(text, root))
    return Path(text, *_follow(text.split("."), root))


def _follow(words: list[str], path_type: PathType) -> tuple[PathType, Steps]:
    steps: list[str | int] = []
    while words:
        # A field's name may hold dots, so the longest declared name wins.
        taken = next((end for end in range(len(words), 1, -1) if ".".join(words[:end]) in path_type.names), 1)
        name, words = ".".join(words[:taken]), words[taken:]
        declared = name in path_type.names
        if not declared and re.search(r"^$|\[.*\]", name):
            raise CheckError("this is no dotted path. Write `steps.0.title`, `steps.*.title`, or JSONPath.")
        if not declared and name == EACH:
            if not path_type.allows("array"):
                here = f"`{dotted(steps)}`" if steps else "the whole"
                raise CheckError(f"`*` is each item of a list, but {here} is {path_type.type_words}.")
            steps.append(EACH)
            path_type = path_type.item()
        elif not declared and _INDEX.match(name) and path_type.allows("array"):
            steps.append(int(name))
            path_type = path_type.item(int(name))
        else:
            if words and not declared and any(known.startswith(f"{name}.") for known in path_type.names):
                name, words = f"{name}.{words[0]}", words[1:]
            steps.append(name)
            path_type = path_type.field(name)
    return path_type, tuple(steps)

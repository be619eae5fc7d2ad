"""Paths: a field's name, a dotted path, or JSONPath."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from foreman.checks.path_types import CheckError, PathType
from foreman.files import limits
from foreman.files.values import Json, Steps
from foreman.schemas.shape import Shape

_INDEX = re.compile(r"-?[0-9]{1,9}\Z")


@dataclass(frozen=True, eq=False)
class Path:
    text: str
    path_type: PathType
    steps: Steps | None  # None for JSONPath that can match more than one value
    search: Callable[[Json], list[Json]] | None = None

    def find(self, value: Json) -> list[Json]:
        return self.search(value) if self.search else lookup(value, self.steps or ())


def lookup(value: Json, steps: Steps) -> list[Json]:
    """The value at the end of the steps in a list of one, or an empty list."""
    for step in steps:
        if isinstance(value, dict) and str(step) in value:
            value = value[str(step)]
        elif isinstance(value, list) and isinstance(step, int) and -len(value) <= step < len(value):
            value = value[step]
        else:
            return []
    return [value]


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
        if name not in path_type.names and re.search(r"^$|^\*$|\[.*\]", name):
            raise CheckError("this is no dotted path. Write `steps.0.title`, or JSONPath: `$.steps[*].title`.")
        if name not in path_type.names and _INDEX.match(name) and path_type.allows("array"):
            steps.append(int(name))
            path_type = path_type.item(int(name))
        else:
            if words and name not in path_type.names and any(known.startswith(f"{name}.") for known in path_type.names):
                name, words = f"{name}.{words[0]}", words[1:]
            steps.append(name)
            path_type = path_type.field(name)
    return path_type, tuple(steps)

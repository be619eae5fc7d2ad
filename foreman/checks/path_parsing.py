"""Reading a path: a field's name, a dotted path, or JSONPath."""

import re
from functools import lru_cache

from foreman.checks.path_types import CheckError, PathType
from foreman.checks.paths import EACH, Path
from foreman.files import limits
from foreman.files.values import Steps, dotted
from foreman.schemas.shape import Shape

_INDEX = re.compile(r"-?[0-9]{1,9}\Z")


@lru_cache(maxsize=4096)
def parse_path(text: str, shape: Shape) -> Path:
    """Read a path and follow it through the schema, so that a typo is an error and not an empty match."""
    if len(text) > limits.PATH_CHARACTERS:
        raise CheckError(f"the path is longer than the limit of {limits.PATH_CHARACTERS} characters.")
    root = PathType.of(shape)
    if text.startswith("$") and text not in root.names:
        from foreman.checks.jsonpath import parse_jsonpath

        return parse_jsonpath(text, root)
    path_type, steps = _follow(text.split("."), root)
    return Path(text, path_type, steps, ends_in="each" if steps[-1] is EACH else "one")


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

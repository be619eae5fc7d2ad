"""JSONPath through jsonpath-ng, kept to the parts that can be checked against a schema."""

import re
import warnings
from collections.abc import Callable
from typing import Any

from jsonpath_ng.ext import parse

from foreman.checks.path_types import CheckError, PathType
from foreman.checks.text import composed
from foreman.files.document import Document
from foreman.files.errors import suggest
from foreman.files.values import Json, Steps
from foreman.schemas.shape import Shape, reachable

_LENGTH = PathType((Shape(Document("", None).root, types=("integer",)),))
_NUMBERS = ("integer", "number")
_SUPPORTED = "Paths may use fields, indexes, slices, `*`, `..`, filters with comparisons, and `len`."


def parse_jsonpath(text: str, root: PathType) -> tuple[PathType, Steps | None, Callable[[Json], list[Json]] | None]:
    """Where the path leads; and its steps if it names one value, or else a function that finds its matches."""
    if escape := next((each for each in re.findall(r"\\.", text, re.DOTALL) if each[1] not in "\\'\""), None):
        raise CheckError(f"the escape {escape} would be read as a plain {escape[1]}. Type the character itself.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            tree = parse(composed(text))
    except Exception as error:  # besides its own errors, the parser lets through whatever its helpers raise
        raise CheckError(f"this is not valid JSONPath: {str(error).rstrip('.')}.") from None
    path_type = _follow(tree, root, root)
    if (steps := _steps(tree)) is not None:
        return path_type, steps, None

    def search(value: Json) -> list[Json]:
        try:
            return [match.value for match in tree.find(composed(value))]
        except (TypeError, ValueError, LookupError) as error:
            raise CheckError(f"cannot be searched for in this answer ({error})") from None

    return path_type, None, search


def _steps(node: Any) -> Steps | None:
    match type(node).__name__:
        case "Root":
            return ()
        case "Fields" if len(node.fields) == 1 and node.fields[0] != "*":
            return tuple(node.fields)
        case "Index" if len(node.indices) == 1:
            return tuple(node.indices)
        case "Child" if type(node.right).__name__ != "Root":
            left, right = _steps(node.left), _steps(node.right)
            return None if left is None or right is None else left + right
    return None


def _follow(node: Any, here: PathType, root: PathType) -> PathType:
    match type(node).__name__:
        case "Root":
            return root
        case "This":
            return here
        case "Child":
            return _follow(node.right, _follow(node.left, here, root), root)
        case "Fields":
            return _either([here.field(name) for name in node.fields])
        case "Index":
            return _either([here.item(index) for index in node.indices])
        case "Slice":
            return here.item()
        case "Wildcard":
            return _members(here)
        case "Descendants":
            return _descend(node, here, root)
        case "Filter":
            for condition in node.expressions:
                _check_condition(condition, _members(here), root)
            return _members(here)
        case "Len":
            return _LENGTH
    raise CheckError(f"`{node}` is not supported. {_SUPPORTED}")


def _members(path_type: PathType) -> PathType:
    return path_type.members() if path_type.allows("object") or not path_type.allows("array") else path_type.item()


def _either(path_types: list[PathType]) -> PathType:
    shapes = (
        tuple(shape for path_type in path_types for shape in path_type.shapes)
        if all(p.shapes for p in path_types)
        else ()
    )
    return PathType(
        shapes,
        any(path_type.optional for path_type in path_types),
        any(path_type.within_prose for path_type in path_types),
    )


def _descend(node: Any, here: PathType, root: PathType) -> PathType:
    if "Descendants" in repr(node.left) + repr(node.right):
        raise CheckError("`..` may stand once in a path.")
    start = _follow(node.left, here, root)
    below = PathType(tuple(shape for shape in reachable(start.shapes) if shape.fields or "array" in shape.types))
    first = node.right
    while type(first).__name__ == "Child":
        first = first.left
    for name in getattr(first, "fields", ()):
        if start.shapes and name not in below.names:
            raise CheckError(f"unknown field '{name}'. {suggest(name, below.names)}")
    return _follow(node.right, below, root)


def _check_condition(node: Any, here: PathType, root: PathType) -> None:
    name = type(node).__name__
    if name in ("And", "Or", "Not"):
        for operand in getattr(node, "operands", None) or [node.operand]:
            _check_condition(operand, here, root)
    elif name != "Expression":
        raise CheckError(f"`{node}` is not supported. {_SUPPORTED}")
    elif node.op == "=~":
        raise CheckError("`=~` can backtrack without end. Use the `matches` operator.")
    elif type(node.target).__name__ in ("Expression", "And", "Or", "Not"):
        _check_condition(node.target, here, root)
    else:
        _check_comparison(node, _follow(node.target, here, root), here, root)


def _check_comparison(node: Any, path_type: PathType, here: PathType, root: PathType) -> None:
    if node.op in (None, "!"):
        if "boolean" in path_type.types:
            raise CheckError(
                "this filter asks only whether the field exists, and false does. Write `== true` or `== false`."
            )
        node.target = _NotNull(node.target)
    elif hasattr(node.value, "find") and not isinstance(node.value, str):
        other = _follow(node.value, here, root)
        types = [each for name in other.types if name != "null" for each in (_NUMBERS if name in _NUMBERS else [name])]
        if types and not path_type.allows(*types):
            raise CheckError(f"the filter compares {path_type.type_words} with {other.type_words}.")
    elif node.op in ("==", "=", "!="):
        path_type.check_value(node.value)
    elif not path_type.allows(*(("string",) if isinstance(node.value, str) else _NUMBERS)):
        raise CheckError(f"the filter compares {path_type.type_words} with {node.value!r}.")
    elif any(shape.note("format") == "date-time" for shape in path_type.shapes):
        raise CheckError(
            "a filter would order these times as text, ignoring their zones. Use the operator `gt` or `lt`."
        )


class _NotNull:
    """For a test of existence: a field that was left out reads as null, and must not count as being there."""

    def __init__(self, path: Any) -> None:
        self.left = path  # the name under which jsonpath-ng looks into a node

    def find(self, datum: Any) -> list[Any]:
        return [match for match in self.left.find(datum) if match.value is not None]

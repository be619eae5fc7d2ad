"""JSONPath through jsonpath-ng, kept to the parts that can be checked against a schema."""

import re
import warnings
from functools import partial, reduce
from typing import Any

from jsonpath_ng import DatumInContext, Descendants, This
from jsonpath_ng.ext import parse

from foreman.checks.comparison import Comparison
from foreman.checks.path_types import CheckError, PathType
from foreman.checks.paths import EACH, Ending, Path
from foreman.checks.text import composed
from foreman.files.document import NOWHERE
from foreman.files.errors import suggest
from foreman.files.values import Json, Steps, lookup
from foreman.schemas.shape import Shape, reachable

_ENDINGS: dict[str, Ending] = {"Wildcard": "each", "Slice": "each", "Filter": "filter"}
_LENGTH = PathType((Shape(NOWHERE, types=("integer",)),))
_NUMBERS = ("integer", "number")
_SUPPORTED = "Paths may use fields, indexes, slices, `*`, `..`, filters with comparisons, and `len`."


def parse_jsonpath(text: str, root: PathType) -> Path:
    """One that a dotted path could also say gets the same steps, and so the same matches."""
    if escape := next((each for each in re.findall(r"\\.", text, re.DOTALL) if each[1] not in "\\'\""), None):
        raise CheckError(f"the escape {escape} would be read as a plain {escape[1]}. Type the character itself.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            tree = parse(composed(text))
    except Exception as error:  # besides its own errors, the parser lets through whatever its helpers raise
        if "V2DEP" in str(error):  # the library's own advice would turn a boolean into text
            advice = "Put quotes around text, and write true, false and null in small letters."
            raise CheckError(f"a filter holds a bare word. {advice}") from None
        raise CheckError(f"this is not valid JSONPath: {str(error).rstrip('.')}.") from None
    segments, path_type = _segments(tree), _follow(tree, root, root)
    kinds = [type(segment).__name__ for segment in segments]
    if kinds[-2:] == ["Filter", "Len"] and _type_after(segments[:-1], root).allows("object"):
        raise CheckError("`len` would count the keys of each match. To count the matches, use `len_gte` or `len_lte`.")
    ends_in = _ENDINGS.get(kinds[-1], "one")
    if (steps := _dotted_steps(segments, root)) is not None:
        return Path(text, path_type, steps, ends_in=ends_in)
    return Path(text, path_type, None, partial(_search, segments), ends_in=ends_in)


def _segments(node: Any) -> list[Any]:
    """The path as a flat list."""
    match type(node).__name__:
        case "Child":
            return [*_segments(node.left), *_segments(node.right)]
        case "Descendants":
            first, *rest = _segments(node.right)
            return [*_segments(node.left), Descendants(This(), first), *rest]
    return [node]


def _type_after(segments: list[Any], root: PathType) -> PathType:
    return reduce(lambda here, segment: _follow(segment, here, root), segments, root)


def _named_steps(segment: Any) -> Steps | None:
    """The fields or the indexes that a segment names."""
    match type(segment).__name__:
        case "Fields" if "*" not in segment.fields:
            return tuple(segment.fields)
        case "Index":
            return tuple(segment.indices)
    return None


def _dotted_steps(segments: list[Any], root: PathType) -> Steps | None:
    if type(segments[0]).__name__ != "Root":
        return None
    steps: list[str | int] = []
    for position, segment in enumerate(segments[1:], 1):
        named = _named_steps(segment)
        if named and len(named) == 1:
            steps += named
        elif type(segment).__name__ == "Wildcard" and not _type_after(segments[:position], root).allows("object"):
            steps.append(EACH)
        else:
            return None
    return tuple(steps)


def _search(segments: list[Any], value: Json) -> list[Json]:
    """Once there can be several matches, one that lacks what comes next gives null, as under `*`, and is not lost."""
    matches, are_several = [DatumInContext(composed(value))], False
    for segment in segments:
        named = _named_steps(segment)
        try:
            matches = [each for match in matches for each in _next_matches(segment, match, are_several)]
        except (TypeError, ValueError, LookupError) as error:
            raise CheckError(f"cannot be searched for in this answer ({error})") from None
        are_several |= type(segment).__name__ != "Root" and (named is None or len(named) > 1)
    return [match.value for match in matches]


def _next_matches(segment: Any, match: Any, keeps_gaps: bool) -> list[Any]:
    gap = [DatumInContext(None, context=match)] if keeps_gaps else []
    if (named := _named_steps(segment)) is not None:
        found = [[DatumInContext(item, context=match) for item in lookup(match.value, [step])] for step in named]
        return [each for items in found for each in items or gap]
    needs_a_value = type(segment).__name__ in ("Wildcard", "Slice", "Len")
    return gap if match.value is None and needs_a_value else list(segment.find(match))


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
    formats = Comparison(path_type.shapes).formats
    if node.op not in (None, "!") and node.value is not None and formats & {"date-time", "time"}:
        raise CheckError("a filter would compare these times as text, ignoring their zones. Use an operator on them.")
    if "decimal" in formats and isinstance(node.value, str):
        raise CheckError("the filter compares a number with text. Remove the quotes.")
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


class _NotNull:
    """For a test of existence: a field that was left out reads as null, and must not count as being there."""

    def __init__(self, path: Any) -> None:
        self.left = path  # the name under which jsonpath-ng looks into a node

    def find(self, datum: Any) -> list[Any]:
        return [match for match in self.left.find(datum) if match.value is not None]

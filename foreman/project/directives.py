"""Text and mappings that look like an instruction to Foreman, or to another tool, and would be taken as data."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from foreman.checks.operators import OPERATORS
from foreman.checks.path_types import PathType
from foreman.files.document import SourceLocation
from foreman.files.errors import Problem, is_typo
from foreman.files.values import CONTAINERS, Json, brief, members

FILE_PREFIX = "file://"
_PROMPTFOO_TYPES = (
    *("i?contains(?:-(?:any|all|json|sql|xml|html))?", "equals", "regex", "starts-with", "is-[a-z]+", "similar"),
    *("levenshtein", "llm-rubric", "grade", "factuality", "model-graded-[a-z]+", "javascript", "python", "fn"),
)
_ASSERTION = re.compile(rf"\s*((?:not-)?(?:{'|'.join((*_PROMPTFOO_TYPES, *OPERATORS))}))(?:\([0-9.]+\))?:")

NO_DATASET = "needs a `dataset`, and there is none."
COLUMN_WITHOUT_DATASET = "`column` names a column of a `dataset`, and there is none."


def assertion_in(cell: str) -> str | None:
    """The kind of assertion that a cell names, as in promptfoo's `not-contains: refund`."""
    found = _ASSERTION.match(cell)
    return found[1] if found else None


def unread_file_fault(value: Json, path_type: PathType, folders: tuple[str | Path, ...]) -> str | None:
    """What is wrong with promptfoo's `file://mail.txt`, where there is such a file."""
    if (
        not isinstance(value, str)
        or not value.startswith(FILE_PREFIX)
        or any(s.note("format") for s in path_type.shapes)
    ):
        return None
    name = value.removeprefix(FILE_PREFIX).strip()
    if os.path.isabs(name) or not any(os.path.isfile(os.path.join(folder, name)) for folder in folders):
        return None
    return f"{brief(value)} would be taken as text, and the file is not read. Put its text here."


def file_problems(
    value: Json, path_type: PathType, location: SourceLocation, folders: tuple[str | Path, ...], advice: str
) -> Iterator[Problem]:
    if isinstance(value, dict | list) and not (isinstance(value, dict) and value.keys() == {"literal"}):
        for step, item in members(value):
            yield from file_problems(item, path_type.member_if_known(step), location / step, folders, advice)
    elif fault := unread_file_fault(value, path_type, folders):
        yield location.problem(f"{fault} {advice}")


def key_like(mapping: dict[str, Json], directive: str, path_type: PathType) -> str | None:
    """The key that is `from` or `column`, or a slip of it, unless x-record declares it as a fact."""
    undeclared = (key for key in mapping if key not in path_type.names)
    return next(
        (key for key in undeclared if key == directive or (len(mapping) == 1 and is_typo(key, directive))), None
    )


def stray_columns(value: Json, path_type: PathType, location: SourceLocation, why: str) -> Iterator[Problem]:
    """Each `{column: …}` that would be sent as it is written."""
    if (
        isinstance(value, dict)
        and "column" in value
        and value.keys() <= {"column", "date_format"}
        and "column" not in path_type.names
    ):
        if isinstance(value["column"], str):
            yield location.problem(f"{brief(value)} {why} If it is a fact, declare `column` in x-record.")
    elif isinstance(value, dict | list):
        for step, item in members(value):
            if isinstance(item, CONTAINERS):
                yield from stray_columns(item, path_type.member_if_known(step), location / step, why)

"""What a scenario gives the model: its record, through `extends` and its variants."""

import os
from collections.abc import Iterator, Sequence

from foreman.cases.records import near_misses
from foreman.cases.scenario import VariantChange
from foreman.cases.scenario_schema import scenario_schema
from foreman.checks.path_types import PathType
from foreman.files import limits
from foreman.files.document import Document, SourceLocation
from foreman.files.errors import Problem, raise_any
from foreman.files.excerpts import where_they_differ
from foreman.files.file_schema import FileSchema
from foreman.files.folders import is_inside
from foreman.files.misreadings import misreadings
from foreman.files.values import Json, Steps, brief, dotted, inline, members, merge, same
from foreman.project.directives import FILE_PREFIX, file_problems
from foreman.project.project import Project
from foreman.schemas.shape import Shape

_BASE = FileSchema(scenario_schema() | {"required": []})
_OF_A_BASE = ("input", "extends", "title", "why", "$schema")


def read_record(
    project: Project, path: str, location: SourceLocation, shape: Shape | None, chain: tuple[str, ...] = ()
) -> Json:
    """A file's `input`, merged over that of the file it extends. None when neither has one."""
    data = location.document.data
    if "extends" not in data:
        return data.get("input")
    chain = (*chain, os.path.realpath(path))
    target = project.file_beside(path, data["extends"], location / "extends")
    if target in chain:
        loop = " → ".join(project.settings.relative(link) for link in (*chain, target))
        raise (location / "extends").error(f"`extends` goes round in a cycle: {loop}. Break it.")
    if len(chain) > limits.EXTENDS_CHAIN:
        raise (location / "extends").error(
            f"`extends` chains past the limit of {limits.EXTENDS_CHAIN} files. Shorten it."
        )
    base = project.base(target)
    raise_any(_BASE.problems(base.data, base.root))
    problems = [*input_misreadings(base, [shape]), *input_directives(project, target, base, [shape])]
    if os.path.basename(target).startswith(("_", ".")) or not is_inside(target, project.settings.scenarios):
        advice = "only `input` is inherited. Move it into each scenario that needs it."
        unused = [key for key in base.data if key not in _OF_A_BASE]
        problems += [(base.root / key).problem(f"`{key}` would have no effect: {advice}") for key in unused]
    raise_any(problems)
    project.warnings += problems
    if (inherited := read_record(project, target, base.root, shape, chain)) is None:
        raise (location / "extends").error(f"{base.name} has no `input` to extend.")
    raise_any(near_misses(data.get("input"), shape, location / "input"))  # a misspelt key would override nothing
    return merge(inherited, data["input"]) if "input" in data else inherited


def _record_type(at: Steps, shapes: Sequence[Shape | None]) -> PathType:
    """Of the input at this place in a file. `shapes` has each step's x-record."""
    step = at[1] if at[:1] == ("steps",) and isinstance(at[1], int) and at[1] < len(shapes) else 0
    return PathType.of(shapes[step])


def input_misreadings(document: Document, shapes: Sequence[Shape | None]) -> Iterator[Problem]:
    """Digits in an `input` may be text, unless x-record says that they are a number."""

    def may_be_text(at: Steps) -> bool:
        if "input" not in at[:3]:
            return at[0] == "history" or "facts" in at[:4]
        path_type = _record_type(at, shapes)
        for step in at[at.index("input") + 1 :]:
            path_type = path_type.member_if_known(step)
        return path_type.allows("string")

    return misreadings(document, may_be_text)


def input_directives(
    project: Project, path: str, document: Document, shapes: Sequence[Shape | None]
) -> Iterator[Problem]:
    """What would be sent, or looked for, as it is written, though it was meant to stand for something else."""
    data = document.data
    if FILE_PREFIX not in document.text:
        return
    folders = (os.path.dirname(path), project.settings.root)
    holders = [(data, document.root)]
    for key in ("steps", "variants"):
        holders += [(holder, document.root / key / place) for place, holder in members(data.get(key, []))]
    for holder, location in holders:
        advice = "If it is an address, give its field `format: uri` in x-record."
        record_type = _record_type(location.at, shapes)
        yield from file_problems(holder.get("input"), record_type, location / "input", folders, advice)
        yield from file_problems(holder.get("history"), PathType(()), location / "history", folders, "")
        advice = "For the text itself, write {literal: …}."
        yield from file_problems(holder.get("expect"), PathType(()), location / "expect", folders, advice)


def changes(before: Json, after: Json, at: Steps = ()) -> Iterator[VariantChange]:
    if isinstance(before, dict) and isinstance(after, dict):
        for key, value in after.items():
            if key in before:
                yield from changes(before[key], value, (*at, key))
            else:
                yield VariantChange(dotted((*at, key)), "not there", brief(value))
    elif not same(before, after):
        yield VariantChange(dotted(at) or "input", *where_they_differ([inline(before), inline(after)]))

"""What a scenario gives the model: its record, through `extends`, and its attachments."""

import os
from collections.abc import Iterator

from foreman.files import limits
from foreman.files.document import SourceLocation
from foreman.files.errors import invalid, raise_any, suggest
from foreman.files.file_schema import FileSchema
from foreman.files.folders import is_inside
from foreman.files.text import read_bytes
from foreman.files.values import Json, Steps, brief, dotted, merge, same
from foreman.providers.base import Attachment
from foreman.suite.project import Project
from foreman.suite.scenario import VariantChange
from foreman.suite.scenario_schema import scenario_schema

_BASE = FileSchema(scenario_schema() | {"required": []})
_NOT_INHERITED = ("expect", "gate", "simulate", "attachments", "variants")
_SIGNATURES = (
    (0, b"%PDF-", "application/pdf"),
    (0, b"\x89PNG\r\n\x1a\n", "image/png"),
    (0, b"\xff\xd8\xff", "image/jpeg"),
    (0, b"GIF8", "image/gif"),
    (8, b"WEBP", "image/webp"),
)


def read_record(project: Project, path: str, location: SourceLocation, chain: tuple[str, ...] = ()) -> Json:
    """A file's `input`, merged over that of the file it extends. None when neither has one."""
    data = location.document.data
    if "extends" not in data:
        return data.get("input")
    chain = (*chain, os.path.realpath(path))
    target = _beside(project, path, data["extends"], location / "extends")
    if target in chain:
        loop = " → ".join(project.settings.relative(link) for link in (*chain, target))
        raise (location / "extends").error(f"`extends` goes round in a cycle: {loop}. Break it.")
    if len(chain) > limits.EXTENDS_CHAIN:
        raise (location / "extends").error(
            f"`extends` chains past the limit of {limits.EXTENDS_CHAIN} files. Shorten it."
        )
    base = project.base(target)
    raise_any(_BASE.problems(base.data, base.root))
    if os.path.basename(target).startswith("_"):
        unused = [key for key in _NOT_INHERITED if key in base.data]
        project.warnings += [
            (base.root / key).problem(f"`{key}` has no effect: only `input` is inherited.") for key in unused
        ]
    if (inherited := read_record(project, target, base.root, chain)) is None:
        raise (location / "extends").error(f"{base.name} has no `input` to extend.")
    return merge(inherited, data["input"]) if "input" in data else inherited


def read_attachments(project: Project, path: str, names: list[str], location: SourceLocation) -> tuple[Attachment, ...]:
    found: list[Attachment] = []
    for index, name in enumerate(names):
        target = _beside(project, path, name, location / index)
        found.append(read_attachment(target, project.settings.relative(target)))
        if sum(len(item.content) for item in found) > limits.ATTACHMENT_BYTES:
            raise location.error(
                f"the attachments pass the limit of {limits.ATTACHMENT_BYTES // limits.MIB} MiB. Shrink them."
            )
    return tuple(found)


def read_attachment(path: str | os.PathLike[str], name: str) -> Attachment:
    content = read_bytes(path, name, limits.ATTACHMENT_BYTES)
    for offset, mark, media_type in _SIGNATURES:
        if content.startswith(mark, offset):
            return Attachment(name, media_type, content)
    raise invalid(
        name, None, "is attached, but is not a PNG, JPEG, GIF, WebP or PDF. Convert it, or put its text in the record."
    )


def _beside(project: Project, path: str, name: str, location: SourceLocation) -> str:
    """The real path of a file named relative to `path`, provided that it is inside the project."""
    target = os.path.realpath(os.path.join(os.path.dirname(path), name.replace("\\", "/").replace("\0", "?")))
    if not is_inside(target, project.settings.root, project.settings.scenarios):
        raise location.error(f"'{name}' is outside the project. Copy it in.")
    if not os.path.isfile(target):
        folder, wanted = os.path.split(target)
        advice = (
            suggest(wanted, sorted(os.listdir(folder))) if os.path.isdir(folder) else "Give it relative to this file."
        )
        raise location.error(f"there is no file '{name}'. {advice}")
    return target


def changes(before: Json, after: Json, at: Steps = ()) -> Iterator[VariantChange]:
    if isinstance(before, dict) and isinstance(after, dict):
        for key, value in after.items():
            if key in before:
                yield from changes(before[key], value, (*at, key))
            else:
                yield VariantChange(dotted((*at, key)), "not there", brief(value))
    elif not same(before, after):
        yield VariantChange(dotted(at) or "input", brief(before), brief(after))

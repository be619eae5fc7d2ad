"""Images and PDFs that go with an input: named in the scenario, or by each row of a dataset."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from foreman.apis.messages import File
from foreman.checks.path_types import CheckError, PathType
from foreman.files import limits
from foreman.files.document import NOWHERE
from foreman.files.errors import InvalidFileError, invalid
from foreman.files.text import read_bytes
from foreman.files.values import Json, brief, is_empty, members
from foreman.project.cells import Column
from foreman.project.columns import is_column
from foreman.project.directives import COLUMN_WITHOUT_DATASET
from foreman.project.project import Project
from foreman.project.step_source import StepSource

_SIGNATURES = (
    (0, b"%PDF-", "application/pdf"),
    (0, b"\x89PNG\r\n\x1a\n", "image/png"),
    (0, b"\xff\xd8\xff", "image/jpeg"),
    (0, b"GIF8", "image/gif"),
    (8, b"WEBP", "image/webp"),
)
_TOO_LARGE = f"the attachments pass the limit of {limits.ATTACHMENT_BYTES // limits.MIB} MiB. Shrink them."


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FileColumn(Column):
    """Its cell names a file, relative to the dataset. Its value is that file's path, and its name in messages."""

    project: Project
    dataset: str

    def value(self, cell: Json, delimiter: str | None) -> Json:
        if is_empty(cell) or not isinstance(cell, str):
            found = "the cell is empty" if is_empty(cell) else f"{brief(cell)} is not a file's name"
            raise CheckError(f"{found}. Name a file, relative to the dataset.")
        try:
            path = self.project.file_beside(self.dataset, cell.strip(), NOWHERE)
        except InvalidFileError as error:
            raise CheckError(error.problems[0].message) from None
        return path, self.project.settings.relative(path)


class AttachmentTemplate(NamedTuple):
    """A row's files are read only while its case is needed."""

    parts: tuple[tuple[str | int, File | FileColumn], ...]  # each after its label, or its place in a list

    @property
    def columns(self) -> list[Column]:
        return [part for _, part in self.parts if isinstance(part, FileColumn)]

    def bind(self, values: Mapping[Column, Json]) -> tuple[File, ...]:
        return _within_limit(
            _labelled(key, read_attachment(*values[part]) if isinstance(part, FileColumn) else part)
            for key, part in self.parts
        )


def read_attachments(source: StepSource, path: str) -> tuple[tuple[File, ...], AttachmentTemplate | None]:
    """A step's files; or, if a column names any of them, none and a template. `path` is the scenario's."""
    given, location, project = source.data.get("attachments", []), source.location / "attachments", source.project
    if source.has_dataset and is_column(given):
        given = [given]

    def part(key: str | int, named: Json) -> File | FileColumn:
        if isinstance(named, str):
            target = project.file_beside(path, named, location / key)
            return read_attachment(target, project.settings.relative(target))
        if not source.has_dataset:
            raise (location / key).error(COLUMN_WITHOUT_DATASET)
        root = location.document.root
        dataset = project.file_beside(path, root.document.data["dataset"], root / "dataset")
        return FileColumn(named["column"], PathType(()), project=project, dataset=dataset)

    template = AttachmentTemplate(tuple((key, part(key, named)) for key, named in members(given)))
    if template.columns:
        return (), template
    try:
        return template.bind({}), None
    except CheckError as error:
        raise location.error(str(error)) from None


def _labelled(key: str | int, file: File) -> File:
    """In a mapping, each file is known by its label."""
    return file._replace(name=key) if isinstance(key, str) else file


def _within_limit(files: Iterable[File]) -> tuple[File, ...]:
    found = tuple(files)
    if sum(len(file.content) for file in found) > limits.ATTACHMENT_BYTES:
        raise CheckError(_TOO_LARGE)
    return found


def read_attachment(path: str | os.PathLike[str], name: str) -> File:
    content = read_bytes(path, name, limits.ATTACHMENT_BYTES)
    for offset, mark, media_type in _SIGNATURES:
        if content.startswith(mark, offset):
            return File(name, media_type, content)
    raise invalid(
        name, None, "is attached, but is not a PNG, JPEG, GIF, WebP or PDF. Convert it, or put its text in the record."
    )

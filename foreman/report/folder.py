"""The reports folder. Foreman replaces and deletes only the files in it that it wrote itself."""

import hashlib
import os
import tempfile
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from foreman.cassettes.store import file_name
from foreman.files.errors import ForemanError
from foreman.files.folders import is_inside
from foreman.files.writes import UnwritableError, remove, write_atomic
from foreman.project.settings import Settings
from foreman.report.documents import GENERATOR
from foreman.report.rows_csv import CSV_OPENING

_HEAD_BYTES = 4096
_EARLIER = (
    b'<body class="earlier"><p class="note known"><b>This page is from an earlier run.</b> '
    b"The files have changed since, or the latest run left it out or did not finish, so it may be outdated.</p>"
)


def page_path(scenario_id: str, model: str, suffix: str = ".html") -> str:
    return f"{scenario_id}/{file_name(model)}{suffix}"


def contract_page_path(name: str) -> str:
    return f"_contracts/{name}.html"


def link(path: str) -> str:
    return quote(path, errors="surrogateescape")


class ReportFolder:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @property
    def lock_file(self) -> Path:
        """Outside the project, which may be read-only."""
        owner = f"{os.path.expanduser('~')} {self.settings.reports}"
        return Path(tempfile.gettempdir(), f"foreman-{hashlib.sha256(os.fsencode(owner)).hexdigest()[:16]}.lock")

    def write(self, name: str, content: bytes | Iterable[bytes]) -> None:
        """A page that would not change is left alone."""
        path = os.path.join(self.settings.reports, name)
        if not is_inside(path, self.settings.reports):
            raise UnwritableError(
                f"{self.settings.relative(path)} leads out of the folder through a link. Remove the link."
            )
        old = _start_of(path, max(len(content) + 1, _HEAD_BYTES) if isinstance(content, bytes) else _HEAD_BYTES)
        if old and not _is_ours(old, name):
            advice = "Move it, or set `reports` to another folder."
            raise UnwritableError(
                f"{self.settings.relative(path)} was not written by Foreman, and is left as it is. {advice}"
            )
        if old != content:
            write_atomic(path, content)

    def remove(self, name: str) -> None:
        if self.has(name):
            remove(os.path.join(self.settings.reports, name), self.settings.reports)

    def remove_all_but(self, current: Collection[str]) -> None:
        for path in self._others(current, (".html", ".csv")):
            remove(path, self.settings.reports)

    def withdraw(self) -> bool:
        """Remove every result, when a run could not replace them all. Says whether that could be done."""
        try:
            for path in self._others((), (".html", ".csv", "results.json")):
                remove(path, self.settings.reports)
        except ForemanError:
            return False
        return True

    def remove_exports(self) -> None:
        """Unlike a page, these have no room for a note that they are of an earlier run."""
        for path in self._others((), (".csv", "results.json")):
            remove(path, self.settings.reports)

    def has(self, name: str) -> bool:
        return _is_ours(_start_of(os.path.join(self.settings.reports, name), _HEAD_BYTES), name)

    def is_older_than_the_project(self) -> bool:
        """Every run writes its results anew, though not every page."""
        settings = self.settings
        if not self.has("results.json"):
            return False
        written = (settings.reports / "results.json").stat().st_mtime
        folders = (settings.contracts, settings.scenarios, settings.cassettes)
        files = (path for folder in folders for path in folder.rglob("[!.]*") if path.is_file())
        return any(path.stat().st_mtime > written for path in files)

    def mark_all_but(self, current: Collection[str]) -> None:
        """After a partial run, so that no page passes for a result of today's files."""
        for path in self._others(current, (".html",)):
            with open(path, "rb") as file:
                page = file.read()
            if b"<body>" in page:
                write_atomic(path, page.replace(b"<body>", _EARLIER, 1))

    def _others(self, current: Collection[str], suffixes: tuple[str, ...], prefix: str = "") -> Iterator[str]:
        try:
            entries = list(os.scandir(f"{self.settings.reports}/{prefix}"))
        except OSError:
            return
        for entry in entries:
            page = prefix + entry.name
            if entry.is_dir(follow_symlinks=False):
                yield from self._others(current, suffixes, f"{page}/")
            elif page not in current and page.endswith(suffixes) and _is_ours(_start_of(entry.path, _HEAD_BYTES), page):
                yield entry.path


def _start_of(path: str, size: int) -> bytes:
    """Empty if the file does not exist."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(size)
    except OSError:
        return b""


def _is_ours(start: bytes, name: str) -> bool:
    """A page names its own place, so a copy made elsewhere is not ours."""
    if name.endswith(".csv"):
        return start.startswith(CSV_OPENING.encode()) and "/" in name
    if name.endswith(".json"):
        return name == "results.json" and f'"generator":"{GENERATOR}"'.encode() in start[:_HEAD_BYTES]
    return f'<meta name="foreman-page" content="{link(name)}">'.encode() in start[:_HEAD_BYTES]

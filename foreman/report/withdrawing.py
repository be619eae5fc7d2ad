"""After a run that did not finish, nothing that an earlier one wrote may still say that all is well."""

import contextlib
from pathlib import Path

from foreman.files.errors import ForemanError
from foreman.files.roots import find_root
from foreman.files.writes import taking_turns
from foreman.project.settings import bare_settings, default_settings, find_settings
from foreman.report.folder import ReportFolder
from foreman.report.links import remove_command_page


class _AnotherRunError(Exception):
    """It is about to write results of its own."""


def _folder_above(start: str, default_root: str | None = None) -> ReportFolder | None:
    """`default_root` is for tests that have no settings."""
    if (root := find_root(start)) is None:
        return ReportFolder(default_settings(Path(default_root))) if default_root else None
    try:
        return ReportFolder(find_settings(root))
    except ForemanError:
        return ReportFolder(bare_settings(root))


def withdraw_page(name: str) -> None:
    if folder := _folder_above("."):
        remove_command_page(folder, name)


def withdraw_reports(start: str = ".", default_root: str | None = None) -> None:
    if (folder := _folder_above(start, default_root)) is None or not folder.settings.reports.is_dir():
        return
    with contextlib.suppress(_AnotherRunError), taking_turns(folder.lock_file, _give_way):
        folder.remove_exports()
        folder.mark_all_but({"index.html"})
        if folder.has("index.html"):
            from foreman.report.rendering import render

            folder.write("index.html", render("unfinished.html", "index.html"))


def _give_way() -> None:
    raise _AnotherRunError

"""The reports folder. Foreman replaces and deletes only the files in it that it wrote itself."""

import os
from collections.abc import Collection

from foreman.files.errors import ForemanError
from foreman.files.folders import is_inside
from foreman.files.writes import remove, write_atomic
from foreman.report.documents import RUN_OPENING
from foreman.report.rows import link
from foreman.suite.settings import Settings

_HEAD_BYTES = 4096


class ReportFolder:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def write(self, name: str, content: bytes) -> None:
        path = os.path.join(self.settings.reports, name)
        if not is_inside(path, self.settings.reports):
            raise ForemanError(
                f"{self.settings.relative(path)} leads out of the folder through a link. Remove the link."
            )
        if self._is_ours(path, name) is False:
            advice = "Move it, or set `reports` to another folder."
            raise ForemanError(
                f"{self.settings.relative(path)} was not written by Foreman, and is left as it is. {advice}"
            )
        write_atomic(path, content)

    def remove_pages_but(self, current: Collection[str]) -> None:
        for folder, _, names in os.walk(self.settings.reports, topdown=False):
            prefix = folder.removeprefix(str(self.settings.reports)).replace(os.sep, "/")
            for name in names:
                page, path = f"{prefix}/{name}".lstrip("/"), os.path.join(folder, name)
                if name.endswith(".html") and page not in current and self._is_ours(path, page):
                    remove(path, self.settings.reports)

    @staticmethod
    def _is_ours(path: str, name: str) -> bool | None:
        """None when there is nothing to lose. A page names its own place, so a copy made elsewhere is not ours."""
        try:
            with open(path, "rb") as file:
                head = file.read(_HEAD_BYTES)
        except OSError:
            return None
        mark = f'<meta name="foreman-page" content="{link(name)}">'
        return (mark if name.endswith(".html") else RUN_OPENING.partition(",")[2]).encode() in head if head else None

"""Links between the pages of a run and those of other commands, either of which may be there without the other."""

import re
from urllib.parse import unquote

from foreman.report.folder import ReportFolder

COMMAND_PAGES = ("diff", "drift", "probe", "calibrate", "compare")
_INDEX = "index.html"
_IF_THERE = re.compile(rb'<a data-if-there href="([^"]*)">(.*?)</a>', re.DOTALL)
_IN_THE_INDEX = re.compile(rb'(<span id="commands">).*?(</span>)', re.DOTALL)


def write_command_page(folder: ReportFolder, name: str, content: bytes) -> None:
    def link_or_text(found: re.Match[bytes]) -> bytes:
        return found[0] if folder.has(unquote(found[1].decode(), errors="surrogateescape")) else found[2]

    if folder.is_older_than_the_project():  # its links must not lead to pages that contradict it unawares
        folder.mark_all_but([f"{each}.html" for each in COMMAND_PAGES])
    folder.write(name, _IF_THERE.sub(link_or_text, content))
    link_from_the_index(folder)


def remove_command_page(folder: ReportFolder, name: str) -> None:
    if folder.has(name):
        folder.remove(name)
        link_from_the_index(folder)


def link_from_the_index(folder: ReportFolder) -> None:
    if folder.has(_INDEX):
        folder.write(_INDEX, with_command_links(folder, (folder.settings.reports / _INDEX).read_bytes()))


def with_command_links(folder: ReportFolder, index: bytes) -> bytes:
    there = (name for name in COMMAND_PAGES if folder.has(f"{name}.html"))
    links = "".join(f' <a class="aside" href="{name}.html">{name}</a>' for name in there).encode()
    return _IN_THE_INDEX.sub(lambda found: found[1] + links + found[2], index, count=1)

"""Which files in a folder are data, and keeping paths inside the project."""

import contextlib
import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from foreman.files.document import SUFFIXES, SourceLocation
from foreman.files.errors import is_typo, suggest

_BACKUPS = ("~", "#", ".bak", ".orig", ".rej", ".swp", ".swo", ".tmp", ".old", ".save", ":zone.identifier")
_QUOTING = (".md", ".markdown", ".rst", ".adoc", ".html", ".py", ".j2", ".jinja", ".jsonl", ".diff", ".patch")
_WHY = re.compile(rb'^why:|^\s*\{?\s*"why"\s*:', re.MULTILINE)
_NOTES = ("readme", "license", "licence", "notice", "makefile", "codeowners")


class Entry(NamedTuple):
    """A data file. `id` is its path below the folder without the suffix; `fault` says why it cannot be used."""

    id: str
    path: str
    fault: str | None = None


def is_inside(path: str | Path, *folders: str | Path) -> bool:
    """Whether `path`, with its links followed, lies in one of the folders, which are real paths."""
    # The common case needs only a look at the few names below the folder, not at the whole path.
    top, below = f"{folders[0]}{os.sep}", os.fspath(path)
    if below.startswith(top) and ".." not in below:
        while len(below) > len(top) and not os.path.islink(below):
            below = below.rpartition(os.sep)[0]
        if len(below) <= len(top):
            return True
    real = os.path.realpath(path) + os.sep
    return any(real.startswith(os.path.join(folder, "")) for folder in folders)


def file_beside(path: str, name: str, location: SourceLocation, *folders: Path) -> str:
    """The real path of a file that is named relative to `path`, provided that it is inside one of the folders."""
    target = os.path.realpath(os.path.join(os.path.dirname(path), name.replace("\\", "/").replace("\0", "?")))
    if not is_inside(target, *folders):
        raise location.error(f"'{name}' is outside the project. Copy it in.")
    if not os.path.isfile(target):
        folder, wanted = os.path.split(target)
        advice = (
            suggest(wanted, sorted(os.listdir(folder))) if os.path.isdir(folder) else "Give it relative to this file."
        )
        raise location.error(f"there is no file '{name}'. {advice}")
    return target


def fold(name: str) -> str:
    """A name as a file system that ignores letter case compares it."""
    return unicodedata.normalize("NFC", name).casefold()


def data_files(
    folder: Path, root: Path, *, deep: bool = True, keep: Callable[[list[Entry]], list[Entry]] = list
) -> list[Entry]:
    """The YAML and JSON files below `folder` in order of id, and those that seem meant to be."""
    entries = (
        keep(sorted(_walk(str(folder), "", (str(root), str(folder)), deep), key=lambda entry: entry[:2]))
        if folder.is_dir()
        else []
    )
    firsts: dict[str, int] = {}
    for index, entry in enumerate(entries):
        if not entry.fault and (first := firsts.setdefault(fold(entry.id), index)) != index:
            for one, other in ((first, index), (index, first)):
                twin = os.path.relpath(entries[other].path, root)
                fault = f"has the same id as {twin} (suffix and letter case do not count). Rename or remove one."
                entries[one] = entries[one]._replace(fault=fault)
    return entries


def _walk(folder: str, prefix: str, bounds: tuple[str, ...], deep: bool) -> Iterator[Entry]:
    with os.scandir(folder) as listing:
        items = list(listing)
    for item in items:
        name, lower = item.name, item.name.lower()
        if name.startswith("."):
            continue
        stem = name.rpartition(".")[0]
        if item.is_dir():
            if item.is_symlink() and deep:
                yield Entry(prefix + name, item.path, "is a link to a folder, which is not followed. Move the files.")
            elif deep:
                yield from _walk(item.path, f"{prefix}{name}/", bounds, deep)
        elif name.startswith(("_", "~$")) or lower.endswith(_BACKUPS):
            continue
        elif item.is_symlink() and not os.path.exists(item.path):
            yield Entry(prefix + (stem or name), item.path, "is a link that leads nowhere. Mend it, or remove it.")
        elif not lower.endswith(SUFFIXES):
            if _is_near_miss(lower) or (deep and _reads_like_a_scenario(item)):
                fault = "would be passed over. End its name in .yaml or .json, or start it with _ if it is not data."
                yield Entry(prefix + name.partition(".")[0], item.path, fault)
        elif item.is_symlink() and not is_inside(item.path, *bounds):
            yield Entry(prefix + stem, item.path, "is a link to a file outside the project. Copy the file in.")
        else:
            yield Entry(prefix + stem, item.path, None if item.is_file() else "is not a regular file.")


def _is_near_miss(name: str) -> bool:
    stem, *suffixes = name.split(".")
    if not suffixes:
        return stem not in _NOTES
    if any(f".{suffix.strip()}" in (*SUFFIXES, ".toml") for suffix in suffixes):
        return True
    last = suffixes[-1]
    return last != "xml" and (not last or any(is_typo(last, suffix[1:]) for suffix in SUFFIXES))


def _reads_like_a_scenario(item: os.DirEntry[str]) -> bool:
    """Notes and code may quote a scenario. Any other file with a `why` is taken to be one."""
    if item.name.lower().endswith(_QUOTING) or item.name.lower().partition(".")[0] in _NOTES or not item.is_file():
        return False
    with contextlib.suppress(OSError), open(item.path, "rb") as file:
        return bool(_WHY.search(file.read(65536)))
    return False

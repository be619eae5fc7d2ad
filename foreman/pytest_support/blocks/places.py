"""Where the cassettes of a test's blocks are kept."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pytest

from foreman.cassettes.store import OF_TESTS
from foreman.files.errors import ForemanError
from foreman.files.roots import find_root
from foreman.files.values import printable
from foreman.project.project import Project

_PROJECTS = pytest.StashKey["dict[Path, Project]"]()
_LONGEST_NAME = 100


def project_for(config: pytest.Config, folder: Path) -> Project:
    """The one above this folder, or else one with no settings at pytest's root."""
    projects = config.stash.setdefault(_PROJECTS, {})
    if folder not in projects:
        root = Path(os.path.realpath(find_root(str(folder)) or config.rootpath))
        projects[folder] = projects.get(root) or projects.setdefault(root, Project.at(root))
    return projects[folder]


def folder_of(item: pytest.Item, project: Project) -> str:
    """Below the folder of cassettes: the test's file without its suffix, and then its name."""
    file = os.path.relpath(os.path.realpath(item.path.with_suffix("")), project.settings.root)
    steps = ["_" if step == ".." else step for step in file.split(os.sep)]
    name = ".".join(node.name for node in item.listchain() if isinstance(node, pytest.Class | pytest.Item))
    return "/".join([OF_TESTS, *steps, _portable(name)])


def _portable(name: str) -> str:
    """Two names that some file system would refuse or confuse are told apart by a digest."""
    plain, parameters = re.sub(r"[^A-Za-z0-9_.\[\]-]", "-", name)[:_LONGEST_NAME], name.partition("[")[2]
    if plain == name and parameters == parameters.lower():
        return name
    return f"{plain}-{hashlib.sha256(ascii(name).encode()).hexdigest()[:8]}"


def notes_on_unused(config: pytest.Config, folders: Iterable[Path], items: Sequence[pytest.Item]) -> list[str]:
    has_whole_files = not any("::" in each for each in config.args) and not config.getoption("lf", False)
    try:
        projects = dict.fromkeys(project_for(config, folder) for folder in sorted(folders))
    except ForemanError:  # which each test will report
        return []
    gone = [name for project in projects for name in _of_tests_that_are_gone(project, items if has_whole_files else ())]
    return [
        printable(f"foreman: no test uses {name} any more. Delete it, or move it to the new name.") for name in gone
    ]


def _of_tests_that_are_gone(project: Project, items: Sequence[pytest.Item]) -> Iterator[str]:
    """`items` has every test of each file that has any among them."""
    settings = project.settings
    in_use = {folder_of(item, project) for item in items}
    collected = {os.path.realpath(path) for path in {item.path for item in items}}
    for folder, _, names in sorted(os.walk(settings.cassettes / OF_TESTS)):
        if any(name.endswith(".yaml") for name in names):
            name = Path(folder).relative_to(settings.cassettes).as_posix()
            steps = [".." if step == "_" else step for step in name.split("/")[1:-1]]
            file = os.path.realpath(os.path.join(settings.root, *steps) + ".py")
            if not os.path.exists(file) or (file in collected and name not in in_use):
                yield settings.relative(folder)

"""The pytest plugin. It loads in every project that has Foreman installed, so it imports the rest only on need."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from foreman.files.roots import find_root

if TYPE_CHECKING:
    from foreman.pytest_items import Replayer, Suite

_SUITES = pytest.StashKey["dict[str, Suite]"]()
_FOLDERS = pytest.StashKey["dict[Path, Suite | None]"]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("foreman", "Foreman scenarios")
    group.addoption(
        "--foreman-model", action="append", default=[], metavar="NAME", help="Run on this model; repeatable."
    )
    group.addoption("--foreman-record", action="store_true", help="Call the model for what is missing or stale.")
    group.addoption("--foreman-report", action="store_true", help="Write the pages for the scenarios that ran.")


def pytest_configure(config: pytest.Config) -> None:
    config.stash[_SUITES], config.stash[_FOLDERS] = {}, {}
    if config.getoption("foreman_report") and not hasattr(config, "workerinput"):
        from foreman.pytest_items import Reporter

        config.pluginmanager.register(Reporter(config))


def pytest_report_header(config: pytest.Config) -> str | None:
    if config.args_source is pytest.Config.ArgsSource.TESTPATHS:
        with contextlib.suppress(pytest.Collector.CollectError):  # collection will report it
            if suite := _suite(config, config.rootpath):
                return suite.testpaths_note()
    return None


def pytest_report_collectionfinish(config: pytest.Config) -> list[str]:
    left_out = sum(suite.left_out for suite in config.stash[_SUITES].values())
    return [f"foreman: left out {left_out}, whose own `models` lists no --foreman-model."] if left_out else []


def _suite(config: pytest.Config, folder: Path) -> "Suite | None":
    suites, folders = config.stash[_SUITES], config.stash[_FOLDERS]
    if folder not in folders:
        if (root := find_root(str(folder))) and root not in suites:
            from foreman.pytest_items import Suite

            suites[root] = Suite(root, config)
        folders[folder] = suites[root] if root else None
    return folders[folder]


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    suite = None if file_path.suffix in (".py", ".pyc", ".html") else _suite(parent.config, file_path.parent)
    return suite.collector(file_path, parent) if suite else None


@pytest.hookimpl(tryfirst=True)
def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    if collection_path.suffix == ".py" or not (suite := _suite(config, collection_path.parent)):
        return None
    return suite.ignores(collection_path)


@pytest.fixture(scope="session")
def foreman_replay(request: pytest.FixtureRequest) -> "Replayer":
    """`foreman_replay(id, model=None)` gives a scenario's `.record`, replayed `.answer` and `.gate` decision."""
    from foreman.pytest_items import Replayer

    config = request.config
    return Replayer(_suite(config, config.invocation_params.dir) or _suite(config, config.rootpath), request.session)

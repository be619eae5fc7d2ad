"""pytest's hooks for blocks. They are registered only where a test asks for `foreman_case`."""

import pickle
from collections.abc import Generator
from contextlib import ExitStack, nullcontext

import pytest

from foreman.files.errors import ForemanError
from foreman.pytest_support.blocks.block import Block, fail
from foreman.pytest_support.blocks.opening import Blocks
from foreman.pytest_support.reporter import Reporter

_BLOCKS = pytest.StashKey[Blocks]()


def blocks_of(item: pytest.Item) -> Blocks:
    if _BLOCKS not in item.stash:
        item.stash[_BLOCKS] = Blocks(item)
    return item.stash[_BLOCKS]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, object, object]:
    try:
        is_ours = "foreman_case" in getattr(item, "fixturenames", ())
        placeholders = blocks_of(item).placeholders() if is_ours else nullcontext()
    except ForemanError:  # which the fixture will report
        placeholders = nullcontext()
    with placeholders:
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, object, object]:
    """A failure in another thread, or one that the test caught, still fails it."""
    __tracebackhide__ = True
    outcome = yield
    _fail_on_a_fault(_opened(item))
    return outcome


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Not every failure is an exception of the test's call: a fixture's, a subtest's or unittest's is not."""
    report = yield
    for block in () if report.passed else _opened(item):
        block.test_has_failed = True
    return report


def _fail_on_a_fault(blocks: list[Block]) -> None:
    __tracebackhide__ = True
    for block in blocks:
        if not block.test_has_failed and (fault := block.failure or block.misuse):
            block.failure = fault
            fail(fault)


def _opened(item: pytest.Item) -> list[Block]:
    return item.stash[_BLOCKS].opened if _BLOCKS in item.stash else []


def close(item: pytest.Item) -> None:
    """A test may be run again, and its blocks then count from 1."""
    __tracebackhide__ = True
    blocks = item.stash[_BLOCKS]
    del item.stash[_BLOCKS]
    with ExitStack() as ending:
        if item.config.getoption("foreman_report"):
            ending.callback(_add_pages, item, blocks)
        for block in blocks.opened:
            ending.callback(block.close)
        _fail_on_a_fault([block for block in blocks.opened if not block.failure])  # one in a fixture has only now ended


def _add_pages(item: pytest.Item, blocks: Blocks) -> None:
    from foreman.report.scenario_page import scenario_page

    for job_run in filter(None, (block.job_run for block in blocks.opened)):
        page, root = scenario_page(job_run, [job_run], ()), str(blocks.project.settings.root)
        item.user_properties.append((Reporter.BLOCK, [root, pickle.dumps(job_run.result), page]))

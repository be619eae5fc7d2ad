"""A run from end to end: select, load, replay, write the pages. The command line and the plugin both come here."""

import os
import sys
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from foreman.files.errors import ForemanError
from foreman.files.folders import Entry
from foreman.judging.replay import replay
from foreman.judging.results import GREEN
from foreman.recording.store import Store
from foreman.report.documents import run_json
from foreman.report.folder import ReportFolder
from foreman.report.rows import Row, row_of
from foreman.suite.project import Project
from foreman.suite.selection import LoadSummary, Selection, load_jobs, select_files, verify

Work: TypeAlias = Callable[[], Iterator[Any]]
Failures: TypeAlias = Mapping[tuple[str, str], str]

_FILES_PER_PROCESS = 150  # fewer do not repay the start of a process
_MOST_PROCESSES = 8


@dataclass(frozen=True)
class SuiteRun:
    rows: list[Row]
    left_out: int

    @property
    def ok(self) -> bool:
        return all(row.status in GREEN for row in self.rows)

    def to_json(self, **more: Any) -> str:
        return run_json([row.status for row in self.rows], [row.json for row in self.rows], **more)


def run(
    project: Project, selection: Selection, *, pages: bool, with_json: bool = False, failures: Failures | None = None
) -> SuiteRun:
    """Judge the selection. Nothing is judged or written unless all of it is valid."""
    files = select_files(project, selection)
    if pages:
        from foreman.report.pages import index_page
    work = partial(_work, project, selection, pages, with_json or pages, failures or {})
    with closing(_in_step([partial(work, share) for share in _shares(files)])) as steps:
        loaded = sum(next(steps), LoadSummary())
        verify(project, selection, loaded)
        result = SuiteRun([row for rows in next(steps) for row in rows], loaded.left_out)
    if pages:
        folder = ReportFolder(project.settings)
        folder.write("results.json", result.to_json().encode(errors="backslashreplace"))
        folder.write("index.html", index_page(result.rows, selection))
        if selection.is_whole:
            folder.remove_pages_but({"index.html", *(row.page for row in result.rows)})
    return result


def _work(
    project: Project, selection: Selection, pages: bool, with_json: bool, failures: Failures, files: Sequence[Entry]
) -> Iterator[Any]:
    """Two steps: load the files and yield the survey, then judge them and yield the rows."""
    groups, loaded = load_jobs(project, selection, files)
    yield loaded
    store, folder = Store(project.settings), ReportFolder(project.settings)
    if pages:
        from foreman.report.pages import scenario_page
    rows = []
    for jobs in groups:
        results = [replay(job, store, failures.get((job.scenario.id, job.model.name))) for job in jobs]
        for result in results:
            rows.append(row_of(result, with_json=with_json))
            if pages:
                folder.write(rows[-1].page, scenario_page(result, results))
    yield rows


def _shares(files: Sequence[Entry]) -> list[Sequence[Entry]]:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1  # elsewhere, forking is unsafe
    number = max(1, min(cores, _MOST_PROCESSES, len(files) // _FILES_PER_PROCESS))
    return [files[len(files) * index // number : len(files) * (index + 1) // number] for index in range(number)]


def _in_step(works: Sequence[Work]) -> Generator[list[Any], None, None]:
    """Advance the works side by side, the first here and each other in a fork. None runs ahead of the caller."""
    own, helpers = works[0](), []
    try:
        for work in works[1:]:
            helpers.append(_Helper(work))
        while True:
            for helper in helpers:
                helper.pipe.send(None)
            yield [next(own), *(helper.receive() for helper in helpers)]
    finally:
        for helper in helpers:
            helper.process.kill()
            helper.process.join()


class _Helper:
    def __init__(self, work: Work) -> None:
        import multiprocessing

        context = multiprocessing.get_context("fork")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=self._serve, args=(work, theirs), daemon=True)
        self.process.start()
        theirs.close()

    def _serve(self, work: Work, pipe: Any) -> None:
        self.pipe.close()
        steps = work()
        try:
            while True:
                pipe.recv()
                pipe.send(next(steps))
        except (EOFError, BrokenPipeError, KeyboardInterrupt):
            pass
        except Exception as error:
            pipe.send(error)

    def receive(self) -> Any:
        try:
            message = self.pipe.recv()
        except (EOFError, ConnectionError):
            raise ForemanError("A worker process died, perhaps for want of memory. Try a smaller --shard.") from None
        if isinstance(message, Exception):
            raise message
        return message

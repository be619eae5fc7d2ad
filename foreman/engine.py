"""A run from end to end: select, load, replay, write the pages. The command line and the plugin both come here."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from foreman.files.errors import Fault, ForemanError, Problem
from foreman.files.folders import Entry
from foreman.judging.judgements import Judgement
from foreman.judging.replay import replay
from foreman.judging.results import Result
from foreman.report.documents import run_json
from foreman.report.folder import ReportFolder, page_path
from foreman.suite.project import Project
from foreman.suite.selection import Job, LoadSummary, Selection, load_jobs, select_files, verify

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")
Failures: TypeAlias = Mapping[tuple[str, str], Fault]

_FILES_PER_PROCESS = 150  # fewer do not repay the start of a process
_MOST_PROCESSES = 8


@dataclass(frozen=True)
class SuiteRun:
    results: list[Result]
    left_out: int
    warnings: list[Problem]

    @property
    def ok(self) -> bool:
        return all(result.is_green for result in self.results)


def run(
    project: Project,
    selection: Selection,
    *,
    pages: bool,
    failures: Failures | None = None,
    processes: int | None = None,
) -> SuiteRun:
    """Judge the selection. Nothing is judged or written unless all of it is valid."""
    files = select_files(project, selection)
    if pages:
        from foreman.report.index_page import index_page
    own, *others = (_Share(project, selection, part, pages, failures or {}) for part in _split(files, processes))
    with _helpers(others) as helpers:
        loaded = sum(_on_each(own, helpers, _Share.load), LoadSummary())
        verify(project, selection, loaded)
        results = [result for part in _on_each(own, helpers, _Share.judge) for result in part]
    if pages:
        folder = ReportFolder(project.settings)
        folder.write("results.json", (piece.encode(errors="backslashreplace") for piece in run_json(results)))
        folder.write("index.html", index_page(results, selection, project.settings.default_models))
        current = {"index.html", *(page_path(each.id, each.model) for each in results)}
        current |= {page_path(each.id, each.model, ".csv") for each in results if each.dataset}
        (folder.remove_all_but if selection.is_whole else folder.mark_all_but)(current)
    return SuiteRun(results, loaded.left_out, list(dict.fromkeys([*loaded.warnings, *project.warnings])))


@dataclass
class _Share:
    """The files that one process loads, and then judges."""

    project: Project
    selection: Selection
    files: Sequence[Entry]
    pages: bool
    failures: Failures
    groups: Sequence[list[Job]] = ()

    def load(self) -> LoadSummary:
        self.groups, loaded = load_jobs(self.project, self.selection, self.files)
        return replace(loaded, warnings=self.project.warnings)

    def judge(self) -> list[Result]:
        results = []
        for jobs in self.groups:
            family = [replay(job, self.project, self.failures.get((job.scenario.id, job.model.name))) for job in jobs]
            results += [judgement.result for judgement in family]
            if self.pages:
                _write_pages(ReportFolder(self.project.settings), family)
        return results


def _write_pages(folder: ReportFolder, family: Sequence[Judgement]) -> None:
    for judgement in family:
        result, dataset = judgement.result, judgement.job.scenario.dataset
        if dataset is None:
            from foreman.report.scenario_page import scenario_page

            folder.write(page_path(result.id, result.model), scenario_page(judgement, family))
            continue
        from foreman.report.dataset_page import dataset_page
        from foreman.report.rows_csv import rows_csv

        folder.write(page_path(result.id, result.model), dataset_page(judgement, family))
        if result.dataset:
            folder.write(
                page_path(result.id, result.model, ".csv"),
                rows_csv(result.dataset, [path.text for path in dataset.classified]),
            )


def _split(files: Sequence[Entry], processes: int | None) -> list[Sequence[Entry]]:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    number = max(
        1, min(processes, len(files)) if processes else min(cores, _MOST_PROCESSES, len(files) // _FILES_PER_PROCESS)
    )
    return [files[len(files) * index // number : len(files) * (index + 1) // number] for index in range(number)]


_held: list[_Share] = []  # in a helper, its share, which must last from loading to judging


def _hold(share: _Share) -> None:
    _held[:] = [share]


def _on_held(method: Callable[[_Share], T]) -> T:
    return method(_held[0])


@contextlib.contextmanager
def _helpers(shares: Sequence[_Share]) -> Iterator[list["Executor"]]:
    """A pool of one process for each share, since each must come back to the files that it loaded."""
    with contextlib.ExitStack() as stack:
        pools: list[Executor] = []
        for share in shares:
            import multiprocessing
            from concurrent.futures import ProcessPoolExecutor

            # Elsewhere, forking is unsafe. A new process must read the project's files for itself.
            method, fresh = (
                ("fork", share.project) if sys.platform == "linux" else ("spawn", Project(share.project.settings))
            )
            share.project = fresh
            pools.append(
                stack.enter_context(ProcessPoolExecutor(1, multiprocessing.get_context(method), _hold, (share,)))
            )
        yield pools


def _on_each(own: _Share, helpers: Sequence["Executor"], method: Callable[[_Share], T]) -> list[T]:
    if not helpers:
        return [method(own)]
    from concurrent.futures import BrokenExecutor

    futures: list[Any] = [helper.submit(_on_held, method) for helper in helpers]
    try:
        return [method(own), *(future.result() for future in futures)]
    except BrokenExecutor:
        raise ForemanError("A worker process died, perhaps for want of memory. Try a smaller --shard.") from None

"""A run from end to end: select, load, replay, write the pages. The command line and the plugin both come here."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

from foreman.files.errors import Fault, ForemanError, Problem
from foreman.files.folders import Entry
from foreman.files.writes import UnwritableError, taking_turns
from foreman.judging.judgements import Judgement
from foreman.judging.parallel import CAN_FORK, DIED, usable_cores
from foreman.judging.replay import replay
from foreman.judging.results import Result
from foreman.report.folder import ReportFolder
from foreman.report.publishing import write_index, write_pages
from foreman.suite.project import Project
from foreman.suite.selection import Job, LoadSummary, Selection, load_jobs, select_files, verify

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")
Failures: TypeAlias = Mapping[tuple[str, str], Fault]

_FILES_PER_PROCESS = 150  # fewer do not repay the start of a process
_FILES_WORTH_CACHING = 100  # with fewer, a cache saves less than a quarter of the time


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
    cached: bool = False,
    failures: Failures | None = None,
    processes: int | None = None,
) -> SuiteRun:
    """Judge the selection. Nothing is judged or written unless all of it is valid."""
    # Two runs that wrote at once would leave an index of the one, and pages of the other.
    with taking_turns(project.settings.root, _say_waiting) if pages else contextlib.nullcontext():
        files = select_files(project, selection)
        parts, cached = _split(files, processes), cached and len(files) >= _FILES_WORTH_CACHING
        for_rows = (processes or usable_cores()) if len(parts) == 1 else 1
        own, *others = (_Share(project, selection, part, pages, cached, failures or {}, for_rows) for part in parts)
        with contextlib.ExitStack() as unless_finished, _helpers(others) as helpers:
            loaded = sum(_on_each(own, helpers, _Share.load), LoadSummary())
            verify(project, selection, loaded)
            folder = ReportFolder(project.settings)
            if pages:
                unless_finished.enter_context(_withdrawing_on_error(folder))
            judged = _on_each(own, helpers, _Share.judge)
            results = [result for part in judged for result in part.results]
            if pages:
                with own.caching():
                    write_index(
                        folder, results, selection, [each for part in judged for each in part.digests], project.cache
                    )
    return SuiteRun(results, loaded.left_out, list(dict.fromkeys([*loaded.warnings, *project.warnings])))


def _say_waiting() -> None:
    print("Waiting for another run to finish its pages. With --no-report, runs do not wait.", file=sys.stderr)


@contextlib.contextmanager
def _withdrawing_on_error(folder: ReportFolder) -> Iterator[None]:
    """Old pages among new ones would pass for results of today's files."""
    try:
        yield
    except UnwritableError as error:
        if folder.withdraw():
            raise ForemanError(f"{error} No page of an earlier run is left, since it might be outdated.") from None
        raise ForemanError(f"{error} The pages there are of an earlier run, and may be outdated.") from None


class _Judged(NamedTuple):
    results: list[Result]
    digests: list[bytes | None]  # of the sources of each file's pages


@dataclass
class _Share:
    """The files that one process loads, and then judges."""

    project: Project
    selection: Selection
    files: Sequence[Entry]
    pages: bool
    cached: bool
    failures: Failures
    processes_for_rows: int
    groups: Sequence[list[Job]] = ()

    def caching(self) -> contextlib.AbstractContextManager[None]:
        return self.project.cache.opened() if self.cached else contextlib.nullcontext()

    def load(self) -> LoadSummary:
        with self.caching():
            self.groups, loaded = load_jobs(self.project, self.selection, self.files)
        return replace(loaded, warnings=self.project.warnings)

    def judge(self) -> _Judged:
        judged, folder = _Judged([], []), ReportFolder(self.project.settings)
        with self.caching():
            for jobs in self.groups:
                family = list(map(self.replay, jobs))
                judged.results.extend(judgement.result for judgement in family)
                if self.pages:
                    judged.digests.append(write_pages(folder, family, self.project.cache))
        return judged

    def replay(self, job: Job) -> Judgement:
        failure = self.failures.get((job.scenario.id, job.model.name))
        return replay(job, self.project, failure, processes=self.processes_for_rows)


def _split(files: Sequence[Entry], processes: int | None) -> list[Sequence[Entry]]:
    number = max(1, min(processes, len(files)) if processes else min(usable_cores(), len(files) // _FILES_PER_PROCESS))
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

            # A process that is not forked must read the project's files for itself.
            method, fresh = ("fork", share.project) if CAN_FORK else ("spawn", Project(share.project.settings))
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
        raise ForemanError(DIED) from None

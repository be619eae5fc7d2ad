"""A run from end to end: select, load, replay, write the pages. The command line and the plugin both come here."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVar

from foreman.files.errors import Fault, ForemanError, Problem
from foreman.files.folders import Entry
from foreman.files.writes import UnwritableError, taking_turns
from foreman.judging.judgements import Judgement
from foreman.judging.parallel import CAN_FORK, helpers_holding, on_held, usable_cores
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
_BATCH = 25  # files: the processor is quicker at many replays and then many pages than at the two by turns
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
    folder = ReportFolder(project.settings)
    with contextlib.ExitStack() as stack:
        if pages:  # two runs that wrote at once would leave an index of the one, and pages of the other
            stack.enter_context(taking_turns(project.settings.root, _say_waiting))
            stack.enter_context(_withdrawing_on_error(folder))
        files = select_files(project, selection)
        first, *others = _split(files, processes)
        cached = cached and len(files) >= _FILES_WORTH_CACHING
        for_rows = 1 if others else processes or usable_cores()
        own = _Share(project, selection, first, pages, cached, failures or {}, for_rows)
        # Each helper has a pool of its own, since it must come back to the files that it loaded. One that is not
        # forked reads the project's files for itself.
        theirs = project if CAN_FORK else Project(project.settings)
        helpers = [stack.enter_context(helpers_holding(replace(own, project=theirs, files=part))) for part in others]
        loaded = sum(_on_each(own, helpers, _Share.load), LoadSummary())
        verify(project, selection, loaded)
        judged = _on_each(own, helpers, _Share.judge)
        results = [result for part in judged for result in part.results]
        if pages:
            with own.caching():
                digests = [digest for part in judged for digest in part.digests]
                write_index(folder, results, selection, digests, project.cache)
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
            for start in range(0, len(self.groups), _BATCH):
                families = [list(map(self.replay, jobs)) for jobs in self.groups[start : start + _BATCH]]
                judged.results.extend(judgement.result for family in families for judgement in family)
                if self.pages:
                    judged.digests.extend(write_pages(folder, family, self.project.cache) for family in families)
        return judged

    def replay(self, job: Job) -> Judgement:
        failure = self.failures.get((job.scenario.id, job.model.name))
        return replay(job, self.project, failure, processes=self.processes_for_rows)


def _split(files: Sequence[Entry], processes: int | None) -> list[Sequence[Entry]]:
    number = max(1, min(processes, len(files)) if processes else min(usable_cores(), len(files) // _FILES_PER_PROCESS))
    return [files[len(files) * index // number : len(files) * (index + 1) // number] for index in range(number)]


def _on_each(own: _Share, helpers: Sequence["Executor"], method: Callable[[_Share], T]) -> list[T]:
    futures = [helper.submit(on_held, method) for helper in helpers]
    return [method(own), *(future.result() for future in futures)]

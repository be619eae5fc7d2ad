"""`--foreman-report`."""

import pickle
from pathlib import Path
from typing import Any

import pytest

from foreman.files.errors import Fault, ForemanError
from foreman.files.values import printable
from foreman.project.project import Project
from foreman.report.folder import ReportFolder, page_path
from foreman.report.withdrawing import withdraw_reports
from foreman.report.words import tally
from foreman.run.results import Result
from foreman.run.selection import Selection, load_jobs


class Reporter:
    """Writes the pages at the end. Under xdist, workers say what they ran and the controller replays it."""

    KEY, BLOCK = "foreman", "foreman_case"

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.ran: dict[str, dict[tuple[str, str], Fault | None]] = {}
        self.blocks: dict[str, dict[str, tuple[Result, bytes]]] = {}  # each with its page, by root and id
        self.lines: list[str] = []
        self.met_an_invalid_file = False
        self.failed: set[str] = set()  # pytest's ids
        self.explained: set[str] = set()  # those whose failure a result shows

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.failed.add(report.nodeid)
            self.met_an_invalid_file |= not report.nodeid.partition("::")[0].endswith(".py")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            self.failed.add(report.nodeid)
        for entry in [entry for entry in report.user_properties if entry[0] == self.KEY]:
            self.explained.add(report.nodeid)
            report.user_properties.remove(entry)  # it holds a path of this machine, which JUnit need not have
            details: Any = entry[1]
            root, scenario_id, model, failure = details
            self.ran.setdefault(root, {})[scenario_id, model] = failure and Fault(**failure)
        for entry in [entry for entry in report.user_properties if entry[0] == self.BLOCK]:
            report.user_properties.remove(entry)
            details = entry[1]
            root, result = details[0], pickle.loads(details[1])
            self.ran.setdefault(root, {})
            if not result.is_green:
                self.explained.add(report.nodeid)
            self.blocks.setdefault(root, {})[result.id] = result, details[2]

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self.met_an_invalid_file:
            self.lines.append("the pages were not written, since a file could not be collected.")
            for root in {str(self.config.invocation_params.dir), *self.ran}:
                self.withdraw(root)
            return
        if not self.ran and session.exitstatus != pytest.ExitCode.OK:
            self.withdraw(str(self.config.invocation_params.dir))
        for root, ran in self.ran.items():
            try:
                self.lines.append(self.write(Project.at(Path(root)), ran, self.blocks.get(root, {})))
            except ForemanError as error:
                self.lines.append(f"the pages were not written. {error}")
                session.exitstatus = pytest.ExitCode.USAGE_ERROR
                self.withdraw(root)

    def write(
        self, project: Project, ran: dict[tuple[str, str], Fault | None], blocks: dict[str, tuple[Result, bytes]]
    ) -> str:
        from foreman import engine
        from foreman.report.publishing import write_index

        selection, folder, results = self.selection(project, ran), ReportFolder(project.settings), list[Result]()
        if ran:
            failures = {key: failure for key, failure in ran.items() if failure}
            results += engine.run(project, selection, pages=True, failures=failures).results
        for _, (result, page) in sorted(blocks.items()):
            folder.write(page_path(result.id, result.model), page)
            results.append(result)
        failed_tests = sorted(self.failed - self.explained)
        if blocks or failed_tests:
            write_index(folder, results, selection, project, failed_tests)
        return f"{tally(each.status for each in results)}: {project.settings.reports / 'index.html'}"

    def withdraw(self, start: str) -> None:
        try:
            withdraw_reports(start, default_root=str(self.config.rootpath))
        except (ForemanError, OSError) as error:
            self.lines.append(f"the pages are of an earlier run, and could not be withdrawn. {error}")

    def selection(self, project: Project, ran: dict[tuple[str, str], Fault | None]) -> Selection:
        asked = Selection(models=tuple(self.config.getoption("foreman_model")))
        if len(ran) >= len(project.scenario_files):
            jobs, loaded = load_jobs(project, asked, project.scenario_files)
            if not loaded.problems and len(ran) == len(jobs):
                return asked
        return Selection(models=asked.models, only=frozenset(ran))

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        for line in self.lines or ["no scenario ran, so no pages were written."]:
            terminalreporter.write_line(printable(f"foreman: {line}"))

"""Scenarios as pytest items: the part of the plugin that only a Foreman project loads."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from foreman import engine
from foreman.contract.gate import Decision
from foreman.files.errors import ForemanError, Problem, raise_any
from foreman.files.folders import Entry
from foreman.files.values import Json, printable
from foreman.judging.replay import replay
from foreman.judging.results import Result
from foreman.recording.store import Store
from foreman.report.explain import cause_lines, explain, one_line
from foreman.report.words import tally
from foreman.suite.project import Project
from foreman.suite.selection import Job, Selection, load_jobs, select


class Suite:
    """One project, for the length of a pytest session."""

    def __init__(self, root: str, config: pytest.Config) -> None:
        self.config = config
        self.selection = Selection(models=tuple(config.getoption("foreman_model")))
        self.marks: set[str] = set()
        self.reported: set[Problem] = set()
        # As on the command line, a run of named files does not read the contracts that they do not use.
        self.check_contracts = not any(Path(argument.partition("::")[0]).is_file() for argument in config.args)
        self.left_out = 0
        try:
            self.project = Project.find(root)
            for name in self.selection.models:
                self.project.settings.model(name)
            self.entries = {entry.path: entry for entry in self.project.scenario_files}
        except (ForemanError, OSError) as error:
            raise pytest.Collector.CollectError(printable(str(error))) from None
        self.store = Store(self.project.settings)
        self.scenarios = os.path.join(self.project.settings.scenarios, "")

    def collector(self, path: Path, parent: pytest.Collector) -> "ScenarioFile | None":
        entry = self.entries.get(str(path))
        if entry is None and not str(path).startswith(self.scenarios):
            entry = self.entries.get(os.path.join(os.path.realpath(path.parent), path.name))
        return ScenarioFile.from_parent(parent, path=path, suite=self, entry=entry) if entry else None

    def ignores(self, path: Path) -> bool | None:
        """True for the pages, which are many and hold no test. False for a scenario folder named like `build`."""
        text, settings = str(path), self.project.settings
        if text in (str(settings.reports), str(settings.cassettes)):
            return None if any(name.endswith(".py") for *_, names in os.walk(path) for name in names) else True
        if text.startswith(self.scenarios) and text not in self.entries and not path.name.startswith((".", "__")):
            ignored = any(self.config.getoption(name) for name in ("ignore", "ignore_glob"))
            return None if ignored or not path.is_dir() else False
        return None

    def testpaths_note(self) -> str | None:
        scenarios = self.project.settings.scenarios
        paths = [Path(argument).resolve() for argument in self.config.args]
        if any(scenarios.is_relative_to(path) or path.is_relative_to(scenarios) for path in paths):
            return None
        folder = self.project.settings.relative(scenarios)
        return f"foreman: {folder}/ is not in testpaths, so no scenario will run. Add it."

    def jobs(self, entry: Entry) -> list[Job]:
        groups, loaded = load_jobs(self.project, self.selection, [entry])
        if self.check_contracts:
            self.check_contracts = False
            self.project.contracts(loaded.problems)
        self.left_out += loaded.left_out
        if loaded.problems:
            # A broken contract is spelt out once, not for each of its scenarios.
            new = [problem for problem in dict.fromkeys(loaded.problems) if problem not in self.reported]
            self.reported.update(new)
            raise_any(new or loaded.problems[:1])
        return [job for group in groups for job in group]

    def register(self, tag: str) -> None:
        if tag not in self.marks:
            self.marks.add(tag)
            self.config.addinivalue_line("markers", f"{tag}: a tag of Foreman scenarios")

    def replay(self, job: Job, session: pytest.Session) -> tuple[Result, str | None]:
        """The job's result, after recording it if that was asked for; and why its live call failed, if it did."""
        failure = self._record(job, session) if self.config.getoption("foreman_record") else None
        return replay(job, self.store, failure), failure

    def _record(self, job: Job, session: pytest.Session) -> str | None:
        from foreman.recording.plan import plan
        from foreman.recording.recorder import record

        try:
            recording = record(list(plan([job], self.store)), self.store)
        except ForemanError as error:
            stopped: str | None = str(error)
        else:
            if recording.interrupted:
                raise KeyboardInterrupt
            if not (stopped := recording.stopped):
                return next(iter(recording.failures.values()), None)
        session.shouldfail = "foreman cannot go on recording"
        return stopped


class ScenarioFile(pytest.File):
    def __init__(self, *, suite: Suite, entry: Entry, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.suite, self.entry = suite, entry

    def collect(self) -> Iterator["ScenarioItem"]:
        try:
            jobs = self.suite.jobs(self.entry)
        except ForemanError as error:
            raise self.CollectError(printable(str(error))) from None
        for job in jobs:
            name = printable(f"{job.scenario.id.rpartition('/')[2]}[{job.model.name}]")
            # Given as text, the id is parsed as --lf will parse it; one built from a name with brackets is not.
            yield ScenarioItem.from_parent(self, name=name, nodeid=f"{self.nodeid}::{name}", suite=self.suite, job=job)


class ScenarioItem(pytest.Item):
    def __init__(self, *, suite: Suite, job: Job, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.suite, self.job = suite, job
        self.extra_keyword_matches.add(job.scenario.id)
        for tag in job.scenario.tags:
            suite.register(tag)
            self.add_marker(tag)

    def setup(self) -> None:
        """A result with no answer to judge is raised here, which is how pytest tells an error from a failure."""
        self.result, failure = self.suite.replay(self.job, self.session)
        if self.config.getoption("foreman_report"):
            root = str(self.suite.project.settings.root)
            self.user_properties.append((Reporter.KEY, [root, self.job.scenario.id, self.job.model.name, failure]))
        if self.result.status == "error":
            pytest.fail(_report(self.result), pytrace=False)

    def runtest(self) -> None:
        if self.result.status == "known":
            pytest.xfail(one_line(self.result.summary))
        if self.result.status != "pass":
            pytest.fail(_report(self.result), pytrace=False)

    def teardown(self) -> None:
        vars(self).pop("result", None)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, one_line(f"{self.job.scenario.id} on {self.job.model.name}")


def _report(result: Result) -> str:
    label = f"{result.status} ({result.reason})" if result.reason else result.status
    changes = [line for cause in result.causes for line in (f"the {cause.part}:", *cause_lines(cause))]
    return "\n".join([f"{label}: {one_line(result.job.scenario.title)}", explain(result), *changes])


class Reporter:
    """Writes the pages at the end. Under xdist, workers say what they ran and the controller replays it."""

    KEY = "foreman"

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.ran: dict[str, dict[tuple[str, str], str | None]] = {}
        self.lines: list[str] = []

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        for entry in [entry for entry in report.user_properties if entry[0] == self.KEY]:
            report.user_properties.remove(entry)  # it holds a path of this machine, which JUnit need not have
            details: Any = entry[1]
            root, scenario_id, model, failure = details
            self.ran.setdefault(root, {})[scenario_id, model] = failure

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        for root, ran in self.ran.items():
            try:
                project = Project.find(root)
                failures = {key: failure for key, failure in ran.items() if failure}
                run = engine.run(project, self.selection(project, ran), pages=True, failures=failures)
                self.lines.append(f"{tally(row.status for row in run.rows)}: {project.settings.reports / 'index.html'}")
            except ForemanError as error:
                self.lines.append(f"the pages were not written. {error}")
                session.exitstatus = pytest.ExitCode.USAGE_ERROR

    def selection(self, project: Project, ran: dict[tuple[str, str], str | None]) -> Selection:
        asked = Selection(models=tuple(self.config.getoption("foreman_model")))
        if len(ran) >= len(project.scenario_files):
            groups, loaded = load_jobs(project, asked, project.scenario_files)
            if not loaded.problems and len(ran) == sum(map(len, groups)):
                return asked
        return Selection(models=asked.models, only=frozenset(ran))

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for line in self.lines or ["no scenario ran, so no pages were written."]:
            terminalreporter.write_line(printable(f"foreman: {line}"))


@dataclass(frozen=True)
class Replayed:
    record: Json
    answer: Json  # None unless it conforms
    violations: list[str]
    gate: Decision | None
    status: str


@dataclass(frozen=True)
class Replayer:
    suite: Suite | None
    session: pytest.Session

    def __call__(self, scenario_id: str, model: str | None = None, *, sample: int = 0) -> Replayed:
        __tracebackhide__ = True
        try:
            result = self._replay(scenario_id, model)
        except ForemanError as error:
            raise pytest.fail.Exception(printable(str(error)), pytrace=False) from None
        if result.status == "error":
            pytest.fail(_report(result), pytrace=False)
        chosen = result.samples[sample]
        return Replayed(
            result.job.scenario.record,
            None if chosen.reason else chosen.answer,
            chosen.violations,
            chosen.gate,
            result.status,
        )

    def _replay(self, scenario_id: str, model: str | None) -> Result:
        if self.suite is None:
            raise ForemanError("foreman_replay needs a Foreman project. Run pytest inside one, or run `foreman init`.")
        selection = Selection((scenario_id,), (model,) if model else self.suite.selection.models)
        job = next((job for job in select(self.suite.project, selection) if job.scenario.id == scenario_id), None)
        if job is None:
            raise ForemanError(f"foreman_replay takes one scenario's id, and '{scenario_id}' is not one.")
        return self.suite.replay(job, self.session)[0]

"""Scenarios as pytest's collectors and items."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from foreman.files.errors import ForemanError
from foreman.files.folders import Entry
from foreman.files.values import printable
from foreman.pytest_support.reporter import Reporter
from foreman.pytest_support.suite import Suite
from foreman.report.explain import cause_lines, explain, one_line
from foreman.report.words import label
from foreman.run.results import Result
from foreman.run.selection import Job


class FolderWithFaults(pytest.Directory):
    """Gives each file that cannot be used a collector, which reports it as `foreman run` does."""

    suite: Suite

    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        yield from pytest.Dir.from_parent(self.session, path=self.path).collect()
        for entry in self.suite.unusable[self.suite.real(self.path)]:
            yield ScenarioFile.from_parent(self, path=self.path / Path(entry.path).name, suite=self.suite, entry=entry)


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
        # Also under --setup-plan: no test runs, so none may pay for a call.
        if self.config.getoption("setuponly", False):
            return
        try:
            job_run, failure = self.suite.replay(self.job, self.session)
        except ForemanError as error:
            raise pytest.fail.Exception(printable(str(error)), pytrace=False) from None
        self.result = job_run.result
        if self.config.getoption("foreman_report"):
            root = str(self.suite.project.settings.root)
            self.user_properties.append(
                (Reporter.KEY, [root, self.job.scenario.id, self.job.model.name, failure and vars(failure)])
            )
        if self.result.status == "error":
            pytest.fail(failure_report(self.result), pytrace=False)

    def runtest(self) -> None:
        if self.result.status == "known":
            raise pytest.xfail.Exception(one_line(self.result.summary), pytrace=False)
        if self.result.status != "pass":
            pytest.fail(failure_report(self.result), pytrace=False)

    def teardown(self) -> None:
        vars(self).pop("result", None)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, one_line(f"{self.job.scenario.id} on {self.job.model.name}")


def failure_report(result: Result) -> str:
    changes = [line for cause in result.stale for line in (f"the {cause.part}:", *cause_lines(cause))]
    return "\n".join([f"{label(result)}: {one_line(result.title)}", explain(result), *changes])

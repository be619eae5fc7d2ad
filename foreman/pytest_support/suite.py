"""One project, for the length of a pytest session."""

import os
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from foreman.files.errors import Fault, ForemanError, Problem, nearest, raise_any
from foreman.files.folders import Entry
from foreman.files.values import count, printable
from foreman.project.project import Project
from foreman.run.job_runs import JobRun
from foreman.run.replay import replay
from foreman.run.selection import Job, Selection, load_jobs

if TYPE_CHECKING:
    from foreman.run.heirs import Heirs
    from foreman.run.planning import Planner


class Suite:
    def __init__(self, root: str, config: pytest.Config) -> None:
        self.config = config
        self.selection = Selection(models=tuple(config.getoption("foreman_model")))
        self.marks: set[str] = set()
        self.reported: set[Problem] = set()
        # As on the command line, a run of named files does not read the contracts that they do not use.
        self.check_contracts = not any(Path(argument.partition("::")[0]).is_file() for argument in config.args)
        self.left_out = 0
        self.ignored: set[str] = set()
        self.is_whole_run = self.was_added = False
        try:
            self.project = Project.find(root)
            for name in self.selection.models:
                self.project.settings.model(name)
            self.entries = {entry.path: entry for entry in self.project.scenario_files}
        except (ForemanError, OSError) as error:
            raise pytest.Collector.CollectError(printable(str(error))) from None
        self.scenarios = os.path.join(self.project.settings.scenarios, "")

    def real(self, path: Path) -> str:
        """The path as the list of scenarios has it, though pytest may have come through a link."""
        text = str(path)
        if text.startswith(self.scenarios):
            return text
        if (followed := os.path.realpath(text)) + os.sep == self.scenarios:
            return followed
        return os.path.join(os.path.realpath(path.parent), path.name)

    @cached_property
    def folders(self) -> set[str]:
        """Those on the way to a scenario."""
        found: set[str] = set()
        for path in self.entries:
            while (path := os.path.dirname(path)) not in found:
                found.add(path)
        return found

    @cached_property
    def unusable(self) -> dict[str, list[Entry]]:
        """By folder. pytest would not offer a dangling link, and would walk into a linked folder."""
        found: dict[str, list[Entry]] = {}
        for entry in (entry for entry in self.entries.values() if entry.fault):
            found.setdefault(os.path.dirname(entry.path), []).append(entry)
        return found

    def ignores(self, path: Path) -> bool | None:
        """Only --ignore keeps a scenario from running: not `norecursedirs`, `collect_ignore` or a folder's name."""
        text, settings = self.real(path), self.project.settings
        if entry := self.entries.get(text):
            return bool(entry.fault) or self._is_ignored(path, text)
        if text in self.folders:
            return self._is_ignored(path, text)
        if text in (str(settings.reports), str(settings.cassettes)):  # many files, and seldom a test among them
            return None if any(name.endswith(".py") for *_, names in os.walk(path) for name in names) else True
        return None

    @cached_property
    def _ignore_options(self) -> tuple[set[str], list[str]]:
        paths, globs = (map(os.path.abspath, self.config.getoption(name) or ()) for name in ("ignore", "ignore_glob"))
        return set(paths), list(globs)

    def _is_ignored(self, path: Path, real: str) -> bool:
        paths, globs = self._ignore_options
        if str(path) not in paths and not any(fnmatch(str(path), glob) for glob in globs):
            return False
        self.ignored |= {each for each in self.entries if each == real or each.startswith(real + os.sep)}
        return True

    def add_to_arguments(self) -> None:
        """With no path given, pytest must reach the scenarios, wherever they are and whatever `testpaths` says."""
        scenarios, paths = self.project.settings.scenarios, [Path(argument).resolve() for argument in self.config.args]
        self.is_whole_run = True
        if self.entries and not any(scenarios.is_relative_to(path) for path in paths):
            self.config.args.append(str(scenarios))
            self.was_added = True

    def report_missing_scenarios(self, session: pytest.Session) -> None:
        """Fail when scenarios seem to be missing. A project that only calls `ask` has none, and is left alone."""
        settings = self.project.settings
        if self.entries or not self.is_whole_run or str(settings.scenarios) in self._ignore_options[0]:
            return
        folder = settings.relative(settings.scenarios)
        beside = [each.name for each in settings.scenarios.parent.glob("*/") if each != settings.scenarios]
        close = nearest(settings.scenarios.name, beside, cutoff=0.8)
        if not close and not any(settings.cassettes.glob("*/*")) and folder == "scenarios":
            return
        advice = f"Is {close}/ meant? Rename it." if close else f"Add one as {folder}/<contract>/<name>.yaml."
        message = f"There are no scenarios in {folder}/. {advice} To run without any, pass --ignore={folder}."
        session.ihook.pytest_collectreport(report=pytest.CollectReport(folder, "failed", printable(message), []))

    def notes(self) -> list[str]:
        folder, notes = self.project.settings.relative(self.project.settings.scenarios), []
        if self.was_added and self.config.args_source is not pytest.Config.ArgsSource.INVOCATION_DIR:
            setting = "testpaths" if self.config.args_source is pytest.Config.ArgsSource.TESTPATHS else "addopts"
            notes.append(f"{folder}/ is not in {setting}, and was added. To leave it out, pass --ignore={folder}.")
        if self.ignored:
            notes.append(f"left out {count(len(self.ignored), 'scenario file')}, as --ignore asks.")
        if self.left_out:
            notes.append(f"left out {self.left_out}, whose own `models` lists no --foreman-model.")
        notes += [f"warning: {warning}" for warning in dict.fromkeys(self.project.warnings)][:10]
        return [printable(f"foreman: {note}") for note in notes]

    def jobs(self, entry: Entry) -> list[Job]:
        jobs, loaded = load_jobs(self.project, self.selection, [entry])
        if self.check_contracts:
            self.check_contracts = False
            self.project.contracts(loaded.problems)
        self.left_out += loaded.left_out
        if loaded.problems:
            # A broken contract is spelt out once, not for each of its scenarios.
            new = [problem for problem in dict.fromkeys(loaded.problems) if problem not in self.reported]
            self.reported.update(new)
            raise_any(new or loaded.problems[:1])
        return jobs

    def register(self, tag: str) -> None:
        if tag not in self.marks:
            self.marks.add(tag)
            self.config.addinivalue_line("markers", f"{tag}: a tag of Foreman scenarios")

    def replay(self, job: Job, session: pytest.Session) -> tuple[JobRun, Fault | None]:
        """The job's result, and why its live call failed, if it did."""
        failure = self.record_if_asked(job, session)
        return replay(job, self.project.store, failure), failure

    @cached_property
    def _planning(self) -> "tuple[Planner, Heirs]":
        from foreman.run.heirs import Heirs
        from foreman.run.planning import Planner

        return Planner(self.project), Heirs(self.project)

    def record_if_asked(self, job: Job, session: pytest.Session) -> Fault | None:
        if not self.config.getoption("foreman_record"):
            return None
        from foreman.run.recorder import record

        planner, heirs = self._planning
        try:
            plans = planner.plans([job])
            recording = record(plans, self.project.store, heirs=heirs.of_plans(plans))
        except ForemanError as error:
            stopped = str(error)
        else:
            if recording.interrupted:
                raise KeyboardInterrupt
            if not recording.stopped:
                return next(iter(recording.failures.values()), None)
            stopped = recording.stopped
        session.shouldfail = "foreman cannot go on recording"
        return Fault("provider", "The live call failed.", stopped)

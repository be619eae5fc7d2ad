"""`foreman_replay`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pytest

from foreman.contract.gate import Decision
from foreman.files.errors import ForemanError
from foreman.files.values import Json, printable
from foreman.pytest_support.items import failure_report
from foreman.pytest_support.suite import Suite
from foreman.run.job_runs import JobRun
from foreman.run.selection import Selection, select


@dataclass(frozen=True)
class Replayed:
    """Of a scenario with steps, the last that ran."""

    record: Json
    answer: Json  # as the model wrote it; None unless it conforms
    violations: list[str]
    gate: Decision | None
    status: str
    parsed: Any = None  # the instance, for a pydantic contract
    judged: Json = None


@dataclass(frozen=True)
class Replayer:
    find_suite: Callable[[], Suite | None]
    session: pytest.Session

    def __call__(self, scenario_id: str, model: str | None = None, *, sample: int = 0) -> Replayed:
        __tracebackhide__ = True
        try:
            job_run = self._replay(scenario_id, model)
        except ForemanError as error:
            raise pytest.fail.Exception(printable(str(error)), pytrace=False) from None
        if job_run.result.status == "error":
            pytest.fail(failure_report(job_run.result), pytrace=False)
        verdict = job_run.verdicts[sample][-1]
        output = verdict.trace.output
        answer, judged = (None, None) if verdict.reason else (output.answer, output.judged)
        return Replayed(
            verdict.trace.record,
            answer,
            list(verdict.violations),
            verdict.trace.decision,
            job_run.result.status,
            output.parsed,
            judged,
        )

    def _replay(self, scenario_id: str, model: str | None) -> JobRun:
        if (suite := self.find_suite()) is None:
            raise ForemanError("foreman_replay needs a Foreman project. Run pytest inside one, or run `foreman init`.")
        selection = Selection((scenario_id,), (model,) if model else suite.selection.models)
        job = next((job for job in select(suite.project, selection) if job.scenario.id == scenario_id), None)
        if job is None or job.scenario.dataset:
            found = "is a dataset" if job else "is not one"
            raise ForemanError(f"foreman_replay takes one scenario's id, and '{scenario_id}' {found}.")
        return suite.replay(job, self.session)[0]

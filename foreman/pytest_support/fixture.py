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
from foreman.run.judgements import Judgement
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
            judgement = self._replay(scenario_id, model)
        except ForemanError as error:
            raise pytest.fail.Exception(printable(str(error)), pytrace=False) from None
        if judgement.result.status == "error":
            pytest.fail(failure_report(judgement.result), pytrace=False)
        verdict = judgement.verdicts[sample][-1]
        output = verdict.run.trial.output
        answer, judged = (None, None) if verdict.reason else (output.answer, output.judged)
        return Replayed(
            verdict.run.record,
            answer,
            verdict.violations,
            verdict.decision,
            judgement.result.status,
            output.parsed,
            judged,
        )

    def _replay(self, scenario_id: str, model: str | None) -> Judgement:
        if (suite := self.find_suite()) is None:
            raise ForemanError("foreman_replay needs a Foreman project. Run pytest inside one, or run `foreman init`.")
        selection = Selection((scenario_id,), (model,) if model else suite.selection.models)
        job = next((job for job in select(suite.project, selection) if job.scenario.id == scenario_id), None)
        if job is None or job.scenario.dataset:
            found = "is a dataset" if job else "is not one"
            raise ForemanError(f"foreman_replay takes one scenario's id, and '{scenario_id}' {found}.")
        return suite.replay(job, self.session)[0]

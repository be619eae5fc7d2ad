"""What `foreman_case(…)` gives."""

from contextlib import ExitStack
from types import TracebackType
from typing import Any, NoReturn, Self

import pytest

from foreman.cassettes.calls import Call
from foreman.contract.python_values import as_data
from foreman.files.errors import ForemanError
from foreman.files.values import Json, not_json, printable
from foreman.pytest_support.blocks.judging import Subject, judge
from foreman.pytest_support.blocks.taping import Taped, Taping, is_http_patched
from foreman.pytest_support.fixture import Replayed, replayed_from
from foreman.pytest_support.items import failure_report
from foreman.run.job_runs import JobRun
from foreman.targets.python.protocol import Returned
from foreman.targets.python.returning import as_returned, with_lists

_RAISED = "This block raised an exception, so it was not judged. If that is expected, put `pytest.raises` inside it."
_FAILED_ELSEWHERE = "The test failed, though not on a `check` of this block. See pytest's report."
_PATCHED = (
    "This block is inside another, or inside a cassette of vcrpy's, and only one of them can answer a request. "
    "End the other first."
)


def fail(message: str) -> NoReturn:
    __tracebackhide__ = True
    raise pytest.fail.Exception(printable(message), pytrace=False) from None


class Block:
    """A context manager. Leaving it fails the test if the block was stale or asked no model."""

    def __init__(
        self, subject: Subject, given: Any, path: str, stored: Call | None, *, records: bool, needs_model: bool
    ) -> None:
        self.input = given
        self._subject, self._path, self._stored = subject, path, stored
        self._records, self._needs_model = records, needs_model
        self._patches = ExitStack()
        self._taping: Taping | None = None
        self._taped: Taped | None = None
        self._judged: JobRun | None = None
        self._is_running = self._is_whole = False
        self.failure: str | None = None  # which stands, even if the test catches it
        self.test_has_failed = False

    def __enter__(self) -> Self:
        __tracebackhide__ = True
        if self._taping:
            self._fail("A block is run once. Call foreman_case again for another.")
        if is_http_patched():
            self._fail(_PATCHED)
        self._taping = Taping(
            self._subject.function, self._stored, records=self._records, needs_model=self._needs_model
        )
        self._patches.enter_context(self._taping.running())
        self._is_running = True
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        __tracebackhide__ = True
        assert self._taping is not None
        self._patches.close()
        self._is_running = False
        taped = self._taping.end(has_raised=error is not None)
        self._subject = self._subject._replace(record=self._taping.scrubber.clean(self._subject.record, by_name=False))
        if isinstance(error, KeyboardInterrupt):
            return
        if taped.fault or taped.causes:
            self._fail(failure_report(self._judge(taped, Returned(), {}).result))
        self._taped = taped
        if error is not None:
            self.failure = self.failure or _RAISED
        self._is_whole = error is None and not self.test_has_failed

    def close(self) -> None:
        """When its test is over. One that failed halfway keeps the cassette that it had."""
        __tracebackhide__ = True
        if self._is_running:
            self._patches.close()
            self._fail("This block was entered and never left, so nothing was judged. Use `with`.")
        failed_a_check = self._judged is not None and not self._judged.result.is_green
        may_replace = not self.test_has_failed or failed_a_check or self._stored is None
        if self._taped and self._taped.is_new and self._is_whole and may_replace:
            self._store(self._taped.call)

    @property
    def misuse(self) -> str | None:
        """Why a test that has passed so far must not."""
        if self._taping is None:
            return "This block was never entered, so nothing was replayed. Write: with foreman_case() as case:"
        if self._taped and self._subject.contract and self._judged is None:
            return "This block names a contract, but no answer was held to it. Call case.check(answer)."
        return None

    def check(
        self, answer: Any, *, expect: Json = None, calls: Json = None, gate: Json = None, checks: Json = None
    ) -> Replayed:
        """Fails the test unless the answer conforms to the contract, and each of these holds as in a scenario."""
        __tracebackhide__ = True
        if self._taped is None or self._taping is None:
            self._fail("`check` judges a block that has ended. Move it below the `with` block.")
        given = {"expect": expect, "calls": calls, "gate": gate, "checks": checks}
        demands = as_data(with_lists({key: value for key, value in given.items() if value is not None}))
        if unfit := not_json(demands):
            self._fail(f"`check` takes what a scenario's file would hold, but was given {unfit}.")
        if not demands and self._subject.contract is None:
            self._fail("This `check` asserts nothing. Pass `expect`, `calls` or `checks`, or name a contract.")
        returned = as_returned(answer, self._subject.function)
        if returned.fault:
            found = f"this {type(answer).__name__}, which holds {not_json(as_data(answer))}"
            self._fail(f"`check` takes a pydantic instance, a dataclass or JSON data, not {found}.")
        clean, demands = self._taping.scrubber.clean([returned.data, demands], by_name=False)
        job_run = self._judge(self._taped, returned if clean == returned.data else Returned(clean), demands)
        if not job_run.result.is_green:
            self._fail(failure_report(job_run.result))
        return replayed_from(job_run.verdicts[0][-1], job_run.result.status)

    @property
    def job_run(self) -> JobRun | None:
        """For its page, which is never green when its test is not. With no `check`, it shows the last reply."""
        if self._taped is None or (self._judged and not self._judged.result.is_green):
            return self._judged
        replies = [each.response.text for each in self._taped.call.exchanges if each.response]
        subject, last = self._subject._replace(contract=None), Returned(replies[-1] if replies else "")
        job_run = self._judged or judge(subject, self._taped, last, {})
        if self.failure or self.test_has_failed:
            failed = job_run.result._replace(status="error", reason="app", summary=_FAILED_ELSEWHERE, passed=0)
            return job_run._replace(result=failed)
        return job_run

    def _judge(self, taped: Taped, returned: Returned, demands: dict[str, Json]) -> JobRun:
        __tracebackhide__ = True
        try:
            job_run = judge(self._subject, taped, returned, demands)
        except ForemanError as error:
            self._fail(str(error))
        if self._judged is None or self._judged.result.is_green:
            self._judged = job_run
        return job_run

    def _store(self, call: Call) -> None:
        __tracebackhide__ = True
        try:
            self._subject.project.store.write(self._path, [(call,)])
        except ForemanError as error:
            self._fail(str(error))

    def _fail(self, message: str) -> NoReturn:
        __tracebackhide__ = True
        self.failure = self.failure or message
        fail(message)

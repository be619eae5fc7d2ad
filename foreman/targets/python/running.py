"""Recording a user's function, and replaying it."""

import re
import time
from collections.abc import Callable
from datetime import datetime

from foreman.apis.messages import Request
from foreman.apis.model import APP, Model
from foreman.cassettes.calls import Call, Exchange, FunctionRun, timestamp
from foreman.cassettes.fingerprints import function_fingerprint
from foreman.cassettes.staleness import Cause
from foreman.clients.client import Live, NotRecordedError, Preview, Question
from foreman.clients.failures import FunctionError, ProviderError, classify
from foreman.files.errors import Fault, ForemanError
from foreman.files.values import Json, clip
from foreman.processes import workers
from foreman.project.user_function import UserFunction
from foreman.targets.python import matching
from foreman.targets.python.protocol import FailedRequest, ModelSettings, Order, Report, Returned

_IMPORT_S = 120
_inspected: dict[UserFunction, Report] = workers.memo()
# Whether a function's requests hold the day on which its module was imported. Found out at its first stale replay.
_reads_clock_on_import: dict[UserFunction, bool] = workers.memo()


def carry_out(
    order: Order, *, records: bool = False, day: str | None = None, before_request: Callable[[], None] = lambda: None
) -> Report:
    mode, function = "record" if records else "replay", order.function
    kind = workers.WorkerKind("foreman.targets.python.child", mode, function.root, _IMPORT_S, day)
    try:
        report: Report = workers.carry_out(kind, function, order, before_request)
    except workers.WorkerLostError as error:
        advice = "If it is only slow, raise `timeout_s` in x-call." if error.timed_out else ""
        return Report(Returned(fault=Fault("app", str(error), advice)))
    return report


def inspect_function(function: UserFunction) -> Report:
    """Whether a function can be called, and whether it takes a model."""
    if function not in _inspected:
        _inspected[function] = carry_out(Order(function))
    return _inspected[function]


class FunctionCall(Question[Returned]):
    is_function = True

    def __init__(self, model: Model, function: UserFunction, record: Json) -> None:
        self.model, self.function, self.record = model, function, record
        self.fingerprint = function_fingerprint(model, record)

    def _order(self, run: FunctionRun, recorded: tuple[Exchange, ...] = ()) -> Order:
        settings = ModelSettings(self.model.name, self.model.model, self.model.base_url, self.model.provider)
        return Order(self.function, run, settings, self.record, recorded)

    def read(self, call: Call) -> Returned:
        if call.function is None:
            raise NotRecordedError(self, call, (Cause("contract", ("- a prompt of Foreman's", "+ x-call")),))
        order = self._order(call.function, call.exchanges)
        report = self._replay(order, recorded_on=call.function.clock[:10])
        if report.unrecorded:
            raise NotRecordedError(self, call, self._explain_stale(order, report), report.unrecorded.request)
        if report.connection:
            found = f"{self.function.reference} tried to reach {report.connection} by other means than HTTP."
            return Returned(fault=Fault("app", found, "Replay is offline: give it a stand-in for that service."))
        if report.exchanges and not report.returned.fault:
            raise NotRecordedError(self, call, (matching.not_made(report.exchanges, self.function.ignore),))
        return report.returned

    def _replay(self, order: Order, recorded_on: str) -> Report:
        """A module may put the day of its import into a prompt. The first stale replay finds out whether it does."""
        if _reads_clock_on_import.get(self.function):
            return carry_out(order, day=recorded_on)
        report = carry_out(order)
        if report.unrecorded and self.function not in _reads_clock_on_import and not self._variation(order, report):
            then = carry_out(order, day=recorded_on)
            _reads_clock_on_import[self.function] = self._unrecorded_key(then) != self._unrecorded_key(report)
            return then
        return report

    def _unrecorded_key(self, report: Report) -> str | None:
        return matching.request_key(report.unrecorded, self.function.ignore) if report.unrecorded else None

    def _variation(self, order: Order, report: Report) -> Cause | None:
        """How a second replay's request differs from the first's."""
        again = None if _reads_clock_on_import.get(self.function) else carry_out(order).unrecorded
        return (
            matching.variation(report.unrecorded, again, self.function.ignore) if report.unrecorded and again else None
        )

    def _explain_stale(self, order: Order, report: Report) -> tuple[Cause, ...]:
        assert report.unrecorded is not None
        if varying := self._variation(order, report):
            return (varying,)
        return matching.differences(report.unrecorded, report.exchanges, self.function.ignore)

    def ask(self, live: Live) -> tuple[Call, Returned]:
        """Raises unless every request was answered, and the function got as far as a model or its end."""
        run = _now()
        report = carry_out(self._order(run), records=True, before_request=live.before_attempt)
        if report.failure:
            raise _provider_error(report.failure)
        returned = report.returned
        if returned.fault and not any(exchange.api for exchange in report.exchanges):
            raise FunctionError(" ".join([str(returned.fault), *(f"At {frame}." for frame in returned.frames[-3:])]))
        settings = {"function": self.function.reference} | ({} if self.model is APP else {"model": self.model.model})
        run = run._replace(key_variables=report.key_variables)
        call = Call(self.fingerprint, timestamp(), settings, report.exchanges, function=run)
        if report.redacted and carry_out(self._order(run, call.exchanges)).returned.data != returned.data:
            raise ProviderError("The model's reply holds a secret, and without it the function returns something else.")
        return call, returned

    def preview(self, recorded: Call | None) -> Preview:
        """From a replay that stops at the first request to a model. What leads up to it is answered as recorded."""
        if recorded and recorded.function:
            order = self._order(recorded.function, tuple(each for each in recorded.exchanges if not each.api))
        else:
            order = self._order(_now())
        report = carry_out(order)
        if (made := report.unrecorded) is None:
            makes_none = f"{self.function.reference} makes no request for this record."
            raise ForemanError(str(report.returned.fault or makes_none))
        if made.request:
            return Preview(made.request)
        return Preview(Request(()), body=f"{made.method} {made.url}\n{made.request_text}")


def _now() -> FunctionRun:
    now = datetime.now().astimezone()
    zone = time.tzname[time.localtime().tm_isdst > 0]
    return FunctionRun(now.isoformat(), zone if re.fullmatch(r"[A-Za-z0-9+-]{3,}", zone) else "LOCAL")


def _provider_error(failure: FailedRequest) -> ProviderError:
    if not failure.status:
        return ProviderError(f"No response came from {failure.url}. Start the server, or check the network.")
    error = classify(APP, "the function's environment", failure.status, {}, failure.text)
    return ProviderError(clip(f"{failure.url} did not answer. {error}", 800), fatal=error.fatal)

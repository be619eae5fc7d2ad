"""Recording a user's function, and replaying it."""

import re
import time
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from foreman.apis.messages import Request
from foreman.apis.model import APP, Model
from foreman.cassettes.calls import Call, Exchange, FunctionRun
from foreman.cassettes.fingerprints import function_fingerprint
from foreman.cassettes.staleness import Cause
from foreman.clients.failures import FunctionError, ProviderError, classify
from foreman.files.errors import Fault
from foreman.files.values import Json, clip
from foreman.targets.python import matching
from foreman.targets.python.protocol import Failure, ModelSettings, Order, Report, Returned, UserFunction
from foreman.targets.python.workers import carry_out, reads_clock_on_import


class Replay(NamedTuple):
    returned: Returned
    causes: tuple[Cause, ...] = ()  # of being stale
    unrecorded: Request | None = None


def inspect_function(function: UserFunction) -> Report:
    return carry_out(Order(function))


def _now() -> FunctionRun:
    now = datetime.now().astimezone()
    zone = time.tzname[time.localtime().tm_isdst > 0]
    return FunctionRun(now.isoformat(), zone if re.fullmatch(r"[A-Za-z0-9+-]{3,}", zone) else "LOCAL")


def _order(
    function: UserFunction, model: Model, record: Json, run: FunctionRun, recorded: tuple[Exchange, ...] = ()
) -> Order:
    return Order(
        function, run, ModelSettings(model.name, model.model, model.base_url, model.provider), record, recorded
    )


def first_request(function: UserFunction, model: Model, record: Json, call: Call | None) -> Report:
    """A replay that stops at the first request to a model. What leads up to it is answered from `call`."""
    if call is None or call.function is None:
        return carry_out(_order(function, model, record, _now()))
    return carry_out(
        _order(function, model, record, call.function, tuple(each for each in call.exchanges if not each.api))
    )


def replay(function: UserFunction, model: Model, record: Json, call: Call) -> Replay:
    assert call.function is not None
    order, recorded_on = _order(function, model, record, call.function, call.exchanges), call.function.clock[:10]
    day = recorded_on if reads_clock_on_import.get(function) else None
    report = carry_out(order, day=day)
    if report.unrecorded and not day:
        again = carry_out(order).unrecorded
        if again and (varying := matching.variation(report.unrecorded, again, function.ignore)):
            return Replay(report.returned, (varying,), report.unrecorded.request)
        if function not in reads_clock_on_import:
            then = carry_out(order, day=recorded_on)
            keys = [
                each.unrecorded and matching.request_key(each.unrecorded, function.ignore) for each in (report, then)
            ]
            reads_clock_on_import[function], report = keys[0] != keys[1], then
    if report.unrecorded:
        found = matching.differences(report.unrecorded, report.exchanges, function.ignore)
        return Replay(report.returned, found, report.unrecorded.request)
    if report.connection:
        found_words = f"{function.reference} tried to reach {report.connection} by other means than HTTP."
        return Replay(
            Returned(fault=Fault("app", found_words, "Replay is offline: give it a stand-in for that service."))
        )
    if report.exchanges and not report.returned.fault:
        return Replay(report.returned, (matching.not_made(report.exchanges, function.ignore),))
    return Replay(report.returned)


def record_call(
    function: UserFunction, model: Model, record: Json, before_request: Callable[[], None]
) -> tuple[Call, Returned]:
    """Raises unless the run is worth keeping: every request was answered, and it got as far as a model or its end."""
    run = _now()
    report = carry_out(_order(function, model, record, run), records=True, before_request=before_request)
    if report.failure:
        raise _provider_error(report.failure)
    returned = report.returned
    if returned.fault and not any(exchange.api for exchange in report.exchanges):
        raise FunctionError(" ".join([str(returned.fault), *(f"At {frame}." for frame in returned.frames[-3:])]))
    settings = {"function": function.reference} | ({} if model is APP else {"model": model.model})
    run = run._replace(key_variables=report.key_variables)
    call = Call(function_fingerprint(model, record), run.clock[:10], settings, report.exchanges, function=run)
    if report.redacted and replay(function, model, record, call).returned.data != returned.data:
        raise ProviderError("The model's reply holds a secret, and without it the function returns something else.")
    return call, returned


def _provider_error(failure: Failure) -> ProviderError:
    if not failure.status:
        return ProviderError(f"No response came from {failure.url}. Start the server, or check the network.")
    error = classify(APP, "the function's environment", failure.status, {}, failure.text)
    return ProviderError(clip(f"{failure.url} did not answer. {error}", 800), fatal=error.fatal)

"""Answering from a cassette. Nothing here opens a socket or imports an SDK."""

from foreman.apis.messages import Request, Response
from foreman.apis.model import Model
from foreman.cassettes.calls import Call, Take
from foreman.cassettes.fingerprints import fingerprint
from foreman.cassettes.staleness import Cause, causes
from foreman.clients.client import response_in
from foreman.files.values import Json
from foreman.targets.python.protocol import Returned, UserFunction


class NotRecordedError(Exception):
    """The take has no answer to what is asked next. With a `stale` call, it has the answer to something else."""

    def __init__(
        self, model: Model, request: Request | None, stale: Call | None, found: tuple[Cause, ...] = ()
    ) -> None:
        super().__init__()
        self.model, self.request, self.stale, self._found = model, request, stale, found
        self.function: tuple[UserFunction, Json] | None = None  # with its record, if a function was to run

    @property
    def causes(self) -> tuple[Cause, ...]:
        if self._found or not self.stale or not self.request:
            return self._found
        return causes(self.stale, self.model, self.request)


class ReplayingClient:
    """Gives a take's calls in order, for as long as each is the one asked for."""

    def __init__(self, take: Take) -> None:
        self.take = take
        self.calls: list[Call] = []

    def _next(self) -> Call | None:
        return self.take[len(self.calls)] if len(self.calls) < len(self.take) else None

    def send(self, model: Model, request: Request) -> Response:
        call = self._next()
        if call is None or call.fingerprint != fingerprint(model, request):
            raise NotRecordedError(model, request, call)
        self.calls.append(call)
        return response_in(call)

    def run(self, model: Model, function: UserFunction, record: Json) -> Returned:
        from foreman.targets.python.running import replay

        if (call := self._next()) is None:
            missing = NotRecordedError(model, None, None)
            missing.function = function, record
            raise missing
        if call.function is None:
            raise NotRecordedError(model, None, call, (Cause("contract", ("- a prompt of Foreman's", "+ x-call")),))
        report = replay(function, model, record, call)
        if report.causes:
            raise NotRecordedError(model, report.unrecorded, call, report.causes)
        self.calls.append(call)
        return report.returned

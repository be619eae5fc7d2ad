"""Answering from a file of lines, where a call is found by its fingerprint."""

from foreman.apis.messages import Request, Response
from foreman.apis.model import Model
from foreman.cassettes.calls import Call
from foreman.cassettes.fingerprints import fingerprint, function_fingerprint
from foreman.cassettes.lines_format import LinesCassette
from foreman.clients.client import response_in
from foreman.clients.replaying import NotRecordedError, ReplayingClient
from foreman.files.values import Json
from foreman.targets.python.protocol import Returned, UserFunction


class LookupClient:
    """For one row. `asked` is the fingerprint that it looked for."""

    def __init__(self, cassette: LinesCassette | None, row: str | None = None) -> None:
        self._cassette, self._row = cassette, row
        self.calls: list[Call] = []
        self.asked = ""

    def _find(self, digest: str) -> Call | None:
        self.asked = digest
        return self._cassette.call(digest, self._row) if self._cassette else None

    def send(self, model: Model, request: Request) -> Response:
        call = self._find(fingerprint(model, request))
        if call is None or call.fingerprint != self.asked:
            raise NotRecordedError(model, request, call)
        self.calls.append(call)
        return response_in(call)

    def run(self, model: Model, function: UserFunction, record: Json) -> Returned:
        call = self._find(function_fingerprint(model, record))
        replaying = ReplayingClient((call,) if call else ())
        returned = replaying.run(model, function, record)
        self.calls += replaying.calls
        return returned

"""The one interface through which a task reaches a model."""

from typing import Protocol

from foreman.apis.messages import Request, Response
from foreman.apis.model import Model
from foreman.cassettes.calls import Call
from foreman.files.values import Json
from foreman.targets.python.protocol import Returned, UserFunction


class Client(Protocol):
    calls: list[Call]  # those that have been answered so far

    def send(self, model: Model, request: Request) -> Response: ...

    def run(self, model: Model, function: UserFunction, record: Json) -> Returned:
        """Call a user's function, which sends requests of its own."""


def response_in(call: Call) -> Response:
    """The reply to a request of Foreman's. No such call is made or read without one."""
    response = call.exchanges[0].response
    assert response is not None
    return response

"""What came of one task."""

from typing import NamedTuple, Protocol

from foreman.apis.messages import Request, Response
from foreman.cassettes.calls import Call
from foreman.clients.client import Client
from foreman.contract.answers import ParsedAnswer
from foreman.files.values import Json

# With one of these reasons there is no answer to judge, and the model is not to blame.
ERROR_REASONS = ("app", "validator", "interview")


class Trial(NamedTuple):
    output: ParsedAnswer
    calls: tuple[Call, ...] = ()
    request: Request | None = None  # the last, if Foreman built it
    response: Response | None = None  # the last from a model
    earlier: tuple[ParsedAnswer, ...] = ()  # in an interview, the answers before the last


class Task(Protocol):
    def run(self, record: Json, client: Client) -> Trial: ...

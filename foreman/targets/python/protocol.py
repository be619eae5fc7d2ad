"""What passes between Foreman and the process that runs a user's function."""

from dataclasses import dataclass
from typing import NamedTuple

from foreman.cassettes.calls import Exchange, FunctionRun
from foreman.files.errors import Fault
from foreman.files.values import Json
from foreman.project.user_function import UserFunction


@dataclass(frozen=True)
class ModelSettings:
    """What a function's `model` parameter is given."""

    name: str
    model: str
    base_url: str | None
    provider: str


class Returned(NamedTuple):
    """How a function ended. A fault's code is `raised` for an exception after a model's reply, and otherwise `app`."""

    data: Json = None
    pickled: bytes | None = None  # the value itself, if it is more than data
    fault: Fault | None = None
    frames: tuple[str, ...] = ()  # the user's own, outermost first


class Order(NamedTuple):
    """Run the function on a record; or, without a `run`, say only whether it takes a model."""

    function: UserFunction
    run: FunctionRun | None = None
    model: ModelSettings | None = None
    record: Json = None
    recorded: tuple[Exchange, ...] = ()


class FailedRequest(NamedTuple):
    """A live request that was not answered, and not made good by a retry. Status 0 means that nothing came."""

    url: str
    status: int
    text: str


class Report(NamedTuple):
    returned: Returned
    takes_model: bool = False
    exchanges: tuple[Exchange, ...] = ()  # those recorded; in a replay, those that were not asked for
    unrecorded: Exchange | None = None  # the first request that a replay had no answer to
    connection: str | None = None  # the first address that it tried to reach by other means
    failure: FailedRequest | None = None
    key_variables: tuple[str, ...] = ()
    redacted: bool = False  # a secret was taken out of what a model said

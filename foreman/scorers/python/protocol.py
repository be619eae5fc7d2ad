"""What passes between Foreman and the process that runs checks."""

from typing import NamedTuple

from foreman.project.user_function import UserFunction

BUILT_IN_PARAMETERS = ("answer", "parsed", "record")  # what a check may take, beside the keys of its `with`


class Order(NamedTuple):
    """Run a check; or, without `arguments`, only describe it."""

    function: UserFunction
    arguments: bytes | None = None  # pickled, since a class among them can be found only after the import


class Parameter(NamedTuple):
    is_required: bool
    json_type: str | None  # what its annotation asks for, if JSON has it


class Signature(NamedTuple):
    parameters: dict[str, Parameter]
    takes_any: bool  # it has `**kwargs`


class Broken(NamedTuple):
    """The check gave no verdict."""

    message: str

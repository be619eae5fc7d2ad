"""Calling a user's function as its signature asks, and reading what it returns."""

import asyncio
import contextlib
import inspect
import pickle
from collections.abc import Callable
from typing import Any

from foreman.contract.python_values import as_data, is_instance
from foreman.contract.user_code import annotation_of, import_object
from foreman.files.errors import Fault, ForemanError
from foreman.files.values import Json, not_json
from foreman.project.user_function import UserFunction
from foreman.targets.python.protocol import ModelSettings, Returned


class Invoker:
    """Raises ForemanError for a function that cannot be called as `function(record)`."""

    def __init__(self, function: UserFunction) -> None:
        self.name = function.reference
        self.function: Callable[..., Any] = import_object(function.reference, function.root)
        try:
            signature = inspect.signature(self.function)
        except (TypeError, ValueError):
            raise ForemanError(f"{self.name} is not a function.") from None
        parameters = list(signature.parameters.values())
        self.takes_model = any(each.name == "model" for each in parameters[1:])
        try:
            signature.bind(None, **({"model": None} if self.takes_model else {}))
        except TypeError as error:
            found = f"{self.name}{signature} cannot be called with a record ({error})"
            raise ForemanError(
                f"{found}. It must take the record first, and may take `model`; wrap it if need be."
            ) from None
        self.record_type = annotation_of(self.function, parameters[0].name)

    def argument(self, record: Json) -> Any:
        if not hasattr(self.record_type, "model_validate_json") and not hasattr(
            self.record_type, "__dataclass_fields__"
        ):
            return record
        from pydantic import TypeAdapter, ValidationError
        from pydantic_core import to_json

        try:
            return TypeAdapter(self.record_type).validate_json(to_json(record))
        except ValidationError as error:
            faults = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5])
            raise ForemanError(
                f"The input is no {self.record_type.__name__}, which {self.name} takes: {faults}."
            ) from None

    def call(self, argument: Any, model: ModelSettings | None, loop: asyncio.Runner) -> Any:
        """One loop serves every case, since an application's async client belongs to the loop that first used it."""
        value = self.function(argument, model=model) if self.takes_model else self.function(argument)
        return loop.run(_awaited(value)) if inspect.isawaitable(value) else value

    def returned(self, value: Any) -> Returned:
        data = as_data(value)
        if not_json(data):
            found = f"{self.name} returned a {type(value).__name__}, or something in it, that is not data."
            return Returned(fault=Fault("app", found, "Return a pydantic instance, a dataclass or JSON data."))
        with contextlib.suppress(Exception):  # a class that is defined inside a function cannot be pickled
            if is_instance(value) or (isinstance(value, list) and any(map(is_instance, value))):
                return Returned(data, pickle.dumps(value))
        return Returned(data)


async def _awaited(value: Any) -> Any:
    return await value

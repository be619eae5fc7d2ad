"""The Contract that users hold: what judges an answer, together with how the answer is asked for."""

import os
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from foreman.apis.messages import Response
from foreman.apis.model import PROTOCOLS, Model
from foreman.contract.answers import ParsedAnswer
from foreman.contract.python_values import as_data, as_json
from foreman.files.errors import ForemanError, suggest
from foreman.files.roots import find_root
from foreman.files.values import Json, not_json
from foreman.suite.contract_loading import LoadedContract, contract_from_model, load_contract
from foreman.suite.settings import find_settings


@dataclass(frozen=True, eq=False, repr=False)
class Contract(LoadedContract):
    """Get one from `Contract.load` or `Contract.from_model`."""

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Contract":
        """Read a contract from a YAML or JSON file."""
        return cls(**vars(load_contract(Path(path), str(path))))

    @classmethod
    def from_model(
        cls, model: Any, *, record: Json = None, gate: Json = None, rules: Json = None, context: bool = False
    ) -> "Contract":
        """A contract for a pydantic model, or another type that `TypeAdapter` takes.

        `record`, `gate` and `rules` are what `x-record`, `x-gate` and `x-rules` hold in a file. With `context`, the
        record is the validation context.
        """
        return cls(**vars(contract_from_model(model, {"x-record": record, "x-gate": gate, "x-rules": rules}, context)))

    @cached_property
    def _prompt_format(self) -> int:
        """From the settings above the contract's file, or else above the working folder."""
        root = (self.path and find_root(str(self.path.parent))) or find_root(".")
        return find_settings(root).prompt_format if root else 1

    @property
    def instruction(self) -> str:
        """The system instruction. For an `x-prompt` whose instruction reads the record, use `instruction_for`."""
        return self.prompts.instruction(self._prompt_format, {})

    def instruction_for(self, record: Json) -> str:
        return self.prompts.instruction(self._prompt_format, as_json(checked_record(record)))

    def message(self, record: Json) -> str:
        """The user message for a record."""
        return self.message_of_json(as_json(checked_record(record)))

    def message_of_json(self, record: Json) -> str:
        """`message`, for a record that is known to be JSON."""
        return self.prompts.message(self._prompt_format, record).text

    def response_schema(self, provider: str = "openai") -> Json:
        """The schema as it is posted to this provider."""
        return deepcopy(self.posted(provider))

    def posted(self, provider: str) -> Json:
        """`response_schema`, shared among its callers, who must leave it unchanged."""
        if provider not in PROTOCOLS:
            raise ForemanError(f"Unknown provider '{provider}'. {suggest(str(provider), PROTOCOLS)}")
        return self.prompts.output(
            Model(name=provider, provider=provider, model="", prompt_format=self._prompt_format)
        ).json

    def read(self, reply: Response) -> ParsedAnswer:
        return self.prompts.read(reply)


def checked_record(record: Any) -> Json:
    """An application's record as data."""
    data = as_data(record)
    if fault := not_json(data):
        raise ForemanError(f"The record holds {fault}. Give it as JSON data, a pydantic instance or a dataclass.")
    return data

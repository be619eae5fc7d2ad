"""The Contract that users hold: what judges an answer, together with how the answer is asked for."""

import os
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from foreman.apis.model import PROTOCOLS, Model
from foreman.contract.python_values import as_data, as_json
from foreman.files.errors import ForemanError, suggest
from foreman.files.roots import find_root
from foreman.files.values import Json, dotted, not_json
from foreman.project.contract_loading import LoadedContract, contract_from_model, load_contract
from foreman.project.settings import PROMPT_FORMAT, Settings, find_settings
from foreman.prompts.hidden import leaks


@dataclass(frozen=True, eq=False, repr=False)
class Contract(LoadedContract):
    """Get one from `Contract.load` or `Contract.from_model`."""

    given_prompt_format: int | None = None

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, prompt_format: int | None = None) -> "Contract":
        """Read a contract from a YAML or JSON file. Pass `prompt_format` where its settings are not shipped with it."""
        return cls(**vars(load_contract(Path(path), str(path))), given_prompt_format=_checked_format(prompt_format))

    @classmethod
    def from_model(
        cls,
        model: Any,
        *,
        record: Json = None,
        gate: Json = None,
        rules: Json = None,
        compare: Json = None,
        context: bool = False,
        prompt_format: int | None = None,
    ) -> "Contract":
        """A contract for a pydantic model, or another type that `TypeAdapter` takes.

        `record`, `gate`, `rules` and `compare` are what `x-record` and so on hold in a file. With `context`, the
        record is the validation context.
        """
        keys = {"x-record": record, "x-gate": gate, "x-rules": rules, "x-compare": compare}
        loaded = contract_from_model(model, keys, context)
        return cls(**vars(loaded), given_prompt_format=_checked_format(prompt_format))

    @cached_property
    def settings(self) -> Settings | None:
        """Those above the contract's file, or else above the working folder."""
        root = (self.path and find_root(str(self.path.parent))) or find_root(".")
        return find_settings(root) if root else None

    @cached_property
    def prompt_format(self) -> int:
        if self.given_prompt_format:
            return self.given_prompt_format
        if self.settings:
            return self.settings.prompt_format
        if self.path is None:  # no file, so no project whose settings could have been left behind
            return 1
        found = f"There is no foreman.toml above {self.file}, so it is not known which prompt was tested."
        advice = "Pass your project's format, as in Contract.load(path, prompt_format=3). It is 1 if none is set."
        raise ForemanError(f"{found} {advice}")

    @property
    def instruction(self) -> str:
        """The system instruction. For an `x-prompt` whose instruction reads the record, use `instruction_for`."""
        return self.prompts.instruction(self.prompt_format, {})

    def instruction_for(self, record: Json) -> str:
        return self.prompts.instruction(self.prompt_format, self.sendable(record))

    def message(self, record: Json) -> str:
        """The user message for a record."""
        return self.prompts.message(self.prompt_format, self.sendable(record)).text

    def sendable(self, record: Any) -> Json:
        """An application's record as JSON, less what pydantic hides. One that might leak a hidden fact is refused."""
        data = as_json(checked_record(record, drop_secrets=True))
        self.refuse_leaks(data)
        return data

    def refuse_leaks(self, record: Json) -> None:
        if leak := next(leaks(record, self.facts.record), None):
            raise ForemanError(f"{dotted(('record', *leak.at))} {leak.message}")

    def response_schema(self, provider: str = "openai") -> Json:
        """The schema as it is posted to this provider."""
        if provider not in PROTOCOLS:
            raise ForemanError(f"Unknown provider '{provider}'. {suggest(str(provider), PROTOCOLS)}")
        model = Model(name=provider, provider=provider, model="", prompt_format=self.prompt_format)
        return deepcopy(self.prompts.output(model).json)


def _checked_format(prompt_format: int | None) -> int | None:
    if prompt_format is None or (type(prompt_format) is int and 1 <= prompt_format <= PROMPT_FORMAT):
        return prompt_format
    raise ForemanError(f"`prompt_format` must be a number from 1 to {PROMPT_FORMAT}, but is {prompt_format!r}.")


def checked_record(record: Any, *, drop_secrets: bool = False) -> Json:
    """An application's record as data."""
    data = as_data(record, drop_secrets=drop_secrets)
    if fault := not_json(data):
        raise ForemanError(f"The record holds {fault}. Give it as JSON data, a pydantic instance or a dataclass.")
    return data

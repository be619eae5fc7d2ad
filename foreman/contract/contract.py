"""The Contract: one statement from which the prompt, the validation and the Gate all come."""

import os
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from foreman.contract.gate import Gate
from foreman.contract.instruction import field_lines, instruction
from foreman.contract.message import message
from foreman.files.errors import ForemanError, InvalidFileError, suggest
from foreman.files.json_reader import parse_json
from foreman.files.values import Json, count, not_json
from foreman.providers import PROVIDERS
from foreman.providers.base import Reply
from foreman.providers.lowering import WRAPPER, is_wrapped, lower
from foreman.schemas.schema import Schema, Violation

if TYPE_CHECKING:
    from pydantic import BaseModel

    from foreman.flows.world import World

_STOP_WORDS = {
    "refused": "The model refused",
    "blocked": "The provider blocked the reply",
    "cut-off": "The reply was cut off",
    "not-json": "The reply is not JSON",
}


class ParsedAnswer(NamedTuple):
    """A reply held against the contract. `reason` says how it is off-contract, if it is."""

    answer: Json  # as the model wrote it
    nulls_filled: Json  # with the optional fields that it left out as null
    reason: str | None
    violations: list[str]
    nulls_dropped: Json = None  # with the optional fields that it wrote as null left out


@dataclass(frozen=True, eq=False)
class AnswerValidator:
    """Which answers conform."""

    schema: Schema
    validators: Callable[[Json], list[Violation]] | None = None  # beyond the schema, or for a flow, in its place
    world: "World | None" = None
    model: "type[BaseModel] | None" = None

    def read(self, answer: Json) -> ParsedAnswer:
        if fault := not_json(answer):
            return ParsedAnswer(answer, None, "schema", [f"the answer holds {fault}"])
        nulls_dropped, nulls_filled, unmet = self.schema.null_forms(answer)
        found = [] if self.world else self.schema.violations(nulls_dropped) or unmet
        if self.validators and not found:
            found = self.validators(nulls_dropped)
        return ParsedAnswer(
            answer, nulls_filled, "schema" if found else None, [str(violation) for violation in found], nulls_dropped
        )

    def conform(self, answer: Json) -> tuple[Json, list[str]]:
        reading = self.read(answer)
        return reading.nulls_filled, reading.violations


@dataclass(frozen=True, eq=False, repr=False)
class Contract:
    """Get one from `Contract.load` or `Contract.from_model`."""

    name: str
    file: str
    path: Path | None
    description: str
    answers: AnswerValidator
    record_schema: Schema | None = None
    optional_gate: Gate | None = None
    _posted: dict[str, Json] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Contract {self.name}>"

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Contract":
        """Read a contract from a YAML or JSON file."""
        from foreman.contract.loading import load_contract

        return load_contract(Path(path), str(path))

    @classmethod
    def from_model(cls, model: "type[BaseModel]", *, record: Json = None, gate: Json = None) -> "Contract":
        """A contract for a pydantic model. `record` and `gate` are what `x-record` and `x-gate` hold in a file."""
        from foreman.contract.loading import contract_from_model

        return contract_from_model(model, record, gate)

    @cached_property
    def instruction(self) -> str:
        """The system instruction."""
        if not self.answers.world:
            return instruction(self.description, field_lines(self.answers.schema))
        from foreman.flows.prompting import vocabulary

        return instruction(self.description, vocabulary(self.answers.world))

    def message(self, record: Json) -> str:
        """The user message for a record."""
        if fault := not_json(record):
            raise ForemanError(f"The record holds {fault}. Give it as plain JSON data, with dates as text.")
        return self.message_of_json(record)

    def message_of_json(self, record: Json) -> str:
        """`message`, for a record that came from a reader and so is known to be JSON."""
        return message(record, self.record_schema.shape if self.record_schema else None)

    def response_schema(self, provider: str = "openai") -> Json:
        """The schema as it is posted to this provider."""
        return deepcopy(self.posted(provider))

    def posted(self, provider: str) -> Json:
        """`response_schema`, shared among its callers, who must leave it unchanged."""
        if provider not in PROVIDERS:
            raise ForemanError(f"Unknown provider '{provider}'. {suggest(str(provider), PROVIDERS)}")
        if provider not in self._posted:
            self._posted[provider] = lower(self.answers.schema.shape, PROVIDERS[provider].dialect)
        return self._posted[provider]

    def violations(self, answer: Json) -> list[str]:
        """Each way in which an answer breaks the contract: `[]` when it conforms."""
        return self.answers.read(answer).violations

    @property
    def has_gate(self) -> bool:
        return self.optional_gate is not None

    @property
    def gate(self) -> Gate:
        if self.optional_gate is None:
            raise ForemanError(f"{self.file} has no Gate to decide with. Add `x-gate` to it.")
        return self.optional_gate

    def read(self, reply: Reply) -> ParsedAnswer:
        """The answer in a reply. How the reply ended counts before its text, and nothing is repaired."""
        if reply.stop:
            thinking = reply.usage.thinking if reply.stop == "cut-off" else None
            spent = f" (thinking took {count(thinking, 'token')})" if thinking else ""
            return ParsedAnswer(None, None, reply.stop, [f"{_STOP_WORDS[reply.stop]}{spent}: {reply.words}"])
        try:
            answer = parse_json(reply.text, "the reply")
        except InvalidFileError as error:
            found = error.problems[0].message.partition(". ")[0]  # the advice that follows is for a file's author
            return ParsedAnswer(None, None, "not-json", [f"The reply {found}"])
        if is_wrapped(self.answers.schema.shape):
            if not isinstance(answer, dict) or answer.keys() != {WRAPPER}:
                return ParsedAnswer(
                    answer, None, "schema", [f'the answer must be an object with the one key "{WRAPPER}"']
                )
            answer = answer[WRAPPER]
        return self.answers.read(answer)

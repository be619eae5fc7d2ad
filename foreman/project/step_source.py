"""A step as its file has it, for a target or a scorer to read its own keys from."""

from dataclasses import dataclass
from functools import partial

from foreman.checks.assertions import Check
from foreman.checks.parsing import parse_checks
from foreman.checks.path_parsing import parse_path
from foreman.checks.path_types import CheckError, PathType
from foreman.files.document import SourceLocation
from foreman.files.errors import Problem
from foreman.files.values import Json
from foreman.project.cells import Role
from foreman.project.columns import template_of
from foreman.project.contract import Contract
from foreman.project.project import Project


@dataclass(frozen=True)
class StepSource:
    project: Project
    data: dict[str, Json]
    location: SourceLocation
    contract: Contract
    problems: list[Problem]  # faults that need not stop the reading
    has_dataset: bool = False
    continues: bool = False  # the conversation of the step before it

    def template(self, value: Json, path_type: PathType, location: SourceLocation, role: Role = "input") -> Json:
        """Under a dataset, the value with its columns. Otherwise the value as it is."""
        try:
            return template_of(value, path_type, role) if self.has_dataset else value
        except CheckError as error:
            raise location.error(str(error)) from None

    def checks_on_the_answer(self, block: Json, location: SourceLocation) -> tuple[Check, ...]:
        contract = self.contract
        resolve = partial(parse_path, shape=contract.answers.shape)
        return parse_checks(block, location, resolve, self.problems, contract.facts, answer_field=contract.answer_field)

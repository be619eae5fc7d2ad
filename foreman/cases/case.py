"""A case: its steps, its history and its id. A scenario is one, and a dataset has one for each row."""

from dataclasses import dataclass
from typing import NamedTuple

from foreman.apis.messages import File, Message
from foreman.apis.model import Model
from foreman.cases.attachments import AttachmentTemplate
from foreman.checks.assertions import Check
from foreman.checks.path_types import PathType
from foreman.checks.paths import Path
from foreman.files.values import Json
from foreman.project.contract import Contract
from foreman.project.known_failures import Failure
from foreman.project.step_source import StepSource
from foreman.scorers.expect import checks_by_field
from foreman.scorers.gate import ExpectedGate, expected_gate
from foreman.scorers.like import LikeTemplate
from foreman.scorers.scorer import Scorer, qualified
from foreman.targets.target import Target

OFF_CONTRACT_REASONS = ("schema", "not-json", "refused", "blocked", "cut-off", "tool-call", "raised")


@dataclass(frozen=True, eq=False)
class HandOver:
    """`{from: …}` in a step's input: a value out of an earlier step's answer."""

    step: str
    path: Path
    place: PathType

    def __repr__(self) -> str:
        return f"{self.step}.{self.path.text}" if self.path.steps else self.step


class ScorerTemplate(NamedTuple):
    """A scorer's key with columns in it. Each row's labels make a scorer of it."""

    kind: type[Scorer]
    data: Json
    source: StepSource


class Step(NamedTuple):
    """One answer, and what must hold of it. A scenario without `steps` has one, with no name."""

    name: str
    contract: Contract
    target: Target
    input: Json
    attachments: tuple[File, ...]
    scorers: tuple[Scorer, ...]
    templates: tuple[ScorerTemplate, ...] = ()
    model: Model | None = None  # which answers it, whatever model the scenario runs on
    attachment_template: AttachmentTemplate | None = None  # in place of `attachments`, where a column names a file
    like_template: LikeTemplate | None = None

    @property
    def checks(self) -> tuple[Check, ...]:
        return checks_by_field(self.scorers)

    @property
    def gate(self) -> ExpectedGate | None:
        return expected_gate(self.scorers)

    @property
    def possible_failures(self) -> list[Failure]:
        own = [*(each for scorer in self.scorers for each in scorer.failures()), *map(Failure, OFF_CONTRACT_REASONS)]
        return [Failure(qualified(self.name, name), op) for name, op in own]


class Case(NamedTuple):
    id: str  # a row's; empty for a scenario
    steps: tuple[Step, ...]
    history: tuple[Message, ...] = ()

"""A scenario: one situation, and what must hold of the answer to it."""

import json
import marshal
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from foreman.apis.messages import File, Message
from foreman.apis.model import Model
from foreman.checks.assertions import Check
from foreman.checks.path_types import PathType
from foreman.checks.paths import Path
from foreman.files.document import SourceLocation
from foreman.files.values import Json
from foreman.project.contract import Contract
from foreman.project.known_failures import Failure, KnownFailure

OFF_CONTRACT_REASONS = ("schema", "not-json", "refused", "blocked", "cut-off", "tool-call", "raised")


class ExpectedGate(NamedTuple):
    decision: str
    rule: str | None = None
    unknown: bool = False


class Case(NamedTuple):
    """One story in the simulated world: advance it so, then check what happened."""

    name: str
    advance: list[Json]
    checks: tuple[Check, ...]


class VariantChange(NamedTuple):
    """One way in which a variant's record differs from its scenario's."""

    path: str
    before: str
    after: str


class CallAssertions(NamedTuple):
    """A `calls` block. It is parsed with each recording, against the tools that the requests declare."""

    block: Json
    location: SourceLocation
    checks: tuple[Check, ...]  # vetted only as far as that can be done without the tools


@dataclass(frozen=True, eq=False)
class HandOver:
    """`{from: …}` in a step's input: a value out of an earlier step's answer."""

    step: str
    path: Path
    target: PathType

    def __repr__(self) -> str:
        return f"{self.step}.{self.path.text}" if self.path.steps else self.step


class Interview(NamedTuple):
    model: Model  # which plays the person
    facts: Json
    until: tuple[Check, ...]
    max_turns: int


@dataclass(frozen=True, eq=False, slots=True)
class Step:
    """One answer, and what must hold of it. A scenario without `steps` has one, with no name."""

    contract: Contract
    input: Json
    checks: tuple[Check, ...] = ()
    gate: ExpectedGate | None = None
    name: str = ""
    cases: tuple[Case, ...] = ()
    calls: CallAssertions | None = None
    attachments: tuple[File, ...] = ()
    given: tuple[Json] | None = None  # in a tuple, since an answer may be null
    interview: Interview | None = None

    @property
    def most_calls(self) -> int:
        return 0 if self.given else 2 * self.interview.max_turns if self.interview else 1

    @property
    def possible_failures(self) -> list[Failure]:
        applies = {"gate": self.gate, "until": self.interview, "input": self.name}
        names = [
            *(name for name, reason in applies.items() if reason),
            *(case.name for case in self.cases),
            *OFF_CONTRACT_REASONS,
        ]
        on_calls = self.calls.checks if self.calls else ()
        return [
            *(Failure(self.qualified(check.path.text), check.op.name) for check in self.checks),
            *(Failure(self.qualified(f"calls.{check.path.text}"), check.op.name) for check in on_calls),
            *(Failure(self.qualified(name)) for name in names),
        ]

    def qualified(self, name: str) -> str:
        return f"{self.name}.{name}" if self.name else name


class DatasetRow(NamedTuple):
    """Its input is kept packed, and a given answer as JSON text, which takes a fifth of the memory."""

    id: str
    line: int
    hash: str  # of the input
    packed_input: bytes  # by `marshal`
    checks: tuple[Check, ...]
    gate: ExpectedGate | None
    expected: Mapping[str, Json]  # by path, each label that a column gave
    answer: str | None

    @property
    def input(self) -> Json:
        return marshal.loads(self.packed_input)


class Threshold(NamedTuple):
    at: tuple[str, ...]  # in the metrics
    name: str
    least: float


@dataclass(frozen=True, eq=False)
class Dataset:
    file: str
    rows: tuple[DatasetRow, ...]
    classified: tuple[Path, ...]  # the enum and boolean fields that are compared with a column
    thresholds: tuple[Threshold, ...]
    most_wrong_releases: int


@dataclass(frozen=True, eq=False)
class Scenario:
    id: str
    family: str  # the id of the scenario that this is, or is a variant of
    file: str
    title: str
    why: str
    steps: tuple[Step, ...]
    tags: tuple[str, ...]
    models: tuple[str, ...]
    samples: int
    min_pass: int
    known_failures: Mapping[str, KnownFailure]
    history: tuple[Message, ...] = ()
    dataset: Dataset | None = None
    variant: str | None = None
    changes: tuple[VariantChange, ...] = ()

    @property
    def contract(self) -> Contract:
        return self.steps[-1].contract

    @property
    def has_steps(self) -> bool:
        return bool(self.steps[0].name)

    @property
    def asks(self) -> bool:
        """Whether it needs a recording."""
        return not all(step.given for step in self.steps)

    def step_for(self, row: DatasetRow) -> Step:
        given = None if row.answer is None else (json.loads(row.answer),)
        step = self.steps[0]
        return Step(step.contract, row.input, row.checks, row.gate, "", step.cases, step.calls, step.attachments, given)

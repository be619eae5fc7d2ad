"""A scenario: one situation, and what must hold of the answer to it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from foreman.checks.assertions import Check
from foreman.contract.contract import Contract
from foreman.files.values import Json
from foreman.providers.base import Attachment

OFF_CONTRACT_REASONS = ("schema", "not-json", "refused", "blocked", "cut-off")


class ExpectedGate(NamedTuple):
    decision: str
    rule: str | None = None
    unknown: bool = False


class KnownFailure(NamedTuple):
    because: str
    fails: frozenset[str]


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


@dataclass(frozen=True, eq=False)
class Scenario:
    id: str
    family: str  # the id of the scenario that this is, or is a variant of
    file: str
    title: str
    why: str
    contract: Contract
    record: Json
    checks: tuple[Check, ...]
    gate: ExpectedGate | None
    cases: tuple[Case, ...]
    tags: tuple[str, ...]
    models: tuple[str, ...]
    attachments: tuple[Attachment, ...]
    samples: int
    min_pass: int
    known_failures: Mapping[str, KnownFailure]
    variant: str | None = None
    changes: tuple[VariantChange, ...] = ()

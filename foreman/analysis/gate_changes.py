"""What an edit does to a Gate."""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

from foreman.contract.gate import Gate
from foreman.files.values import Json

Change: TypeAlias = Literal["looser", "stricter", "mixed", "same", "unknown"]
Releases: TypeAlias = Callable[[Json, Json], bool]  # a real Gate


class Example(NamedTuple):
    record: Json
    answer: Json


class RuleEdit(NamedTuple):
    """The checks of one rule that are on one side alone."""

    rule: str
    effect: str
    before: tuple[str, ...]
    after: tuple[str, ...]


class Explanation(NamedTuple):
    """Why the two Gates decide an example differently."""

    scenario: str | None  # that it was made from
    deciding: dict[str, Json]  # by path, the facts on which the edit turns
    held_because: str


class GateChange(NamedTuple):
    contract: str
    change: Change
    released: Example | None = None  # by the new Gate, and held by the old
    held: Example | None = None  # by the new Gate, and released by the old
    note: str = ""  # why it is unknown, or has no example
    rules: tuple[RuleEdit, ...] = ()
    about_released: Explanation | None = None
    about_held: Explanation | None = None

    @property
    def may_be_looser(self) -> bool:
        return self.change in ("looser", "mixed", "unknown")


def releases_of(gate: Gate) -> Releases:
    return lambda record, answer: gate.decide(record, answer).released

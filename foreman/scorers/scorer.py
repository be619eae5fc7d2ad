"""What every scorer is. `registry.py` lists them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from foreman.cassettes.secrets import REDACTED
from foreman.checks.assertions import Check, Checked
from foreman.files.errors import Fault
from foreman.files.values import Json
from foreman.project.known_failures import Failure
from foreman.project.step_source import StepSource
from foreman.targets.target import Target
from foreman.targets.trace import Trace


class Scored(NamedTuple):
    checks: Sequence[Checked]
    evidence: Any = None  # more for a page to show


class CannotScoreError(Exception):
    """It makes the result an `error` with this reason."""

    def __init__(self, reason: str, messages: list[str]) -> None:
        self.reason, self.messages = reason, messages


class Scorer:
    """What one key of a step demands."""

    key: ClassVar[str]
    asserts: ClassVar[bool] = True  # a scenario needs some scorer that does

    @classmethod
    def schema(cls, *, for_editors: bool) -> Json:
        """Of its key. None if that is declared elsewhere."""
        return None

    @classmethod
    def load(cls, source: StepSource, target: Target) -> Self | None:
        """For a step that has its key. None if that demands nothing."""
        raise NotImplementedError

    @classmethod
    def split(cls, source: StepSource) -> tuple[Json, Json]:
        """Under a dataset: the part of its key that all rows share, and a template for the rest. Either may be None."""
        return source.data[cls.key], None

    @classmethod
    def labels(cls, filled: Json) -> dict[str, Json]:
        """By name, what a row expects, given its filled template."""
        return {}

    @property
    def fault(self) -> Fault | None:
        """Why it can judge no answer at all."""
        return None

    def score(self, trace: Trace) -> Scored:
        """For an answer that conforms."""
        raise NotImplementedError

    def failures(self) -> Iterable[Failure]:
        """All that it can fail on, for `known_failure`."""
        return [Failure(self.key)]

    def reads(self, trace: Trace) -> Json:
        """The parts of the reply that its checks depend on."""
        return trace.output.judged

    def assertions(self) -> Iterable[tuple[str, Check]]:
        """For `diff`, which can tell when one of these is tightened. Each has the name of what it stands under."""
        return ()

    def demands(self) -> dict[str, str]:
        """For `diff`: by name, whatever else it demands. Any change of one is `weaker`."""
        return {self.key: repr(self)}

    def code(self) -> dict[str, str]:
        """For `diff`: by name, a digest of any code of the user's that it runs."""
        return {}


@dataclass(frozen=True, eq=False)
class Assertions(Scorer):
    """A scorer that is made of operators on paths."""

    checks: tuple[Check, ...]
    subject: ClassVar[str] = ""  # what its paths stand under, if not the answer

    def reads(self, trace: Trace) -> Json:
        return values_read(self.checks, trace)

    def assertions(self) -> Iterable[tuple[str, Check]]:
        return ((self.subject, check) for check in self.checks)

    def demands(self) -> dict[str, str]:
        return {}


def values_read(checks: Iterable[Check], trace: Trace) -> Json:
    """Of the answer. A search could turn on any part of it."""
    paths = [path for check in checks for path in check.paths if path.source == "answer"]
    if any(path.search for path in paths):
        return REDACTED
    return [path.find(side) for path in paths for side in (trace.output.judged, trace.output.answer)]


S = TypeVar("S", bound=Scorer)


def of_kind(scorers: Iterable[Scorer], kind: type[S]) -> list[S]:
    return [scorer for scorer in scorers if isinstance(scorer, kind)]


def qualified(step: str, name: str) -> str:
    return f"{step}.{name}" if step else name


class Labels(NamedTuple):
    """What must hold of a row. Rows with the same labels share one."""

    scorers: Mapping[str, tuple[Scorer, ...]]  # by step, and without `like`
    own: Mapping[str, tuple[Scorer, ...]]  # those of them that its columns gave
    expected: Mapping[str, Json]

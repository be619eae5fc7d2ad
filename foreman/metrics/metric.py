"""What every metric is. `registry.py` lists them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Protocol, TypeAlias

from foreman.files.document import SourceLocation
from foreman.files.values import Json, compact
from foreman.project.known_failures import Failure
from foreman.scorers.like import LikeTemplate
from foreman.scorers.scorer import Labels, Scorer
from foreman.scorers.verdicts import Status, Verdict

SHARE = {"type": "number", "minimum": 0, "maximum": 1}


class Release(IntEnum):
    """What became of a row. Of several, the largest counts."""

    HELD = 0
    RIGHT = 1
    WRONG = 2  # released, though it fails a check


class RowStep(NamedTuple):
    name: str
    status: Status  # in the first sample, as is its answer
    answer: str
    gate: str | None  # a release, if any sample had one


class ComparedRow(NamedTuple):
    """What only `diff` and `drift` need of a row. A plain run leaves it empty."""

    identity: str | None = None
    deciding: Mapping[str, str] = {}  # by path, the values that its samples gave
    wrong_holds: frozenset[str] = frozenset()  # the steps that were held, though a release is expected
    asked: str = ""  # the start of its input


class RowResult(NamedTuple):
    """A row's summary, which is all that a worker sends back."""

    id: str
    line: int
    expected: Mapping[str, Json]  # without its labels under `like`, which `DatasetResult.expected` adds
    status: Status
    reason: str | None = None
    detail: str = ""  # what went wrong
    answer: str = "null"  # as JSON text, which takes a fifth of the memory
    gate: str | None = None
    wrong_release: bool = False
    is_copy: bool = False  # of an earlier row, so that it is no further evidence
    passed: int | None = None  # of its samples, if there are several
    steps: tuple[RowStep, ...] = ()
    compared: ComparedRow = ComparedRow()
    slices: Mapping[str, str] = {}  # by column
    release: Release = Release.HELD
    cost_usd: float | None = None  # the mean of its samples
    latencies_s: tuple[float, ...] = ()  # of each sample that made a request
    asked_a_model: bool = False
    text: str | None = None  # the reply, where it is no JSON

    @property
    def said(self) -> str:
        """The whole answer, as text. With steps, that of each."""
        if not self.steps:
            return self.answer if self.text is None else self.text
        answers = {step.name: json.loads(step.answer) for step in self.steps}
        return compact(answers | ({} if self.text is None else {self.steps[-1].name: self.text}))

    @property
    def gates(self) -> dict[str, str]:
        """What the Gate decided, by step."""
        decided = {step.name: step.gate for step in self.steps} or {"": self.gate}
        return {name: gate for name, gate in decided.items() if gate}


class Threshold(NamedTuple):
    name: str
    at: tuple[str, ...]  # its path in the metrics, starting with its metric's key
    bound: float
    is_maximum: bool = False


ScorersByStep: TypeAlias = Mapping[str, Sequence[Scorer]]


class LabelledRow(Protocol):
    @property
    def labels(self) -> Labels: ...

    @property
    def like_templates(self) -> Sequence[LikeTemplate]: ...

    @property
    def scorers(self) -> ScorersByStep: ...

    @property
    def slices(self) -> Mapping[str, str]: ...

    @property
    def question(self) -> str: ...

    @property
    def has_likes(self) -> bool: ...

    @property
    def has_a_gate(self) -> bool: ...


def distinct_labels(rows: Sequence[LabelledRow]) -> list[Labels]:
    """Rows with equal labels share one object. Where a column is optional, they differ in their scorers too."""
    return list({id(row.labels): row.labels for row in rows}.values())


class Metric:
    key: ClassVar[str]  # in `require`
    schema: ClassVar[Json]  # of that key

    def __init__(self, rows: Sequence[LabelledRow]) -> None:
        self.rows = rows

    @cached_property
    def labels(self) -> list[Labels]:
        return distinct_labels(self.rows)

    @property
    def observer(self) -> str:
        """The key of the metric whose observations it is given."""
        return self.key

    def observe(self, scorers: ScorersByStep, verdicts: Sequence[Verdict]) -> Any:
        """What it needs of a row beyond its summary, from the steps of its first sample. It must pickle."""
        return None

    def measure(self, rows: Sequence[RowResult], observed: Sequence[Any]) -> dict[str, Json]:
        """Its part of `metrics`."""
        raise NotImplementedError

    def thresholds(self, required: Json, location: SourceLocation) -> Iterable[Threshold]:
        """`required` is None if `require` lacks its key."""
        raise NotImplementedError

    def covers(self, required: Json) -> Iterable[Failure]:
        """The failures of a row that its thresholds count."""
        return ()

    def counts_every_row(self, required: Json) -> bool:
        """Whether its thresholds count a row that fails, whatever on."""
        return False

    def counts_against(self, threshold: Threshold, row: RowResult, observed: Any) -> bool:
        """Whether this row, which is off-contract, lowers the figure that one of its thresholds is about."""
        return False

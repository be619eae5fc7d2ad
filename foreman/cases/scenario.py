"""A scenario: one situation, or a dataset of them, and what must hold of the answers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from foreman.apis.messages import Message
from foreman.cases.case import Case, Step
from foreman.cases.rows import CaseTemplate, PackedLikes, Row
from foreman.files.values import Json
from foreman.metrics.metric import Metric, Threshold
from foreman.project.contract import Contract
from foreman.project.known_failures import KnownFailure
from foreman.scorers.scorer import Scorer


class VariantChange(NamedTuple):
    """One way in which a variant's record differs from its scenario's."""

    path: str
    before: str
    after: str


@dataclass(frozen=True, eq=False)
class Dataset:
    file: str
    template: CaseTemplate
    rows: tuple[Row, ...]
    metrics: tuple[Metric, ...]
    thresholds: tuple[Threshold, ...]

    @property
    def likes(self) -> PackedLikes | None:
        return (
            PackedLikes(self.rows[0].packed, [row.likes_offset for row in self.rows])
            if self.template.like_templates
            else None
        )


@dataclass(frozen=True, eq=False)
class Scenario:
    id: str
    family: str  # the id of the scenario that this is, or is a variant of
    file: str
    title: str
    why: str
    steps: tuple[Step, ...]  # under a dataset, with its columns unfilled
    tags: tuple[str, ...]
    models: tuple[str, ...]
    samples: int
    min_pass: int
    known_failures: Mapping[str, KnownFailure]
    history: tuple[Message, ...] = ()
    history_template: Json = None  # in place of `history`, where it has columns
    dataset: Dataset | None = None
    variant: str | None = None
    changes: tuple[VariantChange, ...] = ()
    covers: tuple[str, ...] = ()

    @property
    def contract(self) -> Contract:
        """The one under test, which is not a judge's."""
        return next((step for step in reversed(self.steps) if step.model is None), self.steps[-1]).contract

    @property
    def contracts(self) -> list[Contract]:
        return list(dict.fromkeys(step.contract for step in self.steps))

    @property
    def judges(self) -> list[Step]:
        """The steps that have a model of their own."""
        return [step for step in self.steps if step.model]

    @property
    def scorers(self) -> list[tuple[str, Scorer]]:
        """Each after its step's name. Of a dataset, those of its first row."""
        by_step = self.dataset.rows[0].scorers if self.dataset else {each.name: each.scorers for each in self.steps}
        return [(name, scorer) for name, scorers in by_step.items() for scorer in scorers]

    @property
    def has_steps(self) -> bool:
        return bool(self.steps[0].name)

    @property
    def asks(self) -> bool:
        """Whether it needs a recording."""
        return any(step.target.asks for step in self.steps)

    @property
    def case_count(self) -> int:
        return len(self.dataset.rows) if self.dataset else 1

    def with_samples(self, samples: int) -> "Scenario":
        """The same share of them must pass."""

        def scaled(number: int) -> int:
            return math.ceil(number * samples / self.samples)

        known = {
            model: each if self.dataset else each._replace(at_least=scaled(each.at_least))
            for model, each in self.known_failures.items()
        }
        return replace(self, samples=samples, min_pass=scaled(self.min_pass), known_failures=known)

    def case(self, index: int = 0) -> Case:
        """A row's case is made only when it is needed."""
        if self.dataset:
            return self.dataset.template.case_of(self.dataset.rows[index])
        return Case("", self.steps, self.history)

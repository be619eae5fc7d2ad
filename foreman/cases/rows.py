"""A dataset's row, and the template that makes a case of it."""

import marshal
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from foreman.apis.messages import Message
from foreman.cases.case import Case, Step
from foreman.files.values import Json
from foreman.project.cells import Column
from foreman.project.columns import columns_in, filled
from foreman.scorers.scorer import Labels, Scorer


class Row(NamedTuple):
    id: str
    line: int
    hash: str  # of what it asks
    identity: str  # of that, and of any answer that it gives
    packed_values: bytes  # one for each of the template's columns, by `marshal`, which takes a fifth of the memory
    labels: Labels


@dataclass(frozen=True, eq=False)
class CaseTemplate:
    steps: tuple[Step, ...]
    history: tuple[Message, ...]

    @cached_property
    def columns(self) -> list[Column]:
        """Those that make the question or a given answer, and not those of its labels."""
        return columns_in([[step.input, step.target.data] for step in self.steps])

    def case_of(self, row: Row) -> Case:
        values = dict(zip(self.columns, marshal.loads(row.packed_values), strict=True))
        return self.bind(row.id, values, row.labels.scorers)

    def bind(self, row_id: str, values: Mapping[Column, Json], scorers: Mapping[str, tuple[Scorer, ...]]) -> Case:
        steps = [_bound(step, values, scorers[step.name]) for step in self.steps]
        return Case(row_id, tuple(steps), self.history)


def _bound(step: Step, values: Mapping[Column, Json], scorers: tuple[Scorer, ...]) -> Step:
    target = step.target
    if target.data is not None:
        target = replace(target, data=filled(target.data, values))
    return Step(step.name, step.contract, target, filled(step.input, values), step.attachments, scorers)

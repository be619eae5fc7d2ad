"""A dataset's row, and the template that makes a case of it."""

import marshal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from foreman.apis.messages import Message
from foreman.cases.case import Case, Step
from foreman.cases.history import read_history
from foreman.files.values import Json, merge
from foreman.project.cells import Column
from foreman.project.columns import columns_in, filled
from foreman.prompts.hidden import hidden_nodes
from foreman.scorers.like import LikeTemplate
from foreman.scorers.scorer import Labels, Scorer


class PackedValues:
    """The cells of all rows, by `marshal`, in a fifth of the memory.

    They are in one buffer, so that forked processes read them without counting references, and so share them.
    """

    def __init__(self) -> None:
        self._buffer = bytearray()

    def add(self, values: Json) -> int:
        """Gives the offset at which they can be read."""
        offset = len(self._buffer)
        self._buffer += marshal.dumps(values)
        return offset

    def read(self, offset: int) -> Json:
        return marshal.loads(memoryview(self._buffer)[offset:])


class PackedLikes(NamedTuple):
    """Each row's labels under `like`, for a result, which then need not hold a copy of them."""

    packed: PackedValues
    offsets: Sequence[int]

    def of_row(self, index: int) -> Json:
        return self.packed.read(self.offsets[index])


class Row(NamedTuple):
    id: str
    line: int
    hash: str  # of its question before any variant; the default id
    identity: str  # of its question as asked, and of any given answer
    question: str  # its identity less the hidden facts, which no model sees
    template: "CaseTemplate"
    packed: PackedValues
    offset: int  # of its values in `packed`, one for each of the template's columns
    likes_offset: int  # of its labels under `like`
    labels: Labels
    slices: Mapping[str, str]  # by column
    has_likes: bool
    is_copy: bool = False  # an earlier row has its identity and its labels

    @property
    def likes(self) -> dict[str, Json]:
        labels: dict[str, Json] = self.packed.read(self.likes_offset) if self.template.like_templates else {}
        return labels

    @property
    def has_a_gate(self) -> bool:
        return any(step.contract.has_gate for step in self.template.steps)

    @property
    def like_templates(self) -> list[LikeTemplate]:
        return self.template.like_templates

    @property
    def scorers(self) -> Mapping[str, tuple[Scorer, ...]]:
        """By step."""
        if not self.template.like_templates:
            return self.labels.scorers
        likes, scorers = self.likes, self.labels.scorers
        return {
            **scorers,
            **{each.step: (each.scorer(likes), *scorers[each.step]) for each in self.template.like_templates},
        }


@dataclass(frozen=True, eq=False)
class CaseTemplate:
    steps: tuple[Step, ...]
    history: tuple[Message, ...]
    history_template: Json  # in place of `history`, where that has columns
    prompt_format: int
    variation: Json = None  # what a variant merges over the first step's input

    @cached_property
    def columns(self) -> list[Column]:
        """Those that make the questions or a given answer, and not those of its labels."""
        files = [
            column for step in self.steps if step.attachment_template for column in step.attachment_template.columns
        ]
        templates = [[step.input, step.target.data] for step in self.steps]
        return [*columns_in([*templates, self.history_template, self.variation]), *files]

    @cached_property
    def like_templates(self) -> list[LikeTemplate]:
        return [step.like_template for step in self.steps if step.like_template]

    @cached_property
    def hides_facts(self) -> bool:
        return any(shape and hidden_nodes(shape) for shape in (step.contract.facts.record for step in self.steps))

    def case_of(self, row: Row) -> Case:
        values = dict(zip(self.columns, row.packed.read(row.offset), strict=True))
        return self.bind(row.id, values, row.scorers)

    def bind(self, row_id: str, values: Mapping[Column, Json], scorers: Mapping[str, tuple[Scorer, ...]]) -> Case:
        steps = [_bound(step, values, scorers[step.name]) for step in self.steps]
        if self.variation is not None:
            steps[0] = steps[0]._replace(input=merge(steps[0].input, filled(self.variation, values)))
        history = self.history
        if self.history_template is not None:
            history = read_history(self.turns(values), steps[0].contract, self.prompt_format)
        return Case(row_id, tuple(steps), history)

    def turns(self, values: Mapping[Column, Json]) -> Json:
        turns = filled(self.history_template, values)
        return [] if turns is None else turns


def _bound(step: Step, values: Mapping[Column, Json], scorers: tuple[Scorer, ...]) -> Step:
    target = step.target
    if target.data is not None:
        target = replace(target, data=filled(target.data, values))
    attachments = step.attachment_template.bind(values) if step.attachment_template else step.attachments
    return Step(step.name, step.contract, target, filled(step.input, values), attachments, scorers, model=step.model)

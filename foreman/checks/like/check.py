"""`like` on one path."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from foreman.checks.assertions import Check, Checked
from foreman.checks.grounding import ToldText
from foreman.checks.like.fields import AnswerField
from foreman.checks.like.labels import vet_label
from foreman.checks.like.matching import Match, differences, match
from foreman.checks.operands import Resolved
from foreman.checks.operators import LIKE, OPERATORS
from foreman.checks.path_types import CheckError
from foreman.checks.paths import Path
from foreman.files.values import Json, brief, dotted, lookup

_MOST_DIFFERENCES = 5


@dataclass(frozen=True, eq=False, kw_only=True)
class LikeCheck(Check):
    field: AnswerField

    @classmethod
    def of(cls, path: Path, label: Json, root: AnswerField) -> "LikeCheck":
        if path.steps is None:
            raise CheckError("this takes a field's path, so that x-compare can be read for it. Remove the search.")
        return cls(OPERATORS[LIKE], path, label, field=root.at(path.steps))

    def vet(self) -> None:
        vet_label(self.field, self.operand)

    def holds(self, value: Json, operand: Resolved | None = None, *, in_a_rule: bool = False) -> bool | None:
        if operand and (operand.unknown or operand.value == {}):
            return None
        try:
            return match(self.field, operand.value if operand else self.operand, value).ok
        except CheckError:  # a list is past the limit
            return None

    @property
    def has_one_label(self) -> bool:
        return self.path.single is not None and not self.facts

    def match(self, answer: Json) -> Match:
        """If it `has_one_label`. What the answer lacks is null."""
        return match(self.field, self.operand, next(iter(lookup(answer, self.path.steps or ())), None))

    def apply(
        self, answer: Json, record: Json = None, *, case: str | None = None, told: Sequence[ToldText] = ()
    ) -> Checked:
        if not self.has_one_label:
            return super().apply(answer, record)
        try:
            return self.checked(self.match(answer))
        except CheckError as error:
            return Checked(LIKE, self.path.text, False, f"cannot be compared: {error}")

    def checked(self, found: Match) -> Checked:
        if found.form == "leaf":
            return Checked(LIKE, self.path.text, found.ok, f"is {brief(found.answer)}, {self.demand}")
        if found.ok:
            return Checked(LIKE, self.path.text, True, "is like its label")
        listed = list(islice(differences(found), _MOST_DIFFERENCES + 1))
        more = "; and more" if listed[_MOST_DIFFERENCES:] else ""
        return Checked(
            LIKE, self.path.text, False, f"is unlike its label: {'; '.join(listed[:_MOST_DIFFERENCES])}{more}"
        )

    def by_field(self) -> Iterator["LikeCheck"]:
        """The same demand, as one check for each value and each list of its label."""
        if not isinstance(self.operand, dict) or self.path.single is None:
            yield self
            return
        for name, label in self.operand.items():
            field, steps = self.field.member(name), (*self.path.single, name)
            yield from replace(
                self, path=Path(dotted(steps), field.path_type, steps), operand=label, field=field
            ).by_field()

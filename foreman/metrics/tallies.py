"""What one row adds to the figures of its fields."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from foreman.checks.assertions import Check
from foreman.checks.like.fields import AnswerField
from foreman.checks.like.matching import ALIKE, Match, match
from foreman.checks.operators import LIKE
from foreman.files.values import word
from foreman.metrics.metric import ScorersByStep
from foreman.scorers.like import Like
from foreman.scorers.scorer import of_kind, qualified
from foreman.scorers.verdicts import Verdict

# The kinds of tally, besides the outcomes of a match.
CLASS = "class"  # an enum's label, and its answer
TAG = "tag"  # one value of a list of enums, as its label or its answer or both
SURPLUS = "surplus"  # a leaf of an invented item, which counts only for a field that some label has


class Tally(NamedTuple):
    field: str
    kind: str
    label: str | None = None
    answer: str | None = None
    is_answered: bool = True  # its step gave a usable answer

    @property
    def is_an_error(self) -> bool:
        return self.label != self.answer if self.kind in (CLASS, TAG) else self.kind not in ALIKE


_tally = lru_cache(maxsize=65536)(Tally)  # so that the rows share them


def tallies(
    scorers: ScorersByStep, classes: dict[str, tuple[str, Check]], verdicts: Sequence[Verdict]
) -> Iterator[Tally]:
    """`classes` has, by name, the step and the check of each enum that `equals` compares with a column."""
    answered = {verdict.name: verdict for verdict in verdicts if not verdict.reason}
    for name, (step, check) in classes.items():
        if step in answered:
            answer = next(iter(check.path.find(answered[step].trace.output.judged)), None)
            yield _tally(name, CLASS, word(check.operand), word(check.operand if check.holds(answer) else answer))
        else:
            yield _tally(name, CLASS, word(check.operand), None, False)
    for step, own in scorers.items():
        for like in of_kind(own, Like):
            if step in answered:
                matches = answered[step].evidence[LIKE]
            else:
                matches = [match(check.field, check.operand, None) for check in like.checks]
            found = _Tallier(step, step in answered)
            for each in matches:
                found.add(each)
            yield from (each for each in found.tallies if each.kind != CLASS or each.field not in classes)


class _Tallier:
    def __init__(self, step: str, is_answered: bool) -> None:
        self._step, self._is_answered = step, is_answered
        self.tallies: list[Tally] = []

    def _note(self, field: AnswerField, kind: str, label: str | None = None, answer: str | None = None) -> None:
        name = qualified(self._step, field.name)
        self.tallies.append(_tally(name, kind, label, answer, self._is_answered))

    def add(self, found: Match, unpaired_as: str | None = None) -> None:
        """`unpaired_as` is the outcome of an item that it lies in, if that has no partner."""
        if found.form == "mapping":
            for part in found.parts:
                self.add(part, unpaired_as)
            return
        if found.parts:
            self._add_items(found, unpaired_as)
        else:
            self._count(found.field, found.outcome, unpaired_as)
        if found.field.is_a_class:
            answer = word(found.label if found.ok else found.answer) if self._is_answered else None
            self._note(found.field, CLASS, word(found.label), answer)

    def _count(self, field: AnswerField, outcome: str, unpaired_as: str | None) -> None:
        if outcome not in ("both_null", "unlike"):
            self._note(field, SURPLUS if unpaired_as == "invented" else outcome)
        elif not self._is_answered:
            self._note(field, "unlike")
        elif not unpaired_as:
            self._note(field, outcome)

    def _add_items(self, found: Match, unpaired_as: str | None) -> None:
        for item in found.parts:
            for outcome in ("missed", "invented") if item.outcome == "wrong" else (item.outcome,):
                self._count(found.field, outcome, unpaired_as)
            if item.form != "leaf":
                self.add(item, item.outcome if item.outcome in ("missed", "invented") else unpaired_as)
        if found.field.item.path_type.choices:
            labelled, given = (
                set(map(word, side if isinstance(side, list) else ())) for side in (found.label, found.answer)
            )
            for tag in sorted(labelled | given):
                self._note(found.field, TAG, tag if tag in labelled else None, tag if tag in given else None)

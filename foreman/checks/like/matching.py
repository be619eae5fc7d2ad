"""A label and an answer, set side by side."""

from collections.abc import Iterator
from functools import partial
from itertools import takewhile, zip_longest
from operator import attrgetter
from typing import Literal, NamedTuple, TypeAlias

from foreman.checks.like.fields import AnswerField
from foreman.checks.like.pairing import best_pairs
from foreman.files.values import CONTAINERS, Json, brief, lookup

# `both_null`: neither side has a value. `unlike`: they differ though neither has one, as null and an empty list do.
Outcome: TypeAlias = Literal["right", "wrong", "missed", "invented", "both_null", "unlike"]
ALIKE = ("right", "both_null")
COUNTED = ("right", "wrong", "missed", "invented")
_MORE_THAN_ALL_LEAVES = 10**9


class Match(NamedTuple):
    """Of one field. Its parts are a mapping's labelled fields, or a list's items."""

    field: AnswerField
    label: Json
    answer: Json
    outcome: Outcome
    right_leaves: int = 0
    form: Literal["leaf", "mapping", "list"] = "leaf"
    parts: tuple["Match", ...] = ()

    @property
    def ok(self) -> bool:
        return self.outcome in ALIKE


def match(field: AnswerField, label: Json, answer: Json) -> Match:
    if label is None and answer is None and field.names_under_null:
        return _match_mappings(field, None, None)
    if not isinstance(label, CONTAINERS) and not isinstance(answer, CONTAINERS):
        outcome = _outcome(field, label, answer)
        return Match(field, label, answer, outcome, int(outcome == "right"))
    if isinstance(label, dict | None) and isinstance(answer, dict | None):
        return _match_mappings(field, label, answer)
    if isinstance(label, list | None) and isinstance(answer, list | None):
        return _match_lists(field, label, answer)
    # The answer is of another option of a union, so all that the label has is missed.
    return match(field, label, None)._replace(answer=answer, outcome="wrong")


def _outcome(field: AnswerField, label: Json, answer: Json) -> Outcome:
    if label is None:
        return "both_null" if answer is None else "invented"
    if answer is None:
        return "missed"
    return "right" if field.is_alike(label, answer) else "wrong"


def _match_mappings(field: AnswerField, label: dict[str, Json] | None, answer: dict[str, Json] | None) -> Match:
    """A field that the label leaves out is not compared. Under a null, every field is null."""
    labelled = dict.fromkeys([*field.names_under_null, *(answer or ())]) if label is None else label
    given = answer or {}
    parts = [
        match(field.member(name), value, given[name] if name in given else _in_another_encoding(given, name))
        for name, value in labelled.items()
    ]
    return _made_of(parts, field, label, answer, "mapping")


def _in_another_encoding(answer: dict[str, Json], name: str) -> Json:
    return next(iter(lookup(answer, (name,))), None)


def _match_lists(field: AnswerField, label: list[Json] | None, answer: list[Json] | None) -> Match:
    labels, answers = label or [], answer or []
    if not labels and not answers:
        return Match(field, label, answer, "both_null" if label == answer else "unlike", form="list")
    field.refuse_too_many(answers)
    in_order = (
        _match_items(field.item, labels, answers, *pair)
        for pair in zip_longest(range(len(labels)), range(len(answers)))
    )
    items = list(takewhile(attrgetter("ok"), in_order) if field.is_unordered else in_order)
    if len(items) < max(len(labels), len(answers)):  # they are not all alike as they stand
        pairs = best_pairs(labels, answers, partial(_worth, field.item), field.item.sort_key)
        items = [_match_items(field.item, labels, answers, *pair) for pair in pairs]
    return _made_of(items, field, label, answer, "list")


def _match_items(
    field: AnswerField, labels: list[Json], answers: list[Json], left: int | None, right: int | None
) -> Match:
    if left is not None and right is not None:
        return match(field, labels[left], answers[right])
    if left is not None:
        return match(field, labels[left], None)._replace(outcome="missed")
    assert right is not None
    return match(field, None, answers[right])._replace(outcome="invented")


def _made_of(
    parts: list[Match], field: AnswerField, label: Json, answer: Json, form: Literal["mapping", "list"]
) -> Match:
    outcome: Outcome = "right"
    right_leaves = 0
    for part in parts:
        right_leaves += part.right_leaves
        if part.outcome not in ALIKE:
            outcome = "wrong"
    return Match(field, label, answer, outcome, right_leaves, form, tuple(parts))


def _worth(field: AnswerField, label: Json, answer: Json) -> int:
    """So that items are paired for the most right items, and then for the most right leaves."""
    found = match(field, label, answer)
    return found.right_leaves + (_MORE_THAN_ALL_LEAVES if found.outcome in ALIKE else 0)


def differences(found: Match) -> Iterator[str]:
    """What is not alike, in words."""
    name = found.field.name
    if all(part.ok for part in found.parts):
        yield f"{name} is {brief(found.answer)}, not {brief(found.label)}"
    for part in (part for part in found.parts if not part.ok):
        if found.form == "list" and part.outcome == "missed":
            yield f"{name} lacks {brief(part.label)}"
        elif found.form == "list" and part.outcome == "invented":
            yield f"{name} has {brief(part.answer)} too"
        else:
            yield from differences(part)

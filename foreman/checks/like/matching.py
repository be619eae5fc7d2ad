"""A label and an answer, set side by side."""

from collections.abc import Iterator
from functools import partial
from itertools import zip_longest
from typing import Literal, NamedTuple, TypeAlias

from foreman.checks.like.fields import Field
from foreman.checks.like.pairing import best_pairs
from foreman.files.values import CONTAINERS, Json, brief, lookup

# `null`: neither side has a value. `amiss`: they differ though neither has one, as null and an empty list do.
Outcome: TypeAlias = Literal["right", "wrong", "missed", "invented", "null", "amiss"]
_ALIKE = ("right", "null")
_MORE_THAN_ALL_LEAVES = 10**9


class Match(NamedTuple):
    """Of one field. Its parts are a mapping's labelled fields, or a list's items."""

    field: Field
    label: Json
    answer: Json
    outcome: Outcome
    right_leaves: int = 0
    form: Literal["leaf", "mapping", "list"] = "leaf"
    parts: tuple["Match", ...] = ()

    @property
    def ok(self) -> bool:
        return self.outcome in _ALIKE


def match(field: Field, label: Json, answer: Json) -> Match:
    if not isinstance(label, CONTAINERS) and not isinstance(answer, CONTAINERS):
        if label is not None and answer is not None:
            is_right = field.takes_as_alike(label, answer)
            return Match(field, label, answer, "right", 1) if is_right else Match(field, label, answer, "wrong")
        if label is not None or answer is not None:
            return Match(field, label, answer, "missed" if answer is None else "invented")
        if not field.names_under_null:
            return Match(field, None, None, "null")
    if isinstance(label, dict | None) and isinstance(answer, dict | None):
        return _match_mappings(field, label, answer)
    if isinstance(label, list | None) and isinstance(answer, list | None):
        return _match_lists(field, label, answer)
    return Match(field, label, answer, "wrong")


def _match_mappings(field: Field, label: dict[str, Json] | None, answer: dict[str, Json] | None) -> Match:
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


def _match_lists(field: Field, label: list[Json] | None, answer: list[Json] | None) -> Match:
    labels, answers = label or [], answer or []
    if not labels and not answers:
        return Match(field, label, answer, "null" if label == answer else "amiss", form="list")
    field.refuse_if_too_long(answers)
    items = []
    for pair in zip_longest(range(len(labels)), range(len(answers))):
        items.append(_match_items(field.item, labels, answers, *pair))
        if field.is_unordered and not items[-1].ok:  # if all are alike as they stand, no pairing is better
            pairs = best_pairs(labels, answers, partial(_worth, field.item), field.item.sort_key)
            items = [_match_items(field.item, labels, answers, *pair) for pair in pairs]
            break
    return _made_of(items, field, label, answer, "list")


def _match_items(field: Field, labels: list[Json], answers: list[Json], left: int | None, right: int | None) -> Match:
    if left is not None and right is not None:
        return match(field, labels[left], answers[right])
    if left is not None:
        return match(field, labels[left], None)._replace(outcome="missed")
    assert right is not None
    return match(field, None, answers[right])._replace(outcome="invented")


def _made_of(parts: list[Match], field: Field, label: Json, answer: Json, form: Literal["mapping", "list"]) -> Match:
    outcome: Outcome = "right"
    right_leaves = 0
    for part in parts:
        right_leaves += part.right_leaves
        if part.outcome not in _ALIKE:
            outcome = "wrong"
    return Match(field, label, answer, outcome, right_leaves, form, tuple(parts))


def _worth(field: Field, label: Json, answer: Json) -> int:
    """So that items are paired for the most right items, and then for the most right leaves."""
    found = match(field, label, answer)
    return found.right_leaves + (_MORE_THAN_ALL_LEAVES if found.outcome in _ALIKE else 0)


def differences(found: Match) -> Iterator[str]:
    """What is not alike, in words."""
    name = found.field.name
    if found.form == "leaf" or found.outcome == "amiss":
        yield f"{name} is {brief(found.answer)}, not {brief(found.label)}"
    for part in (part for part in found.parts if not part.ok):
        if found.form == "list" and part.outcome == "missed":
            yield f"{name} lacks {brief(part.label)}"
        elif found.form == "list" and part.outcome == "invented":
            yield f"{name} has {brief(part.answer)} too"
        else:
            yield from differences(part)

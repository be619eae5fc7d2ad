"""Refusing a label that has another shape than the answer."""

from functools import lru_cache

from foreman.checks.like.fields import AnswerField
from foreman.checks.operands import FactOperand
from foreman.checks.path_types import CheckError
from foreman.files.values import CONTAINERS, Json, brief

_PLAIN_TYPES = {"string": (str,), "integer": (int,), "number": (int, float)}


def vet_label(field: AnswerField, label: Json) -> None:
    """Of a whole label, or of an item of a list, either of which would match anything if it named nothing."""
    _vet(field, label)
    if _is_idle(label):
        raise CheckError(
            f"at `{field.name}`, the label {brief(label)} has no field, so nothing is compared. Fill it in."
        )


def _is_idle(label: Json) -> bool:
    return isinstance(label, dict) and all(map(_is_idle, label.values()))


def _vet(field: AnswerField, label: Json) -> None:
    if type(label) in _plain_types(field) or isinstance(label, FactOperand) or (label is None and field.may_be_null):
        return
    if isinstance(label, dict) and field.path_type.allows("object"):
        for name, item in label.items():
            _vet(_declared_member(field, name), item)
    elif isinstance(label, list) and field.path_type.allows("array"):
        field.refuse_too_many(label)
        for item in label:
            vet_label(field.item, item)
    else:
        _vet_value(field, label)


def _vet_value(field: AnswerField, label: Json) -> None:
    path_type = field.path_type
    if label is None or isinstance(label, CONTAINERS) or not path_type.allows("string", "number", "integer", "boolean"):
        advice = "Let the contract take null there, or leave the field out." if label is None else "Mend the label."
        found = f"{brief(label)} has the wrong type: the field is {path_type.type_words}"
        raise CheckError(f"at `{field.name}`, {found}. {advice}")
    try:
        path_type.check_value(label)
    except CheckError as error:
        raise CheckError(f"at `{field.name}`, {error}") from None
    if "decimal" in field.comparison.formats and field.comparison.comparable(label).kind != "number":
        raise CheckError(f"at `{field.name}`, {brief(label)} is not a number. Write it with digits and a point alone.")
    if path_type.is_prose and not field.tolerance:
        found = f"an exact match on `{field.name}`, which is x-prose, breaks at every rewording"
        raise CheckError(f"{found}. Leave it out of the label, or give it `similar` in x-compare.")


@lru_cache(maxsize=4096)
def _plain_types(field: AnswerField) -> frozenset[type]:
    """Of the labels that need no closer look, which most are."""
    if field.path_type.choices or field.path_type.is_prose or "decimal" in field.comparison.formats:
        return frozenset()
    return frozenset(each for name in field.path_type.types for each in _PLAIN_TYPES.get(name, ()))


@lru_cache(maxsize=4096)
def _declared_member(field: AnswerField, name: str) -> AnswerField:
    try:
        field.path_type.field(name)
    except CheckError as error:
        advice = "To skip the fields that the contract lacks, give the column `extra: ignore`."
        raise CheckError(f"at `{field.name}`, the label has the {error} {advice}") from None
    return field.member(name)

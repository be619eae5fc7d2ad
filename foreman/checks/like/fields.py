"""The places of an answer, each with how a label for it is compared."""

from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any

from foreman.checks.comparison import Comparable, Comparison
from foreman.checks.like.tolerances import Tolerance, Tolerances
from foreman.checks.operands import FactOperand
from foreman.checks.path_types import CheckError, PathType
from foreman.checks.paths import EACH
from foreman.checks.text import composed
from foreman.files import limits
from foreman.files.values import Json, Steps, compact, dotted

_PLAIN_TYPES = {"string": (str,), "integer": (int,), "number": (int, float)}
_SCALARS = frozenset((str, int, float, bool))


@dataclass(frozen=True, eq=False, repr=False)
class Field:
    """All the items of a list are one Field. Those below it are made when they are first asked for."""

    path_type: PathType
    tolerances: Tolerances
    steps: Steps = ()
    parent_may_be_null: bool = False
    _members: "dict[str, Field]" = field(default_factory=dict, init=False)
    _declared: set[str] = field(default_factory=set, init=False)

    @cached_property
    def name(self) -> str:
        return dotted(self.steps) or "$"

    @cached_property
    def tolerance(self) -> Tolerance | None:
        return self.tolerances.get(self.steps)

    @cached_property
    def is_unordered(self) -> bool:
        return self.tolerance is not None and self.tolerance.kind == "unordered"

    @cached_property
    def is_a_class(self) -> bool:
        """Whether each answer has one value here, out of a few."""
        return bool(self.path_type.choices) and not any(step is EACH for step in self.steps)

    @cached_property
    def may_be_null(self) -> bool:
        return self.parent_may_be_null or self.path_type.optional or self.path_type.allows("null")

    @cached_property
    def names_under_null(self) -> list[str]:
        """The fields that are null when this one is. None of a mapping that holds itself, which has no end."""
        path_type = self.path_type
        is_a_mapping = set(path_type.types) - {"null"} == {"object"}
        is_recursive = any(shape.recursive for shape in (*path_type.shapes, *path_type.leaves))
        return path_type.names if is_a_mapping and not is_recursive else []

    def member(self, name: str) -> "Field":
        if name not in self._members:
            steps = (*self.steps, composed(name))
            self._members[name] = Field(self.path_type.member_if_known(name), self.tolerances, steps, self.may_be_null)
        return self._members[name]

    @cached_property
    def item(self) -> "Field":
        path_type = self.path_type.item() if self.path_type.allows("array") else PathType(())
        return Field(path_type, self.tolerances, (*self.steps, EACH))

    def at(self, steps: Steps) -> "Field":
        here = self
        for step in steps:
            here = here.item if step is EACH or isinstance(step, int) else here.member(step)
        return here

    def takes_as_alike(self, label: Json, answer: Json) -> bool:
        """For two values that are neither null nor containers."""
        are_plain = type(label) in _SCALARS and type(answer) in _SCALARS
        if are_plain and type(label) is type(answer) and label == answer:
            return True
        tolerance = self.tolerance
        are_texts = isinstance(label, str) and isinstance(answer, str)
        if are_texts and tolerance and tolerance.is_on_text and tolerance.joins_texts(label, answer):
            return True
        meaning = self._meaning if are_plain else self._comparison.comparable
        ours, theirs = meaning(label), meaning(answer)
        if tolerance and not tolerance.is_on_text and not self.is_unordered and ours.kind == theirs.kind == "number":
            return tolerance.joins_numbers(_number(ours), _number(theirs))
        return ours.value == theirs.value and self._comparison.equal(answer, label) is True

    @cached_property
    def _comparison(self) -> Comparison:
        return Comparison(self.path_type.shapes)

    @cached_property
    def _meaning(self) -> Callable[[Json], Comparable]:
        return lru_cache(maxsize=8192, typed=True)(self._comparison.comparable)

    def sort_key(self, value: Json) -> str:
        """The same whatever the order of keys, and of the items of an unordered list."""
        if isinstance(value, dict):
            return f"{{{','.join(f'{key}:{self.member(key).sort_key(value[key])}' for key in sorted(value))}}}"
        if isinstance(value, list):
            items = list(map(self.item.sort_key, value))
            return f"[{','.join(sorted(items) if self.is_unordered else items)}]"
        return repr(value) if type(value) in _SCALARS else compact(value)

    def vet(self, label: Json) -> int:
        """Refuses a label of another shape than the answer's. Gives the number of values and lists that it has."""
        if type(label) in self._plain_types or isinstance(label, FactOperand):
            return 1
        if isinstance(label, dict) and self.path_type.allows("object"):
            return sum(self._declared_member(name).vet(item) for name, item in label.items())
        if isinstance(label, list) and self.path_type.allows("array"):
            self.refuse_if_too_long(label)
            for item in label:
                self.item.vet(item)
            return 1
        if label is not None or not self.may_be_null:
            self._vet_value(label)
        return 1

    def _vet_value(self, label: Json) -> None:
        try:
            self.path_type.check_value(label)
        except CheckError as error:
            advice = " Let the contract take null there, or leave the field out." if label is None else ""
            found = str(error).partition(" For the items")[0]
            raise CheckError(f"at `{self.name}`, {found}{advice}") from None
        if self.path_type.is_prose and not self.tolerance:
            found = f"an exact match on `{self.name}`, which is x-prose, breaks at every rewording"
            raise CheckError(f"{found}. Leave it out of the label, or give it `similar` in x-compare.")

    def refuse_if_too_long(self, items: list[Json]) -> None:
        if self.is_unordered and len(items) > limits.UNORDERED_ITEMS:
            found = f"the list at `{self.name}` has {len(items):,} items"
            limit = f"the limit of {limits.UNORDERED_ITEMS:,} for an unordered one"
            raise CheckError(f"{found}, past {limit}. Compare it in order, or give the field a `maxItems`.")

    @cached_property
    def _plain_types(self) -> frozenset[type]:
        """Of the labels that need no closer look, which most are."""
        if self.path_type.choices or self.path_type.is_prose:
            return frozenset()
        return frozenset(each for name in self.path_type.types for each in _PLAIN_TYPES.get(name, ()))

    def _declared_member(self, name: str) -> "Field":
        if name not in self._declared:
            try:
                self.path_type.field(name)
            except CheckError as error:
                advice = "To skip the fields that the contract lacks, give the column `extra: ignore`."
                raise CheckError(f"at `{self.name}`, the label has the {error} {advice}") from None
            self._declared.add(name)
        return self.member(name)


def _number(comparable: Comparable) -> Decimal:
    value: Any = comparable.value
    return Decimal(value)

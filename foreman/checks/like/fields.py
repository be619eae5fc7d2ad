"""The places of an answer, each with how a label for it is compared."""

from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property, lru_cache

from foreman.checks.comparison import Comparable, Comparison
from foreman.checks.like.tolerances import Tolerance, Tolerances
from foreman.checks.path_types import CheckError, PathType
from foreman.checks.paths import EACH
from foreman.checks.text import composed
from foreman.files import limits
from foreman.files.values import Json, Steps, compact, dotted

_SCALARS = frozenset((str, int, float, bool))


@dataclass(frozen=True, eq=False, repr=False)
class AnswerField:
    """All the items of a list are one AnswerField. Those below it are made when they are first asked for."""

    path_type: PathType
    tolerances: Tolerances
    has_sets: bool  # a list of unique items is one of pydantic's sets, which keeps no order
    steps: Steps = ()
    parent_may_be_null: bool = False
    _members: "dict[str, AnswerField]" = field(default_factory=dict, init=False)

    @cached_property
    def name(self) -> str:
        return dotted(self.steps) or "$"

    @cached_property
    def tolerance(self) -> Tolerance | None:
        return self.tolerances.get(self.steps)

    @cached_property
    def is_unordered(self) -> bool:
        is_a_set = self.has_sets and any(shape.note("uniqueItems") for shape in self.path_type.shapes)
        return is_a_set or (self.tolerance is not None and self.tolerance.kind == "unordered")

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

    def member(self, name: str) -> "AnswerField":
        if name not in self._members:
            steps = (*self.steps, composed(name))
            self._members[name] = AnswerField(
                self.path_type.member_if_known(name), self.tolerances, self.has_sets, steps, self.may_be_null
            )
        return self._members[name]

    @cached_property
    def item(self) -> "AnswerField":
        path_type = self.path_type.item() if self.path_type.allows("array") else PathType(())
        return AnswerField(path_type, self.tolerances, self.has_sets, (*self.steps, EACH))

    def at(self, steps: Steps) -> "AnswerField":
        here = self
        for step in steps:
            here = here.item if step is EACH or isinstance(step, int) else here.member(step)
        return here

    def is_alike(self, label: Json, answer: Json) -> bool:
        """For two values that are neither null nor containers."""
        if type(label) is type(answer) and type(label) in _SCALARS and label == answer:
            return True
        tolerance = self.tolerance
        are_texts = isinstance(label, str) and isinstance(answer, str)
        if tolerance and tolerance.is_on_text and are_texts and tolerance.accepts_texts(label, answer):
            return True
        ours, theirs = self._meaning(label), self._meaning(answer)
        if tolerance and tolerance.is_on_numbers and ours.kind == theirs.kind == "number":
            return tolerance.accepts_numbers(Decimal(ours.value), Decimal(theirs.value))  # type: ignore[arg-type]
        return ours.value == theirs.value and self.comparison.equal(answer, label) is True

    def _meaning(self, value: Json) -> Comparable:
        """Each item of one list meets each of another. A Decimal is not cached, since it hashes as a float."""
        return self._cached_meaning(value) if type(value) in _SCALARS else self.comparison.comparable(value)

    @cached_property
    def comparison(self) -> Comparison:
        return Comparison(self.path_type.shapes)

    @cached_property
    def _cached_meaning(self) -> Callable[[Json], Comparable]:
        return lru_cache(maxsize=8192, typed=True)(self.comparison.comparable)

    def sort_key(self, value: Json) -> str:
        """The same whatever the order of keys, and of the items of an unordered list."""
        if isinstance(value, dict):
            return f"{{{','.join(f'{key}:{self.member(key).sort_key(value[key])}' for key in sorted(value))}}}"
        if isinstance(value, list):
            items = list(map(self.item.sort_key, value))
            return f"[{','.join(sorted(items) if self.is_unordered else items)}]"
        return repr(value) if type(value) in _SCALARS else compact(value)

    def refuse_too_many(self, items: list[Json]) -> None:
        if self.is_unordered and len(items) > limits.UNORDERED_ITEMS:
            found = f"the list at `{self.name}` has {len(items):,} items"
            limit = f"the limit of {limits.UNORDERED_ITEMS:,} for an unordered one"
            raise CheckError(f"{found}, past {limit}. Compare it in order, or give the field a `maxItems`.")

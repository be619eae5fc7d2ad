"""What a value means, and the one comparison that every operator makes. It is true, false, or None for unknown."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from foreman.checks.scalars import LOOKS_LIKE_A_DATE, as_decimal, is_date_alone, parse_instant
from foreman.checks.text import composed
from foreman.files.values import Json, kind
from foreman.schemas.shape import Shape

DATE_FORMATS = frozenset(("date", "date-time"))
_RESPELT_BY_PYDANTIC = frozenset(("pydantic-url", "pydantic-uuid", "pydantic-timedelta"))
# Under these, one value has several spellings.
MEANINGFUL_FORMATS = DATE_FORMATS | _RESPELT_BY_PYDANTIC | {"time", "decimal"}
_LOOKS_LIKE_A_TIME = re.compile(r"[0-9]{2}:[0-9]{2}")
_DECIMAL = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,4})?")


class Comparable(NamedTuple):
    """Two scalars of one kind are equal if their values are. A list or a mapping has only a kind."""

    kind: str  # one of JSON's, or "instant", "time", or "unreadable" for a date that is not in the calendar
    value: Hashable = None
    zone: Literal["given", "lacking", "needless"] = "needless"


@dataclass(frozen=True, eq=False)
class Comparison:
    """How the value at one place is set against an operand."""

    shapes: tuple[Shape, ...] = ()  # of the value
    operand_shapes: tuple[Shape, ...] = ()  # of the operand, where that is a fact
    with_facts: bool = False  # the operand names a fact, so no author has vouched for it
    null_is_unknown: bool = False  # as it is to a rule
    _inner: "dict[str | int, Comparison]" = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def formats(self) -> frozenset[str]:
        leaves = (leaf for shape in (*self.shapes, *self.operand_shapes) for leaf in shape.leaves)
        return MEANINGFUL_FORMATS & {part.get("format") for leaf in leaves for part in leaf.parts}

    @cached_property
    def _declared(self) -> frozenset[str]:
        return _names(self.shapes)

    @cached_property
    def _last_position(self) -> int:
        """Items from this one on all have the same shape."""
        leaves = (leaf for shape in (*self.shapes, *self.operand_shapes) for leaf in shape.leaves)
        return max((len(leaf.prefix) for leaf in leaves), default=0)

    def declares(self, name: str) -> bool:
        return composed(name) in self._declared

    def at(self, step: str | int) -> "Comparison":
        """For a member or an item."""
        if not (self.shapes or self.operand_shapes):
            return self
        if isinstance(step, int):
            step = min(step, self._last_position)
        elif not self.declares(step):  # undeclared keys are unbounded, so they are not cached
            return self._below(step)
        if step not in self._inner:
            self._inner[step] = self._below(step)
        return self._inner[step]

    def _below(self, step: str | int) -> "Comparison":
        return replace(self, shapes=_members(self.shapes, step), operand_shapes=_members(self.operand_shapes, step))

    @cached_property
    def items(self) -> "Comparison":
        """For any item of the list, against the same operand."""
        positions = range(self._last_position + 1)
        return replace(self, shapes=tuple(shape for index in positions for shape in _members(self.shapes, index)))

    @cached_property
    def _against_items(self) -> "list[Comparison]":
        positions = range(self._last_position + 1)
        return [replace(self, operand_shapes=_members(self.operand_shapes, index)) for index in positions]

    def against_item(self, index: int) -> "Comparison":
        """For the same value, against one item of an operand that is a list."""
        return self._against_items[min(index, self._last_position)]

    def comparable(self, value: Json) -> Comparable:
        if not isinstance(value, str):
            return _plain_comparable(value)
        if self.formats & DATE_FORMATS and LOOKS_LIKE_A_DATE.match(value):
            return _instant(value)
        if "time" in self.formats and _LOOKS_LIKE_A_TIME.match(value):
            return _time_of_day(value)
        if "decimal" in self.formats and _DECIMAL.fullmatch(value):
            return Comparable("number", Decimal(value))
        if respelling := self.formats & _RESPELT_BY_PYDANTIC:
            return Comparable("string", composed(_as_pydantic_spells(value, min(respelling))))
        return Comparable("string", composed(value))

    def equal(self, value: Json, operand: Json, *, named_fields_only: bool = False) -> bool | None:
        """A member that is null is one that is left out."""
        if value is None or operand is None:
            if value is operand:
                return True
            lacks_a_fact = value is None or self.with_facts
            return None if lacks_a_fact and self.null_is_unknown else False
        if isinstance(value, dict) and isinstance(operand, dict):
            return self._equal_mappings(value, operand, named_fields_only)
        if isinstance(value, list) and isinstance(operand, list):
            pairs = enumerate(zip(value, operand, strict=False))
            return len(value) == len(operand) and all_true(self.at(index).equal(*pair) for index, pair in pairs)
        left, right = self.comparable(value), self.comparable(operand)
        if self._can_compare(left, right):
            return left.value == right.value
        is_another_kind = left.kind != right.kind and "unreadable" not in (left.kind, right.kind)
        return False if is_another_kind and not self.with_facts else None

    def _equal_mappings(self, value: dict[str, Json], operand: dict[str, Json], named_fields_only: bool) -> bool | None:
        """A mapping that is a fact names the fields that it has, and those that its schema declares."""
        ours, theirs = ({composed(key): item for key, item in side.items()} for side in (value, operand))
        if len(ours) < len(value) or len(theirs) < len(operand):  # one key in two encodings
            return None
        named = {*theirs, *_names(self.operand_shapes)} if named_fields_only else set()
        if not named:  # an empty operand would otherwise match every mapping
            named = {*ours, *theirs}
        return all_true(
            self.at(name).equal(ours.get(name), theirs.get(name), named_fields_only=named_fields_only) for name in named
        )

    def ordered(self, value: Json, bound: Json) -> tuple[Json, Json] | None:
        """Two numbers or two instants, in a form that `<` takes. None for anything else."""
        left, right = (_instant(side) if isinstance(side, str) else _plain_comparable(side) for side in (value, bound))
        has_order = left.kind in ("number", "instant") and self._can_compare(left, right)
        return (left.value, right.value) if has_order else None

    def _can_compare(self, left: Comparable, right: Comparable) -> bool:
        """A fact with no zone could be in any. A constant with none is in UTC."""
        if left.kind != right.kind or left.kind in ("unreadable", "other"):
            return False
        zones = left.zone, right.zone
        if zones == ("given", "lacking"):
            return not self.with_facts
        return zones != ("lacking", "given")


WITHOUT_SCHEMA = Comparison()  # for values of which no schema says anything


def _names(shapes: tuple[Shape, ...]) -> frozenset[str]:
    return frozenset(composed(name) for shape in shapes for leaf in shape.leaves for name in leaf.fields)


def _members(shapes: tuple[Shape, ...], step: str | int) -> tuple[Shape, ...]:
    leaves = [leaf for shape in shapes for leaf in shape.leaves]
    if isinstance(step, int):
        return tuple(filter(None, (leaf.item(step) for leaf in leaves)))
    spelt = [(leaf, next((name for name in leaf.fields if composed(name) == composed(step)), step)) for leaf in leaves]
    return tuple(filter(None, (leaf.member(name) for leaf, name in spelt)))


def _plain_comparable(value: Json) -> Comparable:
    name = kind(value)
    if name in ("integer", "number"):
        return Comparable("number", value if isinstance(value, int) else as_decimal(value))
    return Comparable(name, value if name == "boolean" else None)


def _instant(text: str) -> Comparable:
    if (when := parse_instant(text)) is None:
        return Comparable("unreadable")
    if when.tzinfo:
        return Comparable("instant", when, "given")
    return Comparable("instant", when.replace(tzinfo=UTC), "needless" if is_date_alone(text) else "lacking")


def _time_of_day(text: str) -> Comparable:
    on_some_day = _instant(f"2000-01-01T{text}")
    if not isinstance(on_some_day.value, datetime):
        return Comparable("unreadable")
    return Comparable("time", on_some_day.value.astimezone(UTC).time(), on_some_day.zone)


@lru_cache(maxsize=4096)
def _as_pydantic_spells(text: str, name: str) -> str:
    """Pydantic has respelt the answer, as by adding a slash to a URL, so an operand must be respelt too."""
    import pydantic_core

    validator = pydantic_core.SchemaValidator({"type": name.removeprefix("pydantic-")})  # type: ignore[arg-type,misc,unused-ignore]
    try:
        return str(validator.validate_python(text))
    except pydantic_core.ValidationError:
        return text


def all_true(truths: Iterable[bool | None]) -> bool | None:
    found = set(truths)
    return False if False in found else None if None in found else True


def negated(truth: bool | None) -> bool | None:
    return None if truth is None else not truth

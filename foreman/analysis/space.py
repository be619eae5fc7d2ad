"""The combinations of an answer's enum and boolean fields, counted without listing them.

Fields are taken one at a time, and combinations that leave the same clauses in play are counted together. The work
grows with how the clauses overlap, not with the number of combinations.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from foreman.files.values import Json, Steps, dotted
from foreman.schemas.shape import Shape

GONE = -1  # the "value" of a field whose parent is null
_MOST_STATES = 20_000


@dataclass(frozen=True, eq=False)
class Field:
    """An enum or a boolean, with its `values`; or an object that holds some, with its `members`."""

    steps: Steps
    shape: Shape
    values: tuple[Json, ...] = ()
    members: tuple["Field", ...] = ()
    nullable: bool = False
    may_be_gone: bool = False

    @property
    def name(self) -> str:
        return dotted(self.steps) or "$"

    @property
    def indexes(self) -> range:
        return range(GONE if self.may_be_gone else 0, len(self.values))

    def leaves(self) -> Iterator["Field"]:
        if self.values:
            yield self
        for member in self.members:
            yield from member.leaves()


# For each field that it reads, the indexes of the values that it allows.
Clause: TypeAlias = dict[Field, frozenset[int]]
Choice: TypeAlias = dict[Field, int]
# By the clauses in play: how many ways lead there, and one of them as a linked list.


class Count(NamedTuple):
    number: int
    example: Choice | None
    exact: bool = True  # otherwise `number` is an upper bound


class _TangledError(Exception):
    pass


class Space:
    def __init__(self, shape: Shape) -> None:
        self.root = _field(shape, (), optional=False, may_be_gone=False, above=()) or Field((), shape)
        self.fields = {field.steps: field for field in self.root.leaves()}

    @cached_property
    def size(self) -> int:
        return self.count([{}]).number

    def count(self, wanted: Sequence[Clause], barred: Sequence[Clause] = ()) -> Count:
        """The combinations that meet at least one wanted clause and no barred one."""
        try:
            return _Counter(self.root, wanted, barred).count()
        except _TangledError:
            loose = [self.count([clause], [bar for bar in barred if len(bar) <= 1]) for clause in wanted]
            example = next((each.example for each in loose if each.number), None)
            return Count(min(self.size, sum(each.number for each in loose)), example, exact=False)

    def values(self, choice: Choice) -> dict[str, Json]:
        return {field.name: field.values[choice[field]] for field in self.fields.values() if choice[field] != GONE}


def narrow(clause: Clause, field: Field, allows: Callable[[int], object]) -> None:
    clause[field] = frozenset(filter(allows, clause.get(field, field.indexes)))


def _field(shape: Shape, steps: Steps, *, optional: bool, may_be_gone: bool, above: tuple[Shape, ...]) -> Field | None:
    if shape.choices and shape.choices != [None]:
        values = (*shape.choices, *([None] if optional and not shape.nullable else []))
        return Field(steps, shape, values, may_be_gone=may_be_gone)
    if (
        len(shape.non_null_options) != 1
        or set(shape.non_null_options[0].types) - {"null"} != {"object"}
        or shape.non_null_options[0] in above
    ):
        return None
    (own,), nullable = shape.non_null_options, optional or shape.nullable
    members = [
        _field(
            inner,
            (*steps, name),
            optional=name not in own.required,
            may_be_gone=may_be_gone or nullable,
            above=(*above, own),
        )
        for name, inner in own.fields.items()
        if not inner.conditional and own.member(name) is inner and not (inner.recursive and len(above) > 2)
    ]
    return Field(steps, own, members=tuple(filter(None, members)), nullable=nullable) if any(members) else None


class _State(NamedTuple):
    """After some fields have been given values."""

    alive: frozenset[int]  # the numbers of the unfinished clauses that those values have not ruled out
    is_met: bool  # some wanted clause is complete


_States: TypeAlias = dict[_State, tuple[int, Json]]  # the ways to reach each, and the choices of one of them


class _Counter:
    def __init__(self, root: Field, wanted: Sequence[Clause], barred: Sequence[Clause]) -> None:
        self.clauses = [*wanted, *barred]
        self.wanted = frozenset(range(len(wanted)))
        # Fields that one clause reads go together, so that the clause leaves play soon after it enters.
        self.rank: dict[Field, int] = {}
        for field in (field for clause in sorted(self.clauses, key=len) for field in clause):
            self.rank.setdefault(field, len(self.rank))
        self.root = root
        position = {field: index for index, field in enumerate(self.ordered(root))}
        self.ending: dict[Field | None, set[int]] = {}
        for number, clause in enumerate(self.clauses):
            self.ending.setdefault(max(clause, key=position.__getitem__, default=None), set()).add(number)

    def members(self, field: Field) -> list[Field]:
        return sorted(
            field.members, key=lambda member: min(self.rank.get(leaf, len(self.rank)) for leaf in member.leaves())
        )

    def ordered(self, field: Field) -> list[Field]:
        return [field] if field.values else [leaf for member in self.members(field) for leaf in self.ordered(member)]

    def count(self) -> Count:
        start = self.finish_clauses(_State(frozenset(range(len(self.clauses))), is_met=False), None)
        states = self.through(self.root, {start: (1, None)}) if start else {}
        number, link = states.get(_State(frozenset(), is_met=True), (0, None))
        if not number:
            return Count(0, None)
        example = {}
        while link:
            field, index, link = link
            example[field] = index
        return Count(number, example)

    def finish_clauses(self, state: _State, field: Field | None) -> _State | None:
        """Take out the clauses that end at this field. None means that no combination from here counts."""
        complete = state.alive.intersection(self.ending.get(field, ()))
        if complete - self.wanted:
            return None
        if complete:
            return _State(state.alive - self.wanted, is_met=True)
        return state if state.is_met or state.alive & self.wanted else None

    def through(self, field: Field, states: _States) -> _States:
        if field.values:
            return self.choose(field, range(len(field.values)), states)
        present = gone = states
        for member in self.members(field):
            present = self.through(member, present)
        if field.nullable:
            for leaf in self.ordered(field):
                gone = self.choose(leaf, [GONE], gone)
            present = _merged([*present.items(), *gone.items()])
        return present

    def choose(self, field: Field, indexes: Sequence[int], states: _States) -> _States:
        reading = {number: clause[field] for number, clause in enumerate(self.clauses) if field in clause}
        refusing = {index: {number for number in reading if index not in reading[number]} for index in indexes}
        found = _merged(
            [
                (following, (ways, (field, index, link)))
                for (alive, is_met), (ways, link) in states.items()
                for index, refused in refusing.items()
                if (following := self.finish_clauses(_State(alive - refused, is_met), field))
            ]
        )
        if len(found) > _MOST_STATES:
            raise _TangledError
        return found


def _merged(entries: list[tuple[_State, tuple[int, Json]]]) -> _States:
    states: _States = {}
    for state, (ways, link) in entries:
        earlier, first = states.get(state, (0, link))
        states[state] = earlier + ways, first
    return states

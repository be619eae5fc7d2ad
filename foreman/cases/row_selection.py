"""`where` and `by`: which rows of a table are used, and the slices that each is in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from foreman.checks.path_types import CheckError
from foreman.files import limits
from foreman.files.document import SourceLocation
from foreman.files.errors import suggest
from foreman.files.tables import loose
from foreman.files.values import CONTAINERS, Json, brief, is_empty, kind, word

_NO_VALUE = "(none)"


def _spelt(cell: Json) -> str:
    return _NO_VALUE if is_empty(cell) else word(int(cell) if kind(cell) == "integer" else cell).strip()


def _one_value(cells: Mapping[str, Json], column: str, key: str) -> str:
    if isinstance(cell := cells[column], CONTAINERS) and cell:
        raise CheckError(f"the column '{column}' holds {brief(cell)}, and `{key}` takes one value. Name a part of it.")
    return _spelt(cell)


@dataclass
class Where:
    """Letter case and spaces do not count, as they do not in a label."""

    given: Mapping[str, Json]
    location: SourceLocation
    _seen: dict[str, dict[str, str]] = field(default_factory=dict)  # by column, each value by its loose form

    @cached_property
    def _wanted(self) -> dict[str, dict[str, Json]]:
        listed = {column: each if isinstance(each, list) else [each] for column, each in self.given.items()}
        return {column: {loose(_spelt(value)): value for value in values} for column, values in listed.items()}

    def selects(self, cells: Mapping[str, Json]) -> bool:
        """It notes the values that it sees, for `refuse_if_idle`."""
        is_selected = True
        for column, wanted in self._wanted.items():
            value = _one_value(cells, column, "where")
            self._seen.setdefault(column, {}).setdefault(key := loose(value), value)
            if key not in wanted and (meant := key.rstrip(".,;!")) in wanted:
                found = f"the column '{column}' holds {brief(value)}, which `where` would leave out"
                raise CheckError(
                    f"{found}. Write {brief(wanted[meant])} if that is meant, or else a value less like it."
                )
            is_selected &= key in wanted
        return is_selected

    def refuse_if_idle(self, rows: int) -> None:
        """Once all are read. A misspelt value in a list would drop its rows unseen."""
        for column, seen in self._seen.items():
            for value in (value for key, value in self._wanted[column].items() if key not in seen):
                found = f"`where` selects nothing by {brief(value)}, which no row has in the column '{column}'."
                raise (self.location / column).error(f"{found} {suggest(word(value), seen.values())}")
        if self._seen and not rows:
            raise self.location.error("`where` selects nothing: no row has all of these. Remove one.")


@dataclass
class Slicer:
    columns: Sequence[str]
    _names: dict[str, dict[str, str]] = field(default_factory=dict)  # by column, the first spelling of each value
    _shared: dict[tuple[str, ...], dict[str, str]] = field(default_factory=dict)

    def slices_of(self, cells: Mapping[str, Json]) -> Mapping[str, str]:
        names = tuple(self._name(column, _one_value(cells, column, "by")) for column in self.columns)
        return self._shared.setdefault(names, dict(zip(self.columns, names, strict=True)))

    def _name(self, column: str, value: str) -> str:
        names = self._names.setdefault(column, {})
        name = names.setdefault(loose(value), value)
        if len(names) > limits.SLICES:
            found = f"the column '{column}' has more values than the limit of {limits.SLICES:,} slices"
            raise CheckError(f"{found}. Give `by` a coarser one.")
        return name

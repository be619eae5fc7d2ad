"""A dataset's cell, as the type of the place where it goes."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self, TypeAlias

from foreman.checks.membership import is_enum_value
from foreman.checks.operators import LIKE
from foreman.checks.path_types import CheckError, PathType
from foreman.files.errors import suggest
from foreman.files.file_schema import FLAG, FileSchema, closed, described_as
from foreman.files.json_reader import NotJsonError, read_json
from foreman.files.tables import loose
from foreman.files.values import Json, brief, clip, has_type, inline, is_empty, is_number, word
from foreman.project.directives import assertion_in
from foreman.project.nested_cells import declared_only, holds_dates, with_dates_read
from foreman.project.spellings import NUMBER, in_date_format, is_date_format, read_date_label, read_instant, read_number

TRUTHS = {**dict.fromkeys(("true", "yes", "1"), True), **dict.fromkeys(("false", "no", "0"), False)}
LEFT_OUT = ...  # for an empty cell whose place takes no null
Role: TypeAlias = Literal["input", "label", "answer"]
OPTIONS = {
    "default": described_as("What an empty or absent cell stands for."),
    "optional": described_as("True if a row whose cell is empty or absent is not judged on it.", FLAG),
    "separator": described_as("What divides the items of a list.", {"type": "string", "minLength": 1}),
    "date_format": described_as("As `strptime` takes it, such as %d/%m/%Y.", {"type": "string"}),
    "extra": described_as("Give ignore, to skip the fields that the contract lacks.", {"enum": ["ignore"]}),
}
_OPTIONS = FileSchema(closed(OPTIONS))
_SURE_SEPARATOR = re.compile(r"[|;]")
_ANY_SEPARATOR = re.compile(r"[|;\n\t]|(?<![0-9]),|,(?![0-9])")
_ROUNDED = re.compile(r"-?[0-9](?:[.,][0-9]+)?E\+[0-9]{2}")


@dataclass(frozen=True, eq=False, repr=False)
class Column:
    """`{column: …}` in a scenario."""

    name: str
    path_type: PathType
    role: Role = "input"
    listed: bool = False  # it stands for a list of such values
    list_role: Literal["wanted", "forbidden", None] = None  # what the list is of, where an operator takes one
    date_format: str | None = None  # as `strptime` takes it
    default: Json = LEFT_OUT
    optional: bool = False
    separator: str | None = None
    ignores_extra: bool = False  # the fields that its place does not declare
    operator: str = ""  # whose operand it is

    @classmethod
    def of(cls, written: Json, path_type: PathType, role: Role, **more: Any) -> Self:
        """From `{column: …}`, with its options."""
        for _, fault in _OPTIONS.faults({key: value for key, value in written.items() if key != "column"})[:1]:
            raise CheckError(str(fault))
        options = {key: written[key] for key in ("date_format", "default", "optional", "separator") if key in written}
        column = cls(str(written["column"]), path_type, role, ignores_extra="extra" in written, **options, **more)
        column._vet_options()
        return column

    def _vet_options(self) -> None:
        place = self._item_type if self.separator else self.path_type
        if self.date_format is not None and not is_date_format(self.date_format):
            found = f"`date_format` cannot be {brief(self.date_format)}"
            raise CheckError(f"{found}. Write it as '%d/%m/%Y' or '%m/%d/%Y'.")
        if self.separator and not self.listed and not self.path_type.allows("array"):
            raise CheckError(f"`separator` gives a list, but this is {self.path_type.type_words}. Remove it.")
        if self.date_format and not (place.allows("string") or self._has_inner_dates):
            raise CheckError(f"`date_format` gives a date as text, but this is {place.type_words}. Remove it.")
        if self.optional and self.default is not LEFT_OUT:
            raise CheckError("`default` and `optional` each say what an empty cell means. Remove one.")
        if self.optional and self.role == "answer":
            raise CheckError("a row with no answer could not be judged. In place of `optional`, give a `default`.")
        if self.default is not LEFT_OUT:
            try:
                self.value(self.default, None)
            except CheckError as error:
                raise CheckError(f"in the `default`, {error}") from None

    @property
    def may_be_absent(self) -> bool:
        return self.optional or self.default is not LEFT_OUT

    def read(self, cell: Json, delimiter: str | None) -> Json:
        """`value`, with the options that every kind of column has."""
        if self.may_be_absent and self._is_blank(cell):
            return LEFT_OUT if self.optional else self.value(self.default, None)
        value = self.value(cell, delimiter)
        value = declared_only(value, self.path_type) if self.ignores_extra else value
        return (
            with_dates_read(value, self.path_type, self.date_format)
            if self._has_inner_dates and not self.separator
            else value
        )

    @cached_property
    def _has_inner_dates(self) -> bool:
        return self.operator == LIKE and not self.path_type.allows("string") and holds_dates(self.path_type)

    def _is_blank(self, cell: Json) -> bool:
        """Null is a value, where its place takes one."""
        if cell is None:
            return not self._takes_null
        return isinstance(cell, str) and is_empty(cell)

    @cached_property
    def _is_compared_whole(self) -> bool:
        return self.operator in ("equals", LIKE)

    @cached_property
    def _takes_null(self) -> bool:
        if self.role == "label":
            return self._is_compared_whole and (self.path_type.optional or self.path_type.allows("null"))
        return self.path_type.allows("null")

    @cached_property
    def _item_type(self) -> PathType:
        return self.path_type.item() if self.path_type.allows("array") and not self.listed else self.path_type

    @cached_property
    def _item_column(self) -> "Column":
        return Column(self.name, self._item_type, self.role, date_format=self.date_format)

    def __repr__(self) -> str:
        return f"{{column: {self.name}}}"

    def value(self, cell: Json, delimiter: str | None) -> Json:
        if self.role != "answer":
            return self._value(cell, delimiter)
        try:
            value = self._value(cell, delimiter)
        except CheckError:  # a logged answer that is wrong in form is a finding, not a fault of the file
            return cell
        return cell if isinstance(cell, str) and isinstance(value, str) else value

    def _value(self, cell: Json, delimiter: str | None) -> Json:
        if self.separator and isinstance(cell, str) and not cell.lstrip().startswith("["):
            parts = [part.strip() for part in cell.split(self.separator) if not is_empty(part)]
            if parts or not self.listed:
                return [self._item_column.value(part, delimiter) for part in parts]
            cell = ""
        if cell is None or (isinstance(cell, str) and is_empty(cell)):
            if self.role == "label":
                return self._empty_label(cell, delimiter)
            if cell is not None and self.path_type.allows("string") and not self.path_type.choices and not self._format:
                return cell
            return None if "null" in self.path_type.types or not self.path_type.types else LEFT_OUT
        is_json = self.listed and isinstance(cell, str) and cell.lstrip().startswith("[")
        if self.list_role and isinstance(cell, str) and not is_json and not self.path_type.choices:
            self._refuse_several(cell)
        if not self.listed:
            return self._typed(cell, delimiter)
        items = _json(cell) if is_json else cell
        return [self._typed(item, delimiter) for item in (items if isinstance(items, list) else [items])]

    def _empty_label(self, cell: str | None, delimiter: str | None) -> Json:
        """JSON can say null or "", and mean it. A spreadsheet's empty cell may only have been forgotten."""
        is_open_text = self.path_type.allows("string") and not self.path_type.choices
        if delimiter is None and self._is_compared_whole and (cell is None or is_open_text):
            return cell
        as_null = "`default: null` if that means null, or " if self._takes_null else ""
        raise CheckError(f"the label is empty. Fill it in, or give the column {as_null}`optional: true` to skip it.")

    def _refuse_several(self, cell: str) -> None:
        """Refuse a cell that may be a joined list. A comma counts only where the mistake would pass unseen."""
        how = "as a JSON list" if self.listed else f"as a JSON list, and the operand as {{column: {self.name}}}"
        if kind := assertion_in(cell):
            raise CheckError(f"{brief(cell)} would be looked for with its `{kind}:`. Remove that, or write it {how}.")
        separator = (_ANY_SEPARATOR if self.list_role == "forbidden" else _SURE_SEPARATOR).search(cell.strip())
        if separator and self.path_type.allows("string"):
            parts = inline([part.strip() for part in cell.split(separator[0]) if part.strip()])
            found = f"{brief(cell)} could be one text or several"
            or_else = " Or give the column a `separator`." if self.listed else ""
            raise CheckError(f"{found}. Write it {how}: {clip(parts)}, or {brief([cell])} for one.{or_else}")

    @cached_property
    def _by_spelling(self) -> dict[str, Json]:
        spelt = [(loose(word(choice)), choice) for choice in self.path_type.choices or ()]
        once = {key: choice for key, choice in spelt if sum(key == other for other, _ in spelt) == 1}
        return {
            key: truth for key, truth in TRUTHS.items() if is_enum_value(truth, self.path_type.choices or [])
        } | once

    @cached_property
    def _format(self) -> str | None:
        formats = (shape.note("format") for shape in self.path_type.shapes)
        return next((name for name in formats if name in ("date", "date-time")), "date" if self.date_format else None)

    def _typed(self, cell: Json, delimiter: str | None) -> Json:
        path_type = self.path_type
        if choices := path_type.choices:
            if is_enum_value(cell, choices):
                return cell
            if (key := loose(word(cell))) in self._by_spelling:
                return self._by_spelling[key]
            if (
                path_type.allows("integer", "number")
                and isinstance(cell, str)
                and is_enum_value(number := read_number(cell, delimiter), choices)
            ):
                return number
            raise CheckError(f"it can never be {brief(cell)}. {suggest(word(cell), map(word, choices))}")
        if not isinstance(cell, str):
            return (
                word(cell)
                if is_number(cell) and not has_type(cell, path_type.types) and "string" in path_type.types
                else cell
            )
        if self._format and self.operator == LIKE and delimiter is None:
            return read_date_label(cell, self._format, self.date_format)
        if self._format and self.date_format:
            return in_date_format(cell.strip(), self._format, self.date_format)
        if self._format:
            return read_instant(cell.strip(), self._format)
        if (
            "integer" in path_type.types
            and not path_type.allows("number", "string")
            and _ROUNDED.fullmatch(cell.strip())
        ):
            found = f"{brief(cell)} is a long number that a spreadsheet has rounded"
            raise CheckError(f"{found}. Take the digits from the source again, and format the column as text.")
        # A Decimal is declared as a number or as text. Beside any other type, text is taken as text.
        if path_type.allows("string") and not ("number" in path_type.types and NUMBER.fullmatch(cell.strip())):
            is_as_written = self.role != "label" or (self.operator == LIKE and delimiter is None)
            return cell if is_as_written else cell.strip()
        readers: list[tuple[tuple[str, ...], Callable[[], Json]]] = [
            (("integer", "number"), lambda: read_number(cell, delimiter)),
            (("array", "object"), lambda: _json(cell)),
        ]
        return next((read() for types, read in readers if path_type.allows(*types)), TRUTHS.get(loose(cell), cell))


def _json(cell: str) -> Json:
    try:
        return read_json(cell)
    except NotJsonError as error:
        raise CheckError(f"a list or a mapping is written as JSON. {error.about('this cell')}") from None

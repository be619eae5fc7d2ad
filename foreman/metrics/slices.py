"""The pass rate and the fields' figures, for each value of the columns in `by`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar

from foreman.files.document import SourceLocation
from foreman.files.errors import suggest
from foreman.files.file_schema import closed, mapping_of
from foreman.files.tables import loose
from foreman.files.values import Json
from foreman.metrics.fields import Fields
from foreman.metrics.metric import Metric, RowResult, Threshold
from foreman.metrics.pass_rate import PassRate
from foreman.project.known_failures import Failure

_OF_A_SLICE = closed({PassRate.key: PassRate.schema, Fields.key: Fields.schema}) | {"minProperties": 1}


class Slices(Metric):
    """In `require`, a column takes thresholds for every slice, and under a slice's name, for that one."""

    key = "by"
    schema: ClassVar[Json] = mapping_of(_OF_A_SLICE | {"additionalProperties": _OF_A_SLICE})

    @cached_property
    def _metrics(self) -> dict[str, Metric]:
        return {kind.key: kind(self.rows) for kind in (PassRate, Fields)}

    @cached_property
    def _indexes(self) -> dict[str, dict[str, list[int]]]:
        """By column and by value, of the rows."""
        found: dict[str, dict[str, list[int]]] = {}
        for index, row in enumerate(self.rows):
            for column, value in row.slices.items():
                found.setdefault(column, {}).setdefault(value, []).append(index)
        return {column: dict(sorted(slices.items())) for column, slices in found.items()}

    @property
    def observer(self) -> str:
        return Fields.key

    def measure(self, rows: Sequence[RowResult], observed: Sequence[Any]) -> dict[str, Json]:
        def figures(indexes: list[int]) -> Json:
            found: Json = {"total": len(indexes)}
            for metric in self._metrics.values():
                found |= metric.measure([rows[index] for index in indexes], [observed[index] for index in indexes])
            return found

        by = {
            column: {value: figures(indexes) for value, indexes in slices.items()}
            for column, slices in self._indexes.items()
        }
        return {self.key: by} if by else {}

    def thresholds(self, required: Json, location: SourceLocation) -> Iterable[Threshold]:
        for column, wanted in (required or {}).items():
            if column not in self._indexes:
                advice = suggest(column, self._indexes) if self._indexes else f"Add by: [{column}] to the scenario."
                raise (location / column).error(f"'{column}' is no column of the scenario's `by`. {advice}")
            of_every = list(self._read(wanted, location / column))
            by_slice = {value: {each.name: each for each in of_every} for value in self._indexes[column]}
            for name in (name for name in wanted if name not in self._metrics):
                value = self._slice_named(name, column, location / column / name)
                by_slice[value] |= {each.name: each for each in self._read(wanted[name], location / column / name)}
            for value, own in by_slice.items():
                for each in own.values():
                    yield each._replace(name=f"{column}.{value}.{each.name}", at=(self.key, column, value, *each.at))

    def _read(self, wanted: Json, location: SourceLocation) -> Iterator[Threshold]:
        for key, metric in self._metrics.items():
            yield from metric.thresholds(wanted.get(key), location / key)

    def _slice_named(self, name: str, column: str, location: SourceLocation) -> str:
        slices = self._indexes[column]
        if (value := next((each for each in slices if loose(each) == loose(name)), None)) is None:
            raise location.error(f"no row has '{name}' in the column '{column}'. {suggest(name, slices)}")
        return value

    def covers(self, required: Json) -> Iterable[Failure]:
        for wanted in (required or {}).values():
            yield from self._metrics[Fields.key].covers(wanted.get(Fields.key))

    def counts_every_row(self, required: Json) -> bool:
        return any(PassRate.key in wanted for wanted in (required or {}).values())

    def counts_against(self, threshold: Threshold, row: RowResult, observed: Any) -> bool:
        _, column, value, *inner = threshold.at
        within = threshold._replace(at=tuple(inner))
        return row.slices[column] == value and self._metrics[inner[0]].counts_against(within, row, observed)

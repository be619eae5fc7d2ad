"""Reading a scenario's `dataset`: each row of the table is held against the template."""

import hashlib
import json
import marshal
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property
from itertools import islice

from foreman.cases.case import Case
from foreman.cases.chains import input_problems
from foreman.cases.rows import CaseTemplate, Row
from foreman.cases.scenario import Dataset
from foreman.checks.path_types import CheckError
from foreman.files.document import SourceLocation
from foreman.files.errors import InvalidFileError, LoadWarning, Problem, invalid, raise_any
from foreman.files.tables import TableRow, loose, read_table
from foreman.files.values import Json, compact, is_empty, word
from foreman.metrics.registry import METRICS
from foreman.metrics.requirements import read_thresholds
from foreman.project.cells import Column
from foreman.project.columns import columns_in, filled, placed_columns
from foreman.project.directives import unread_file_fault
from foreman.project.project import Project
from foreman.prompts.hidden import is_hidden_at
from foreman.scorers.gate import expected_gate
from foreman.scorers.registry import SCORERS
from foreman.scorers.scorer import Labels, Scorer, qualified

_MOST_PROBLEMS = 20
_canonical = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), sort_keys=True, default=repr).encode


def read_dataset(
    project: Project, path: str, location: SourceLocation, template: CaseTemplate, warnings: list[Problem]
) -> Dataset:
    """`path` and `location` are the scenario's."""
    data = location.document.data
    file = project.file_beside(path, data["dataset"], location / "dataset")
    name, id_column = project.settings.relative(file), data.get("id_column")
    if not template.columns:
        found = "no `{column: …}` stands in `input`, so every row would ask the same. Add one."
        raise (location / "input").error(found)
    if id_column and _is_hidden(id_column, template):
        found = f"the column '{id_column}' is a hidden fact, and ids are stored in the cassette"
        raise (location / "id_column").error(f"{found}. Choose another column, or remove `id_column`.")
    rows = _RowReader(template, location, name, id_column, (os.path.dirname(file), str(project.settings.root))).read(
        file
    )
    warnings += islice(_conflicts(rows, name), _MOST_PROBLEMS)
    if id_column:
        _refuse_repeated_ids(rows, name)
    else:
        rows = _numbered(rows, template)
    if "take" in data:
        lowest = sorted(rows, key=lambda row: (row.hash, row.id))[: int(data["take"])]
        rows = sorted(lowest, key=lambda row: row.line)
    labels = list({id(row.labels): row.labels for row in rows}.values())
    metrics = tuple(metric(labels) for metric in METRICS)
    thresholds = read_thresholds(data.get("require", {"pass_rate": 1}), location / "require", metrics, labels[0])
    return Dataset(name, template, tuple(rows), metrics, thresholds)


def _is_hidden(column_name: str, template: CaseTemplate) -> bool:
    return any(
        loose(column.name) == loose(column_name) and is_hidden_at(step.contract.facts.record, at)
        for step in template.steps
        for at, column in placed_columns(step.input)
    )


@dataclass
class _RowReader:
    template: CaseTemplate
    location: SourceLocation
    name: str
    id_column: str | None
    folders: tuple[str, ...]  # where a cell's `file://` would lead
    labels: dict[str, Labels] = field(default_factory=dict)  # by the cells that they are made of
    delimiter: str | None = None

    @cached_property
    def label_columns(self) -> list[Column]:
        return columns_in([each.data for step in self.template.steps for each in step.templates])

    def read(self, path: str) -> list[Row]:
        names = [column.name for column in (*self.template.columns, *self.label_columns)]
        table = read_table(path, self.name, dict.fromkeys([*names, *filter(None, [self.id_column])]))
        self.delimiter = table.delimiter
        rows, faults = [], list[Problem]()
        for row in table.rows:
            try:
                rows.append(self.row(row))
            except InvalidFileError as error:
                faults += [replace(each, file=self.name, line=row.line) for each in error.problems]
                if len(faults) >= _MOST_PROBLEMS:
                    break
        raise_any(faults)
        if not rows:
            raise invalid(self.name, None, "has no rows. Add some.")
        return rows

    def row(self, row: TableRow) -> Row:
        values = {column: self.value(column, row) for column in self.template.columns}
        labels = self.labels_of(row)
        case = self.template.bind("", values, labels.scorers)
        if case.steps[0].input is None:
            raise invalid(self.name, row.line, "the input is empty. Fill it in, or remove the row.")
        raise_any(input_problems(case.steps, self.location))
        digest = _digest(case.steps[0].input)
        given = _given_answers(case)
        own_id = row.cells[self.id_column] if self.id_column else digest
        if is_empty(own_id):
            raise invalid(self.name, row.line, f"the id in the column '{self.id_column}' is empty. Fill it in.")
        identity = _digest([digest, given]) if given else digest
        return Row(word(own_id).strip(), row.line, digest, identity, marshal.dumps([*values.values()]), labels)

    def value(self, column: Column, row: TableRow) -> Json:
        cell = row.cells[column.name]
        try:
            if column.role != "answer" and (fault := unread_file_fault(cell, column.path_type, self.folders)):
                raise CheckError(fault)
            return column.value(cell, self.delimiter)
        except CheckError as error:
            raise invalid(self.name, row.line, f"in the column '{column.name}', {error}") from None

    def labels_of(self, row: TableRow) -> Labels:
        key = repr([row.cells[column.name] for column in self.label_columns])
        if key not in self.labels:
            self.labels[key] = _labels(
                self.template, {column: self.value(column, row) for column in self.label_columns}
            )
        return self.labels[key]


def _labels(template: CaseTemplate, values: Mapping[Column, Json]) -> Labels:
    problems: list[Problem] = []
    scorers, own = {}, {}
    expected: dict[str, Json] = {}
    for step in template.steps:
        made: list[Scorer | None] = []
        for kind, unfilled, source in step.templates:
            data = filled(unfilled, values)
            made.append(kind.load(replace(source, data=source.data | {kind.key: data}, problems=problems), step.target))
            expected |= {qualified(step.name, name): label for name, label in kind.labels(data).items()}
        own[step.name] = tuple(filter(None, made))
        scorers[step.name] = tuple(sorted((*own[step.name], *step.scorers), key=lambda each: SCORERS.index(type(each))))
    raise_any(problems)
    return Labels(scorers, own, expected)


def _digest(value: Json) -> str:
    return hashlib.sha256(_canonical(value).encode()).hexdigest()[:12]


def _given_answers(case: Case) -> list[Json]:
    return [step.target.data for step in case.steps if not step.target.asks]


def _demanded(labels: Labels) -> list[Json]:
    gates = (expected_gate(scorers) for scorers in labels.scorers.values())
    return [labels.expected, *(gate and astuple(gate) for gate in gates)]


def _conflicts(rows: Sequence[Row], name: str) -> Iterator[Problem]:
    firsts: dict[str, Row] = {}
    for row in rows:
        first = firsts.setdefault(row.identity, row)
        if first.labels is not row.labels and _demanded(first.labels) != _demanded(row.labels):
            found = f"has the same input as line {first.line}, but a different label, so one of the two must fail"
            yield LoadWarning(name, row.line, f"{found}. Mend one, or remove it.")


def _refuse_repeated_ids(rows: Sequence[Row], name: str) -> None:
    firsts: dict[str, Row] = {}
    for row in rows:
        if (first := firsts.setdefault(row.id, row)) is not row:
            raise invalid(name, row.line, f"the id '{row.id}' is repeated: line {first.line} has it too. Change one.")


def _numbered(rows: list[Row], template: CaseTemplate) -> list[Row]:
    """Equal inputs are numbered in an order that sorting the file does not change."""

    def order(row: Row) -> str:
        return compact([*_demanded(row.labels), *map(compact, _given_answers(template.case_of(row)))])

    counts, seen, renamed = Counter(row.id for row in rows), Counter[str](), {}
    for row in sorted((row for row in rows if counts[row.id] > 1), key=order):
        seen[row.id] += 1
        if seen[row.id] > 1:
            renamed[id(row)] = row._replace(id=f"{row.id}-{seen[row.id]}")
    return [renamed.get(id(row), row) for row in rows]

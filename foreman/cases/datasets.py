"""A scenario's `dataset`: its rows, their ids, and what is required of them."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from itertools import islice

from foreman.cases.row_reading import MOST_PROBLEMS, RowReader, given_answers
from foreman.cases.rows import CaseTemplate, Row
from foreman.cases.scenario import Dataset
from foreman.files import limits
from foreman.files.document import SourceLocation
from foreman.files.errors import LoadWarning, Problem, invalid
from foreman.files.tables import loose
from foreman.files.values import Json, compact
from foreman.metrics.registry import METRICS
from foreman.metrics.requirements import read_thresholds
from foreman.project.columns import placed_columns
from foreman.project.project import Project
from foreman.prompts.hidden import is_hidden_at
from foreman.scorers.gate import expected_gate


def read_dataset(
    project: Project, path: str, location: SourceLocation, template: CaseTemplate, warnings: list[Problem]
) -> Dataset:
    """`path` and `location` are the scenario's."""
    data = location.document.data
    file = project.file_beside(path, data["dataset"], location / "dataset")
    name, id_column = project.settings.relative(file), data.get("id_column")
    if not template.columns:
        found = "no `{column: …}` stands in `input`, so every row would ask the same. Add one."
        raise (location / ("steps" if "steps" in data else "input")).error(found)
    if id_column and _is_hidden(id_column, template):
        found = f"the column '{id_column}' is a hidden fact, and ids are stored in the cassette"
        raise (location / "id_column").error(f"{found}. Choose another column, or remove `id_column`.")
    reader = RowReader(template, location, name, id_column, (os.path.dirname(file), str(project.settings.root)))
    rows = reader.read(file, warnings)
    warnings += islice(_conflicts(rows, name), MOST_PROBLEMS)
    if id_column:
        _refuse_repeated_ids(rows, name)
    else:
        rows = _numbered(rows, template)
    if "take" in data:
        lowest = sorted(rows, key=lambda row: (row.hash, row.id))[: int(data["take"])]
        _refuse_lost_slices(rows, lowest, location)
        rows = sorted(lowest, key=lambda row: row.line)
    if (
        sum(reader.attached_bytes.get(row.line, 0) for row in rows) * data.get("samples", 1)
        > limits.LINES_CASSETTE_BYTES // 2
    ):
        limit = f"the limit of {limits.LINES_CASSETTE_BYTES // 2 // limits.MIB:,} MiB"
        found = f"each sample of each row stores its attachments, which together pass {limit}"
        raise (location / "dataset").error(f"{found}. Split the dataset, or use `take`.")
    rows = list(_with_copies_marked(rows))
    metrics = tuple(metric(rows) for metric in METRICS)
    require = data.get("require", {"pass_rate": 1})
    thresholds = read_thresholds(require, location / "require", metrics, data.get("samples", 1))
    return Dataset(name, template, tuple(rows), metrics, thresholds)


def _refuse_lost_slices(rows: Sequence[Row], taken: Sequence[Row], location: SourceLocation) -> None:
    for column in location.document.data.get("require", {}).get("by", ()):
        if lost := {row.slices.get(column) for row in rows} - {row.slices.get(column) for row in taken}:
            found = (
                f"`take` leaves no row with '{min(map(str, lost))}' in the column '{column}', which `require` is about"
            )
            raise (location / "take").error(f"{found}. Take more, or leave that slice out with `where`.")


def _is_hidden(column_name: str, template: CaseTemplate) -> bool:
    first = template.steps[0].contract
    inputs = [*((step.contract, step.input) for step in template.steps), (first, template.variation)]
    if isinstance(template.history_template, list):
        inputs += [(first, turn["content"]) for turn in template.history_template if turn["role"] == "user"]
    return any(
        loose(column.name) == loose(column_name) and is_hidden_at(contract.facts.record, at)
        for contract, record in inputs
        for at, column in placed_columns(record)
    )


def _demanded(row: Row) -> list[Json]:
    gates = (expected_gate(scorers) for scorers in row.labels.scorers.values())
    return [{**row.labels.expected, **row.likes}, *(gate and astuple(gate) for gate in gates)]


def _conflicts(rows: Sequence[Row], name: str) -> Iterator[Problem]:
    firsts: dict[str, Row] = {}
    for row in rows:
        first = firsts.setdefault(row.identity, row)
        if first is not row and _demanded(first) != _demanded(row):
            found = f"has the same input as line {first.line}, but a different label, so one of the two may be wrong"
            yield LoadWarning(name, row.line, f"{found}. Mend one, or remove it.")


def _with_copies_marked(rows: Sequence[Row]) -> Iterator[Row]:
    counts, seen = Counter(row.identity for row in rows), set()
    for row in rows:
        if counts[row.identity] == 1:
            yield row
        else:
            key = row.identity, compact(_demanded(row))
            yield row._replace(is_copy=key in seen)
            seen.add(key)


def _refuse_repeated_ids(rows: Sequence[Row], name: str) -> None:
    firsts: dict[str, Row] = {}
    for row in rows:
        if (first := firsts.setdefault(row.id, row)) is not row:
            raise invalid(name, row.line, f"the id '{row.id}' is repeated: line {first.line} has it too. Change one.")


def _numbered(rows: list[Row], template: CaseTemplate) -> list[Row]:
    """Equal inputs are numbered in an order that sorting the file does not change."""

    def order(row: Row) -> str:
        return compact([*_demanded(row), *map(compact, given_answers(template.case_of(row)))])

    counts, seen, renamed = Counter(row.id for row in rows), Counter[str](), {}
    for row in sorted((row for row in rows if counts[row.id] > 1), key=order):
        seen[row.id] += 1
        if seen[row.id] > 1:
            renamed[id(row)] = row._replace(id=f"{row.id}-{seen[row.id]}")
    return [renamed.get(id(row), row) for row in rows]

"""From the cells of a table to rows: each is held against the template."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from foreman.cases.case import Case
from foreman.cases.chains import input_problems
from foreman.cases.history import history_leaks
from foreman.cases.logged_rows import own_rows
from foreman.cases.row_selection import Slicer, Where
from foreman.cases.rows import CaseTemplate, PackedValues, Row
from foreman.cases.scenario_schema import HISTORY
from foreman.cassettes.fingerprints import file_digest
from foreman.checks.path_types import CheckError
from foreman.files.document import SourceLocation
from foreman.files.errors import InvalidFileError, Problem, invalid, raise_any
from foreman.files.file_schema import FileSchema
from foreman.files.tables import TableRow, lacking, read_table
from foreman.files.values import Json, dotted, is_empty, word
from foreman.project.cells import LEFT_OUT, Column
from foreman.project.columns import columns_in, filled, filled_labels
from foreman.project.directives import unread_file_fault
from foreman.prompts.hidden import visible
from foreman.scorers.gate import expected_gate
from foreman.scorers.registry import SCORERS
from foreman.scorers.scorer import Labels, Scorer, qualified

MOST_PROBLEMS = 20
_canonical = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), sort_keys=True, default=repr).encode
_HISTORY = FileSchema(HISTORY)


@dataclass
class RowReader:
    template: CaseTemplate
    location: SourceLocation
    name: str
    id_column: str | None
    folders: tuple[str, ...]  # where a cell's `file://` would lead
    labels: dict[str, Labels] = field(default_factory=dict)  # by the cells that they are made of
    attached_bytes: dict[int, int] = field(default_factory=dict)  # by line
    packed: PackedValues = field(default_factory=PackedValues)
    delimiter: str | None = None
    present: set[str] = field(default_factory=set)  # the columns that some row has
    filled_in: set[Column] = field(default_factory=set)  # those that gave some row a value

    @cached_property
    def where(self) -> Where:
        return Where(self.location.document.data.get("where", {}), self.location / "where")

    @cached_property
    def slicer(self) -> Slicer:
        return Slicer(self.location.document.data.get("by", ()))

    @cached_property
    def label_columns(self) -> list[Column]:
        return columns_in([each.data for step in self.template.steps for each in step.templates])

    @cached_property
    def like_columns(self) -> list[Column]:
        return [column for each in self.template.like_templates for column in each.columns]

    def read(self, path: str, warnings: list[Problem]) -> list[Row]:
        columns = [*self.template.columns, *self.label_columns, *self.like_columns]
        others = [*filter(None, [self.id_column]), *self.where.given, *self.slicer.columns]
        table = read_table(path, self.name, dict.fromkeys([*(column.name for column in columns), *others]), warnings)
        self.delimiter = table.delimiter
        rows, faults = [], list[Problem]()
        step = self.template.steps[0]
        checks_the_gate = expected_gate(step.scorers) or any(each.kind.key == "gate" for each in step.templates)
        gate = step.contract.optional_gate if checks_the_gate else None
        for row in own_rows(table.rows, self.name, step.contract.name, gate, warnings):
            self.present.update(row.cells)
            try:
                _require_columns(row, self.where.given)
                if self.where.selects(row.cells):
                    _require_columns(row, others)
                    rows.append(self.row(row))
            except CheckError as error:
                faults.append(Problem(self.name, row.line, str(error)))
            except InvalidFileError as error:
                faults += [replace(each, file=self.name, line=row.line) for each in error.problems]
            if len(faults) >= MOST_PROBLEMS:
                break
        raise_any(faults)
        self.where.refuse_if_idle(len(rows))
        if not rows:
            raise invalid(self.name, None, "has no rows. Add some.")
        self.refuse_unused(columns)
        return rows

    def refuse_unused(self, columns: list[Column]) -> None:
        """`default` and `optional` must not hide a misspelt name, or a check that is never made."""
        for column in columns:
            if column.name not in self.present:
                raise invalid(self.name, None, f"no row has the column '{column.name}'. Mend its name, or remove it.")
            if column.optional and column.role == "label" and column not in self.filled_in:
                found = f"the column '{column.name}' is empty in every row, so none is judged on it"
                raise invalid(self.name, None, f"{found}. Fill some in, or remove its check.")

    def row(self, row: TableRow) -> Row:
        values = {column: self.value(column, row) for column in self.template.columns}
        labels, likes = self.labels_of(row), self.likes_of(row)
        if not likes and not any(each.asserts for scorers in labels.scorers.values() for each in scorers):
            raise CheckError("all its labels are empty, so nothing is compared. Fill one in, or remove the row.")
        if self.template.history_template is not None:
            self.check_history(self.template.turns(values))
        case = self.bind(values, labels)
        for step, unbound in zip(case.steps, self.template.steps, strict=True):
            if step.input is None and unbound.input is not None:
                of_step = f" of the step '{step.name}'" if step.name else ""
                raise invalid(self.name, row.line, f"the input{of_step} is empty. Fill it in, or remove the row.")
        raise_any(input_problems(case.steps, self.location))
        if size := sum(len(file.content) for step in case.steps for file in step.attachments):
            self.attached_bytes[row.line] = size
        more, given = self.asked_besides(case), given_answers(case)
        asked = unvaried = _question_digest(case.steps[0].input, more)
        if self.template.variation is not None:  # a variant's rows have the ids of its scenario's
            unvaried = _question_digest(filled(self.template.steps[0].input, values), more)
        own_id = row.cells[self.id_column] if self.id_column else unvaried
        if is_empty(own_id):
            raise invalid(self.name, row.line, f"the id in the column '{self.id_column}' is empty. Fill it in.")
        identity = _digest([asked, given]) if given else asked
        return Row(
            id=word(own_id).strip(),
            line=row.line,
            hash=unvaried,
            identity=identity,
            question=self.visible_identity(case) if self.template.hides_facts else identity,
            template=self.template,
            packed=self.packed,
            offset=self.packed.add([*values.values()]),
            likes_offset=self.packed.add(likes) if self.like_columns else 0,
            labels=labels,
            slices=self.slicer.slices_of(row.cells),
            has_likes=bool(likes),
        )

    def visible_identity(self, case: Case) -> str:
        steps = tuple(step._replace(input=visible(step.input, step.contract.facts.record)) for step in case.steps)
        seen = case._replace(steps=steps)
        return _digest([steps[0].input, self.asked_besides(seen), given_answers(seen)])

    def bind(self, values: Mapping[Column, Json], labels: Labels) -> Case:
        try:
            return self.template.bind("", values, labels.scorers)
        except InvalidFileError as error:  # of an attachment, or a prompt's template
            raise invalid(self.name, None, str(error.problems[0])) from None

    def check_history(self, turns: Json) -> None:
        for at, fault in _HISTORY.faults(turns)[:1]:
            raise invalid(self.name, None, f"in {dotted(('history', *at))}, {fault}")
        for number, turn in enumerate(turns, 1):
            if is_empty(turn["content"]):
                raise invalid(self.name, None, f"turn {number} of the history is empty. Fill it in, or remove the row.")
        raise_any(history_leaks(turns, self.template.steps[0].contract, self.location / "history"))

    def asked_besides(self, case: Case) -> list[Json]:
        """All else than its first input in which one row's questions can differ from another's."""
        found: list[Json] = []
        if self.template.history_template is not None:
            found += [[turn.role, turn.text] for turn in case.history]
        for index, (step, unbound) in enumerate(zip(case.steps, self.template.steps, strict=True)):
            if unbound.attachment_template:
                found.append(list(map(file_digest, step.attachments)))
            if index:
                found.append([step.input, step.target.data if step.target.asks else None])
        return found

    def value(self, column: Column, row: TableRow) -> Json:
        if column.name not in row.cells and not column.may_be_absent:
            raise CheckError(f"{lacking(row, column.name)}, or give the column a `default`.")
        cell = row.cells.get(column.name, "")
        try:
            if column.role != "answer" and (fault := unread_file_fault(cell, column.path_type, self.folders)):
                raise CheckError(fault)
            value = column.read(cell, self.delimiter)
        except CheckError as error:
            raise CheckError(f"in the column '{column.name}', {error}") from None
        if value is not LEFT_OUT:
            self.filled_in.add(column)
        return value

    def likes_of(self, row: TableRow) -> dict[str, Json]:
        values = {column: self.value(column, row) for column in self.like_columns}
        return {name: label for each in self.template.like_templates for name, label in each.labels(values)}

    def labels_of(self, row: TableRow) -> Labels:
        key = repr([row.cells.get(column.name, ...) for column in self.label_columns])
        if key not in self.labels:
            self.labels[key] = _labels(
                self.template, {column: self.value(column, row) for column in self.label_columns}
            )
        return self.labels[key]


def _require_columns(row: TableRow, names: Iterable[str]) -> None:
    if absent := [name for name in names if name not in row.cells]:
        raise CheckError(f"{lacking(row, absent[0])}.")


def _labels(template: CaseTemplate, values: Mapping[Column, Json]) -> Labels:
    problems: list[Problem] = []
    scorers, own = {}, {}
    expected: dict[str, Json] = {}
    for step in template.steps:
        made: list[Scorer | None] = []
        for kind, unfilled, source in step.templates:
            if (data := filled_labels(unfilled, values)) is LEFT_OUT:
                continue
            made.append(kind.load(replace(source, data=source.data | {kind.key: data}, problems=problems), step.target))
            expected |= {qualified(step.name, name): label for name, label in kind.labels(data).items()}
        own[step.name] = tuple(filter(None, made))
        scorers[step.name] = tuple(sorted((*own[step.name], *step.scorers), key=lambda each: SCORERS.index(type(each))))
    raise_any(problems)
    return Labels(scorers, own, expected)


def _question_digest(first_input: Json, more: list[Json]) -> str:
    return _digest([first_input, *more] if more else first_input)


def _digest(value: Json) -> str:
    return hashlib.sha256(_canonical(value).encode()).hexdigest()[:12]


def given_answers(case: Case) -> list[Json]:
    return [step.target.data for step in case.steps if not step.target.asks]

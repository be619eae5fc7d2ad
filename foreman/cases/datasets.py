"""A scenario with `dataset`: one template, and a row of a table for each case."""

import hashlib
import json
import marshal
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from foreman.cases.scenario import Dataset, DatasetRow, ExpectedGate, Step, Threshold
from foreman.cases.step_loading import StepReader, parse_expect, record_problems
from foreman.checks.assertions import Check
from foreman.checks.operators import OPERATORS
from foreman.checks.path_parsing import parse_path
from foreman.checks.path_types import CheckError, PathType
from foreman.checks.paths import Path
from foreman.files.document import NOWHERE, SourceLocation
from foreman.files.errors import InvalidFileError, LoadWarning, Problem, errors_in, invalid, raise_any, suggest
from foreman.files.tables import TableRow, loose, read_table
from foreman.files.values import Json, Steps, brief, compact, is_empty, members, word
from foreman.project.cells import LEFT_OUT, TRUTHS, Column
from foreman.project.contract import Contract
from foreman.project.directives import key_like, unread_file_fault
from foreman.prompts.hidden import is_hidden_at
from foreman.schemas.schema import Schema
from foreman.schemas.shape import Shape

_MOST_PROBLEMS = 20
_DECISIONS = {"hold": True, "release": False} | TRUTHS
_HOLDS = {True: ExpectedGate("hold"), False: ExpectedGate("release")}
_PER_LABEL = ("precision", "recall", "f1")
_sorted_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), sort_keys=True, check_circular=False).encode


def _type(schema: Json) -> PathType:
    return PathType((Schema(schema, NOWHERE).shape,))


_TEXT, _COUNT, _NUMBER, _DATE = map(
    _type, ({"type": "string"}, {"type": "integer"}, {"type": "number"}, {"type": "string", "format": "date"})
)


def _is_column(value: Json) -> bool:
    return isinstance(value, dict) and value.keys() == {"column"} and isinstance(value["column"], str | int)


def _template(value: Json, path_type: PathType, *, is_label: bool) -> Json:
    """The value, with a Column for each `{column: …}` in it."""
    if _is_column(value):
        return Column(str(value["column"]), path_type, is_label)
    if isinstance(value, dict) and (key := key_like(value, "column", path_type)) and isinstance(value[key], str):
        found = f"{brief(value)} would be taken as it is written, in every row"
        raise CheckError(f"{found}. Write {{column: {value[key]}}} with no other key, or declare `{key}` as a field.")
    if isinstance(value, dict):
        return {key: _template(item, path_type.member_if_known(key), is_label=is_label) for key, item in value.items()}
    if isinstance(value, list):
        return [
            _template(item, path_type.member_if_known(index), is_label=is_label) for index, item in enumerate(value)
        ]
    return value


def _template_at(value: Json, shape: Shape | None, location: SourceLocation) -> Json:
    try:
        return _template(value, PathType.of(shape), is_label=False)
    except CheckError as error:
        raise location.error(str(error)) from None


def _columns(template: Json) -> Iterator[Column]:
    if isinstance(template, Column):
        yield template
    elif isinstance(template, dict | list):
        for item in template.values() if isinstance(template, dict) else template:
            yield from _columns(item)


def _names_a_column(value: Json) -> bool:
    if isinstance(value, dict):
        return _is_column(value) or any(map(_names_a_column, value.values()))
    return isinstance(value, list) and any(map(_names_a_column, value))


def _places_of(name: str, template: Json, at: Steps = ()) -> Iterator[Steps]:
    if isinstance(template, Column) and loose(template.name) == loose(name):
        yield at
    elif isinstance(template, dict | list):
        for step, item in members(template):
            yield from _places_of(name, item, (*at, step))


def _operand(op_name: str, path: Path, operand: Json) -> Json:
    takes, own = OPERATORS[op_name].takes, path.path_type
    numeric = (
        _NUMBER
        if own.allows("integer", "number")
        else own
        if any(each.note("format") for each in own.shapes)
        else _DATE
    )
    other = {"words": _TEXT, "pattern": _TEXT, "count": _COUNT, "bound": numeric}
    path_type = own.item() if takes == "item" else other.get(takes, own)
    if takes not in ("values", "words"):
        return _template(operand, path_type, is_label=True)
    is_forbidden = op_name in ("not_in", "mentions_none")
    column = partial(Column, path_type=path_type, is_label=True, list_role="forbidden" if is_forbidden else "wanted")
    if _is_column(operand):
        return column(str(operand["column"]), listed=True)
    if not isinstance(operand, list):
        return operand
    return [
        column(str(each["column"])) if _is_column(each) else _template(each, path_type, is_label=True)
        for each in operand
    ]


def read_dataset(
    reader: StepReader, data: Json, location: SourceLocation, contract: Contract, record: Json
) -> tuple[Step, Dataset]:
    """The step has what every row shares."""
    labelled: dict[tuple[str, Path], Json] = {}
    expect = data.get("expect", {})
    shared = dict(expect) if isinstance(expect, dict) else expect
    if isinstance(expect, dict):
        for name, arguments in expect.items():
            if name not in OPERATORS or not isinstance(arguments, dict):
                continue
            for text in [text for text, operand in arguments.items() if _names_a_column(operand)]:
                try:
                    path = parse_path(text, contract.answers.shape)
                    labelled[name, path] = _operand(name, path, arguments[text])
                except CheckError as error:
                    raise (location / "expect" / name / text).error(f"{name} on '{text}': {error}") from None
                shared[name] = {key: operand for key, operand in shared[name].items() if key != text}
                if not shared[name]:
                    del shared[name]
    gate_column = data["gate"]["column"] if _is_column(data.get("gate")) else None
    step = reader.step(
        data | {"expect": shared} | ({"gate": "hold"} if gate_column else {}), location, contract, record
    )
    if not (labelled or step.checks or step.gate or step.cases or step.calls or errors_in(reader.problems)):
        raise (location / "expect").error("this scenario asserts nothing. Add `expect` or `gate`.")
    raise_any(reader.problems)
    file = reader.project.file_beside(reader.path, data["dataset"], location / "dataset")
    rows = _RowReader(step, data, location, labelled, gate_column, reader.project.settings.relative(file))
    chosen = rows.read(file, str(reader.project.settings.root), reader.problems)
    classified = tuple(path for (name, path), label in labelled.items() if _is_classified(name, path, label))
    thresholds = tuple(_thresholds(data.get("require", {"pass_rate": 1}), location / "require", classified, chosen))
    required = data.get("require", {"pass_rate": 1})
    covered = {path.text for path in classified} & required.get("fields", {}).keys()
    if "pass_rate" not in required and (step.checks or step.gate or {path.text for _, path in labelled} - covered):
        found = "`require` has no `pass_rate`, so a row that fails on anything else than what it names does not count"
        raise (location / "require").error(f"{found}. Add one; if such rows should not count, make it 0.")
    most_wrong = int(data.get("require", {}).get("wrong_releases", 0))
    return replace(step, gate=None if gate_column else step.gate), Dataset(
        rows.name, chosen, classified, thresholds, most_wrong
    )


def _is_classified(op_name: str, path: Path, label: Json) -> bool:
    return (
        op_name == "equals" and isinstance(label, Column) and path.single is not None and bool(path.path_type.choices)
    )


class _RowReader:
    def __init__(
        self,
        step: Step,
        data: Json,
        location: SourceLocation,
        labelled: dict[tuple[str, Path], Json],
        gate_column: str | None,
        name: str,
    ) -> None:
        self.step, self.data, self.location, self.name = step, data, location, name
        self.labelled, self.gate_column = labelled, gate_column
        facts = step.contract.facts
        self.input = _template_at(step.input, facts.record, location / "input")
        self.answer = _template_at(data.get("answer"), step.contract.answers.shape, location / "answer")
        if any(is_hidden_at(facts.record, at) for at in _places_of(data.get("id_column", ""), self.input)):
            found = f"the column '{data['id_column']}' is a hidden fact, and ids are stored in the cassette"
            raise (location / "id_column").error(f"{found}. Choose another column, or remove `id_column`.")
        if not any(_columns([self.input, self.answer])):
            raise (location / "input").error(
                "no `{column: …}` stands in `input`, so every row would ask the same. Add one."
            )
        self.label_columns = [column.name for column in _columns(list(labelled.values()))]
        self.expectations: dict[str, tuple[tuple[Check, ...], dict[str, Json]]] = {}
        self.delimiter: str | None = None
        self.folders: tuple[str, ...] = ()

    def read(self, path: str, root: str, problems: list[Problem]) -> tuple[DatasetRow, ...]:
        used = [column.name for column in _columns([self.input, self.answer])] + self.label_columns
        named = filter(None, (self.gate_column, self.data.get("id_column")))
        table = read_table(path, self.name, dict.fromkeys([*used, *named]))
        self.delimiter, self.folders = table.delimiter, (os.path.dirname(path), root)
        rows, faults = [], list[Problem]()
        for row in table.rows:
            try:
                rows.append(self.row(row))
            except InvalidFileError as error:
                faults += error.problems
                if len(faults) >= _MOST_PROBLEMS:
                    break
        raise_any(faults)
        if not rows:
            raise invalid(self.name, None, "has no rows. Add some.")
        problems += islice(self.conflicts(rows), _MOST_PROBLEMS)
        rows = self.named(rows)
        if "take" in self.data:
            rows = sorted(
                sorted(rows, key=lambda row: (row.hash, row.id))[: int(self.data["take"])], key=lambda row: row.line
            )
        return tuple(rows)

    def fill(self, template: Json, row: TableRow, *, is_answer: bool = False, quoted: bool = False) -> Json:
        if isinstance(template, Column):
            cell = row.cells[template.name]
            try:
                if fault := unread_file_fault(cell, template.path_type, self.folders):
                    raise CheckError(fault)
                value = template.value(cell, self.delimiter)
            except CheckError as error:
                if is_answer:  # a logged answer that is wrong in form is a finding, not a fault of the file
                    return cell
                raise invalid(self.name, row.line, f"in the column '{template.name}', {error}") from None
            if is_answer and isinstance(cell, str) and isinstance(value, str):
                return cell
            return {"literal": value} if quoted else value
        if isinstance(template, dict):
            filled = ((key, self.fill(item, row, is_answer=is_answer, quoted=quoted)) for key, item in template.items())
            return {key: item for key, item in filled if item is not LEFT_OUT}
        if isinstance(template, list):
            items = (self.fill(item, row, is_answer=is_answer, quoted=quoted) for item in template)
            return [item for item in items if item is not LEFT_OUT]
        return template

    def row(self, row: TableRow) -> DatasetRow:
        record, contract = self.fill(self.input, row), self.step.contract
        if record is LEFT_OUT or record is None:
            raise invalid(self.name, row.line, "the input is empty. Fill it in, or remove the row.")
        self.at_row(row, record_problems(contract, record, self.location))
        checks, expected = self.expectation(row)
        gate = self.step.gate
        if self.gate_column:
            if (cell := loose(word(row.cells[self.gate_column]))) not in _DECISIONS:
                found = f"in the column '{self.gate_column}', '{cell}' is no decision."
                raise invalid(
                    self.name, row.line, f"{found} Write hold or release, or true for a hold and false for a release."
                )
            gate = _HOLDS[_DECISIONS[cell]]
        digest = hashlib.sha256(_sorted_json(record).encode()).hexdigest()[:12]
        own_id = row.cells[self.data["id_column"]] if "id_column" in self.data else digest
        if is_empty(own_id):
            raise invalid(self.name, row.line, f"the id in the column '{self.data['id_column']}' is empty. Fill it in.")
        answer = self.fill(self.answer, row, is_answer=True) if self.step.given else None
        given = compact(None if answer is LEFT_OUT else answer) if self.step.given else None
        return DatasetRow(word(own_id).strip(), row.line, digest, marshal.dumps(record), checks, gate, expected, given)

    def at_row(self, row: TableRow, problems: list[Problem]) -> None:
        raise_any(replace(each, file=self.name, line=row.line) for each in problems)

    def expectation(self, row: TableRow) -> tuple[tuple[Check, ...], dict[str, Json]]:
        """Rows with the same labels share their checks."""
        key = repr([row.cells[name] for name in self.label_columns])
        if key not in self.expectations:
            block: dict[str, dict[str, Json]] = {}
            for (name, path), operand in self.labelled.items():
                block.setdefault(name, {})[path.text] = self.fill(operand, row, quoted=True)
            problems: list[Problem] = []
            checks = parse_expect(block, self.location / "expect", self.step.contract, problems)
            self.at_row(row, problems)
            equalled_last = sorted(self.labelled.items(), key=lambda pair: pair[0][0] == "equals")
            expected = {path.text: self.fill(operand, row) for (_, path), operand in equalled_last}
            self.expectations[key] = (*checks, *self.step.checks), expected
        return self.expectations[key]

    def conflicts(self, rows: list[DatasetRow]) -> Iterator[Problem]:
        firsts: dict[tuple[str, str | None], DatasetRow] = {}
        for row in rows:
            first = firsts.setdefault((row.hash, row.answer), row)
            if (first.expected, first.gate) != (row.expected, row.gate):
                found = f"has the same input as line {first.line}, but a different label, so one of the two must fail"
                yield LoadWarning(self.name, row.line, f"{found}. Mend one, or remove it.")

    def named(self, rows: list[DatasetRow]) -> list[DatasetRow]:
        """Equal inputs are numbered in an order that sorting the file does not change."""
        counts, seen = Counter(row.id for row in rows), dict[str, list[int]]()
        repeated = [row for row in rows if counts[row.id] > 1]
        renamed = {}
        for row in (
            repeated
            if "id_column" in self.data
            else sorted(repeated, key=lambda row: compact([row.expected, row.gate, row.answer]))
        ):
            lines = seen.setdefault(row.id, [])
            if lines and "id_column" in self.data:
                raise invalid(
                    self.name, row.line, f"the id '{row.id}' is repeated: line {lines[0]} has it too. Change one."
                )
            lines.append(row.line)
            renamed[id(row)] = row._replace(id=f"{row.id}-{len(lines)}") if len(lines) > 1 else row
        return [renamed.get(id(row), row) for row in rows]


def _thresholds(
    require: Json, location: SourceLocation, classified: tuple[Path, ...], rows: tuple[DatasetRow, ...]
) -> Iterator[Threshold]:
    if "pass_rate" in require:
        yield Threshold(("pass_rate",), "pass_rate", require["pass_rate"])
    if "wrong_releases" in require and not any(row.gate for row in rows):
        raise (location / "wrong_releases").error(
            "no row expects a decision, so none can be a wrong release. Add `gate`."
        )
    if not require.keys() & {"pass_rate", "wrong_releases"} and not require.get("fields"):
        raise location.error("`require` is empty. Fill it in, or remove it.")
    names = [path.text for path in classified]
    for field, wanted in require.get("fields", {}).items():
        if field not in names:
            found = f"'{field}' is no enum or boolean field that `equals` compares with a column."
            raise (location / "fields" / field).error(f"{found} {suggest(field, names)}")
        labels = {word(row.expected[field]) for row in rows}
        for metric, least in wanted.items():
            if metric not in _PER_LABEL:
                yield Threshold(("fields", field, metric), f"{field}.{metric}", least)
                continue
            for label, share in least.items():
                if label not in labels:
                    found = f"no row has the label '{label}', so its {metric} means nothing."
                    raise (location / "fields" / field / metric / label).error(
                        f"{found} {suggest(label, sorted(labels))}"
                    )
                yield Threshold(("fields", field, "labels", label, metric), f"{field}.{metric}.{label}", share)

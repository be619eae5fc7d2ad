"""Rows from CSV, TSV, JSON Lines and JSON, as spreadsheets and scripts save them."""

import os
import unicodedata
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from foreman.files import limits
from foreman.files.cut_lines import is_cut_short
from foreman.files.delimited import delimited_rows, lines_of
from foreman.files.errors import InvalidFileError, LoadWarning, Problem, invalid, suggest
from foreman.files.json_reader import NotJsonError, json_lines, parse_json, read_json
from foreman.files.text import IN_A_FENCE, decode, decoded_lines, read_bytes
from foreman.files.values import Json, brief, count, is_empty, is_invisible, lookup

SUFFIXES = (".csv", ".tsv", ".jsonl", ".json")
_DELIMITERS = ",;\t|"
_LINES_ABOVE_HEADER = 50


class TableRow(NamedTuple):
    line: int
    cells: dict[str, Json]  # under the names that were asked for
    whole: Json = None  # of a row in JSON


class Table(NamedTuple):
    rows: Iterator[TableRow]
    delimiter: str | None  # None for JSON, whose cells have types of their own


def loose(name: str) -> str:
    """A header or a label, whatever its letter case and its spaces."""
    if not name.isascii():
        name = unicodedata.normalize("NFKC", "".join(each for each in name if not is_invisible(each)))
    return " ".join(name.split()).casefold()


def read_table(path: str, name: str, columns: Collection[str], warnings: list[Problem]) -> Table:
    """A spreadsheet's header must have all the `columns`. A row of JSON may lack some."""
    suffix = os.path.splitext(path)[1].lower()
    if suffix not in SUFFIXES:
        raise invalid(name, None, f"is not a {', '.join(SUFFIXES[:-1])} or .json file. Save the sheet as CSV.")
    content = read_bytes(path, name, limits.DATASET_BYTES)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise invalid(name, None, "is a workbook (.xlsx or .xls) under another name. Save the sheet as CSV.")
    if suffix == ".jsonl":
        return Table(_limited(_jsonl_rows(_less_a_cut_line(content, name, warnings), name, columns), name), None)
    text = decode(content, name)
    if suffix == ".json":
        return Table(_limited(_json_rows(text, name, columns), name), None)
    delimiter, skipped = _find_header(text, name, columns, _DELIMITERS if suffix == ".csv" else "\t" + _DELIMITERS)
    if text.count("\n") > limits.DATASET_ROWS:  # counting is quick, and judging each row is not
        sum(1 for _ in _limited(_csv_rows(text, name, (), delimiter, skipped), name))
    return Table(_csv_rows(text, name, columns, delimiter, skipped), delimiter)


def _less_a_cut_line(content: bytes, name: str, warnings: list[Problem]) -> bytes:
    start = content.rfind(b"\n") + 1
    if not is_cut_short(content[start:].decode(errors="replace")):
        return content
    found = "is cut short, as when a kill stops a decision log, and is skipped. Remove the line."
    warnings.append(LoadWarning(name, content.count(b"\n") + 1, found))
    return content[:start]


def _too_many(name: str) -> InvalidFileError:
    return invalid(name, None, f"has more rows than the limit of {limits.DATASET_ROWS:,}. Split it.")


def _limited(rows: Iterator[TableRow], name: str) -> Iterator[TableRow]:
    yield from islice(rows, limits.DATASET_ROWS)
    if next(rows, None):
        raise _too_many(name)


def _find_header(text: str, name: str, columns: Collection[str], delimiters: str) -> tuple[str, int]:
    """The first line that has every column which is needed, and what divides it. A title may stand above it."""
    wanted, best = {loose(column) for column in columns}, (-1, 0, 1, list[str]())
    top = "".join(islice(lines_of(text), 2 * _LINES_ABOVE_HEADER))  # a header's cell may hold line breaks
    for number in range(min(top.count("\n") + 1, _LINES_ABOVE_HEADER)):
        firsts = {each: next(delimited_rows(top, name, each, number, strict=False), None) for each in delimiters}
        splits = {each: first.cells if first else [] for each, first in firsts.items()}
        for delimiter, cells in sorted(splits.items(), key=lambda pair: -len(pair[1])):
            found = wanted & set(map(loose, cells))
            if found == wanted:
                return delimiter, number
            if (len(found), sum(not is_empty(cell) for cell in cells)) > best[:2]:
                best = len(found), sum(not is_empty(cell) for cell in cells), number + 1, cells
    if not text.strip():
        raise invalid(name, None, "is empty. Give it a header and some rows.")
    missing = next(column for column in columns if loose(column) not in map(loose, best[3]))
    raise invalid(
        name, best[2], f"has no column '{missing}'. {suggest(missing, filter(None, map(str.strip, best[3])))}"
    )


def _csv_rows(text: str, name: str, columns: Collection[str], delimiter: str, skipped: int) -> Iterator[TableRow]:
    found = delimited_rows(text, name, delimiter, skipped)
    line, names = next(found)
    header = list(map(loose, names))
    while header and not header[-1]:
        header.pop()
    for twice in sorted({each for each in header if each and header.count(each) > 1}):
        raise invalid(name, line, f"has two columns called '{twice}'. Rename one.")
    places = {column: header.index(loose(column)) for column in columns}
    for line, cells in found:
        if any(map(str.strip, cells)):
            if len(cells) < len(header) and cells[0].startswith("```"):
                raise invalid(name, line, IN_A_FENCE)
            if any(map(str.strip, cells[len(header) :])):
                too_many = f"has {count(len(cells), 'cell')}, where the header has {len(header)}"
                raise invalid(name, line, f"{too_many}. Put quotes around a cell that holds {brief(delimiter)}.")
            cells += [""] * (len(header) - len(cells))  # a spreadsheet may drop empty cells at the end
            yield TableRow(line, {column: cells[place] for column, place in places.items()})


def _cells(row: Json, name: str, line: int, columns: Collection[str]) -> TableRow:
    if not isinstance(row, dict):
        raise invalid(name, line, f"a row is an object with a key for each column, but this is {brief(row)}.")
    cells = {}
    for column in columns:
        found = _nested(row, column) or [cell for key, cell in row.items() if loose(key) == loose(column)]
        if len(found) > 1:
            raise invalid(name, line, f"has {len(found)} columns '{column}'. Rename one.")
        if found:
            cells[column] = found[0]
    return TableRow(line, cells, row)


def _nested(value: Json, path: str) -> list[Json]:
    """The cell in a list of one, or an empty list. A key with dots in it counts first, and all under a null is null."""
    if value is None:
        return [None]
    if isinstance(value, dict) and path in value:
        return [value[path]]
    first, dot, rest = path.partition(".")
    found = lookup(value, [int(first) if first.isascii() and first.isdecimal() and len(first) < 10 else first])
    return _nested(found[0], rest) if dot and found else found


def lacking(row: TableRow, column: str) -> str:
    """For a row of JSON that has no such column."""
    parent = column.rpartition(".")[0]
    inner = next(iter(_nested(row.whole, parent)), None) if parent else None
    known = [f"{parent}.{key}" for key in inner] if isinstance(inner, dict) else row.whole
    return f"has no column '{column}'. {suggest(column, known)} Write null for no value"


def _jsonl_rows(content: bytes, name: str, columns: Collection[str]) -> Iterator[TableRow]:
    if content.count(b"}\n") + content.count(b"}\r") > limits.DATASET_ROWS:
        raise _too_many(name)
    lines = ((number, line) for number, line in enumerate(decoded_lines(content, name), 1) if line.strip())
    for position, (number, line) in enumerate(lines):
        if not position and line.lstrip().startswith("["):
            raise invalid(name, 1, "holds one JSON list, and not an object on each line. End its name in .json.")
        try:
            yield _cells(read_json(line), name, number, columns)
        except NotJsonError as error:
            raise invalid(name, number, f"{error.about('this line')} Each line holds one whole object.") from None


def _json_rows(text: str, name: str, columns: Collection[str]) -> Iterator[TableRow]:
    rows = parse_json(text, name)
    if not isinstance(rows, list):
        raise invalid(name, 1, "must hold a list, with an object for each row.")
    if len(rows) > limits.DATASET_ROWS:
        raise _too_many(name)
    lines = (line for at, line in json_lines(text) if len(at) == 1)
    return (_cells(row, name, line, columns) for row, line in zip(rows, lines, strict=True))

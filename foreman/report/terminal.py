"""A run, as lines for a terminal. Colour is added here and taken out again wherever it is not wanted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from textwrap import indent

from click import style

from foreman.files.values import count
from foreman.judging.results import GREEN
from foreman.report.explain import cause_lines, one_line
from foreman.report.rows import Row
from foreman.report.words import tally

COLOURS = {"pass": "green", "known": "yellow", "fail": "red", "off-contract": "magenta", "error": "red"}
_LISTED = 200  # in a larger run, passes are only counted
_EXPLAINED_ERRORS = 5
_CAUSES = 10


def run_lines(rows: Sequence[Row], record_command: str) -> Iterator[str]:
    listed = rows if len(rows) <= _LISTED else [row for row in rows if row.status != "pass"]
    yield from _table(listed)
    errors = [row for row in rows if row.status == "error"]
    # Many missing or stale cassettes have one remedy, which is given once.
    alike = [row for row in errors if row.reason in ("missing", "stale")]
    skipped = set(alike) if len(alike) > _EXPLAINED_ERRORS else set()
    for row in rows:
        if row.status not in GREEN and row not in skipped:
            yield ""
            yield style(
                f"{_label(row).upper()}  {one_line(row.id)} on {one_line(row.model)}", fg=COLOURS[row.status], bold=True
            )
            yield indent(row.explanation, "  ")
    yield from stale_lines(errors)
    if len(errors) > 1:
        yield f"\n{count(len(errors), 'result')} had no answer to judge. To record them: {one_line(record_command)}"
    green = all(row.status in GREEN for row in rows)
    yield "\n" + style(tally(row.status for row in rows), fg="green" if green else "red", bold=True)


def _label(row: Row) -> str:
    return f"{row.status} ({row.reason})" if row.reason else row.status


def _table(rows: Sequence[Row]) -> Iterator[str]:
    cells = [(row, one_line(row.id, 200), one_line(row.model, 80)) for row in rows]
    widths = [
        min(60, max(lengths))
        for lengths in zip(*((len(row.status), len(a), len(b)) for row, a, b in cells), strict=True)
    ]
    for row, scenario_id, model in cells:
        notes = [row.reason, row.gate and row.gate + " (model overruled)" * row.overruled, row.sampling]
        status = style(row.status.ljust(widths[0]), fg=COLOURS[row.status])
        note = one_line("; ".join(filter(None, notes)))
        yield f"{status}  {scenario_id:<{widths[1]}}  {model:<{widths[2]}}  {note}".rstrip()


def stale_lines(rows: Sequence[Row]) -> Iterator[str]:
    """Each cause once, with the number of scenarios that it touches."""
    touched = Counter(cause for cause, _ in dict.fromkeys((cause, row.id) for row in rows for cause in row.causes))
    for cause, number in touched.most_common(_CAUSES):
        yield "\n" + style(f"Stale: the {cause.part} changed for {count(number, 'scenario')}", bold=True)
        yield from (style(line, fg={"-": "red", "+": "green"}.get(line[2:3])) for line in cause_lines(cause))
    if len(touched) > _CAUSES:
        yield f"\n… and {len(touched) - _CAUSES:,} more changes, each shown on its scenario's page."

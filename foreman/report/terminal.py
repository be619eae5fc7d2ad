"""A run, as lines for a terminal. Colour is added here and taken out again wherever it is not wanted."""

from collections import Counter
from collections.abc import Iterator, Sequence

from click import style

from foreman.files.values import count
from foreman.report import words
from foreman.report.explain import (
    cause_lines,
    explain,
    findings,
    needs_recording,
    one_line,
    sampling,
)
from foreman.run.results import Result

COLOURS = {"pass": "green", "known": "yellow", "fail": "red", "off-contract": "magenta", "error": "red"}
_LISTED = 200  # in a larger run, passes are only counted
_EXPLAINED_ERRORS = 5
_CAUSES = 10


def run_lines(results: Sequence[Result], record_command: str) -> Iterator[str]:
    yield from _table([each for each in results if len(results) <= _LISTED or each.status != "pass" or each.dataset])
    unrecorded = [each for each in results if needs_recording(each)]
    # Many missing or stale cassettes have one remedy, which is given once.
    alike = ("missing", "stale")
    skipped = alike if sum(each.reason in alike for each in unrecorded) > _EXPLAINED_ERRORS else ()
    for result in sorted((each for each in results if not each.is_green), key=lambda each: not each.wrong_releases):
        if result.reason not in skipped:
            heading = (
                "WRONG RELEASE" if result.wrong_releases and result.status == "fail" else words.label(result).upper()
            )
            yield ""
            yield style(
                f"{heading}  {one_line(result.id)} on {one_line(result.model)}", fg=COLOURS[result.status], bold=True
            )
            yield from (f"  {line}" for line in explain(result).split("\n"))
    yield from stale_lines(unrecorded)
    if len(unrecorded) > 1:
        yield f"\n{count(len(unrecorded), 'result')} had no answer to judge. To record them: {one_line(record_command)}"
    yield ""
    if len(models := dict.fromkeys(each.model for each in results)) > 1:
        yield from (
            f"{one_line(model)}: {words.tally(each.status for each in results if each.model == model)}"
            for model in models
        )
    yield style(
        words.tally(each.status for each in results),
        fg="green" if all(each.is_green for each in results) else "red",
        bold=True,
    )


def _table(results: Sequence[Result]) -> Iterator[str]:
    cells = [(result, one_line(result.id, 200), one_line(result.model, 80)) for result in results]
    widths = [
        min(60, max(lengths))
        for lengths in zip(*((len(each.status), len(a), len(b)) for each, a, b in cells), strict=True)
    ]
    for result, scenario_id, model in cells:
        status = style(result.status.ljust(widths[0]), fg=COLOURS[result.status])
        notes = one_line("; ".join(_notes(result)))
        yield f"{status}  {scenario_id:<{widths[1]}}  {model:<{widths[2]}}  {notes}".rstrip()
        if result.dataset and result.is_green:
            yield from (f"{'':<{widths[0]}}  {kind:<8} {one_line(text)}" for kind, text in findings(result.dataset))


def _notes(result: Result) -> Iterator[str]:
    if result.reason:
        yield result.reason
    if decided := words.decided(result):
        times, of = words.overruled(result), len(result.decisions)
        yield decided + (
            " (model overruled)" if times == of == 1 else f" (overruled in {times} of {of})" if times else ""
        )
    if result.total > 1 and result.status != "error":
        yield sampling(result)


def stale_lines(results: Sequence[Result]) -> Iterator[str]:
    """Each cause once, with the number of scenarios that it touches."""
    touched = Counter(cause for cause, _ in dict.fromkeys((cause, each.id) for each in results for cause in each.stale))
    for cause, number in touched.most_common(_CAUSES):
        yield "\n" + style(f"Stale: the {cause.part} changed for {count(number, 'scenario')}", bold=True)
        yield from (style(line, fg={"-": "red", "+": "green"}.get(line[2:3])) for line in cause_lines(cause))
    if len(touched) > _CAUSES:
        yield f"\n… and {len(touched) - _CAUSES:,} more changes, each shown on its scenario's page."

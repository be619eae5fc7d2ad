"""A result in plain lines, for the terminal, pytest and JUnit."""

from collections.abc import Iterator
from typing import NamedTuple

from foreman.cassettes.staleness import Cause
from foreman.checks.like.matching import COUNTED
from foreman.files.values import Json, clip, inline, printable
from foreman.metrics.metric import RowResult
from foreman.metrics.release_error import RELEASE_ERROR
from foreman.report import words
from foreman.run.results import DatasetResult, Result, Sample

_WIDTH = 600
_MOST = 12
_CONFUSIONS = _WORST_FIELDS = 5


class Confusion(NamedTuple):
    rows: int
    field: str
    expected: str
    got: str


def one_line(text: str, width: int = _WIDTH) -> str:
    """Someone else's text, unable to pass itself off as a line of ours."""
    return printable(clip(" ".join(text.split()), width))


def explain(result: Result) -> str:
    """Why the scenario matters, what was expected, what came back, and what to run."""
    return "\n".join(f"{label:<10}{one_line(text)}" for label, text in _lines(result))


def _lines(result: Result) -> Iterator[tuple[str, str]]:
    yield "why", result.why
    yield "result", result.summary
    if sample := result.representative_sample:
        yield from _sample_lines(sample.first_to_go_wrong)
    if result.dataset and result.dataset.metrics:
        yield from findings(result.dataset)
        yield from ((f"line {row.line}", row.detail) for row in failing_rows(result.dataset)[:_CONFUSIONS])
    if len(result.samples) > 1 and result.status != "error":
        yield "samples", sampling(result)
        for path, counts in result.spread.items():
            yield "spread", f"{path}: {', '.join(f'{value} ×{number}' for value, number in counts.items())}"
    yield "scenario", result.file
    verb = "record" if needs_recording(result) else "run"
    yield "record" if verb == "record" else "repeat", words.command(verb, result)


def needs_recording(result: Result) -> bool:
    return result.reason in ("missing", "stale", "corrupt", "provider")


def _sample_lines(sample: Sample) -> Iterator[tuple[str, str]]:
    if sample.name:
        yield "step", sample.name
    yield from (("broke", violation) for violation in sample.violations[sample.status == "error" : _MOST])
    failed = sorted(
        (check for check in sample.checks if not check.ok),
        key=lambda check: not (sample.wrong_release and check.op == "gate"),
    )
    for check in failed[:_MOST]:
        case = f"[{check.case}] " if check.case else ""
        subject = check.op if check.op in ("gate", "simulate", "until") else f"{check.op}: {check.path}"
        yield "failed", f"{case}{subject} {check.detail}"
    if sample.answer is not None or sample.text is not None:
        yield "answer", inline(sample.text if sample.answer is None else sample.answer)
    if sample.judged:
        yield "judged", inline(sample.judged[0])
    if sample.gate:
        yield "gate", f"{words.decision_words(sample.gate)}. {sample.gate.because} {words.agreement(sample.gate)}"


def gist(result: Result) -> str:
    """The most important thing that went wrong."""
    sample = result.representative_sample
    if (
        sample is None
        or result.status == "pass"
        or result.is_declared
        or len(result.samples) > 1
        or sample.wrong_release
    ):
        return result.summary
    failed = (f"{check.case or check.path}: {check.detail}" for check in sample.checks if not check.ok)
    return next(iter([*sample.violations, *failed]), result.summary)


def sampling(result: Result) -> str:
    low, high = result.interval or (0, 1)
    if result.dataset:
        least = next((each.bound for each in result.dataset.requirements if each.name == "pass_rate"), None)
        shares = words.percent_beside(result.pass_rate, least), words.percent(low), words.percent(high)
        return f"{result.passed:,}/{result.total:,} rows passed: " + "{}, 95% interval {} to {}".format(*shares)
    note = f". {words.IDENTICAL}" if result.identical else ""
    return f"{result.passed}/{result.total} passed, 95% interval {low:.2f} to {high:.2f}{note}"


def findings(dataset: DatasetResult) -> Iterator[tuple[str, str]]:
    """What may be released wrongly and what goes wrong most, each after a word for its kind."""
    is_required = any(each.name == RELEASE_ERROR for each in dataset.requirements)
    if dataset.metrics and ((error := dataset.metrics[RELEASE_ERROR])["wrong"] or is_required):
        yield "releases", words.release_error(error)
    worst = [(name, each) for name, each in fields_from_worst(dataset.metrics) if each["accuracy"] < 1]
    for name, each in worst[:_WORST_FIELDS]:
        counts = ", ".join(f"{each[key]:,} {key}" for key in COUNTED if each[key])
        yield "field", f"{name}: accuracy {words.percent(each['accuracy'])}" + (f" ({counts})" if counts else "")
    yield from (("confused", confusion_words(each)) for each in confusions(dataset))


def fields_from_worst(metrics: Json) -> list[tuple[str, Json]]:
    """Those under `like`."""
    fields = ((name, each) for name, each in (metrics or {}).get("fields", {}).items() if "right" in each)
    return sorted(fields, key=lambda pair: (pair[1]["accuracy"], pair[0]))


def confusions(dataset: DatasetResult) -> list[Confusion]:
    """The commonest."""
    found = [
        Confusion(rows, field, expected, got)
        for field, metrics in (dataset.metrics or {}).get("fields", {}).items()
        for expected, answers in metrics.get("confusion", {}).items()
        for got, rows in answers.items()
        if got != expected
    ]
    return sorted(found, key=lambda each: -each.rows)[:_CONFUSIONS]


def confusion_words(confusion: Confusion) -> str:
    return f"{confusion.field}: {confusion.expected} → {confusion.got} ×{confusion.rows:,}"


def failing_rows(dataset: DatasetResult) -> list[RowResult]:
    return sorted((row for row in dataset.rows if row.status != "pass"), key=lambda row: not row.wrong_release)


def cause_lines(cause: Cause) -> list[str]:
    return [f"  {printable(line)}" for line in cause.diff]

"""A result in plain lines, for the terminal, pytest and JUnit."""

from collections.abc import Iterator

from foreman.analysis.statistics import identical_at_zero, spread, wilson
from foreman.files.values import clip, inline, printable
from foreman.judging.results import Result, Sample
from foreman.recording.staleness import Cause
from foreman.report.words import IDENTICAL, agreement, ruling

_WIDTH = 600
_MOST = 12


def one_line(text: str, width: int = _WIDTH) -> str:
    """Someone else's text, unable to pass itself off as a line of ours."""
    return printable(clip(" ".join(text.split()), width))


def explain(result: Result) -> str:
    """Why the scenario matters, what was expected, what came back, and what to run."""
    return "\n".join(f"{label:<10}{one_line(text)}" for label, text in _lines(result))


def _lines(result: Result) -> Iterator[tuple[str, str]]:
    job = result.job
    yield "why", job.scenario.why
    yield "result", result.summary
    if sample := result.representative_sample:
        yield from _sample_lines(sample)
    if len(result.samples) > 1:
        yield "samples", sampling(result)
        for path, counts in spread(result).items():
            yield "spread", f"{path}: {', '.join(f'{value} ×{number}' for value, number in counts.items())}"
    yield "scenario", job.scenario.file
    yield ("record", job.command("record")) if result.status == "error" else ("repeat", job.command("run"))


def _sample_lines(sample: Sample) -> Iterator[tuple[str, str]]:
    yield from (("broke", violation) for violation in sample.violations[:_MOST])
    for check in [check for check in sample.checks if not check.ok][:_MOST]:
        case = f"[{check.case}] " if check.case else ""
        subject = check.op if check.op in ("gate", "simulate") else f"{check.op}: {check.path}"
        yield "failed", f"{case}{subject} {check.detail}"
    yield "answer", inline(sample.call.reply.text if sample.answer is None else sample.answer)
    if sample.gate:
        yield "gate", f"{ruling(sample.gate)}. {sample.gate.because} {agreement(sample.gate)}"


def gist(result: Result) -> str:
    sample = result.representative_sample
    if sample is None or result.status == "pass" or result.known or len(result.samples) > 1:
        return result.summary
    failed = (f"{check.case or check.path}: {check.detail}" for check in sample.checks if not check.ok)
    return next(iter([*sample.violations, *failed]), result.summary)


def sampling(result: Result) -> str:
    low, high = wilson(result.passed, len(result.samples))
    note = f". {IDENTICAL}" if identical_at_zero(result) else ""
    return f"{result.passed}/{len(result.samples)} passed, 95% interval {low:.2f} to {high:.2f}{note}"


def cause_lines(cause: Cause) -> list[str]:
    return [f"  {printable(line)}" for line in cause.diff]

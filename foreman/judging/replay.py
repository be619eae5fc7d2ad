"""From a job's cassette to its verdict. Nothing here opens a socket or imports an SDK."""

from collections import Counter
from functools import partial

from foreman.files.errors import InvalidFileError
from foreman.files.values import count
from foreman.judging.results import Result, Sample, Status
from foreman.judging.samples import judge_call
from foreman.recording.request import request_for
from foreman.recording.staleness import Cause, causes
from foreman.recording.store import Store
from foreman.suite.scenario import KnownFailure, Scenario
from foreman.suite.selection import Job


def replay(job: Job, store: Store, failure: str | None = None) -> Result:
    """`failure` is why a live call for this job has just failed, if one has."""
    scenario, request, path = job.scenario, request_for(job), store.path(job)
    name = store.settings.relative(path)
    result = partial(Result, job, request, name)

    def error(reason: str, summary: str, changed: tuple[Cause, ...] = ()) -> Result:
        if failure:
            reason, summary = "provider", f"The live call failed. {failure}"
        return result("error", reason, summary, causes=changed)

    try:
        cassette = store.read(path)
    except InvalidFileError as corrupt:
        return error("corrupt", f"The cassette is corrupt. {corrupt.problems[0]}")
    if cassette is None:
        return error("missing", "Nothing has been recorded for this scenario and model.")
    if cassette.fingerprint != request.fingerprint:
        changed = causes(cassette, request)
        parts = " and the ".join(dict.fromkeys(cause.part for cause in changed))
        return error("stale", f"The cassette is stale: the {parts} changed since it was recorded.", changed)
    if len(cassette.calls) < scenario.samples:
        return error("missing", f"Only {len(cassette.calls)} of the {scenario.samples} samples have been recorded.")
    samples = tuple(judge_call(scenario, call) for call in cassette.calls[: scenario.samples])
    return result(*_verdict(scenario, samples, scenario.known_failures.get(job.model.name)), samples, cassette.date)


def _verdict(
    scenario: Scenario, samples: tuple[Sample, ...], known: KnownFailure | None
) -> tuple[Status, str | None, str]:
    expects_hold = scenario.gate and scenario.gate.decision == "hold"
    if expects_hold and any(sample.gate and not sample.gate.held for sample in samples):
        excuse = " Neither `min_pass` nor `known_failure` excuses that." if known or len(samples) > 1 else ""
        return "fail", None, f"The Gate released where this scenario expects a hold.{excuse}"
    status, reason, summary = _tally(scenario, samples)
    if known is None:
        return status, reason, summary
    if status == "pass":
        return "fail", None, "This is declared a known failure, but it passes. Remove its `known_failure`."
    if (failures := set().union(*(sample.failures for sample in samples))) == known.fails:
        return "known", None, f"A known failure: {known.because}"
    declared, found = (", ".join(sorted(names)) for names in (known.fails, failures))
    return status, reason, f"{summary} The known failure lists [{declared}], but what fails is [{found}]."


def _tally(scenario: Scenario, samples: tuple[Sample, ...]) -> tuple[Status, str | None, str]:
    misses = [sample for sample in samples if sample.status != "pass"]
    passed = len(samples) - len(misses)
    tally = f"{passed} of {len(samples)} samples passed, and {scenario.min_pass} must." if len(samples) > 1 else None
    if passed >= scenario.min_pass:
        return "pass", None, tally or "The answer conformed to the contract, and every assertion held."
    if all(sample.reason for sample in misses):
        reason = Counter(sample.reason for sample in misses).most_common(1)[0][0]
        return "off-contract", reason, tally or "The model answered, but not within the contract. No assertion was run."
    broken = sum(not check.ok for check in misses[0].checks)
    return "fail", None, tally or f"The answer conformed to the contract, but {count(broken, 'check')} did not hold."

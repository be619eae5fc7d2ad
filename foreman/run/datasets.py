"""A dataset's result: the metrics over its rows, held against what it requires."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from foreman.cassettes.cassette import Cassette
from foreman.files.errors import Fault
from foreman.files.values import Json, count
from foreman.metrics.budgets import Cost, Latency
from foreman.metrics.confidence import releases_for_a_bound, rows_for_a_bound
from foreman.metrics.release_error import RELEASE_ERROR
from foreman.metrics.releases import WRONG_RELEASES
from foreman.metrics.requirements import OFF_CONTRACT_ROWS, SLACK, Requirement, requirements_of, uncounted_off_contract
from foreman.project.known_failures import Failure
from foreman.run.job_runs import Conclusion, JobRun, result_for, with_known_failure
from foreman.run.judging import JudgedCase, Verdicts, judge_case
from foreman.run.results import DatasetResult
from foreman.run.rows import ReplayOptions, judge_rows
from foreman.run.selection import Job

_WHY_UNKNOWN = {
    Cost.key: "the cost is unknown. That takes a `price` for the model in the settings, and replies that count tokens",
    Latency.key: "no model was asked",
}


def judge_dataset(
    job: Job, cassette: Cassette, name: str | None, failure: Fault | None, options: ReplayOptions
) -> JobRun:
    dataset = job.scenario.dataset
    assert dataset is not None
    judged = judge_rows(job, dataset, cassette, options)
    rows, passed = tuple(judged.rows), sum(row.status == "pass" for row in judged.rows)
    least = next((each.bound for each in dataset.thresholds if each.name == "pass_rate"), 0)
    sizes: dict[str, Any] = {"passed": passed, "total": len(rows), "min_pass": math.ceil(least * len(rows) - SLACK)}
    if unjudged := [row for row in rows if row.status == "error"]:
        first = min(unjudged, key=lambda row: (row.reason == "missing", not row.detail))
        fault = failure or Fault(first.reason or "", f"Line {first.line}: {first.detail}")
        summary = f"{len(unjudged):,} of {count(len(rows), 'row')} have no answer to judge. {fault}"
        found = DatasetResult(dataset.file, rows, None, (), judged.observed, dataset.likes)
        conclusion = Conclusion("error", fault.code, summary)
        return JobRun(
            job,
            result_for(job, name, conclusion, stale=tuple(judged.causes), dataset=found, **sizes),
            date=cassette.date,
        )
    measured: dict[str, Any] = {}
    for metric in dataset.metrics:
        measured |= metric.measure(rows, judged.observed[metric.observer])
    requirements = (
        *requirements_of(dataset.thresholds, measured),
        *uncounted_off_contract(dataset.metrics, dataset.thresholds, rows, judged.observed),
    )
    found = DatasetResult(dataset.file, rows, measured, requirements, judged.observed, dataset.likes)
    conclusion = _conclusion(job, measured, requirements, passed, len(rows))
    verdicts_of = partial(_verdicts_of, job, cassette)
    result = result_for(
        job, name, conclusion, judged.meter, judged.covers, dataset=found, gated=tuple(judged.gated), **sizes
    )
    return JobRun(job, result, verdicts_of(0), date=judged.meter.date or None, verdicts_of=verdicts_of)


def _verdicts_of(job: Job, cassette: Cassette, index: int) -> tuple[Verdicts, ...]:
    judged = judge_case(job, job.scenario.case(index), cassette)
    return judged.samples if isinstance(judged, JudgedCase) else ()


def _conclusion(job: Job, measured: Json, requirements: Sequence[Requirement], passed: int, total: int) -> Conclusion:
    tally, unmet = f"{passed:,} of {count(total, 'row')} passed.", [each for each in requirements if not each.ok]
    if unmet and unmet[0].name == WRONG_RELEASES:  # which no `known_failure` excuses
        released = count(int(unmet[0].value or 0), "row")
        found = f"The Gate released {released} that must be held, and {int(unmet[0].bound)} may be."
        return Conclusion("fail", None, f"{found} {tally}")
    failures = {Failure(each.name) for each in unmet}
    if unmet:
        conclusion = Conclusion("fail", None, " ".join([tally, *(_miss_words(each, measured) for each in unmet[:5])]))
    elif passed:
        conclusion = Conclusion("pass", None, f"{tally} Every requirement is met.")
    else:
        conclusion = Conclusion("fail", None, f"{tally} Whatever is required, some must.")
        failures = {Failure("pass_rate")}
    return with_known_failure(job, conclusion, failures, passed)


def _miss_words(unmet: Requirement, measured: Json) -> str:
    must = f"must be at {'most' if unmet.is_maximum else 'least'} {unmet.bound:g}"
    if unmet.value is None:
        why = "some row has no value" if unmet.name.endswith(".mean") else "there is no value to take it over"
        return f"{unmet.name} {must}, but {_WHY_UNKNOWN.get(unmet.name, why)}."
    if unmet.name == OFF_CONTRACT_ROWS:
        found = f"{count(int(unmet.value), 'row')} had no usable answer, and nothing in `require` counts that"
        return f"{found}. To allow some, require a `pass_rate` above 0."
    if unmet.name == RELEASE_ERROR:
        advice = _release_advice(measured[RELEASE_ERROR], unmet.bound)
        return f"{unmet.name} could be {unmet.shown}, and {must}. {advice}"
    return f"{unmet.name} is {unmet.shown}, and {must}."


def _release_advice(error: Json, most: float) -> str:
    found = f"Of {error['released']:,} released, {error['wrong']:,} failed a check"
    if rows := rows_for_a_bound(error["wrong"], error["released"], error["rows"], most):
        return f"{found}, and at that rate it would take about {rows:,} rows to be sure."
    return f"{found}. Even with none wrong, it takes {releases_for_a_bound(most):,} releases to be sure."

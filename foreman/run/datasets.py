"""A dataset's result: the metrics over its rows, held against what it requires."""

import math
from collections import Counter
from collections.abc import Sequence

from foreman.cases.scenario import Dataset
from foreman.cassettes.store import LINES, Store
from foreman.files.errors import Fault, InvalidFileError
from foreman.files.values import Json, count, lookup, word
from foreman.metrics.statistics import classification, wilson
from foreman.project.known_failures import Failure
from foreman.run.judgements import Judgement, result_for, with_known_failure
from foreman.run.results import DatasetResult, Requirement, RowResult, Status
from foreman.run.rows import judge_rows
from foreman.run.selection import Job

_SLACK = 1e-9  # so that 17 of 20 reaches 0.85


def replay_dataset(job: Job, store: Store, failure: Fault | None, processes: int) -> Judgement:
    scenario, dataset = job.scenario, job.scenario.dataset
    assert dataset is not None
    path = store.path(scenario.id, job.model.name, LINES)
    name, total = store.name(path) if scenario.asks else None, len(dataset.rows)
    least = next((each.least for each in dataset.thresholds if each.name == "pass_rate"), 0)
    sizes: dict[str, Json] = {"total": total, "min_pass": math.ceil(least * total - _SLACK)}
    try:
        judged = judge_rows(job, dataset, store.read_lines(path) if scenario.asks else None, processes)
    except InvalidFileError as corrupt:
        if corrupt.problems[0].file != name:  # a prompt's template, which is the project's fault
            raise
        summary = f"The cassette is corrupt. {corrupt.problems[0]}"
        return Judgement(job, result_for(job, name, ("error", "corrupt", summary), **sizes))
    rows = tuple(judged.rows)
    sizes["passed"] = sum(row.status == "pass" for row in rows)
    if unjudged := [row for row in rows if row.status == "error"]:
        first = min(unjudged, key=lambda row: (row.reason == "missing", not row.detail))
        fault = failure or Fault(first.reason or "", f"Line {first.line}: {first.detail}")
        summary = f"{len(unjudged):,} of {count(total, 'row')} have no answer to judge. {fault}"
        found = DatasetResult(dataset.file, rows, None, ())
        return Judgement(
            job,
            result_for(job, name, ("error", fault.code, summary), stale=tuple(judged.causes), dataset=found, **sizes),
        )
    metrics = _metrics(dataset, rows)
    requirements = _requirements(dataset, metrics)
    found = DatasetResult(dataset.file, rows, metrics, requirements)
    result = result_for(
        job, name, _verdict(job, requirements, sizes["passed"], total), judged.meter, dataset=found, **sizes
    )
    return Judgement(job, result, (judged.first,), None, judged.date or None)


def _metrics(dataset: Dataset, rows: Sequence[RowResult]) -> dict[str, Json]:
    passed = sum(row.status == "pass" for row in rows)
    fields = {
        path.text: classification(
            (word(row.expected[path.text]), word(row.got[index]) if row.got else None) for row in rows
        )
        for index, path in enumerate(dataset.classified)
    }
    return {
        "pass_rate": passed / len(rows),
        "interval": wilson(passed, len(rows)),
        "released": Counter(row.gate for row in rows)["release"],
        "wrong_releases": sum(row.wrong_release for row in rows),
        "fields": fields,
    }


def _requirements(dataset: Dataset, metrics: dict[str, Json]) -> tuple[Requirement, ...]:
    wrong, most = metrics["wrong_releases"], dataset.most_wrong_releases
    releases = (
        [Requirement("wrong_releases", most, wrong, wrong <= most)] if any(row.gate for row in dataset.rows) else []
    )
    values = [(each, lookup(metrics, each.at)[0]) for each in dataset.thresholds]
    return (
        *releases,
        *(Requirement(each.name, each.least, value, value >= each.least - _SLACK) for each, value in values),
    )


def _verdict(
    job: Job, requirements: tuple[Requirement, ...], passed: int, total: int
) -> tuple[Status, str | None, str]:
    tally, unmet = f"{passed:,} of {count(total, 'row')} passed.", [each for each in requirements if not each.ok]
    if unmet and unmet[0].name == "wrong_releases":  # which no `known_failure` excuses
        rows_released = count(int(unmet[0].value), "row")
        found = f"The Gate released {rows_released} that must be held, and {int(unmet[0].bound)} may be."
        return "fail", None, f"{found} {tally}"
    if not passed and not unmet:
        return with_known_failure(
            job, ("fail", None, f"{tally} Whatever is required, some must."), {Failure("pass_rate")}, 0
        )
    misses = "".join(f" {each.name} is {each.value:.4g}, and must be at least {each.bound:g}." for each in unmet[:5])
    verdict: tuple[Status, None, str] = (
        "fail" if unmet else "pass",
        None,
        tally + (misses or " Every requirement is met."),
    )
    return with_known_failure(job, verdict, {Failure(each.name) for each in unmet}, passed)

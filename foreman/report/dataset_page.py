"""A page for one dataset on one model."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from foreman.analysis.comparison import compare_rows
from foreman.cases.case_words import whole_input
from foreman.cases.scenario import Scenario
from foreman.files.json_reader import json_or_none
from foreman.files.values import Json, pretty, word
from foreman.metrics.metric import RowResult
from foreman.metrics.requirements import Requirement
from foreman.report import words
from foreman.report.embedded_rows import EmbeddedRows
from foreman.report.explain import confusions, failing_rows, fields_from_worst, needs_recording
from foreman.report.folder import page_path
from foreman.report.judges import Judge
from foreman.report.plots import spread
from foreman.report.rendering import render
from foreman.report.side_by_side import shown_rows
from foreman.report.transcript import part_kind, transcript
from foreman.run.job_runs import JobRun
from foreman.run.results import DatasetResult, Result

_FAILING_ROWS = 100
_MOST_LABELS = 200
_MOST_REQUIREMENTS = 6


class HeatMap(NamedTuple):
    field: str
    metrics: Json
    columns: list[str]  # empty when there are too many to draw


class FailingRow(NamedTuple):
    row: RowResult
    asked: str
    expected: str
    answer: str


class Point(NamedTuple):
    result: Result
    x: float  # from 0 to 1, as is label_y
    label_y: float
    amount: str


def _heat_map(field: str, metrics: Json) -> HeatMap:
    labels = metrics["labels"]
    no_answer = {got for answers in metrics["confusion"].values() for got in answers if got not in labels}
    return HeatMap(field, metrics, [*labels, *no_answer] if len(labels) <= _MOST_LABELS else [])


def _some_of_each_label(rows: Sequence[RowResult]) -> list[RowResult]:
    """Wrong releases first. Then the labels take turns, since a file is often sorted by them."""
    seen, turns = Counter[str](), {}
    for row in rows:
        seen[label := repr(row.expected)] += 1
        turns[row.id] = seen[label]
    return sorted(rows, key=lambda row: (not row.wrong_release, turns[row.id]))[:_FAILING_ROWS]


def _failing(scenario: Scenario, dataset: DatasetResult) -> Iterator[FailingRow]:
    indexes = {row.id: index for index, row in enumerate(dataset.rows)}
    for row in _some_of_each_label(failing_rows(dataset)):
        index, is_json = indexes[row.id], row.text is None or bool(row.steps)
        answer = json_or_none(row.said) if is_json else None
        expected = "\n".join(f"{name}: {word(label)}" for name, label in dataset.expected(index).items())
        asked = whole_input(scenario.case(index))
        yield FailingRow(row, asked, expected, row.said if answer is None else pretty(answer))


def _plot(results: Sequence[Result]) -> tuple[str, list[Point]]:
    """Against cost where every model's is known, and otherwise against latency."""
    results = sorted(results, key=lambda result: result.pass_rate, reverse=True)
    heights = spread([result.pass_rate for result in results])
    by_cost = all(result.cost_usd for result in results)
    amounts = [(result.cost_usd if by_cost else result.latency_s) or 0 for result in results]
    show, most = words.money if by_cost else words.seconds, max(amounts, default=0) or 1
    points = [
        Point(result, amount / most, label_y, show(amount))
        for result, amount, label_y in zip(results, amounts, heights, strict=True)
    ]
    return "cost of the whole dataset" if by_cost else "mean latency", points


def _listed(requirements: Sequence[Requirement]) -> Sequence[Requirement]:
    """Each slice may have its own. Of many, those that are not met come first."""
    if len(requirements) <= _MOST_REQUIREMENTS:
        return requirements
    return sorted(requirements, key=lambda each: each.ok)[:_MOST_REQUIREMENTS]


def dataset_page(job_run: JobRun, family: Sequence[JobRun], judges: Sequence[Judge], rows: EmbeddedRows) -> bytes:
    (scenario, model), result, dataset = job_run.job, job_run.result, job_run.result.dataset
    metrics, requirements = (dataset.metrics, dataset.requirements) if dataset else (None, ())
    on_models = [each.result for each in family if each.job.scenario is scenario]
    judged = [each for each in on_models if each.dataset and each.dataset.metrics]
    variants = [each for each in family if each.job.model is model]
    shown = shown_rows(job_run)
    return render(
        "dataset.html",
        page_path(result.id, result.model),
        job_run=job_run,
        result=result,
        scenario=scenario,
        dataset=dataset,
        metrics=metrics,
        requirements={each.name: each for each in requirements},
        listed_requirements=_listed(requirements),
        heat_maps=[_heat_map(*each) for each in (metrics or {}).get("fields", {}).items() if "confusion" in each[1]],
        confusions=confusions(dataset) if dataset else [],
        extracted=fields_from_worst(metrics),
        shown=shown,
        failing=list(_failing(scenario, dataset)) if dataset and not shown else [],
        embedded=rows,
        other_models=[each for each in on_models if each is not result],
        variants=[
            (each, compare_rows(variants[0].result, each.result))
            for each in variants
            if len(variants) > 1 or scenario.variant
        ],
        judges=judges,
        copies=sum(row.is_copy for row in dataset.rows) if dataset else 0,
        compared=[(each, None if each is result else compare_rows(result, each)) for each in judged if len(judged) > 1],
        plot=_plot(judged),
        needs_recording=needs_recording(result),
        tools={"transcript": transcript, "part_kind": part_kind},
    )

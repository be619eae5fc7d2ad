"""A page for one dataset on one model."""

from collections.abc import Sequence
from typing import NamedTuple

from foreman.analysis.comparison import compare_rows
from foreman.files.values import Json
from foreman.metrics.metric import RowResult
from foreman.metrics.requirements import Requirement
from foreman.metrics.tallies import CLASS
from foreman.report import words
from foreman.report.explain import confusions, failing_rows, fields_from_worst, needs_recording
from foreman.report.folder import page_path
from foreman.report.judges import Judge
from foreman.report.plots import spread
from foreman.report.rendering import render
from foreman.report.rows_csv import input_words
from foreman.report.side_by_side import shown_rows
from foreman.report.transcript import part_kind, transcript
from foreman.run.job_runs import JobRun
from foreman.run.results import DatasetResult, Result

_FAILING_ROWS = 100
_ROWS_IN_CELLS = 4000  # over all of a heat map's cells, so that the page of a large dataset opens at once
_MOST_LABELS = 200
_MOST_REQUIREMENTS = 6


class Cell(NamedTuple):
    id: str
    expected: str
    got: str
    number: int
    share: float  # of the rows with its expected label
    rows: list[RowResult]  # the first few


class HeatMap(NamedTuple):
    field: str
    metrics: Json
    columns: list[str]  # empty when there are too many to draw
    cells: dict[tuple[str, str], Cell]


class Point(NamedTuple):
    result: Result
    x: float  # from 0 to 1, as is label_y
    label_y: float
    amount: str


def _heat_map(index: int, field: str, metrics: Json, dataset: DatasetResult) -> HeatMap:
    confusion, labels = metrics["confusion"], metrics["labels"]
    no_answer = [*{got for answers in confusion.values() for got in answers if got not in labels}]
    counts = [(expected, got, number) for expected, answers in confusion.items() for got, number in answers.items()]
    cells = {
        (expected, got): Cell(f"cell-{index}-{place}", expected, got, number, number / labels[expected]["support"], [])
        for place, (expected, got, number) in enumerate(counts)
    }
    room = max(1, min(50, _ROWS_IN_CELLS // len(cells)))
    for row, tallies in zip(dataset.rows, dataset.observed["fields"], strict=True):
        for each in (each for each in tallies if each.kind == CLASS and each.field == field):
            cell = cells[each.label, no_answer[0] if each.answer is None else each.answer]
            if len(cell.rows) < room:
                cell.rows.append(row)
    return HeatMap(field, metrics, [*labels, *no_answer] if len(labels) <= _MOST_LABELS else [], cells)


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


def dataset_page(job_run: JobRun, family: Sequence[JobRun], judges: Sequence[Judge]) -> bytes:
    result, dataset = job_run.result, job_run.result.dataset
    fields = dataset.metrics["fields"] if dataset and dataset.metrics else {}
    scenario = job_run.job.scenario
    on_models = [each.result for each in family if each.job.scenario is scenario]
    judged = [each for each in on_models if each.dataset and each.dataset.metrics]
    variants = [each for each in family if each.job.model is job_run.job.model]
    indexes = {row.id: index for index, row in enumerate(dataset.rows if dataset else ())}
    failing, requirements = (failing_rows(dataset), dataset.requirements) if dataset else ([], ())
    return render(
        "dataset.html",
        page_path(result.id, result.model),
        job_run=job_run,
        result=result,
        scenario=scenario,
        model=job_run.job.model,
        dataset=dataset,
        threshold=next((each for each in dataset.requirements if each.name == "pass_rate"), None) if dataset else None,
        requirements={each.name: each for each in requirements},
        listed_requirements=_listed(requirements),
        heat_maps=[
            _heat_map(index, name, fields[name], dataset)
            for index, name in enumerate(fields)
            if "confusion" in fields[name]
        ]
        if dataset
        else [],
        confusions=confusions(dataset) if dataset else [],
        extracted=fields_from_worst(dataset.metrics if dataset else None),
        shown=shown_rows(job_run),
        failing=failing[:_FAILING_ROWS],
        failing_total=len(failing),
        other_models=[each for each in on_models if each is not result],
        variants=[(each, compare_rows(variants[0].result, each.result)) for each in variants]
        if len(variants) > 1 or scenario.variant
        else [],
        judges=judges,
        copies=sum(row.is_copy for row in dataset.rows) if dataset else 0,
        compared=[(each, None if each is result else compare_rows(result, each)) for each in judged]
        if len(judged) > 1
        else [],
        plot=_plot(judged),
        needs_recording=needs_recording(result),
        input_words=lambda row: input_words(scenario.case(indexes[row.id])),
        tools={"transcript": transcript, "part_kind": part_kind},
    )

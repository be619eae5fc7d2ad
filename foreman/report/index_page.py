"""The index: what needs a person, and then every result."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from foreman.files.excerpts import where_they_differ
from foreman.files.values import word
from foreman.report import words
from foreman.report.contract_page import ContractResults
from foreman.report.explain import gist
from foreman.report.rendering import render
from foreman.run.results import Result, total_of
from foreman.run.selection import Selection
from foreman.scorers.verdicts import STATUSES

_WIDTH = 80  # characters of a value on which models differ


class ScenarioLine(NamedTuple):
    results: dict[str, Result]  # by model
    worst: Result
    differences: dict[str, dict[str, str]]  # for each thing on which its models differ, what each of them gave


class Group(NamedTuple):
    """The scenarios of one contract."""

    contract: str
    lines: list[ScenarioLine]
    columns: list[str]  # its models, if all its scenarios run on the same. Otherwise columns would be mostly empty.
    lines_before: int


class ModelTotals(NamedTuple):
    name: str
    counts: dict[str, int]
    tokens: float | None
    cost_usd: float | None
    latency_s: float | None


def _urgency(result: Result) -> tuple[bool, int]:
    return not (result.wrong_releases and not result.is_green), STATUSES.index(result.status)


def _decided(result: Result) -> dict[str, str]:
    """The Gate first. With samples, each value has its count, since nine in ten is not one in ten."""
    gate = words.decided(result)
    return ({"Gate": gate} if gate else {}) | {path: _counted(counts) for path, counts in result.spread.items()}


def _counted(counts: dict[str, int]) -> str:
    if len(counts) == 1:
        return next(iter(counts))
    return ", ".join(f"{value} ×{number}" for value, number in sorted(counts.items()))


def _differences(results: dict[str, Result]) -> dict[str, dict[str, str]]:
    judged = {model: result for model, result in results.items() if result.status != "error"}
    if len(judged) < 2:
        return {}
    decided = {model: _decided(result) for model, result in judged.items()}
    paths = sorted(dict.fromkeys(path for own in decided.values() for path in own), key=lambda path: path != "Gate")
    by_path = {path: {model: each[path] for model, each in decided.items() if path in each} for path in paths}
    by_path["rows passed"] = {model: word(result.passed) for model, result in judged.items() if result.dataset}
    found = {
        path: dict(zip(values, where_they_differ([*values.values()], _WIDTH), strict=True))
        for path, values in by_path.items()
        if len(set(values.values())) > 1
    }
    statuses = {model: words.label(result) for model, result in judged.items()}
    return found or ({"result": statuses} if len(set(statuses.values())) > 1 else {})


def _groups(lines: Sequence[ScenarioLine], models: Sequence[str]) -> Iterator[Group]:
    by_contract: dict[str, list[ScenarioLine]] = {}
    for line in lines:
        by_contract.setdefault(line.worst.contract, []).append(line)
    before = 0
    for contract, own in by_contract.items():
        used = {model for line in own for model in line.results}
        are_alike = all(line.results.keys() == used for line in own)
        yield Group(contract, own, [model for model in models if model in used] if are_alike else [], before)
        before += len(own)


def _totals(model: str, results: Sequence[Result]) -> ModelTotals:
    own = [result for result in results if result.model == model]
    counts, judged = Counter(result.status for result in own), [result for result in own if result.status != "error"]
    latency = total_of(result.latency_s for result in judged)
    return ModelTotals(
        model,
        {status: counts[status] for status in STATUSES if counts[status]},
        total_of(result.tokens for result in judged),
        total_of(result.cost_usd for result in judged),
        latency and latency / len(judged),
    )


class Unjudged(NamedTuple):
    """What has no result, and so must not be taken for green."""

    failed_tests: Sequence[str]  # by pytest's ids
    blocks: int  # that were recorded, and not run


def index_page(
    results: Sequence[Result],
    contracts: Sequence[ContractResults],
    selection: Selection,
    usual_models: Sequence[str],
    unjudged: Unjudged,
) -> bytes:
    by_id: dict[str, dict[str, Result]] = {}
    for result in results:
        by_id.setdefault(result.id, {})[result.model] = result
    lines = [ScenarioLine(cells, min(cells.values(), key=_urgency), _differences(cells)) for cells in by_id.values()]
    used = Counter(result.model for result in results)
    models = [model for model in dict.fromkeys([*(selection.models or usual_models), *used]) if model in used]
    counts = Counter(result.status for result in results)
    attention = sorted((result for result in results if not result.is_green), key=_urgency)
    return render(
        "index.html",
        "index.html",
        selection=selection,
        unjudged=unjudged,
        total=len(results),
        counts={status: counts[status] for status in STATUSES if counts[status]},
        attention=attention,
        wrong_releases=sum(bool(result.wrong_releases) for result in attention),
        overruled=sum(bool(words.overruled(result)) for result in results),
        scenarios=len(lines),
        groups=list(_groups(lines, models)),
        disagreeing=[line for line in lines if line.differences],
        models=models,
        totals=[_totals(model, results) for model in models],
        contracts=sorted({result.contract for result in results}),
        gaps={each.contract.name: sum(bool(clause.gap) for clause in each.clauses) for each in contracts},
        tags=sorted({tag for result in results for tag in result.tags}),
        gist=gist,
    )

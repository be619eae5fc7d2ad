"""A result boiled down to what the summaries need, small enough to keep ten thousand of."""

from typing import NamedTuple
from urllib.parse import quote

from foreman.files.values import compact
from foreman.judging.results import Result, Status
from foreman.recording.staleness import Cause
from foreman.report.documents import result_json
from foreman.report.explain import explain, gist, sampling
from foreman.report.words import ruling
from foreman.suite.settings import file_name


class Row(NamedTuple):
    id: str
    model: str
    status: Status
    reason: str | None
    summary: str
    gist: str  # the first thing that went wrong
    title: str
    file: str
    contract: str
    tags: tuple[str, ...]
    variant: str | None
    gate: str | None
    overruled: bool
    sampling: str | None
    tokens: int | None
    cost_usd: float | None
    latency_s: float | None
    causes: tuple[Cause, ...]
    explanation: str  # empty for a pass
    json: str

    @property
    def page(self) -> str:
        return page_path(self.id, self.model)


def page_path(scenario_id: str, model: str) -> str:
    return f"{scenario_id}/{file_name(model)}.html"


def link(path: str) -> str:
    return quote(path, errors="surrogateescape")


def row_of(result: Result, *, with_json: bool) -> Row:
    scenario, sample = result.job.scenario, result.representative_sample
    gate = sample.gate if sample else None
    return Row(
        id=scenario.id,
        model=result.job.model.name,
        status=result.status,
        reason=result.reason,
        summary=result.summary,
        gist=gist(result),
        title=scenario.title,
        file=scenario.file,
        contract=scenario.contract.name,
        tags=scenario.tags,
        variant=scenario.variant,
        gate=ruling(gate) if gate else None,
        overruled=gate is not None and gate.agrees is False,
        sampling=sampling(result) if len(result.samples) > 1 else None,
        tokens=result.tokens,
        cost_usd=result.cost_usd,
        latency_s=result.latency_s,
        causes=result.causes,
        explanation="" if result.status == "pass" else explain(result),
        json=compact(result_json(result)) if with_json else "",
    )

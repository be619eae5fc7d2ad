"""Results as JSON. A field may be added here, but never renamed or taken away."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from foreman.files.values import Json, compact
from foreman.metrics.metric import RowResult
from foreman.run.results import Result, Sample
from foreman.scorers.verdicts import STATUSES

FORMAT = 1
GENERATOR = "foreman"


def result_json(result: Result) -> Json:
    """Without a dataset's rows, which `run_json` adds one by one."""
    unjudged: Json = {"status": "error", "reason": result.reason, "answer": None, "checks": [], "gate": None}
    dataset = result.dataset
    return {
        "id": result.id,
        "model": result.model,
        "status": result.status,
        "reason": result.reason,
        "summary": result.summary,
        "passed": result.passed,
        "total": result.total,
        "min_pass": result.min_pass,
        "interval": result.interval,
        "title": result.title,
        "why": result.why,
        "contract": result.contract,
        "tags": result.tags,
        "variant": result.variant,
        "file": result.file,
        "cassette": result.cassette,
        "fingerprint": result.fingerprint,
        "model_version": result.model_version,
        "tokens": result.tokens,
        "cost_usd": result.cost_usd,
        "latency_s": result.latency_s,
        "stale": [cause._asdict() for cause in result.stale],
        "spread": result.spread if len(result.samples) > 1 else None,
        "identical": result.identical,
        "samples": [] if dataset else list(map(_sample_json, result.samples)) or [unjudged] * result.total,
    } | (
        {"metrics": dataset.metrics, "requirements": [each._asdict() for each in dataset.requirements]}
        if dataset
        else {}
    )


def _sample_json(sample: Sample) -> Json:
    return (
        ({"name": sample.name} if sample.name else {})
        | {
            "status": sample.status,
            "reason": sample.reason,
            "answer": sample.answer,
            "text": sample.text,
            "violations": sample.violations,
            "deciding": sample.deciding,
            "checks": [
                {key: value for key, value in check._asdict().items() if value is not None} for check in sample.checks
            ],
            "gate": sample.gate._asdict() if sample.gate else None,
        }
        | ({"judged": sample.judged[0]} if sample.judged else {})
        | ({"steps": list(map(_sample_json, sample.steps))} if sample.steps else {})
    )


def _row_json(row: RowResult, expected: Json) -> Json:
    own = {"id": row.id, "line": row.line, "status": row.status, "reason": row.reason, "gate": row.gate}
    found: Json = own | {"expected": expected, "answer": json.loads(row.answer)}
    if row.text is not None:
        found["text"] = row.text
    if row.slices:
        found["by"] = row.slices
    if row.passed is not None:
        found["passed"] = row.passed
    if row.steps:
        found["steps"] = [step._asdict() | {"answer": json.loads(step.answer)} for step in row.steps]
    return found


def run_json(results: Sequence[Result], **more: Json) -> Iterator[str]:
    """The whole document, in pieces. A line for each result and each row keeps a large file searchable."""
    counts = Counter(result.status for result in results)
    head = {"format": FORMAT, "generator": GENERATOR, "counts": {status: counts[status] for status in STATUSES}}
    yield from _ending_in_a_list(head | more, "results", map(_result_pieces, results))
    yield "\n"


def _result_pieces(result: Result) -> Iterable[str]:
    if not (dataset := result.dataset):
        return [compact(result_json(result))]
    rows = ([compact(_row_json(row, dataset.expected(index)))] for index, row in enumerate(dataset.rows))
    return _ending_in_a_list(result_json(result), "rows", rows)


def _ending_in_a_list(mapping: Json, key: str, items: Iterable[Iterable[str]]) -> Iterator[str]:
    """For a list that may be too long to hold as one text."""
    before, _, after = compact(mapping | {key: []}).rpartition("[]")
    yield f"{before}["
    for index, pieces in enumerate(items):
        yield ",\n" if index else "\n"
        yield from pieces
    yield f"\n]{after}"

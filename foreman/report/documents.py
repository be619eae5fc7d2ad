"""Results as JSON. A field may be added here, but never renamed or taken away."""

from collections import Counter
from collections.abc import Sequence

from foreman.analysis.statistics import deciding, identical_at_zero, spread, wilson
from foreman.files.values import Json, compact
from foreman.judging.results import STATUSES, Result, Sample
from foreman.suite.scenario import Scenario

FORMAT = 1
RUN_OPENING = f'{{"format":{FORMAT},"generator":"foreman",'


def result_json(result: Result) -> Json:
    scenario, samples = result.job.scenario, result.samples
    unjudged: Json = {"status": "error", "reason": result.reason, "answer": None, "checks": [], "gate": None}
    return {
        "id": scenario.id,
        "model": result.job.model.name,
        "status": result.status,
        "reason": result.reason,
        "summary": result.summary,
        "passed": result.passed,
        "total": scenario.samples,
        "min_pass": scenario.min_pass,
        "interval": wilson(result.passed, len(samples)) if samples else None,
        "title": scenario.title,
        "why": scenario.why,
        "contract": scenario.contract.name,
        "tags": scenario.tags,
        "variant": scenario.variant,
        "file": scenario.file,
        "cassette": result.cassette,
        "fingerprint": result.request.fingerprint,
        "model_version": result.model_version,
        "tokens": result.tokens,
        "cost_usd": result.cost_usd,
        "latency_s": result.latency_s,
        "stale": [cause._asdict() for cause in result.causes],
        "spread": spread(result) if len(samples) > 1 else None,
        "identical": identical_at_zero(result),
        "samples": [_sample_json(scenario, sample) for sample in samples] or [unjudged] * scenario.samples,
    }


def _sample_json(scenario: Scenario, sample: Sample) -> Json:
    return {
        "status": sample.status,
        "reason": sample.reason,
        "answer": sample.answer,
        "text": sample.call.reply.text if sample.reason else None,
        "violations": sample.violations,
        "deciding": deciding(scenario, sample),
        "checks": [
            {key: value for key, value in check._asdict().items() if value is not None} for check in sample.checks
        ],
        "gate": sample.gate.to_json() if sample.gate else None,
    }


def run_json(statuses: Sequence[str], results: Sequence[str], **more: Json) -> str:
    """The whole document, from results that are already JSON. One to a line keeps a large file searchable."""
    counts = Counter(statuses)
    head = compact({"counts": {status: counts[status] for status in STATUSES}} | more)[1:-1]
    return f'{RUN_OPENING}{head},"results":[\n' + ",\n".join(results) + "\n]}\n"

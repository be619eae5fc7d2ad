"""How sure a number of samples lets us be, and how they were spread."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from foreman.checks.assertions import Check
from foreman.checks.paths import lookup
from foreman.contract.contract import Contract
from foreman.contract.gate import reads_record
from foreman.files.values import Json, Steps, dotted, without_nulls, word
from foreman.judging.results import Result, Sample
from foreman.schemas.shape import Shape
from foreman.suite.scenario import Scenario

_Z = 1.959964  # 95%


def wilson(passed: int, total: int) -> tuple[float, float]:
    """The 95% Wilson score interval for a pass rate."""
    centre, scale = passed + _Z**2 / 2, total + _Z**2
    margin = _Z * math.sqrt(passed * (total - passed) / total + _Z**2 / 4)
    return round(max(0.0, (centre - margin) / scale), 3), round(min(1.0, (centre + margin) / scale), 3)


def identical_at_zero(result: Result) -> bool:
    """Whether the samples are one answer repeated, so that the interval says little."""
    texts = {sample.call.reply.text for sample in result.samples}
    return len(result.samples) > 1 and result.job.model.temperature == 0 and len(texts) == 1


@lru_cache(maxsize=16)
def deciding(scenario: Scenario, sample: Sample) -> dict[str, Json]:
    """The fields that decide something: enums, booleans, and what an assertion or the Gate compares.

    A flow decides by what it does: its trigger, and the calls in each case.
    """
    if sample.reason:
        return {}
    contract = scenario.contract
    if contract.answers.world:
        cases = zip(scenario.cases, sample.simulations, strict=True)
        calls = {f"calls in {case.name}": simulation.evidence["calls"] for case, simulation in cases}
        return {"trigger": without_nulls(sample.nulls_filled.get("trigger"))} | calls
    found = dict(_closed_values(sample.nulls_filled, [contract.answers.schema.shape], ()))
    for steps in _compared(contract, scenario.checks):
        found.setdefault(steps, next(iter(lookup(sample.nulls_filled, steps)), None))
    return {dotted(steps) or "$": value for steps, value in found.items()}


@lru_cache(maxsize=1024)
def _compared(contract: Contract, asserted: tuple[Check, ...]) -> list[Steps]:
    gated = [check for rule in contract.gate.rules for check in rule.checks] if contract.has_gate else []
    checks = [*asserted, *(check for check in gated if not reads_record(check))]
    exact = [check.path for check in checks if check.op.is_exact or check.op.takes == "bound"]
    return [path.steps for path in exact if path.steps is not None and not path.path_type.holds_prose]


def _closed_values(value: Json, shapes: list[Shape], at: Steps) -> Iterator[tuple[Steps, Json]]:
    if shapes and all(shape.choices is not None for shape in shapes):
        yield at, value
    elif isinstance(value, dict | list):
        leaves = [leaf for shape in shapes for leaf in shape.leaves]
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            inner = [
                leaf.item(step) if isinstance(step, int) else leaf.fields.get(step, leaf.others) for leaf in leaves
            ]
            yield from _closed_values(item, [shape for shape in inner if shape], (*at, step))


def spread(result: Result) -> dict[str, dict[str, int]]:
    """For each deciding field, how many samples gave each value."""
    counts: dict[str, Counter[str]] = {}
    for sample in result.samples:
        for path, value in deciding(result.job.scenario, sample).items():
            counts.setdefault(path, Counter())[word(value)] += 1
    return {path: dict(counter.most_common()) for path, counter in counts.items()}

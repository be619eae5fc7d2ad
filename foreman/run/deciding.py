"""The fields that decide something: enums, booleans, and what an assertion or the Gate compares."""

from collections.abc import Iterator
from functools import lru_cache

from foreman.checks.assertions import Check
from foreman.checks.paths import Path
from foreman.files.values import CONTAINERS, Json, Steps, dotted, members, without_nulls
from foreman.project.contract import Contract
from foreman.schemas.shape import Shape, shapes_below
from foreman.scorers.calls import tools_called
from foreman.scorers.expect import checks_by_field
from foreman.scorers.verdicts import Verdict

CALLS_IN = "calls in "  # and the name of a simulated case


def deciding(verdict: Verdict) -> dict[str, Json]:
    """A flow decides by what it does: its trigger, and the calls in each case."""
    contract, output = verdict.trace.contract, verdict.trace.output
    if verdict.reason:
        return {}
    if contract.answers.vocabulary:
        cases = verdict.evidence.get("simulate", ())
        calls = {f"{CALLS_IN}{case.name}": simulation.evidence["calls"] for case, simulation in cases}
        return {"trigger": without_nulls(output.judged.get("trigger"))} | calls
    shape = contract.answers.shape
    found: dict[Steps, Json] = {(): output.judged} if shape.choices is not None else {}
    if not found and isinstance(output.judged, CONTAINERS):
        found.update(_closed_values(output.judged, (shape,), ()))
    for path in _compared(contract, checks_by_field(verdict.scorers)):
        values = path.find(output.judged)
        found.setdefault(path.steps or (), values if path.lists else next(iter(values), None))
    named = {dotted(steps) or "$": value for steps, value in found.items()}
    tools = [name for name, _ in tools_called(verdict.trace.calls)]
    return named | ({"tools called": tools} if tools else {})


@lru_cache(maxsize=1024)
def _compared(contract: Contract, asserted: tuple[Check, ...]) -> list[Path]:
    gated = [check for rule in contract.gate.rules for check in rule.checks] if contract.has_gate else []
    paths = [
        path for check in (*asserted, *gated) if check.op.is_exact or check.op.takes == "bound" for path in check.paths
    ]
    return [
        path for path in paths if path.source == "answer" and path.steps is not None and not path.path_type.holds_prose
    ]


def _closed_values(value: Json, shapes: tuple[Shape, ...], at: Steps) -> Iterator[tuple[Steps, Json]]:
    for step, item in members(value):
        inner = shapes_below(shapes, step)
        if inner and all(shape.choices is not None for shape in inner):
            yield (*at, step), item
        elif inner and isinstance(item, CONTAINERS):
            yield from _closed_values(item, inner, (*at, step))

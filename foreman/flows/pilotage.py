"""A run as Pilotage 1.1 has it on the wire. What scenarios assert on has a shape of its own."""

from dataclasses import replace

from foreman.files.values import Json
from foreman.flows.execution import FlowRun


def run_reply(run: FlowRun, run_id: str, level: str) -> Json:
    """A deployment has begun as any run has, so it has a trace, though with no step in it."""
    steps = None if run.steps is None and not run.outcome["ok"] else [_step(step, run) for step in run.steps or ()]
    return replace(run, outcome=outcome_reply(run.outcome), steps=steps).to_json(run_id, level)


def outcome_reply(outcome: Json) -> Json:
    detail = outcome["error"]
    return outcome | {"error": detail["message"], "error_detail": detail} if detail else outcome


def _step(step: Json, run: FlowRun) -> Json:
    """A branch or a loop must have `decisions`, and any other step an `input` and an `output`. `calls` is a name."""
    decisions = run.decisions.get(step["id"])
    required = {"input": None, "output": None} if decisions is None else {"decisions": decisions}
    missing = {key: value for key, value in required.items() if key not in step}
    named = {key: value for key, value in step.items() if key != "calls" or isinstance(value, str)}
    return named | missing | {"outcome": outcome_reply(step["outcome"])}

"""A run as Pilotage 1.1 has it on the wire. What scenarios assert on has a shape of its own."""

from foreman.files.values import Json
from foreman.flows.execution import FlowRun


def run_reply(run: FlowRun, run_id: str, level: str) -> Json:
    reply = run.to_json(run_id, level) | {"outcome": outcome_reply(run.outcome)}
    if "trace" in reply:
        reply["trace"]["steps"] = [_step(step, run) for step in reply["trace"]["steps"]]
    return reply


def outcome_reply(outcome: Json) -> Json:
    detail = outcome["error"]
    return outcome | {"error": detail["message"], "error_detail": detail} if detail else outcome


def _step(step: Json, run: FlowRun) -> Json:
    decisions = run.loop_decisions.get(step["id"])
    return step | {"outcome": outcome_reply(step["outcome"])} | ({"decisions": decisions} if decisions else {})

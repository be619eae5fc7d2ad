"""Deploying an answer in a fresh world, and gathering the evidence of what it did."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from foreman.files.document import Document
from foreman.files.file_schema import closed, list_of
from foreman.files.values import Json, distinct
from foreman.flows.checking import declared_type
from foreman.flows.session import Firing, RequestError, Session
from foreman.flows.validation import validate
from foreman.flows.world import RISKS, World
from foreman.schemas.schema import Schema
from foreman.schemas.shape import Shape


class Moment(NamedTuple):
    """One advance of the world, and the runs that it set off."""

    step: dict[str, Json]
    start: int  # in minutes from the first midnight
    end: int
    fired: list[Firing]


class Simulation(NamedTuple):
    timeline: list[Moment]
    evidence: dict[str, Json]  # what a case's assertions read
    failure: str | None  # why the case fails whatever they say


def simulate(world: World, flow: Json, advance: list[Json]) -> Simulation:
    session = Session.start(world)
    deployed = session.run(flow, "deploy", {})
    session.number(deployed)
    failure = next((f"the flow could not be deployed: {each.message}" for each in deployed.diagnostics), None)
    timeline = []
    try:
        for step in advance:
            start, fired = session.building.minutes, session.advance(step)
            timeline.append(Moment(step, start, session.building.minutes, fired))
    except RequestError as error:
        failure = failure or str(error)
    firings = [firing for moment in timeline for firing in moment.fired]
    for firing in firings:
        if error_of_run := firing.run.outcome["error"]:
            failure = (
                failure or f"the run at {firing.time} failed at step {error_of_run['step']}: {error_of_run['message']}"
            )
    status = session.status()
    evidence = {
        "calls": [name for firing in firings for step in firing.run.steps or () if (name := call_of(step))],
        "fired": [firing.to_json() for firing in firings],
        "runs": [firing.run.to_json(firing.run_id) for firing in firings],
        "world": status,
        "state": {device["id"]: device["state"] for device in status["devices"]},
        "plan": validate(flow, world).plan,
    }
    return Simulation(timeline, evidence, failure)


def call_of(step: Json) -> str | None:
    """`<device>.<action>` for a traced step that called a device."""
    return f"{step['calls']}.{step['input']['action']}" if "input" in step and step["outcome"]["ok"] else None


@lru_cache(maxsize=16)
def evidence_shape(world: World) -> Shape:
    """The evidence with the world's own names as enums, so that a misspelt one is an error when a case loads."""
    devices = world.devices.values()
    actions = [(device, name, action) for device in devices for name, action in device.actions.items()]
    text, number, flag = {"type": "string"}, {"type": "number"}, {"type": "boolean"}
    device_id, risk = _one_of(list(world.devices)), _one_of(list(RISKS))
    hints = closed(dict.fromkeys(("readOnly", "destructive", "openWorld"), flag))
    error = closed({"code": text, "message": text, "step": text})
    outcome = closed({"ok": flag, "status": _one_of(["success", "partial", "error"]), "error": error})
    arguments = _any_of(
        (key, schema.shape.types) for _, _, action in actions for key, schema in action.arguments.items()
    )
    replies = [
        *(device.state for device in devices),
        *(action.reply or {} for _, _, action in actions),
        {"iterations": 0},
    ]
    step = {
        "id": text,
        "calls": device_id,
        "input": closed({"action": _one_of([name for _, name, _ in actions]), **arguments}),
        "output": {"anyOf": [_values(replies), {"type": ["string", "number", "boolean"]}]},
        "outcome": outcome,
        "decisions": list_of(closed({"at": text, "took": _one_of(["then", "else"]), "because": text})),
    }
    trace = closed({"run_id": text, "level": text, "steps": list_of(closed(step))})
    trigger = closed({"event": _one_of(list(world.events)), "schedule": text})
    any_state = _values(device.state for device in devices)
    status = {
        "time": text,
        "occupancy": number,
        "devices": list_of(closed({"id": device_id, "state": any_state})),
        "deployed_automations": list_of(closed({"ref": text, "name": text, "trigger": trigger})),
    }
    planned = {
        "id": text,
        "risk": risk,
        "risk_hints": hints,
        "calls": _one_of([*world.devices, "$.item"]),
        "arm": closed({"branch": text, "label": _one_of(["then", "else"])}),
        "loop": text,
    }
    evidence = {
        "calls": list_of(_one_of([f"{device.id}.{name}" for device, name, _ in actions])),
        "fired": list_of(closed({"ref": text, "run_id": text, "outcome": outcome})),
        "runs": list_of(closed({"run_id": text, "outcome": outcome, "output": {}, "trace": trace})),
        "world": closed(status),
        "state": closed({device.id: _values([device.state]) for device in devices}),
        "plan": closed({"steps": list_of(closed(planned)), "max_risk": risk, "max_risk_hints": hints}),
    }
    return Schema(closed(evidence, *evidence), Document(world.name, None).root).shape


def _values(mappings: Iterable[Mapping[str, Json]]) -> Json:
    """The keys of these mappings, each with the type that it is declared to start with."""
    types = [(key, declared_type(value)) for mapping in mappings for key, value in mapping.items()]
    return closed(_any_of((key, (name,) if name else ()) for key, name in types))


def _any_of(typed: Iterable[tuple[str, tuple[str, ...]]]) -> dict[str, Json]:
    options: dict[str, list[Json]] = {}
    for key, types in typed:
        options.setdefault(key, []).append({"type": list(types)} if types else {})
    return {key: {} if {} in each else {"anyOf": distinct(each)} for key, each in options.items()}


def _one_of(names: list[str]) -> Json:
    return {"enum": distinct(names)} if names else {"type": "null"}

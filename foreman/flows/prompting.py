"""Asking a model for a flow: the response schema and the vocabulary, both from the world's catalog.

Both are part of the fingerprint: a change to either needs a new `prompt_format`.
"""

from foreman.files.values import Json, compact, word
from foreman.flows.clock import PATTERN
from foreman.flows.expressions import COMPARISONS
from foreman.flows.validation import validate
from foreman.flows.world import Action, Device, World
from foreman.schemas.schema import Violation

_LANGUAGE = """\
- name (string, required): A few words on what the flow does.
- trigger (object, required): When the steps run: {"event": EVENT} each time that event happens, or \
{"schedule": "HH:MM"} every day at that time.
- steps (array of steps, required): They run in order. Every step has a different id.

A step is one of:
- {"id": ID, "do": "call", "device": DEVICE, "action": ACTION, "with": {ARGUMENT: VALUE}}
- {"id": ID, "do": "branch", "when": CONDITION, "then": [STEP], "else": [STEP]}
- {"id": ID, "do": "for_each", "in": {"devices": TAG}, "as": "item", "steps": [STEP]} runs its steps for each \
device with that tag, which they call as "$.item".
- {"id": ID, "do": "set", "value": VALUE}

A condition is {"gt": [A, B]}, {"lt": [A, B]}, {"eq": [A, B]}, {"and": [CONDITION]}, {"or": [CONDITION]} or \
{"not": CONDITION}.
A value may be a path: "$.world.time" (the time now, as HH:MM), "$.world.occupancy" (how many people are inside), \
or "$.steps.ID.output.FIELD" (from an earlier call's reply)."""


def flow_violations(world: World, flow: Json) -> list[Violation]:
    return [
        Violation((), f"{each.pointer or '/'}: {each.code}: {each.sentence}")
        for each in validate(flow, world).diagnostics
    ]


def vocabulary(world: World) -> str:
    lines = [_LANGUAGE, "", "Devices:", *map(_device_line, world.devices.values())]
    return "\n".join(lines + ([f"Events: {', '.join(world.events)}"] if world.events else []))


def _device_line(device: Device) -> str:
    parts = (
        ("actions", [f"{name}({_arguments(action)})" for name, action in device.actions.items()]),
        ("state", list(device.state)),
        ("tags", list(device.tags)),
    )
    facts = "; ".join(f"{label}: {', '.join(names)}" for label, names in parts if names)
    return f"- {device.id} ({facts})" + (f": {device.description}" if device.description else "")


def _arguments(action: Action) -> str:
    words = []
    for name, schema in action.arguments.items():
        shape = schema.shape
        kinds = " | ".join(
            map(word, shape.choices or [each for leaf in shape.leaves for each in leaf.types] or ["any"])
        )
        bounds = [
            f"{label} {shape.note(key)}"
            for key, label in (("minimum", "from"), ("maximum", "to"))
            if shape.note(key) is not None
        ]
        words.append(" ".join([f"{name}:", kinds, *bounds, *(["or null"] if name not in action.required else [])]))
    return ", ".join(words)


def flow_schema(world: World) -> Json:
    step, condition = {"$ref": "#/$defs/step"}, {"$ref": "#/$defs/condition"}
    steps, scalar = {"type": "array", "items": step}, {"type": ["string", "number", "boolean"]}
    triggers = [_object(event={"enum": list(world.events)})] if world.events else []
    loop = {"in": _object(devices={"enum": world.tags}), "as": {"const": "item"}, "steps": steps}
    kinds = [
        *_calls(world),
        _step("branch", {"when": condition, "then": steps, "else": steps}, optional=("else",)),
        *([_step("for_each", loop)] if world.tags else []),
        _step("set", {"value": scalar}),
    ]
    conditions = [
        *(_object(**{name: {"type": "array", "items": scalar, "minItems": 2, "maxItems": 2}}) for name in COMPARISONS),
        *(_object(**{name: {"type": "array", "items": condition}}) for name in ("and", "or")),
        _object(**{"not": condition}),
    ]
    trigger = {"anyOf": [*triggers, _object(schedule={"type": "string", "pattern": PATTERN})]}
    flow = _object(name={"type": "string"}, trigger=trigger, steps=steps)
    return flow | {"$defs": {"step": {"anyOf": kinds}, "condition": {"anyOf": conditions}}}


def _calls(world: World) -> list[Json]:
    """One form of call for each set of devices that share actions with the same arguments."""
    able: dict[tuple[str, str], list[Device]] = {}
    arguments: dict[str, Json] = {}
    for device in world.devices.values():
        for name, action in device.actions.items():
            schema = _object(**{key: _argument(value) for key, value in action.declared.items()})
            schema["required"] = list(action.required)
            arguments[compact(schema)] = schema
            able.setdefault((name, compact(schema)), []).append(device)
    forms: dict[tuple[tuple[Device, ...], str], list[str]] = {}
    for (name, signature), devices in able.items():
        forms.setdefault((tuple(devices), signature), []).append(name)
    calls = []
    for (group, signature), names in forms.items():
        ids = [device.id for device in group] + (["$.item"] if any(device.tags for device in group) else [])
        members = {"device": {"enum": ids}, "action": {"enum": names}, "with": arguments[signature]}
        calls.append(_step("call", members, optional=() if arguments[signature]["required"] else ("with",)))
    return calls


def _argument(declared: Json) -> Json:
    """An argument's own schema, or a path that leads to such a value."""
    if declared.get("type") == "string" and not declared.keys() & {"enum", "const", "pattern", "format"}:
        return declared
    return {"anyOf": [declared, {"type": "string", "pattern": r"^\$\.[A-Za-z0-9_.-]+$"}]}


def _step(kind: str, members: dict[str, Json], optional: tuple[str, ...] = ()) -> Json:
    schema = _object(id={"type": "string"}, do={"const": kind}, **members)
    return schema | {"required": [name for name in schema["required"] if name not in optional]}


def _object(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}

"""Reading a world's file."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from foreman.files.document import SourceLocation, load
from foreman.files.errors import ForemanError, Problem, invalid, raise_any, suggest
from foreman.files.file_schema import TEXT, FileSchema, closed, described_as, list_of, mapping_of
from foreman.files.folders import data_files, fold
from foreman.files.roots import find_root
from foreman.files.values import Json, brief
from foreman.flows.checking import WORLD, check_expression, declared_type
from foreman.flows.clock import TIME_SCHEMA
from foreman.flows.diagnostics import Diagnostics
from foreman.flows.expressions import is_condition, is_path
from foreman.flows.world import RISKS, Action, Device, World
from foreman.schemas.schema import Schema

DEFAULT_WORLD = "harborview"

_VALUES = {"type": "object"}
_EFFECTS = described_as("The state that changes, each key with an expression.", _VALUES)
_ACTION = closed(
    {
        "description": TEXT,
        "risk": described_as(f"Give one of: {', '.join(RISKS)}.", {"enum": list(RISKS)}),
        "arguments": described_as("By name, a JSON Schema. One with a `default` is optional.", mapping_of(_VALUES)),
        "effects": _EFFECTS,
        "reply": described_as("What the action returns. Default: the device's new state.", _VALUES),
    },
    "risk",
)
_DEVICE = closed(
    {
        "name": TEXT,
        "description": TEXT,
        "tags": list_of(TEXT),
        "state": _VALUES,
        "actions": mapping_of(_ACTION),
        "events": mapping_of(closed({"effects": _EFFECTS}) | {"type": ["object", "null"]}),
    }
)
WORLD_SCHEMA = closed(
    {
        "$schema": TEXT,
        "description": TEXT,
        "time": described_as("When the world starts. Default: 00:00.", TIME_SCHEMA),
        "occupancy": {"type": "integer", "minimum": 0},
        "devices": described_as("Declare the devices, by id.", mapping_of(_DEVICE) | {"minProperties": 1}),
    },
    "devices",
)
_FILE_SCHEMA = FileSchema(WORLD_SCHEMA)


def find_world(name: str, folder: Path | None) -> World:
    """The world of this name in `folder`, or else the built-in one."""
    root = Path(find_root(str(folder)) or folder.parent) if folder else Path()
    entries = data_files(folder, root, deep=False) if folder else []
    for entry in entries:
        if fold(entry.id) == fold(name):
            shown = os.path.relpath(entry.path, root).replace(os.sep, "/")
            if entry.fault:
                raise invalid(shown, None, entry.fault)
            return load_world(Path(entry.path), shown)
    if name == DEFAULT_WORLD:
        return _built_in()
    known = [DEFAULT_WORLD, *(entry.id for entry in entries)]
    raise ForemanError(f"There is no world '{name}'. {suggest(name, known)} Declare one in contracts/worlds/.")


@cache
def _built_in() -> World:
    return load_world(Path(__file__).with_name("data") / f"{DEFAULT_WORLD}.yaml", DEFAULT_WORLD)


def load_world(path: Path, name: str) -> World:
    document = load(path, name)
    data, location = document.data, document.root
    raise_any(_FILE_SCHEMA.problems(data, location))
    devices = {key: _device(key, device, location / "devices" / key) for key, device in data["devices"].items()}
    raise_any([problem for key, device in devices.items() for problem in _problems(device, location / "devices" / key)])
    return World(
        path.stem, data.get("description", ""), data.get("time", "00:00"), int(data.get("occupancy", 0)), devices
    )


def _device(device_id: str, data: Json, location: SourceLocation) -> Device:
    return Device(
        id=device_id,
        name=data.get("name", device_id),
        description=data.get("description", ""),
        tags=tuple(data.get("tags", ())),
        state=data.get("state", {}),
        actions={
            name: _action(action, location / "actions" / name) for name, action in data.get("actions", {}).items()
        },
        events={name: (event or {}).get("effects", {}) for name, event in data.get("events", {}).items()},
    )


def _action(data: Json, location: SourceLocation) -> Action:
    declared = data.get("arguments", {})
    return Action(
        description=data.get("description", ""),
        risk=data["risk"],
        arguments={name: Schema(schema, location / "arguments" / name) for name, schema in declared.items()},
        declared=declared,
        required=tuple(name for name, schema in declared.items() if "default" not in schema),
        effects=data.get("effects", {}),
        reply=data.get("reply"),
    )


def _problems(device: Device, location: SourceLocation) -> Iterator[Problem]:
    if not device.id.strip() or device.id.startswith("$"):
        yield location.problem("a device's id must not be blank or start with $.")
    live = {key: value for key, value in device.state.items() if is_path(value)}
    yield from _expression_problems(live, {"world": WORLD}, location / "state")
    scope = {"world": WORLD, "state": dict.fromkeys(device.state)}
    for name, effects in device.events.items():
        yield from _effect_problems(device, effects, scope, location / "events" / name / "effects")
    for name, action in device.actions.items():
        at, inner = location / "actions" / name, scope | {"with": dict.fromkeys(action.arguments)}
        yield from _effect_problems(device, action.effects, inner, at / "effects")
        yield from _expression_problems(action.reply or {}, inner, at / "reply")
        if action.effects and action.risk == "safe":
            yield (at / "risk").problem(
                "an action with effects is not safe. Give it the risk `write`, or a higher one."
            )
        if "action" in action.arguments:
            yield (at / "arguments" / "action").problem(
                "a trace keeps `action` for the action's name. Rename the argument."
            )


def _effect_problems(device: Device, effects: Json, scope: Json, location: SourceLocation) -> Iterator[Problem]:
    for key in effects:
        if key not in device.state:
            yield (location / key).problem(f"{device.id} has no state '{key}'. {suggest(key, device.state)}")
        elif fault := _change_of_type(device.state[key], effects[key]):
            yield (location / key).problem(f"'{key}' {fault}. If it may be either, start it as null.")
    yield from _expression_problems(effects, scope, location)


def _change_of_type(start: Json, effect: Json) -> str | None:
    """A slip in `true` is text, and one in `add` is a mapping."""
    is_worked_out = is_path(effect) or is_condition(effect)
    if start is None or effect is None or is_path(start) or is_worked_out:
        return None
    is_sum = isinstance(effect, dict) and list(effect) == ["add"]
    before, after = declared_type(start), "number" if is_sum else declared_type(effect)
    return None if before == after else f"starts as {brief(start)}, and this would make it {brief(effect)}"


def _expression_problems(expressions: Json, scope: Json, location: SourceLocation) -> Iterator[Problem]:
    found = Diagnostics()
    for key, expression in expressions.items():
        if isinstance(expression, dict) and list(expression) == ["add"] and not isinstance(expression["add"], list):
            found.add("expression_error", (key,), "`add` takes a list of numbers and paths.")
        check_expression(expression, (key,), scope, found)
    yield from (location.below(each.at).problem(each.sentence) for each in found)

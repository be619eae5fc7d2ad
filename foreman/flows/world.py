"""A world as it is declared: devices, and what can be done with them."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from foreman.files.values import Json, compact
from foreman.schemas.schema import Schema

RISKS = ("safe", "write", "external_side_effect", "destructive")


@dataclass(frozen=True, eq=False)
class Action:
    description: str
    risk: str
    arguments: Mapping[str, Schema]
    declared: Mapping[str, Json]  # the arguments' schemas as the file has them
    required: tuple[str, ...]
    effects: Mapping[str, Json]
    reply: Mapping[str, Json] | None  # None: the device's new state


@dataclass(frozen=True, eq=False)
class Device:
    id: str
    name: str
    description: str
    tags: tuple[str, ...]
    state: Mapping[str, Json]
    actions: Mapping[str, Action]
    events: Mapping[str, Mapping[str, Json]]  # each with its effects

    def entry(self) -> Json:
        """The device as the catalog lists it."""
        risks = [action.risk for action in self.actions.values()]
        forms = [
            {
                "type": "object",
                "description": action.description,
                "properties": {"action": {"const": name}, **action.declared},
                "required": ["action", *action.required],
                "additionalProperties": False,
            }
            for name, action in self.actions.items()
        ]
        return {
            "id": self.id,
            "kind": "device",
            "name": self.name,
            "description": self.description,
            "input_schema": {"type": "object", "oneOf": forms} if forms else {"not": {}},
            "risk": highest(risks),
            "risk_hints": risk_hints(risks),
            "tags": list(self.tags),
            "actions": {name: action.risk for name, action in self.actions.items()},
            "events": list(self.events),
            "state": list(self.state),
        }


@dataclass(frozen=True, eq=False)
class World:
    name: str
    description: str
    time: str
    occupancy: int
    devices: Mapping[str, Device]

    @cached_property
    def events(self) -> dict[str, tuple[Device, str]]:
        return {f"{device.id}.{name}": (device, name) for device in self.devices.values() for name in device.events}

    @cached_property
    def tags(self) -> list[str]:
        return list(dict.fromkeys(tag for device in self.devices.values() for tag in device.tags))

    @cached_property
    def catalog(self) -> list[Json]:
        return [device.entry() for device in self.devices.values()]

    @cached_property
    def catalog_version(self) -> str:
        return "cv_" + hashlib.sha256(compact(self.catalog).encode()).hexdigest()[:16]

    def tagged(self, tag: str) -> list[Device]:
        return [device for device in self.devices.values() if tag in device.tags]

    def without(self, device_id: str) -> "World":
        return replace(self, devices={key: device for key, device in self.devices.items() if key != device_id})


def highest(risks: Iterable[str]) -> str:
    return max(risks, key=RISKS.index, default="safe")


def risk_hints(risks: list[str]) -> dict[str, bool]:
    return {
        "readOnly": highest(risks) == "safe",
        "destructive": "destructive" in risks,
        "openWorld": "external_side_effect" in risks,
    }

"""A world in motion: its clock, its people and the state of each device."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from foreman.files.values import Json, brief, is_number
from foreman.flows.clock import to_minutes, to_time
from foreman.flows.expressions import StepError, evaluate, is_path
from foreman.flows.world import World


@dataclass
class Building:
    world: World
    minutes: int
    occupancy: int
    changes: dict[str, dict[str, Json]]  # by device; an entry is replaced, never edited, so copies can share it

    @classmethod
    def start(cls, world: World) -> "Building":
        return cls(world, to_minutes(world.time), world.occupancy, {})

    def copy(self) -> "Building":
        return replace(self, changes=dict(self.changes))

    @property
    def surroundings(self) -> dict[str, Json]:
        """What `$.world` holds."""
        return {"time": to_time(self.minutes), "occupancy": self.occupancy}

    def state(self, device: str) -> dict[str, Json]:
        declared = self.world.devices[device].state
        live = {key: evaluate(value, {"world": self.surroundings}) for key, value in declared.items() if is_path(value)}
        return {**declared, **live, **self.changes.get(device, {})}

    def call(self, device: Json, name: str, arguments: dict[str, Json]) -> Json:
        """Perform an action, and give the device's reply. What only a run can show to be wrong is found here."""
        if not isinstance(device, str) or device not in self.world.devices:
            raise StepError("unknown_device", f"There is no device {brief(device)}.")
        if (action := self.world.devices[device].actions.get(name)) is None:
            raise StepError("unknown_action", f"{device} has no action {brief(name)}.")
        for key, schema in action.arguments.items():
            if key in action.required or arguments.get(key) is not None:
                for violation in schema.violations(arguments.get(key)):
                    raise StepError(
                        "type_error" if violation.keyword == "type" else "constraint", f"`{key}`: {violation}."
                    )
        defaults = {key: schema.get("default") for key, schema in action.declared.items()}
        arguments = defaults | {key: value for key, value in arguments.items() if value is not None}
        self.apply(device, action.effects, arguments)
        return self.state(device) if action.reply is None else self._values(device, action.reply, arguments)

    def apply(self, device: str, effects: Mapping[str, Json], arguments: dict[str, Json]) -> None:
        if effects:
            self.changes[device] = self.changes.get(device, {}) | self._values(device, effects, arguments)

    def _values(self, device: str, expressions: Mapping[str, Json], arguments: dict[str, Json]) -> dict[str, Json]:
        scope = {"with": arguments, "state": self.state(device), "world": self.surroundings}
        return {key: _effect(expression, scope) for key, expression in expressions.items()}


def _effect(expression: Json, scope: dict[str, Json]) -> Json:
    """A flow's expressions, and one more that only worlds have: `{add: [a, b]}`."""
    if not (isinstance(expression, dict) and list(expression) == ["add"]):
        return evaluate(expression, scope)
    terms = evaluate(expression["add"], scope)
    if not all(is_number(term) and abs(term) < 1e300 for term in terms):
        raise StepError("type_error", f"`add` takes numbers, not {brief(terms)}.")
    return sum(terms)

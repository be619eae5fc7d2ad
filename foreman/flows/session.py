"""One visit to a world: what is deployed in it, what has run, and the passing of time."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from foreman.files.errors import suggest
from foreman.files.file_schema import TEXT, closed, described_as
from foreman.files.values import Json
from foreman.flows.building import Building
from foreman.flows.clock import DAY, TIME_SCHEMA, to_minutes, to_time
from foreman.flows.diagnostics import Diagnostic
from foreman.flows.execution import FlowRun, execute, outcome
from foreman.flows.expressions import StepError
from foreman.flows.validation import input_diagnostics, validate
from foreman.flows.world import World

KEPT_RUNS = 1000
MAX_AUTOMATIONS = 100
MAX_ADVANCE = 7 * DAY
ADVANCE_SCHEMA = closed(
    {
        "to_time": described_as("Move the clock forward to this time, past midnight if need be.", TIME_SCHEMA),
        "minutes": described_as("Move the clock forward by this much.", {"type": "integer", "minimum": 0}),
        "fire_event": described_as("<device>.<event>, raised after the clock has moved.", TEXT),
        "set_occupancy": described_as(
            "How many people are inside, from before the clock moves.", {"type": "integer", "minimum": 0}
        ),
        "remove_device": described_as("Take a device out of the catalog, before the clock moves.", TEXT),
    }
)


class RequestError(Exception):
    """A call that is refused as a whole. `member` is the argument at fault."""

    def __init__(self, kind: str, message: str, member: str | None = None, **siblings: Json) -> None:
        super().__init__(message)
        self.siblings = siblings  # what the reply has beside `error`
        self.kind = kind
        self.member = member


class Automation(NamedTuple):
    ref: str
    flow: Json
    input: dict[str, Json]


class Firing(NamedTuple):
    """A run that the world started."""

    ref: str
    run_id: str
    run: FlowRun
    minutes: int  # from the first midnight
    cause: str

    @property
    def time(self) -> str:
        return to_time(self.minutes)

    def to_json(self) -> Json:
        return {"ref": self.ref, "run_id": self.run_id, "outcome": self.run.outcome}


@dataclass
class Session:
    building: Building
    automations: list[Automation] = field(default_factory=list)
    runs: deque[tuple[str, FlowRun]] = field(default_factory=lambda: deque(maxlen=KEPT_RUNS))
    run_count: int = 0

    @classmethod
    def start(cls, world: World) -> "Session":
        return cls(Building.start(world))

    @property
    def world(self) -> World:
        return self.building.world

    def number(self, run: FlowRun, *, keep: bool = True) -> str:
        self.run_count += 1
        run_id = f"run_{self.run_count:04}"
        if keep:
            self.runs.append((run_id, run))
        return run_id

    def run(
        self,
        flow: Json,
        mode: str,
        given: dict[str, Json],
        *,
        test_run: bool = False,
        expected: str | None = None,
        unbound: Sequence[Diagnostic] = (),
    ) -> FlowRun:
        """`unbound` is what is wrong with the request around the flow."""
        if expected is not None and expected != self.world.catalog_version:
            message = f"The catalog is now {self.world.catalog_version}. Read it again, and validate the flow again."
            return FlowRun(outcome("catalog_drift", {"code": "catalog_drift", "message": message}))
        if diagnostics := validate(flow, self.world, mode).diagnostics or input_diagnostics(flow, given) or unbound:
            error = {
                "code": "validation_error",
                "message": "The flow is not valid, and nothing ran. See `diagnostics`.",
            }
            return FlowRun(outcome("validation_error", error), diagnostics=tuple(diagnostics))
        if test_run or mode == "immediate":
            return execute(flow, self.building.copy() if test_run else self.building, given)
        if len(self.automations) >= MAX_AUTOMATIONS:
            raise RequestError("bounds_exceeded", f"The world holds its limit of {MAX_AUTOMATIONS} automations.")
        self.automations.append(Automation(f"auto_{len(self.automations) + 1:03}", flow, given))
        return FlowRun(outcome(), output={"ref": self.automations[-1].ref, "trigger": flow["trigger"]})

    def status(self) -> Json:
        return self.building.surroundings | {
            "devices": [{"id": device, "state": self.building.state(device)} for device in self.world.devices],
            "deployed_automations": [
                {"ref": ref, "name": flow.get("name"), "trigger": flow["trigger"]} for ref, flow, _ in self.automations
            ],
        }

    def advance(self, step: dict[str, Json]) -> list[Firing]:
        """Carry out a step that meets ADVANCE_FORM. If any of it is refused, none of it happens."""
        building = self.building
        building.world = world_after(self.world, step)
        building.occupancy = int(step.get("set_occupancy", building.occupancy))
        start = building.minutes
        end = start + minutes_taken(step, start)
        fired = []
        for minute, automation in self._due(start, end):
            building.minutes = minute
            fired.append(self._fire(automation, f"the schedule {to_time(minute)}"))
        building.minutes = end
        if event := step.get("fire_event"):
            device, name = self.world.events[event]
            try:
                building.apply(device.id, device.events[name], {})
            except StepError as error:
                raise RequestError("internal", f"The world's effect for {event} failed: {error}") from None
            listening = [each for each in self.automations if each.flow["trigger"].get("event") == event]
            fired += [self._fire(automation, f"the event {event}") for automation in listening]
        return fired

    def _due(self, start: int, end: int) -> list[tuple[int, Automation]]:
        """Each schedule after `start` and up to `end`, by time and then in order of deployment."""
        due = []
        for automation in self.automations:
            if schedule := automation.flow["trigger"].get("schedule"):
                first = start + 1 + (to_minutes(schedule) - start - 1) % DAY
                due += [(minute, automation) for minute in range(first, end + 1, DAY)]
        return sorted(due, key=lambda pair: pair[0])

    def _fire(self, automation: Automation, cause: str) -> Firing:
        run = execute(automation.flow, self.building, automation.input)
        return Firing(automation.ref, self.number(run), run, self.building.minutes, cause)


def minutes_taken(step: dict[str, Json], now: int) -> int:
    return (to_minutes(step["to_time"]) - now) % DAY if "to_time" in step else int(step.get("minutes", 0))


def world_after(world: World, step: dict[str, Json]) -> World:
    """The catalog once a step has been carried out. Raises if the step names what is not there."""
    if not step:
        raise RequestError("invalid_request", f"Give at least one of: {', '.join(ADVANCE_SCHEMA['properties'])}.")
    if "to_time" in step and "minutes" in step:
        raise RequestError("invalid_request", "Give `to_time` or `minutes`, not both.", "minutes")
    if step.get("minutes", 0) > MAX_ADVANCE:
        raise RequestError("bounds_exceeded", f"One advance may take at most {MAX_ADVANCE:,} minutes.", "minutes")
    if (device := step.get("remove_device")) is not None:
        if device not in world.devices:
            raise RequestError(
                "not_found", f"There is no device '{device}'. {suggest(device, world.devices)}", "remove_device"
            )
        world = world.without(device)
    if (event := step.get("fire_event")) is not None and event not in world.events:
        raise RequestError("not_found", f"There is no event '{event}'. {suggest(event, world.events)}", "fire_event")
    return world

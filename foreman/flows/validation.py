"""Validating a flow. It has no effects, and gives either every diagnostic or the plan."""

from dataclasses import dataclass

from foreman.files.values import Json, Steps, brief, compact, has_type, not_json
from foreman.flows.checking import Names, check_condition, check_expression, declared_type
from foreman.flows.clock import is_time
from foreman.flows.diagnostics import Diagnostic, Diagnostics
from foreman.flows.expressions import is_path
from foreman.flows.world import Action, Device, World, highest, risk_hints

MAX_BYTES = 64 * 1024
MAX_STEPS = 100
MAX_DEPTH = 6
MAX_ITERATIONS = 50
TOO_LARGE = "The flow is larger than the limit of 64 KiB."
INPUT_TYPES = ("string", "number", "boolean")
# For each kind of step, the members that it must have and those that it may.
_MEMBERS = {
    "call": (("device", "action"), ("with",)),
    "branch": (("when", "then"), ("else",)),
    "for_each": (("in", "steps"), ("as",)),
    "set": (("value",), ()),
}


@dataclass(frozen=True)
class Validation:
    diagnostics: list[Diagnostic]
    plan: Json = None


def is_too_large(flow: Json) -> bool:
    return len(compact(flow).encode()) > MAX_BYTES


def validate(flow: Json, world: World, mode: str | None = None) -> Validation:
    """With a `mode`, the trigger must suit it."""
    if not isinstance(flow, dict):
        return Validation([Diagnostic("invalid_document", (), "A flow is an object with `steps`.")])
    if fault := not_json(flow):
        return Validation(
            [Diagnostic("constraint" if fault.code == "limit" else "invalid_document", (), f"The flow holds {fault}.")]
        )
    if is_too_large(flow):
        return Validation([Diagnostic("constraint", (), TOO_LARGE)])
    validator = _Validator(world)
    validator.flow(flow, mode)
    if validator.found:
        return Validation(validator.found)
    plan = {
        "steps": validator.plan,
        "max_risk": highest(validator.risks),
        "max_risk_hints": risk_hints(validator.risks),
    }
    return Validation([], plan)


def input_diagnostics(flow: Json, given: dict[str, Json]) -> list[Diagnostic]:
    """How a run's input departs from what a valid flow declares."""
    found = Diagnostics()
    fields = (flow.get("input") or {}).get("fields", [])
    for name in sorted(given.keys() - {field["name"] for field in fields}):
        found.unknown("input_binding", ("input",), "input", name, [field["name"] for field in fields])
    for index, field in enumerate(fields):
        name, at = field["name"], ("input", "fields", index)
        if given.get(name) is None:
            if field.get("required"):
                found.add("input_binding", at, f"The required input {brief(name)} was not given.", name)
        elif not has_type(given[name], [field["type"]]):
            found.add(
                "input_binding", at, f"The input {brief(name)} must be a {field['type']}, not {brief(given[name])}."
            )
    return found


class _Validator:
    def __init__(self, world: World) -> None:
        self.world = world
        self.found = Diagnostics()
        self.names = Names()
        self.ids: set[str] = set()
        self.declared = 0
        self.looped: list[list[Device]] = []  # the devices of each enclosing loop
        self.plan: list[Json] = []
        self.risks: list[str] = []

    def flow(self, flow: dict[str, Json], mode: str | None) -> None:
        self.found.members(flow, (), ("steps",), ("name", "trigger", "input", "output"))
        if not isinstance(flow.get("name") or "", str):
            self.found.add("invalid_document", ("name",), "`name` must be a string.")
        self.trigger(flow.get("trigger"), mode)
        if flow.get("input") is not None:
            self.inputs(flow["input"])
        if flow.get("steps") == []:
            self.found.add("invalid_document", ("steps",), "A flow needs at least one step.")
        self.steps(flow.get("steps", []), ("steps",), 1, {})
        if isinstance(output := flow.get("output"), dict):
            for key, expression in output.items():
                check_expression(expression, ("output", key), self.names.scope, self.found)
        elif output is not None:
            self.found.add("invalid_document", ("output",), "`output` must map keys to expressions.")

    def trigger(self, trigger: Json, mode: str | None) -> None:
        at = ("trigger",)
        if trigger is None:
            if mode == "deploy":
                self.found.add(
                    "bad_trigger", at, "A flow needs a trigger to be deployed.", "Add one, or use mode immediate."
                )
        elif mode == "immediate":
            self.found.add(
                "bad_trigger", at, "A flow that runs at once has no trigger.", "Remove it, or use mode deploy."
            )
        elif not isinstance(trigger, dict) or list(trigger) not in (["event"], ["schedule"]):
            self.found.add("bad_trigger", at, 'A trigger is {"event": "<device>.<event>"} or {"schedule": "HH:MM"}.')
        elif "schedule" in trigger:
            if not is_time(trigger["schedule"]):
                self.found.add(
                    "bad_trigger", (*at, "schedule"), f"{brief(trigger['schedule'])} is not a time.", "HH:MM"
                )
        elif not isinstance(trigger["event"], str) or trigger["event"] not in self.world.events:
            self.found.unknown("bad_trigger", (*at, "event"), "event", trigger["event"], self.world.events)

    def inputs(self, declared: Json) -> None:
        if not isinstance(declared, dict) or not isinstance(declared.get("fields"), list):
            self.found.add("invalid_document", ("input",), '`input` must be {"fields": […]}.')
            return
        self.found.members(declared, ("input",), ("fields",))
        for index, field in enumerate(declared["fields"]):
            at = ("input", "fields", index)
            if not isinstance(field, dict) or not isinstance(field.get("name"), str) or not field["name"]:
                self.found.add("invalid_document", at, "An input is an object with a `name` and a `type`.")
                continue
            self.found.members(field, at, ("name", "type"), ("required", "description"))
            if field.get("type", "string") not in INPUT_TYPES:
                self.found.unknown("invalid_document", (*at, "type"), "input type", field["type"], INPUT_TYPES)
            if not isinstance(field.get("required", False), bool):
                self.found.add("invalid_document", (*at, "required"), "`required` must be true or false.")
            if field["name"] in self.names.inputs:
                self.found.add("duplicate_id", (*at, "name"), f"Two inputs are called {brief(field['name'])}.")
            self.names.inputs[field["name"]] = field["type"] if field.get("type") in INPUT_TYPES else None

    def steps(self, steps: Json, at: Steps, depth: int, place: dict[str, Json]) -> None:
        if not isinstance(steps, list):
            self.found.add("invalid_document", at, f"`{at[-1]}` must be a list of steps.")
        elif steps and depth > MAX_DEPTH:
            self.found.add("constraint", at, f"Steps are nested past the limit of {MAX_DEPTH} levels.")
        else:
            for index, step in enumerate(steps):
                self.declared += 1
                if self.declared == MAX_STEPS + 1:
                    self.found.add(
                        "constraint", (*at, index), f"The flow has more than the limit of {MAX_STEPS} steps."
                    )
                if self.declared > MAX_STEPS:
                    return
                self.step(step, (*at, index), depth, place)

    def step(self, step: Json, at: Steps, depth: int, place: dict[str, Json]) -> None:
        if not isinstance(step, dict) or "do" not in step:
            self.found.add("invalid_document", at, "A step is an object with an `id` and a `do`.")
            return
        name, does = self.step_id(step, at), step["do"]
        output: Json = None
        if not isinstance(does, str) or does not in _MEMBERS:
            self.found.unknown("unknown_step_kind", (*at, "do"), "kind of step", does, _MEMBERS)
        else:
            self.found.members(step, at, ("id", "do", *_MEMBERS[does][0]), _MEMBERS[does][1])
            entry: dict[str, Json] = {"id": name}
            risks_before = len(self.risks)
            self.plan.append(entry)
            check = {"call": self.call, "branch": self.branch, "for_each": self.for_each, "set": self.set_}[does]
            output = check(step, at, depth, place)
            risks = self.risks[risks_before:] if does == "call" else []
            entry |= {"risk": highest(risks), "risk_hints": risk_hints(risks)}
            entry |= ({"calls": step.get("device")} if does == "call" else {}) | place
        self.names.steps[name] = {"output": output}

    def step_id(self, step: dict[str, Json], at: Steps) -> str:
        name = step.get("id")
        if not isinstance(name, str) or not name:
            if "id" in step:
                self.found.add("invalid_document", (*at, "id"), "`id` must be a string that is not empty.")
            return ""
        if "#" in name or "/" in name:
            hint = name.replace("#", "_").replace("/", "_")
            self.found.add("reserved_character", (*at, "id"), "An id holds no # or /.", hint)
        if name in self.ids:
            self.found.add("duplicate_id", (*at, "id"), f"Two steps have the id {brief(name)}.", f"{name}_2")
        self.ids.add(name)
        return name

    def set_(self, step: dict[str, Json], at: Steps, _depth: int, _place: dict[str, Json]) -> Json:
        return check_expression(step.get("value"), (*at, "value"), self.names.scope, self.found)

    def branch(self, step: dict[str, Json], at: Steps, depth: int, place: dict[str, Json]) -> Json:
        check_condition(step.get("when", True), (*at, "when"), self.names.scope, self.found)
        before = dict(self.names.steps)
        after: dict[str, Json] = {}
        for label in ("then", "else"):
            # One arm never sees the other's steps finish, unless a loop brings it round again.
            self.names.steps = before | (after if self.looped else {})
            if label in step and (label == "then" or step[label] is not None):
                self.steps(
                    step[label], (*at, label), depth + 1, place | {"arm": {"branch": step.get("id"), "label": label}}
                )
            after |= self.names.steps
        self.names.steps = after
        return {"took": "string"}

    def for_each(self, step: dict[str, Json], at: Steps, depth: int, place: dict[str, Json]) -> Json:
        over, alias = step.get("in"), step.get("as") or "item"
        devices: list[Device] = []
        if not isinstance(over, dict) or list(over) != ["devices"] or not isinstance(over["devices"], str):
            if "in" in step:
                self.found.add("invalid_document", (*at, "in"), '`in` must be {"devices": "<tag>"}.')
        elif not (devices := self.world.tagged(over["devices"])):
            self.found.unknown("unknown_reference", (*at, "in", "devices"), "tag", over["devices"], self.world.tags)
        elif len(devices) > MAX_ITERATIONS:
            self.found.add("constraint", (*at, "in"), f"The tag has more than the limit of {MAX_ITERATIONS} devices.")
        if not isinstance(alias, str) or alias in ("input", "steps", "world"):
            self.found.add(
                "invalid_document", (*at, "as"), "`as` must be a name other than input, steps and world.", "item"
            )
        self.looped.append(devices)
        self.names.loops.append(str(alias))
        self.steps(step.get("steps", []), (*at, "steps"), depth + 1, place | {"loop": step.get("id")})
        self.looped.pop()
        self.names.loops.pop()
        return {"iterations": "number"}

    def call(self, step: dict[str, Json], at: Steps, _depth: int, _place: dict[str, Json]) -> Json:
        given = {} if step.get("with") is None else step["with"]
        if not isinstance(given, dict):
            self.found.add("invalid_document", (*at, "with"), "`with` must map arguments to values.")
            given = {}
        types = {
            key: check_expression(value, (*at, "with", key), self.names.scope, self.found)
            for key, value in given.items()
        }
        name, replies = step.get("action"), []
        if "device" in step and "action" in step:
            for device in self.callees(step, at):
                if not isinstance(name, str) or name not in device.actions:
                    self.found.unknown(
                        "unknown_action", (*at, "action"), f"action on {device.id} called", name, device.actions
                    )
                    return None
                action = device.actions[name]
                self.risks.append(action.risk)
                self.arguments(action, given, types, at)
                reply = device.state if action.reply is None else action.reply
                replies.append({key: declared_type(value) for key, value in reply.items()})
        return replies[0] if replies and all(reply == replies[0] for reply in replies) else None

    def callees(self, step: dict[str, Json], at: Steps) -> list[Device]:
        """Every device that a call may reach, so that the plan never understates its risk."""
        device, at = step["device"], (*at, "device")
        if not is_path(device):
            if isinstance(device, str) and device in self.world.devices:
                return [self.world.devices[device]]
            self.found.unknown("unknown_device", at, "device", device, self.world.devices)
            return []
        if check_expression(device, at, self.names.scope, self.found) not in (None, "string"):
            self.found.add("type_error", at, f"{device} is not a device's id.")
        loops = dict(zip(self.names.loops, self.looped, strict=True)) | (
            {"item": self.looped[-1]} if self.looped else {}
        )
        if device[2:] in loops:
            return loops[device[2:]]
        every = list(self.world.devices.values())
        able = [each for each in every if isinstance(step["action"], str) and step["action"] in each.actions]
        return able or every[:1]

    def arguments(self, action: Action, given: dict[str, Json], types: dict[str, Json], at: Steps) -> None:
        found = Diagnostics()
        for name in action.required:
            if name not in given:
                where = (*at, "with") if given else at
                found.add("missing_required_argument", where, f"The argument `{name}` is missing.", name)
        for name, value in given.items():
            where = (*at, "with", name)
            if name not in action.arguments:
                found.unknown("unknown_argument", where, "argument", name, action.arguments)
                continue
            schema = action.arguments[name]
            wanted = ["number" if each == "integer" else each for leaf in schema.shape.leaves for each in leaf.types]
            has = "object" if isinstance(types[name], dict) else types[name]
            if value is None and name not in action.required:
                continue
            if wanted and has is not None and has not in wanted:
                found.add("type_error", where, f"`{name}` must be a {' or '.join(wanted)}, not a {has}.")
            elif not (is_path(value) or isinstance(value, dict | list)):
                found += [Diagnostic("constraint", where, f"{violation}.") for violation in schema.violations(value)]
        self.found += [diagnostic for diagnostic in found if diagnostic not in self.found]

"""Running a valid flow in a building, and the trace that it leaves."""

from dataclasses import dataclass, field

from foreman.files.values import Json, compact
from foreman.flows.building import Building
from foreman.flows.diagnostics import Diagnostic
from foreman.flows.expressions import StepError, evaluate, holds

MAX_EXECUTED = 500
MAX_TRACED = 2**20  # characters of input and output, in one run
TRACE_LEVELS = ("none", "summary", "full")
_SUMMARY_WIDTH = 80


def outcome(status: str = "success", error: Json = None) -> Json:
    return {"ok": status == "success", "status": status, "error": error}


@dataclass(frozen=True)
class FlowRun:
    outcome: Json
    steps: list[Json] | None = None  # None when nothing ran
    output: Json = None
    diagnostics: tuple[Diagnostic, ...] = ()
    decisions: dict[str, list[Json]] = field(default_factory=dict)  # of each branch and loop, by its id in the trace

    def to_json(self, run_id: str, level: str = "full") -> Json:
        reply = {"run_id": run_id, "outcome": self.outcome}
        if self.output is not None:
            reply["output"] = self.output
        if self.steps is not None and level != "none":
            steps = self.steps if level == "full" else [_summary(step) for step in self.steps]
            reply["trace"] = {"run_id": run_id, "level": level, "steps": steps}
        if self.diagnostics:
            reply["diagnostics"] = [diagnostic.to_json() for diagnostic in self.diagnostics]
        return reply


def _summary(step: Json) -> Json:
    long = len(compact(step.get("output"))) > _SUMMARY_WIDTH
    return {key: "<omitted>" if key == "output" and long else value for key, value in step.items() if key != "input"}


def execute(flow: Json, building: Building, given: dict[str, Json]) -> FlowRun:
    inputs = {field["name"]: given.get(field["name"]) for field in (flow.get("input") or {}).get("fields", [])}
    execution = _Execution(building)
    scope = {"input": inputs, "steps": execution.finished, "world": building.surroundings}
    try:
        execution.steps(flow["steps"], scope, "")
        output = {key: execution.value(expression, scope) for key, expression in (flow.get("output") or {}).items()}
    except StepError as error:
        failure = outcome("partial", {"code": error.code, "message": str(error), "step": execution.failed})
        return FlowRun(failure, execution.trace, decisions=execution.decisions)
    return FlowRun(outcome(), execution.trace, output or None, decisions=execution.decisions)


class _Execution:
    def __init__(self, building: Building) -> None:
        self.building = building
        self.trace: list[Json] = []
        self.finished: dict[str, Json] = {}
        self.failed: str | None = None
        self.decisions: dict[str, list[Json]] = {}
        self.traced = 0

    def value(self, expression: Json, scope: dict[str, Json]) -> Json:
        return self.counted(evaluate(expression, scope))

    def counted(self, value: Json) -> Json:
        self.traced += len(compact(value))
        if self.traced > MAX_TRACED:
            raise StepError("constraint", f"The run reached the limit of {MAX_TRACED:,} characters of values.")
        return value

    def decide(self, entry: dict[str, Json], took: str, because: str) -> None:
        self.decisions[entry["id"]].append({"at": entry["id"], "took": took, "because": because})

    def steps(self, steps: list[Json], scope: dict[str, Json], suffix: str) -> None:
        for step in steps:
            entry: dict[str, Json] = {"id": step["id"] + suffix}
            self.trace.append(entry)
            if step["do"] in ("branch", "for_each"):
                self.decisions[entry["id"]] = []
            try:
                if len(self.trace) > MAX_EXECUTED:
                    raise StepError("constraint", f"The run reached the limit of {MAX_EXECUTED} executed steps.")
                self.finished[step["id"]] = {"output": self.step(step, entry, scope, suffix)}
            except StepError as error:
                if self.failed is None:  # the step itself, not a branch or a loop around it
                    self.failed = entry["id"]
                    entry["outcome"] = outcome("error", {"code": error.code, "message": str(error)})
                raise

    def step(self, step: Json, entry: dict[str, Json], scope: dict[str, Json], suffix: str) -> Json:
        if step["do"] == "branch":
            took = "then" if holds(step["when"], scope) else "else"
            because = f"{compact(self.counted(step['when']))} → {compact(took == 'then')}"
            self.decide(entry, took, because)
            entry |= {"outcome": outcome(), "decisions": self.decisions[entry["id"]]}
            self.steps(step.get(took) or [], scope, suffix)
            return {"took": took}
        if step["do"] == "for_each":
            devices = self.building.world.tagged(step["in"]["devices"])
            entry |= {"output": {"iterations": len(devices)}, "outcome": outcome()}
            for number, device in enumerate(devices, 1):
                self.decide(entry, "continue", f"{device.id} has the tag")
                self.steps(
                    step["steps"],
                    scope | {"item": device.id, step.get("as") or "item": device.id},
                    f"{suffix}#{number}",
                )
            self.decide(entry, "exit", "no other device has the tag")
        elif step["do"] == "set":
            entry |= {"output": self.value(step["value"], scope), "outcome": outcome()}
        else:
            entry["calls"] = device = evaluate(step["device"], scope)
            arguments = {key: self.value(value, scope) for key, value in (step.get("with") or {}).items()}
            entry["input"] = {"action": step["action"], **arguments}
            entry |= {"output": self.building.call(device, step["action"], arguments), "outcome": outcome()}
        return entry["output"]

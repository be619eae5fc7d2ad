"""A flow and what it did, laid out for a page."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from foreman.files.values import Json, inline, word

if TYPE_CHECKING:
    from foreman.flows.simulation import Simulation
    from foreman.scorers.simulated_cases import SimulatedCase

_RELATIONS = {"gt": ">", "lt": "<", "eq": "="}


class Heading(NamedTuple):
    """One step of a flow, with what lies under it."""

    verb: str
    text: str
    id: str = ""
    below: tuple["Heading", ...] = ()


def flow_outline(flow: Json) -> Heading:
    trigger = flow.get("trigger") or {}
    verb, text = ("when", trigger["event"]) if "event" in trigger else ("every day at", trigger.get("schedule"))
    return Heading(verb if trigger else "with no trigger", text or "", below=_steps(flow["steps"]))


def _steps(steps: list[Json] | None) -> tuple[Heading, ...]:
    return tuple(heading for step in steps or () for heading in _step(step))


def _step(step: Json) -> Iterator[Heading]:
    if step["do"] == "call":
        yield Heading("call", call_words(step["device"], step["action"], step.get("with") or {}), step["id"])
    elif step["do"] == "set":
        yield Heading("set", inline(step["value"]), step["id"])
    elif step["do"] == "for_each":
        yield Heading("for each", f"device tagged {step['in']['devices']}", step["id"], _steps(step["steps"]))
    else:
        yield Heading("if", _condition(step["when"]), step["id"], _steps(step["then"]))
        if step.get("else"):
            yield Heading("otherwise", "", below=_steps(step["else"]))


def call_words(device: Json, action: str, arguments: Json) -> str:
    given = ", ".join(f"{key}: {inline(value)}" for key, value in arguments.items() if key != "action")
    return f"{word(device)}.{action}({given})"


def _condition(condition: Json, *, nested: bool = False) -> str:
    if not isinstance(condition, dict) or len(condition) != 1:
        return word(condition)
    ((name, operands),) = condition.items()
    if name in _RELATIONS:
        return f" {_RELATIONS[name]} ".join(word(operand) for operand in operands)
    if name == "not":
        return f"not ({_condition(operands)})"
    text = f" {name} ".join(_condition(operand, nested=True) for operand in operands)
    return f"({text})" if nested else text


def clock_words(minutes: int) -> str:
    day, minute = divmod(minutes, 24 * 60)
    return f"day {day + 1}, {minute // 60:02}:{minute % 60:02}"


def advance_words(step: Json) -> str:
    phrases = {
        "set_occupancy": "occupancy becomes {}",
        "remove_device": "{} is removed",
        "to_time": "the clock moves to {}",
        "minutes": "{} minutes pass",
        "fire_event": "{} happens",
    }
    return ", then ".join(phrase.format(step[key]) for key, phrase in phrases.items() if key in step)


def unwanted_calls(case: "SimulatedCase", simulation: "Simulation") -> set[str]:
    """The calls that a failed assertion objects to: it fails on such a call alone, and passes with none."""
    evidence = simulation.evidence
    failed = [
        check for check in case.checks if not check.apply(evidence).ok and check.apply(evidence | {"calls": []}).ok
    ]
    return {call for call in evidence["calls"] for check in failed if not check.apply(evidence | {"calls": [call]}).ok}

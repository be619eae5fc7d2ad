"""Answers and flows, laid out line by line for a page."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from foreman.files.values import Json, Steps, inline, word
from foreman.judging.results import Sample
from foreman.suite.scenario import Case, Scenario

if TYPE_CHECKING:
    from foreman.flows.simulation import Simulation

_RELATIONS = {"gt": ">", "lt": "<", "eq": "="}


class Line(NamedTuple):
    text: str
    ok: bool | None = None  # whether the assertions on it held; None when there are none


def answer_lines(scenario: Scenario, sample: Sample) -> list[Line]:
    marks: dict[Steps, bool] = {}
    for check, checked in zip(scenario.checks, sample.checks, strict=False):
        steps = check.path.steps if check.path.steps is not None else _first_field(check.path.text, sample.answer)
        marks[steps] = marks.get(steps, True) and checked.ok
    return list(_json_lines(sample.answer, (), "", "", marks))


def _first_field(jsonpath: str, answer: Json) -> Steps:
    """A path with many matches is marked at the field that they all lie in."""
    name = jsonpath.removeprefix("$.").replace("[", ".").partition(".")[0]
    return (name,) if isinstance(answer, dict) and name in answer else ()


def _json_lines(value: Json, at: Steps, label: str, comma: str, marks: Mapping[Steps, bool]) -> Iterator[Line]:
    indent = "  " * len(at)
    if not isinstance(value, dict | list) or not value:
        yield Line(f"{indent}{label}{inline(value)}{comma}", marks.get(at))
        return
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    yield Line(f"{indent}{label}{opening}", marks.get(at))
    for number, (step, item) in enumerate(value.items() if isinstance(value, dict) else enumerate(value), 1):
        key = f"{inline(step)}: " if isinstance(step, str) else ""
        yield from _json_lines(item, (*at, step), key, "," * (number < len(value)), marks)
    yield Line(f"{indent}{closing}{comma}")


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


def advance_words(step: Json) -> str:
    phrases = {
        "set_occupancy": "occupancy becomes {}",
        "remove_device": "{} is removed",
        "to_time": "the clock moves to {}",
        "minutes": "{} minutes pass",
        "fire_event": "{} happens",
    }
    return ", then ".join(phrase.format(step[key]) for key, phrase in phrases.items() if key in step)


def unwanted_calls(case: Case, simulation: "Simulation") -> set[str]:
    """The calls that a failed assertion objects to: it fails on such a call alone, and passes with none."""
    evidence = simulation.evidence
    failed = [
        check for check in case.checks if not check.apply(evidence).ok and check.apply(evidence | {"calls": []}).ok
    ]
    return {call for call in evidence["calls"] for check in failed if not check.apply(evidence | {"calls": [call]}).ok}

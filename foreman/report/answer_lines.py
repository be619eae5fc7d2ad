"""An answer line by line, with a mark wherever an assertion reads it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from foreman.checks.assertions import Check
from foreman.checks.like.check import LikeCheck
from foreman.checks.paths import EACH
from foreman.files.values import Json, Steps, dotted, inline, lookup, members
from foreman.scorers.expect import checks_in
from foreman.scorers.verdicts import Verdict


class AnswerLine(NamedTuple):
    text: str
    ok: bool | None = None  # whether the assertions on it held; None when there are none


def answer_lines(verdict: Verdict, value: Json, *, marked: bool = True) -> list[AnswerLine]:
    marks: dict[Steps, bool] = {}
    for check, checked in zip(checks_in(verdict.scorers), verdict.checks if marked else (), strict=False):
        for part in check.by_field() if isinstance(check, LikeCheck) else [check]:
            steps = _place(part, value)
            ok = checked.ok or (part is not check and part.apply(verdict.trace.output.judged, verdict.trace.record).ok)
            marks[steps] = marks.get(steps, True) and ok
    left_out = [
        AnswerLine(f"{dotted(steps)} is left out", ok) for steps, ok in marks.items() if not lookup(value, steps)
    ]
    return [*json_lines(value, marks), *left_out]


def _place(check: Check, value: Json) -> Steps:
    """A path with many matches is marked at the field that they all lie in."""
    if (steps := check.path.steps) is None:
        name = check.path.text.removeprefix("$.").replace("[", ".").partition(".")[0]
        return (name,) if isinstance(value, dict) and name in value else ()
    place: Steps = ()
    for step in steps:
        if step is EACH:
            break
        items = lookup(value, place) if isinstance(step, int) and step < 0 else None
        place += (
            int(step) + len(items[0]) if items and isinstance(items[0], list) and -int(step) <= len(items[0]) else step,
        )
    return place


def json_lines(
    value: Json, marks: Mapping[Steps, bool], at: Steps = (), label: str = "", comma: str = ""
) -> Iterator[AnswerLine]:
    indent = "  " * len(at)
    if not isinstance(value, dict | list) or not value:
        yield AnswerLine(f"{indent}{label}{inline(value)}{comma}", marks.get(at))
        return
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    yield AnswerLine(f"{indent}{label}{opening}", marks.get(at))
    for number, (step, item) in enumerate(members(value), 1):
        key = f"{inline(step)}: " if isinstance(step, str) else ""
        yield from json_lines(item, marks, (*at, step), key, "," if number < len(value) else "")
    yield AnswerLine(f"{indent}{closing}{comma}")

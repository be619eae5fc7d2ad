"""A scenario's `simulate` cases, with every name in them checked against the world."""

from collections.abc import Iterator
from typing import NamedTuple

from foreman.checks.assertions import Check
from foreman.checks.operand_parsing import NO_FACTS
from foreman.checks.parsing import parse_checks
from foreman.checks.path_parsing import parse_path
from foreman.contract.gate_rules import refuse_grounded
from foreman.files.document import SourceLocation
from foreman.files.errors import Problem
from foreman.files.file_schema import FileSchema
from foreman.files.values import Json
from foreman.flows.clock import DAY, to_minutes, to_time
from foreman.flows.session import ADVANCE_SCHEMA, RequestError, minutes_taken, world_after
from foreman.flows.simulation import evidence_shape
from foreman.flows.world import World

_ADVANCE = FileSchema(ADVANCE_SCHEMA)


class SimulatedCase(NamedTuple):
    """One story in the simulated world: advance it so, then check what happened."""

    name: str
    advance: list[Json]
    checks: tuple[Check, ...]


def parse_cases(
    data: list[Json], location: SourceLocation, world: World, problems: list[Problem]
) -> tuple[SimulatedCase, ...]:
    shape = evidence_shape(world)
    cases: list[SimulatedCase] = []
    for index, case in enumerate(data):
        at, name, advance = location / index, case["name"], case.get("advance", [])
        if any(name == other.name for other in cases):
            problems.append((at / "name").problem(f"two cases are called '{name}'. Rename one."))
        if case["expect"] == {}:
            problems.append((at / "expect").problem(f"the case '{name}' asserts nothing. Add an assertion."))
        problems += _advance_problems(advance, at / "advance", world)
        checks = parse_checks(
            case["expect"], at / "expect", lambda text: parse_path(text, shape), problems, NO_FACTS, refuse_grounded
        )
        if not advance and any(check.path.text.lstrip("$.").startswith(("calls", "fired", "runs")) for check in checks):
            problems.append(at.problem(f"nothing can run in the case '{name}', since nothing happens. Add `advance`."))
        cases.append(SimulatedCase(name, advance, checks))
    return tuple(cases)


def _advance_problems(steps: list[Json], location: SourceLocation, world: World) -> Iterator[Problem]:
    now = to_minutes(world.time)
    for index, step in enumerate(steps):
        if malformed := _ADVANCE.problems(step, location / index):
            yield from malformed
            continue
        try:
            world = world_after(world, step)
        except RequestError as error:
            yield (location / index / (error.member or "")).problem(str(error))
            continue
        minutes = minutes_taken(step, now)
        if not minutes and (key := next((key for key in ("to_time", "minutes") if key in step), None)):
            found = f"it is already {to_time(now)}, so no time passes and nothing can fire"
            yield (location / index / key).problem(f"{found}. For a whole day, write `minutes: {DAY}`.")
        now += minutes

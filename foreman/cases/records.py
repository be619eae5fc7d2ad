"""Whether a record is fit to be sent: it meets x-record, leaks no hidden fact, and has no misspelt key."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache

from foreman.checks.operators import OPERATORS
from foreman.files.document import SourceLocation
from foreman.files.errors import Problem, is_typo
from foreman.files.values import Json, Steps, dotted
from foreman.project.contract import Contract
from foreman.prompts.hidden import leaks
from foreman.schemas.shape import Shape

_FUNCTION_NAME = re.compile(r"[a-z_][\w.]*:[a-z_]\w*")


def record_problems(
    contract: Contract, record: Json, location: SourceLocation, unknown: tuple[Steps, ...] = ()
) -> list[Problem]:
    """How a record breaks x-record, apart from the places whose values are as yet `unknown`."""
    violations = contract.record_schema.strict_violations(record) if contract.record_schema else []
    broken = [each for each in violations if not any(each.at[: len(at)] == at for at in unknown)]
    if broken:
        return [location.below(each.at).problem(f"the input breaks x-record: {each}") for each in broken]
    return leak_problems(contract, record, location) or near_misses(record, contract.facts.record, location)


def leak_problems(contract: Contract, record: Json, location: SourceLocation) -> list[Problem]:
    found = leaks(record, contract.facts.record)
    return [location.below(at).problem(f"{dotted(('input', *at))} {message}") for at, message in found]


def near_misses(value: Json, shape: Shape | None, location: SourceLocation) -> list[Problem]:
    """Keys that x-record allows but probably does not mean: no rule reads them, and no title names them."""
    return [location.below(at).problem(message) for at, message in _near_misses(value, shape, ())]


def _near_misses(value: Json, shape: Shape | None, at: Steps) -> Iterator[tuple[Steps, str]]:
    if shape is None or len(shape.non_null_options) != 1:
        return
    leaf = shape.non_null_options[0]
    if isinstance(value, list) and leaf.items and leaf.items.has_children:
        for index, item in enumerate(value):
            yield from _near_misses(item, leaf.item(index), (*at, index))
    if isinstance(value, dict) and leaf.fields and not leaf.closed:
        for key, item in value.items():
            if key not in leaf.fields:
                if (meant := _field_like(key, leaf)) and meant not in value:
                    found = f"x-record declares no `{key}`. Did you mean '{meant}'?"
                    yield (*at, key), f"{found} If it is another fact, declare it."
            elif leaf.fields[key].has_children:
                yield from _near_misses(item, leaf.fields[key], (*at, key))


@lru_cache(maxsize=4096)
def _field_like(key: str, shape: Shape) -> str | None:
    return next((name for name in shape.fields if len(name) > 2 and is_typo(key, name)), None)


def indented_assertions(record: Json, declared: Shape | None, keys_beside: Container[str]) -> Iterator[str]:
    """Keys of a record that belong beside it. They would go to the model as a hint, and never be checked."""
    for key, value in record.items() if isinstance(record, dict) else ():
        if declared and key in declared.fields:
            continue
        is_lacking_beside = declared is not None and key in ("expect", "gate") and key not in keys_beside
        if is_lacking_beside or _reads_as_an_assertion(key, value):
            yield key


def _reads_as_an_assertion(key: str, value: Json) -> bool:
    if key in ("expect", "simulate") and isinstance(value, dict):
        return "expect" in value or not value.keys().isdisjoint(OPERATORS)
    if key == "checks" and isinstance(value, list):
        names = (entry.get("function") if isinstance(entry, dict) else entry for entry in value)
        return any(isinstance(name, str) and _FUNCTION_NAME.fullmatch(name) for name in names)
    return False

"""From a block of operators to Checks, each vetted against the schema that it will be applied to."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from foreman.checks.assertions import Check
from foreman.checks.operators import OPERATORS, Operator, Takes, moment
from foreman.checks.path_types import CheckError, PathType
from foreman.checks.paths import Path
from foreman.files.document import SourceLocation
from foreman.files.errors import Problem, suggest
from foreman.files.file_schema import TEXT, closed, described_as, list_of, mapping_of
from foreman.files.values import Json, brief, inline, is_number, kind, word
from foreman.schemas.patterns import pattern_fault

_OPERANDS: dict[Takes, tuple[str, Json]] = {
    "value": ("value", {}),
    "item": ("item", {}),
    "values": ("[value, …]", list_of({}, 1)),
    "words": ("[text, …]", list_of(TEXT, 1)),
    "bound": ("number or ISO date", {"type": ["number", "string"]}),
    "count": ("number", {"type": "integer", "minimum": 0}),
    "pattern": ("pattern", TEXT),
}


def checks_schema() -> Json:
    """A block of operators, for editors."""
    paths = {"type": ["string", "array"], "items": TEXT, "minItems": 1}
    return closed(
        {
            name: described_as(
                f"The field {op.demand.format('the given ' + op.takes)}.",
                paths if op.takes == "nothing" else mapping_of(_OPERANDS[op.takes][1]),
            )
            for name, op in OPERATORS.items()
        }
    )


def parse_checks(
    block: Json,
    location: SourceLocation,
    resolve: Callable[[str], Path],
    problems: list[Problem],
    vet: Callable[[Check], None] = lambda _: None,
) -> tuple[Check, ...]:
    """The checks in a block. `resolve` reads a path, and `vet` may refuse more than assertions do."""
    if not isinstance(block, dict):
        example = "such as {is_true: [field]}"
        problems.append(
            location.problem(f"`{location.at[-1]}` must map operators to paths, {example}, but is {brief(block)}.")
        )
        return ()
    checks = []
    for name, arguments in block.items():
        if name not in OPERATORS:
            problems.append((location / name).problem(f"unknown operator '{name}'. {suggest(name, OPERATORS)}"))
            continue
        for step, text, operand in _entries(OPERATORS[name], arguments, location / name, problems):
            try:
                check = _check(name, resolve(text), _Operand(operand))
                vet(check)
                checks.append(check)
            except CheckError as error:
                problems.append((location / name / step).problem(f"{name} on '{text}': {error}"))
    return tuple(checks)


def _entries(
    op: Operator, arguments: Json, location: SourceLocation, problems: list[Problem]
) -> Iterator[tuple[str | int, str, Json]]:
    if arguments in (None, [], {}):
        problems.append(location.problem(f"`{op.name}` is empty, so it checks nothing. Name a path, or remove it."))
    elif op.takes == "nothing":
        paths = arguments if isinstance(arguments, list) else [arguments]
        if all(isinstance(path, str) for path in paths):
            yield from ((index, path, None) for index, path in enumerate(paths))
        else:
            problems.append(location.problem(f"`{op.name}` takes a path or a list of paths, not {brief(arguments)}."))
    elif isinstance(arguments, dict):
        yield from ((path, path, operand) for path, operand in arguments.items())
    else:
        form = f"{{path: {_OPERANDS[op.takes][0]}}}"
        problems.append(location.problem(f"`{op.name}` takes {form}, not {brief(arguments)}."))


class _Operand(str):
    """A value that compares as its JSON, so that a check which many scenarios share is vetted once."""

    value: Json

    def __new__(cls, value: Json) -> "_Operand":
        self = super().__new__(cls, inline(value))
        self.value = value
        return self


@lru_cache(maxsize=4096)
def _check(name: str, path: Path, operand: _Operand) -> Check:
    op, path_type = OPERATORS[name], path.path_type
    if op.reads and not path_type.allows(*op.reads):
        advice = " For a part of a text, use `mentions_any` or `mentions_none`." if op.takes == "item" else ""
        raise CheckError(f"the operator does not apply to this field, which is {path_type.type_words}.{advice}")
    if op.is_exact:
        _vet_exact(op, path, operand.value)
    elif op.takes != "nothing":
        _VETS[op.takes](path_type, operand.value)
    return Check(op, path, operand.value)


def _vet_exact(op: Operator, path: Path, operand: Json) -> None:
    if path.steps == () and op.takes != "item" and path.path_type.allows("object", "array"):
        raise CheckError("an exact match on the whole answer breaks at every rewording. Pin the fields that decide.")
    path_type = path.path_type.item() if op.takes == "item" else path.path_type
    if path_type.holds_prose:
        raise CheckError("an exact match on an x-prose field breaks at every rewording. Use `mentions_any`.")
    for value in _listed(operand) if op.takes == "values" else [operand]:
        path_type.check_value(value)


def _listed(operand: Json) -> list[Json]:
    if not isinstance(operand, list):
        raise CheckError(f"this takes a list. Write [{word(operand)}].")
    if not operand:
        raise CheckError("the list is empty, so it checks nothing.")
    return operand


def _vet_words(path_type: PathType, operand: Json) -> None:
    choices = path_type.item().choices if set(path_type.types) - {"null"} == {"array"} else path_type.choices
    for text in _listed(operand):
        if not isinstance(text, str) or not text.strip():
            raise CheckError(f"{brief(text)} is not text to look for. Put a number in quotes.")
        if choices and not any(text.casefold() in word(choice).casefold() for choice in choices):
            raise CheckError(f"no value of this field mentions {brief(text)}. {suggest(text, map(word, choices))}")


def _vet_bound(path_type: PathType, operand: Json) -> None:
    if not is_number(operand) and not moment(operand):
        raise CheckError(f"{brief(operand)} is neither a number nor an ISO date such as 2026-08-19.")
    if not path_type.allows(*(("integer", "number") if is_number(operand) else ("string",))):
        raise CheckError(f"{brief(operand)} cannot be compared with this field, which is {path_type.type_words}.")


def _vet_count(_: PathType, operand: Json) -> None:
    if kind(operand) != "integer" or operand < 0:
        raise CheckError(f"{brief(operand)} is not a whole number of 0 or more.")


def _vet_pattern(path_type: PathType, operand: Json) -> None:
    if not isinstance(operand, str) or not operand:
        raise CheckError(f"{brief(operand)} is not a pattern. Write one as text.")
    if fault := pattern_fault(operand, searching=True):
        raise CheckError(fault)


_VETS = {"words": _vet_words, "bound": _vet_bound, "count": _vet_count, "pattern": _vet_pattern}

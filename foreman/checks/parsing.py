"""From a block of operators to Checks, each vetted against the schema that it will be applied to."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from foreman.checks.assertions import Check
from foreman.checks.like.check import LikeCheck
from foreman.checks.like.fields import AnswerField
from foreman.checks.operand_parsing import NO_FACTS, FactPaths, OperandParser
from foreman.checks.operators import LIKE, OPERATORS, Operator, Takes
from foreman.checks.path_types import CheckError
from foreman.checks.paths import Path
from foreman.checks.vetting import vet, vet_lists, vet_operator
from foreman.files.document import SourceLocation
from foreman.files.errors import Problem, suggest
from foreman.files.file_schema import TEXT, closed, described_as, list_of, mapping_of
from foreman.files.values import Json, brief, inline

_FACT = {"type": ["string", "object"]}
_OPERANDS: dict[Takes, tuple[str, Json]] = {
    "value": ("value", {}),
    "item": ("item", {}),
    "values": ("[value, …]", {"anyOf": [list_of({}, 1), _FACT]}),
    "words": ("[text, …]", {"anyOf": [list_of({"anyOf": [TEXT, _FACT]}, 1), _FACT]}),
    "bound": ("number or ISO date", {"type": ["number", "string", "object"]}),
    "count": ("number", {"anyOf": [{"type": "integer", "minimum": 0}, _FACT]}),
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
    facts: FactPaths = NO_FACTS,
    restrict: Callable[[Check], None] = lambda _: None,
    answer_field: AnswerField | None = None,
) -> tuple[Check, ...]:
    """The checks in a block. `resolve` reads a path, and `restrict` may refuse more than assertions do.

    Only checks on an answer have an `answer_field`, without which `like` is refused.
    """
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
                check = _check(name, resolve(text), _Operand(operand), facts, answer_field)
                restrict(check)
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
def _check(name: str, path: Path, operand: _Operand, facts: FactPaths, answer_field: AnswerField | None) -> Check:
    op = OPERATORS[name]
    if name == LIKE:
        if answer_field is None:
            raise CheckError("`like` is for a scenario's `expect`. Here a comparison is exact: use `equals`.")
        like = LikeCheck.of(path, OperandParser(facts, op, path).parse(operand.value), answer_field)
        like.vet()
        vet_lists(like)
        return like
    if op.is_length and path.ends_in == "filter" and "object" in path.path_type.types:
        path = path.as_list()
    vet_operator(Check(op, path))
    check = Check(op, path, None if op.takes == "nothing" else OperandParser(facts, op, path).parse(operand.value))
    vet(check)
    return check

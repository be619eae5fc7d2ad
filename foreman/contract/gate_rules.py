"""Reading `x-gate`. A rule that could release by accident is refused here."""

from collections.abc import Callable
from dataclasses import replace

from foreman.checks.assertions import Check
from foreman.checks.parsing import parse_checks
from foreman.checks.path_types import CheckError
from foreman.checks.paths import Path, parse_path
from foreman.contract.gate import Effect, Gate, Rule, reads_record
from foreman.files.document import SourceLocation
from foreman.files.errors import Problem
from foreman.files.file_schema import TEXT, FileSchema, closed, described_as, mapping_of
from foreman.files.values import Json
from foreman.schemas.schema import Schema


def gate_schema(checks: Json = None) -> Json:
    rule = closed(
        {
            "because": described_as("Say why, for the person who reads the decision.", TEXT),
            "when": described_as("Give the checks on `record.…` and `answer.…` that make the rule fire.", checks),
        },
        "because",
        "when",
    )
    return closed(
        {
            "recommendation": described_as("The answer's boolean field in which true means hold.", TEXT),
            "hold": described_as("Rules by name. One fires unless one of its checks is false.", mapping_of(rule)),
            "release": described_as("Rules by name. One fires only if all its checks are true.", mapping_of(rule)),
        }
    )


_FILE_SCHEMA = FileSchema(closed({"x-gate": gate_schema()}))


def parse_gate(
    data: Json,
    location: SourceLocation,
    record: Schema,
    answer: Schema,
    conform: Callable[[Json], tuple[Json, list[str]]],
    problems: list[Problem],
) -> Gate:
    problems += _FILE_SCHEMA.problems({"x-gate": data}, location.document.root)
    data = data if isinstance(data, dict) else {}
    recommendation = _recommendation(data.get("recommendation"), location / "recommendation", answer, problems)

    def rules(effect: Effect) -> tuple[Rule, ...]:
        named = data[effect] if isinstance(data.get(effect), dict) else {}
        return tuple(
            _rule(name, effect, rule, location / effect / name, _resolver(record, answer, recommendation), problems)
            for name, rule in named.items()
            if isinstance(rule, dict) and "when" in rule
        )

    holds, releases = rules("hold"), rules("release")
    for name in {rule.name for rule in holds} & {rule.name for rule in releases}:
        problems.append((location / "release" / name).problem(f"'{name}' also names a hold rule. Rename one."))
    return Gate(holds, releases, recommendation, record, conform)


def _recommendation(text: Json, location: SourceLocation, answer: Schema, problems: list[Problem]) -> Path | None:
    if not isinstance(text, str):
        return None
    try:
        path = parse_path(text if text in answer.shape.fields else text.removeprefix("answer."), answer.shape)
        if path.steps is None or set(path.path_type.types) - {"null"} != {"boolean"}:
            raise CheckError("it must name one boolean field, in which true means hold.")
    except CheckError as error:
        problems.append(location.problem(f"recommendation '{text}': {error}"))
        return None
    return path


def _resolver(record: Schema, answer: Schema, recommendation: Path | None) -> Callable[[str], Path]:
    def resolve(text: str) -> Path:
        source, _, rest = text.partition(".")
        if source not in ("record", "answer") or rest.startswith("$") or (source == "record" and not rest):
            raise CheckError("a rule reads a plain path that starts with `record.` or `answer.`, never JSONPath.")
        path = parse_path(rest or "$", (record if source == "record" else answer).shape)
        steps = path.steps or ()
        if source == "record" and not path.path_type.types:
            raise CheckError("x-record does not declare this with a type. Declare it, so that a slip cannot pass.")
        if source == "answer" and recommendation and (recommendation.steps or ())[: len(steps)] == steps:
            raise CheckError("a rule may not read the recommendation. The model recommends; the Gate decides.")
        return replace(path, text=text)

    return resolve


def _rule(
    name: str,
    effect: Effect,
    data: Json,
    location: SourceLocation,
    resolve: Callable[[str], Path],
    problems: list[Problem],
) -> Rule:
    before = len(problems)
    checks = parse_checks(data["when"], location / "when", resolve, problems, _vet)
    if len(problems) == before:
        if not checks:
            problems.append(location.problem(f"the rule '{name}' is empty. Give it a check, or remove it."))
        elif effect == "release" and not any(map(reads_record, checks)):
            found = f"the release rule '{name}' reads nothing from the record, so the model alone could release"
            problems.append(location.problem(f"{found}. Add a check on `record.…`."))
    return Rule(name, effect, str(data.get("because", "")).strip(), checks)


def _vet(check: Check) -> None:
    compared = check.operand if check.op.takes == "values" else [check.operand] if check.op.takes == "value" else []
    if any(value is None for value in compared):
        raise CheckError("to a rule, null is unknown, so it never equals anything. Use `absent` or `present`.")

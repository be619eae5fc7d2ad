"""Reading `x-gate` and `x-rules`. A rule that could release by accident is refused here."""

from functools import partial
from itertools import islice

from foreman.checks.assertions import Check
from foreman.checks.operand_parsing import FactPaths
from foreman.checks.operators import GROUNDED
from foreman.checks.parsing import parse_checks
from foreman.checks.path_parsing import parse_path
from foreman.checks.path_types import CheckError
from foreman.checks.paths import Path
from foreman.checks.vacuity import never_hold
from foreman.checks.vetting import past_every_value
from foreman.contract.answers import AnswerValidator
from foreman.contract.conformance_rules import ConformanceRule
from foreman.contract.gate import Effect, Gate, Rule
from foreman.files.document import SourceLocation
from foreman.files.errors import Problem, errors_in
from foreman.files.file_schema import TEXT, FileSchema, closed, described_as, mapping_of
from foreman.files.values import Json
from foreman.schemas.schema import Schema
from foreman.schemas.shape import Shape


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


def rules_schema(checks: Json = None) -> Json:
    keys = {
        "because": described_as("State the rule in a sentence. The model is told it.", TEXT),
        "when": described_as("The checks under which the rule applies. Default: always.", checks),
        "require": described_as("Give the checks on `answer.…` and `record.…` that must hold.", checks),
    }
    return mapping_of(closed(keys, "because", "require"))


_FILE_SCHEMA = FileSchema(closed({"x-gate": gate_schema(), "x-rules": rules_schema()}))


def parse_rules(
    data: Json, location: SourceLocation, facts: FactPaths, problems: list[Problem]
) -> tuple[ConformanceRule, ...]:
    if malformed := _FILE_SCHEMA.problems({"x-rules": data}, location.document.root):
        problems += malformed
        return ()
    rules = []
    for name, rule in data.items():
        when, require = (
            parse_checks(rule.get(key, {}), location / name / key, facts.path, problems, facts, _restrict_any_rule)
            for key in ("when", "require")
        )
        if rule["require"] == {}:
            problems.append((location / name).problem(f"the rule '{name}' requires nothing. Give it a check."))
        elif require and not any("answer" in check.sources for check in (*when, *require)):
            problems.append(
                (location / name).problem(f"the rule '{name}' reads nothing from the answer. Move it to x-gate.")
            )
        problems += _contradictions(when, location / name / "when")
        rules.append(ConformanceRule(name, rule["because"].strip(), when, require))
    return tuple(rules)


def parse_gate(
    data: Json, location: SourceLocation, record: Schema, answers: AnswerValidator, problems: list[Problem]
) -> Gate:
    problems += _FILE_SCHEMA.problems({"x-gate": data}, location.document.root)
    data = data if isinstance(data, dict) else {}
    recommendation = _recommendation(data.get("recommendation"), location / "recommendation", answers.shape, problems)
    facts = FactPaths(record.shape, answers.shape)

    def rules(effect: Effect) -> tuple[Rule, ...]:
        named = data[effect] if isinstance(data.get(effect), dict) else {}
        return tuple(
            _rule(name, effect, rule, location / effect / name, facts, recommendation, problems)
            for name, rule in named.items()
            if isinstance(rule, dict) and "when" in rule
        )

    holds, releases = rules("hold"), rules("release")
    for name in {rule.name for rule in holds} & {rule.name for rule in releases}:
        problems.append((location / "release" / name).problem(f"'{name}' also names a hold rule. Rename one."))
    return Gate(holds, releases, recommendation, record, answers)


def _recommendation(text: Json, location: SourceLocation, answer: Shape, problems: list[Problem]) -> Path | None:
    if not isinstance(text, str):
        return None
    try:
        path = parse_path(text if text in answer.fields else text.removeprefix("answer."), answer)
        if path.single is None or set(path.path_type.types) - {"null"} != {"boolean"}:
            raise CheckError("it must name one boolean field, in which true means hold.")
    except CheckError as error:
        problems.append(location.problem(f"recommendation '{text}': {error}"))
        return None
    return path


def _rule(
    name: str,
    effect: Effect,
    data: Json,
    location: SourceLocation,
    facts: FactPaths,
    recommendation: Path | None,
    problems: list[Problem],
) -> Rule:
    found: list[Problem] = []
    checks = parse_checks(data["when"], location / "when", facts.path, found, facts, partial(_restrict, recommendation))
    if not errors_in(found):
        if not checks:
            found.append(location.problem(f"the rule '{name}' is empty. Give it a check, or remove it."))
        elif effect == "release" and not any("record" in check.sources for check in checks):
            fault = f"the release rule '{name}' reads nothing from the record, so the model alone could release"
            found.append(location.problem(f"{fault}. Add a check on `record.…`."))
    problems += [*found, *_contradictions(checks, location / "when")]
    return Rule(name, effect, str(data.get("because", "")).strip(), checks)


def _contradictions(checks: tuple[Check, ...], location: SourceLocation) -> list[Problem]:
    advice = "All of a rule's checks must hold together. For one or the other, write two rules."
    return [
        location.problem(f"no value meets all of these: {'; '.join(map(str, group))}. {advice}")
        for group in islice(never_hold(checks), 1)
    ]


def _restrict(recommendation: Path | None, check: Check) -> None:
    _restrict_any_rule(check)
    for steps in (path.steps or () for path in check.paths if path.source == "answer"):
        if recommendation and (recommendation.steps or ())[: len(steps)] == steps:
            raise CheckError("a rule may not read the recommendation. The model recommends; the Gate decides.")
    compared = check.operand if check.op.takes == "values" else [check.operand] if check.op.takes == "value" else []
    if isinstance(compared, list) and any(value is None for value in compared):
        raise CheckError("to a rule, null is unknown, so it never equals anything. Use `absent` or `present`.")


def _restrict_any_rule(check: Check) -> None:
    refuse_grounded(check)
    if keyword := past_every_value(check):
        raise CheckError(f"it always holds, since the field has {keyword}. Move the bound, or use `present`.")


def refuse_grounded(check: Check) -> None:
    if check.op.name == GROUNDED:
        raise CheckError("`grounded` is for a scenario's `expect`, which knows what the model was told.")

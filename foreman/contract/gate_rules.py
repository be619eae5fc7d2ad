"""Reading `x-gate` and `x-rules`. A rule that could release by accident is refused here."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import NamedTuple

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
from foreman.contract.clauses import COVERS, unknown_clauses
from foreman.contract.conformance_rules import ConformanceRule
from foreman.contract.gate import Effect, Gate, Rule
from foreman.contract.shared_parts import ref_chain
from foreman.files.document import SourceLocation
from foreman.files.errors import InvalidFileError, Problem, errors_in
from foreman.files.file_schema import TEXT, FileSchema, closed, described_as
from foreman.files.shared import SharedFiles
from foreman.files.values import Json
from foreman.schemas.references import Target
from foreman.schemas.schema import Schema
from foreman.schemas.shape import Shape


def gate_rule_schema(checks: Json = None) -> Json:
    keys = {
        "because": described_as("Say why, for the person who reads the decision.", TEXT),
        "when": described_as("Give the checks on `record.…` and `answer.…` that make the rule fire.", checks),
        "covers": COVERS,
    }
    return closed(keys, "because", "when")


def gate_schema(rules: Json) -> Json:
    return closed(
        {
            "recommendation": described_as("The answer's boolean field in which true means hold.", TEXT),
            "hold": described_as("Rules by name. One fires unless one of its checks is false.", rules),
            "release": described_as("Rules by name. One fires only if all its checks are true.", rules),
        }
    )


def conformance_rule_schema(checks: Json = None) -> Json:
    keys = {
        "because": described_as("State the rule in a sentence. The model is told it.", TEXT),
        "when": described_as("The checks under which the rule applies. Default: always.", checks),
        "require": described_as("Give the checks on `answer.…` and `record.…` that must hold.", checks),
        "covers": COVERS,
    }
    return closed(keys, "because", "require")


_MAPPING = FileSchema({"type": "object"})
_COVERS = FileSchema(COVERS)
_GATE = FileSchema(gate_schema({}))
_GATE_RULE = FileSchema(gate_rule_schema())
_CONFORMANCE_RULE = FileSchema(conformance_rule_schema())


class _WrittenRule(NamedTuple):
    """A rule's keys, and the place in whichever file they stand."""

    name: str
    data: dict[str, Json]
    location: SourceLocation
    covers: tuple[str, ...]


@dataclass(frozen=True)
class RuleReader:
    facts: FactPaths
    files: SharedFiles
    clauses: Collection[str] | None  # None where they could not be read
    problems: list[Problem]

    def conformance_rules(self, data: Json, location: SourceLocation) -> tuple[ConformanceRule, ...]:
        written = self._read_rules(data, location, _CONFORMANCE_RULE, "require")
        return tuple(_conformance_rule(rule, self.facts, self.problems) for rule in written)

    def gate(self, data: Json, location: SourceLocation, record: Schema, answers: AnswerValidator) -> Gate:
        data, location = self._resolve_mapping(data, location, _GATE)
        path = _recommendation(data.get("recommendation"), location / "recommendation", answers.shape, self.problems)

        def rules(effect: Effect) -> tuple[Rule, ...]:
            written = self._read_rules(data.get(effect, {}), location / effect, _GATE_RULE, "when")
            return tuple(_rule(rule, effect, self.facts, path, self.problems) for rule in written)

        holds, releases = rules("hold"), rules("release")
        for name in {rule.name for rule in holds} & {rule.name for rule in releases}:
            self.problems.append((location / "release" / name).problem(f"'{name}' also names a hold rule. Rename one."))
        return Gate(holds, releases, path, record, answers)

    def _read_rules(
        self, data: Json, location: SourceLocation, schema: FileSchema, needed: str
    ) -> Iterator[_WrittenRule]:
        """The rules in a mapping by name, less those that are too broken to read on."""
        rules, location = self._resolve_mapping(data, location, _MAPPING)
        for name, rule in rules.items():
            chain = self._resolve_and_check(rule, location / name, schema, beside=("covers",))
            if chain and needed in chain[-1].node:
                covers = dict.fromkeys(clause for each in chain for clause in self._covers(each))
                yield _WrittenRule(name, chain[-1].node, chain[-1].location, tuple(covers))

    def _resolve_mapping(self, data: Json, location: SourceLocation, schema: FileSchema) -> Target:
        chain = self._resolve_and_check(data, location, schema)
        return chain[-1] if chain else Target({}, location)

    def _resolve_and_check(
        self, data: Json, location: SourceLocation, schema: FileSchema, beside: tuple[str, ...] = ()
    ) -> list[Target]:
        """The chain of `$ref`s, whose end is held against the schema. Empty if it does not end in a mapping."""
        try:
            chain = ref_chain(data, location, self.files, beside)
        except InvalidFileError as error:
            self.problems.extend(error.problems)
            return []
        node, location = chain[-1]
        self.problems.extend(schema.problems(node, location, within=location.at))
        return chain if isinstance(node, dict) else []

    def _covers(self, rule: Target) -> list[str]:
        if "covers" not in rule.node:
            return []
        covers, location = rule.node["covers"], rule.location / "covers"
        if malformed := _COVERS.problems(covers, location, within=location.at):
            self.problems.extend(malformed)
            return []
        if self.clauses is not None:
            self.problems.extend(unknown_clauses(covers, self.clauses, location))
        return list(covers)


def _conformance_rule(written: _WrittenRule, facts: FactPaths, problems: list[Problem]) -> ConformanceRule:
    name, data, location, covers = written
    when, require = (
        parse_checks(data.get(key, {}), location / key, facts.path, problems, facts, _restrict_any_rule)
        for key in ("when", "require")
    )
    if data["require"] == {}:
        problems.append(location.problem(f"the rule '{name}' requires nothing. Give it a check."))
    elif require and not any("answer" in check.sources for check in (*when, *require)):
        problems.append(location.problem(f"the rule '{name}' reads nothing from the answer. Move it to x-gate."))
    problems += _contradictions(when, location / "when")
    return ConformanceRule(name, str(data.get("because", "")).strip(), when, require, covers)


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
    written: _WrittenRule, effect: Effect, facts: FactPaths, recommendation: Path | None, problems: list[Problem]
) -> Rule:
    name, data, location, covers = written
    found: list[Problem] = []
    checks = parse_checks(data["when"], location / "when", facts.path, found, facts, partial(_restrict, recommendation))
    if not errors_in(found):
        if not checks:
            found.append(location.problem(f"the rule '{name}' is empty. Give it a check, or remove it."))
        elif effect == "release" and not any("record" in check.sources for check in checks):
            fault = f"the release rule '{name}' reads nothing from the record, so the model alone could release"
            found.append(location.problem(f"{fault}. Add a check on `record.…`."))
    problems += [*found, *_contradictions(checks, location / "when")]
    return Rule(name, effect, str(data.get("because", "")).strip(), checks, covers, location)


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

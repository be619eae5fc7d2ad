"""The keys that a scenario and each of its steps have in common."""

from dataclasses import dataclass

from foreman.cases.inputs import near_misses, read_attachments
from foreman.cases.scenario import CallAssertions, Case, ExpectedGate, Step
from foreman.checks.assertions import Check
from foreman.checks.operand_parsing import FactPaths
from foreman.checks.parsing import parse_checks
from foreman.checks.path_parsing import parse_path
from foreman.contract.gate_rules import refuse_grounded
from foreman.files.document import NOWHERE, SourceLocation
from foreman.files.errors import ForemanError, InvalidFileError, Problem, suggest
from foreman.files.values import Json, Steps, dotted
from foreman.project.contract import Contract
from foreman.project.project import Project
from foreman.prompts.hidden import leaks
from foreman.schemas.schema import Schema

_ANY_CALLS = Schema(
    {"properties": {"names": {"type": "array", "items": {"type": "string"}}, "arguments": {"type": "object"}}},
    NOWHERE,
).shape


def parse_expect(
    block: Json, location: SourceLocation, contract: Contract, problems: list[Problem]
) -> tuple[Check, ...]:
    shape = contract.answers.shape
    return parse_checks(block, location, lambda text: parse_path(text, shape), problems, contract.facts)


def record_problems(
    contract: Contract, record: Json, location: SourceLocation, unknown: tuple[Steps, ...] = ()
) -> list[Problem]:
    """How a record breaks x-record, apart from the places whose values are as yet `unknown`."""
    violations = contract.record_schema.strict_violations(record) if contract.record_schema else []
    broken = [each for each in violations if not any(each.at[: len(at)] == at for at in unknown)]
    if broken:
        return [location.below(each.at).problem(f"the input breaks x-record: {each}") for each in broken]
    return leak_problems(contract, record, location) or list(near_misses(record, contract.facts.record, location))


def leak_problems(contract: Contract, record: Json, location: SourceLocation) -> list[Problem]:
    found = leaks(record, contract.facts.record)
    return [location.below(at).problem(f"{dotted(('input', *at))} {message}") for at, message in found]


@dataclass(frozen=True)
class StepReader:
    project: Project
    path: str
    problems: list[Problem]

    def contract(self, name: str, location: SourceLocation) -> Contract:
        try:
            return self.project.contract(name)
        except InvalidFileError:
            raise
        except ForemanError as error:
            raise location.error(str(error)) from None

    def step(self, data: Json, location: SourceLocation, contract: Contract, record: Json) -> Step:
        attachments = read_attachments(self.project, self.path, data.get("attachments", []), location / "attachments")
        if attachments and contract.function:
            self.problems.append(
                (location / "attachments").problem("a function is given only the record. Name the file in `input`.")
            )
        return Step(
            contract=contract,
            input=record,
            checks=parse_expect(data.get("expect", {}), location / "expect", contract, self.problems),
            gate=self.gate(data.get("gate"), location / "gate", contract),
            name=data.get("name", ""),
            cases=self.cases(data, location, contract),
            calls=self.calls(data, location, contract),
            attachments=attachments,
            given=(data["answer"],) if "answer" in data else None,
        )

    def gate(self, given: Json, location: SourceLocation, contract: Contract) -> ExpectedGate | None:
        if given is None:
            return None
        if not contract.has_gate:
            raise location.error(f"{contract.file} has no Gate. Add `x-gate` to it, or remove `gate` here.")
        if isinstance(given, dict) and "column" in given:
            raise location.error("`column` names a column of a `dataset`, and there is none.")
        expected = ExpectedGate(given) if isinstance(given, str) else ExpectedGate(**given)
        names = [rule.name for rule in contract.gate.rules if rule.effect == expected.decision]
        if expected.rule is not None and expected.rule not in names:
            found = f"the Gate has no {expected.decision} rule '{expected.rule}'."
            self.problems.append((location / "rule").problem(f"{found} {suggest(expected.rule, names)}"))
        if expected.unknown and expected.decision == "release":
            self.problems.append(
                (location / "unknown").problem("the Gate never releases on an unknown fact. Remove `unknown`.")
            )
        return expected

    def cases(self, data: Json, location: SourceLocation, contract: Contract) -> tuple[Case, ...]:
        if "simulate" not in data:
            return ()
        from foreman.flows.answers import FlowAnswers
        from foreman.scorers.simulate import parse_cases

        if not isinstance(contract.answers, FlowAnswers):
            raise (location / "simulate").error(
                f"`simulate` needs an answer that is a flow. Add `x-world` to {contract.file}."
            )
        return parse_cases(data["simulate"], location / "simulate", contract.answers.world, self.problems)

    def calls(self, data: Json, location: SourceLocation, contract: Contract) -> CallAssertions | None:
        if "calls" not in data:
            return None
        here = location / "calls"
        if not contract.function or "answer" in data:
            raise here.error(
                "`calls` is about the tools of a function that is run. It needs `x-call`, and no `answer`."
            )
        if data["calls"] == {}:
            raise here.error("`calls` is empty, so it checks nothing. Add an assertion, or remove it.")
        checks = parse_checks(
            data["calls"],
            here,
            lambda text: parse_path(text, _ANY_CALLS),
            self.problems,
            FactPaths(contract.facts.record, None),
            refuse_grounded,
        )
        return CallAssertions(data["calls"], here, checks)

"""What a project's files say, as data that can pass between processes."""

from collections.abc import Sequence
from typing import NamedTuple

from foreman.analysis.outline import Outline, outline
from foreman.analysis.policy import Policy
from foreman.checks.assertions import Check
from foreman.checks.operators import GROUNDED
from foreman.files.values import Json, inline
from foreman.schemas.meaning import meaning
from foreman.suite.contract import Contract
from foreman.suite.project import Project
from foreman.suite.scenario import ExpectedGate, KnownFailure, Scenario, Step
from foreman.suite.selection import Selection, select_scenarios


class Assertion(NamedTuple):
    subject: str  # its path, after any step or case
    op: str
    operand: Json  # the text of it, if it has facts in it
    demand: str
    passing: frozenset[str] | None  # the values that meet it, where the field has few
    has_facts: bool


class ContractSnapshot(NamedTuple):
    file: str
    prompts: dict[str, tuple[str, str]]  # by role: the file, and its text
    ignored: tuple[str, ...]
    answer: Outline
    record: Outline
    meanings: tuple[str, str]  # of the two schemas, for an edit that their outlines do not show
    hidden: frozenset[str]
    rules: dict[str, str]
    policy: Policy | None


class ScenarioSnapshot(NamedTuple):
    file: str
    assertions: list[Assertion]
    decisions: dict[str, ExpectedGate]  # by step
    known_failures: dict[str, KnownFailure]
    least: dict[str, float]  # thresholds that are stricter when higher
    most: dict[str, float]
    models: tuple[str, ...]
    given: dict[str, str]  # by step, an answer that no model is asked for
    inputs: str
    contracts: dict[str, str]  # by step
    rows: dict[str, str]  # by id, what is expected of each
    row_cases: dict[str, tuple[str, str | None]]  # by id, the hash of its input, and any given answer


class Snapshot(NamedTuple):
    contracts: dict[str, ContractSnapshot]
    scenarios: dict[str, ScenarioSnapshot]


def snapshot(project: Project) -> Snapshot:
    scenarios = select_scenarios(project, Selection())
    contracts = {each.name: _contract(each, project.settings.prompt_format) for each in project.contracts([])}
    return Snapshot(contracts, {each.id: _scenario(each, project.settings.default_models) for each in scenarios})


def _contract(contract: Contract, prompt_format: int) -> ContractSnapshot:
    built, function, record = contract.prompts, contract.function, contract.facts.record
    prompts = {
        role: (each.name, each.source)
        for role, each in (("instruction", built.system), ("message", built.user))
        if each
    }
    if function:
        prompts["function"] = contract.file, function.reference
    else:
        prompts.setdefault("instruction", (contract.file, built.instruction(prompt_format) if not built.system else ""))
    return ContractSnapshot(
        contract.file,
        prompts,
        function.ignore if function else (),
        outline(contract.answers.schema.shape),
        outline(record),
        (meaning(contract.answers.schema.shape), meaning(record) if record else ""),
        frozenset(place for place, demand in outline(record).items() if demand.hidden),
        {
            rule.name: " / ".join("; ".join(map(_whole, side)) for side in (rule.when, rule.require))
            for rule in contract.answers.rules
        },
        Policy.of(contract.gate) if contract.has_gate else None,
    )


def _whole(check: Check) -> str:
    return f"{check.op.name} {check.path.text} {check.operand!r}"


def _assertion(check: Check, above: Sequence[str]) -> Assertion:
    is_constant = not check.facts and check.op.name != GROUNDED
    choices = check.path.path_type.choices if is_constant and check.path.single else None
    passing = frozenset(inline(value) for value in choices if check.holds(value)) if choices else None
    subject = ".".join([*filter(None, above), check.path.text])
    return Assertion(
        subject,
        check.op.name,
        check.operand if is_constant else repr(check.operand),
        check.demand,
        passing,
        not is_constant,
    )


def _assertions(step: Step) -> list[Assertion]:
    found = [_assertion(check, [step.name]) for check in step.checks]
    found += [
        _assertion(check, [step.name, f"{case.name} {inline(case.advance)}"])
        for case in step.cases
        for check in case.checks
    ]
    found += [_assertion(check, [step.name, "until"]) for check in (step.interview.until if step.interview else ())]
    return found + [_assertion(check, [step.name, "calls"]) for check in (step.calls.checks if step.calls else ())]


def _scenario(scenario: Scenario, default_models: tuple[str, ...]) -> ScenarioSnapshot:
    dataset, steps = scenario.dataset, scenario.steps
    least: dict[str, float] = {
        "samples": scenario.samples,
        "share of samples that must pass": scenario.min_pass / scenario.samples,
    }
    most: dict[str, float] = {step.qualified("max_turns"): step.interview.max_turns for step in steps if step.interview}
    if dataset:
        least, most = (
            {each.name: each.least for each in dataset.thresholds},
            {"wrong_releases": dataset.most_wrong_releases},
        )
    labels = {
        id(row.checks): sorted(map(_whole, set(row.checks) - set(steps[0].checks)))
        for row in (dataset.rows if dataset else ())
    }
    return ScenarioSnapshot(
        scenario.file,
        [each for step in steps for each in _assertions(step)],
        {step.name: step.gate for step in steps if step.gate},
        dict(scenario.known_failures),
        least,
        most,
        (scenario.models or default_models) if scenario.asks else (),
        {step.name: inline(step.given[0]) for step in steps if step.given},
        inline([[turn.text for turn in scenario.history], *(step.input for step in steps)]),
        {step.name: step.contract.name for step in steps},
        {row.id: f"{labels[id(row.checks)]} {row.gate}" for row in dataset.rows} if dataset else {},
        {row.id: (row.hash, row.answer) for row in dataset.rows} if dataset else {},
    )

"""What a project's files say, as data that can pass between processes."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from foreman.apis.messages import File
from foreman.apis.model import Price
from foreman.cases.case import Step
from foreman.cases.rows import Row
from foreman.cases.scenario import Dataset, Scenario
from foreman.cassettes.fingerprints import file_digest, stored_settings
from foreman.checks.assertions import Check
from foreman.checks.like.tolerances import Tolerances
from foreman.checks.operators import GROUNDED
from foreman.contract.policy import Policy
from foreman.files.document import load
from foreman.files.folders import data_files
from foreman.files.values import Json, dotted, inline
from foreman.project.cells import Column
from foreman.project.contract import Contract
from foreman.project.known_failures import KnownFailure
from foreman.project.project import Project
from foreman.run.selection import Selection, select_scenarios
from foreman.schemas.keywords import ROOT_EXTENSIONS
from foreman.schemas.shape import Shape
from foreman.scorers.gate import ExpectedGate
from foreman.scorers.scorer import Labels, Scorer, of_kind, qualified
from foreman.scorers.until import Until
from foreman.targets.target import Target

_COMPARED_APART = ("x-record", "x-gate", "x-rules", "x-pydantic", "x-prompt", "x-call", "x-clauses", "x-compare")


class Assertion(NamedTuple):
    subject: str  # its path, after any step or case
    op: str
    operand: Json  # the text of it, if it has facts in it
    demand: str
    passing: frozenset[str] | None  # the values that meet it, where the field has few
    has_facts: bool
    has_spellings: bool  # its field's format gives one value several


class ContractSnapshot(NamedTuple):
    file: str
    prompts: dict[str, tuple[str, str]]  # by role: the file, and its text
    options: dict[str, Json]  # the other keys, by their dotted names
    answer: Shape
    record: Shape | None
    code: str
    rules: dict[str, str]
    policy: Policy | None
    tolerances: Tolerances
    clauses: dict[str, str]
    covers: frozenset[str]  # the clauses that its rules cover
    shared_locations: frozenset[str]  # the places in other files that it refers to


class ScenarioSnapshot(NamedTuple):
    file: str
    why: str
    variant: str | None
    covers: frozenset[str]
    assertions: list[Assertion]
    demands: dict[str, str]  # whatever else its scorers demand
    code: dict[str, str]  # by name, a digest of each of the user's checks
    decisions: dict[str, ExpectedGate]  # by step
    known_failures: dict[str, KnownFailure]
    minimums: dict[str, float]  # thresholds that are stricter when higher
    maximums: dict[str, float]
    models: tuple[str, ...]
    has_default_models: bool
    given: dict[str, str]  # by step, an answer that no model is asked for
    tags: tuple[str, ...]
    history: list[str]
    asked: dict[str, dict[str, str]]  # by step: its input, its attachments, its interview and its model
    contracts: dict[str, str]  # by step
    judges: frozenset[str]  # the contracts of the steps that have their own model
    rows: dict[str, str]  # by id, what is expected of each
    row_cases: dict[str, str]  # by id, its identity
    row_slices: dict[str, Mapping[str, str]]

    def under_names(self, names: Mapping[str, str]) -> "ScenarioSnapshot":
        """With these other names for its contracts."""
        return self._replace(contracts={step: names.get(name, name) for step, name in self.contracts.items()})


class Snapshot(NamedTuple):
    contracts: dict[str, ContractSnapshot]
    scenarios: dict[str, ScenarioSnapshot]
    worlds: dict[str, Json]  # by file, less their wording
    settings_file: str
    default_models: tuple[str, ...]
    prices: dict[str, Price | None]  # by model


def snapshot(project: Project) -> Snapshot:
    scenarios = select_scenarios(project, Selection()) if project.scenario_files else []
    contracts = {each.name: _contract(each, project.settings.prompt_format) for each in project.contracts([])}
    models = project.settings.default_models
    by_id = {each.id: _scenario(each, models) for each in scenarios}
    prices = {name: model.price for name, model in project.settings.models.items()}
    return Snapshot(contracts, by_id, _worlds(project), project.settings.file, models, prices)


def _worlds(project: Project) -> dict[str, Json]:
    entries = data_files(project.settings.contracts / "worlds", project.settings.root, deep=False)
    files = {project.settings.relative(entry.path): entry.path for entry in entries if not entry.fault}
    return {name: _without_descriptions(load(path, name).data) for name, path in files.items()}


def _without_descriptions(data: Json) -> Json:
    if not isinstance(data, dict):
        return data
    is_wording = {key: key == "description" and isinstance(item, str) for key, item in data.items()}
    return {key: _without_descriptions(item) for key, item in data.items() if not is_wording[key]}


def _options(contract: Contract) -> dict[str, Json]:
    """Every key that is no schema, rule or prompt, so that a new one is compared from the day it is added."""
    data = contract.document.data
    call = data.get("x-call", {})
    options = {
        f"x-call.{key}": value for key, value in (call if isinstance(call, dict) else {"function": call}).items()
    }
    if contract.function:
        options["x-call.timeout_s"] = contract.function.timeout_s
    if contract.has_gate and contract.gate.recommendation:
        options["x-gate.recommendation"] = dotted(contract.gate.recommendation.steps or ())
    return options | {key: data[key] for key in ROOT_EXTENSIONS if key in data and key not in _COMPARED_APART}


def _code(contract: Contract) -> str:
    """The modules that a validator imports count too, unless the function under test is among them."""
    imported = contract.answers.imported_code
    is_under_test = contract.function is not None and contract.function.reference.partition(":")[0] in imported
    return f"{contract.answers.code} {'' if is_under_test else imported}"


def _contract(contract: Contract, prompt_format: int) -> ContractSnapshot:
    built, function, record = contract.prompts, contract.function, contract.facts.record
    prompts = {
        role: (each.name, each.source)
        for role, each in (("instruction", built.system), ("message", built.user))
        if each
    }
    if not function:
        prompts.setdefault("instruction", (contract.file, built.instruction(prompt_format) if not built.system else ""))
    return ContractSnapshot(
        file=contract.file,
        prompts=prompts,
        options=_options(contract),
        answer=contract.answers.schema.shape,
        record=record,
        code=_code(contract),
        rules={
            rule.name: " / ".join("; ".join(map(_check_text, side)) for side in (rule.when, rule.require))
            for rule in contract.answers.rules
        },
        policy=Policy.of(contract.gate) if contract.has_gate else None,
        tolerances=contract.answer_field.tolerances,
        clauses=dict(contract.clauses),
        covers=frozenset(clause for rule in contract.all_rules for clause in rule.covers),
        shared_locations=frozenset(f"{each.document.name} {each.at}" for each in contract.shared_locations),
    )


def _check_text(check: Check) -> str:
    return f"{check.op.name} {check.path.text} {check.operand!r}"


def _assertion(check: Check, above: Sequence[str]) -> Assertion:
    is_constant = not check.facts and check.op.name != GROUNDED
    choices = check.path.path_type.choices if is_constant and check.path.single else None
    passing = frozenset(inline(value) for value in choices if check.holds(value)) if choices else None
    subject = ".".join([*filter(None, above), check.path.text])
    return Assertion(
        subject=subject,
        op=check.op.name,
        operand=check.operand if is_constant else repr(check.operand),
        demand=check.demand,
        passing=passing,
        has_facts=not is_constant,
        has_spellings=bool(check.comparison.formats),
    )


def _asked(step: Step) -> dict[str, str]:
    files = [file for _, file in step.attachment_template.parts] if step.attachment_template else step.attachments
    return {
        "input": inline(step.input),
        "attachments": inline([file_digest(file) if isinstance(file, File) else file for file in files]),
        "interview": str(step.target),
        "model": f"{step.model.name} {stored_settings(step.model)}" if step.model else "",
    }


def _label_text(labels: Labels) -> str:
    own = [(step, scorer) for step, scorers in labels.own.items() for scorer in scorers]
    checks = sorted(f"{step} {_check_text(check)}" for step, scorer in own for _, check in scorer.assertions())
    others = [(step, scorer if isinstance(scorer, ExpectedGate) else scorer.demands()) for step, scorer in own]
    return f"{checks} {others}"


def _row_labels(dataset: Dataset) -> dict[str, str]:
    texts = {key: _label_text(labels) for key, labels in {id(row.labels): row.labels for row in dataset.rows}.items()}
    by_row = any(step.target.asks and isinstance(step.target.data, Column) for step in dataset.template.steps)

    def of_targets(row: Row) -> str:
        return str([step.target.demands() for step in dataset.template.case_of(row).steps]) if by_row else ""

    def of_likes(row: Row) -> str:
        """A digest, since these labels are long."""
        return hashlib.sha256(json.dumps(row.likes, sort_keys=True).encode()).hexdigest() if row.like_templates else ""

    return {row.id: texts[id(row.labels)] + of_targets(row) + of_likes(row) for row in dataset.rows}


def _scenario(scenario: Scenario, default_models: tuple[str, ...]) -> ScenarioSnapshot:
    dataset, steps = scenario.dataset, scenario.steps
    scorers = [(step.name, scorer) for step in steps for scorer in step.scorers]
    demanding: list[tuple[str, Scorer | Target]] = [*scorers, *((step.name, step.target) for step in steps)]
    thresholds = dataset.thresholds if dataset else ()
    sampling = {"samples": scenario.samples, "share of samples that must pass": scenario.min_pass / scenario.samples}
    turns = {
        qualified(step.name, "max_turns"): each.max_turns for step in steps for each in of_kind(step.scorers, Until)
    }
    return ScenarioSnapshot(
        file=scenario.file,
        why=scenario.why,
        variant=scenario.variant,
        covers=frozenset(scenario.covers),
        assertions=[_assertion(check, [step, above]) for step, each in scorers for above, check in each.assertions()],
        demands={qualified(step, name): text for step, each in demanding for name, text in each.demands().items()},
        code={qualified(step, name): text for step, each in scenario.scorers for name, text in each.code().items()},
        decisions={step.name: step.gate for step in steps if step.gate},
        known_failures=dict(scenario.known_failures),
        minimums=sampling | {each.name: each.bound for each in thresholds if not each.is_maximum},
        maximums=turns | {each.name: each.bound for each in thresholds if each.is_maximum},
        models=(scenario.models or default_models) if scenario.asks else (),
        has_default_models=scenario.asks and not scenario.models,
        given={step.name: inline(step.target.data) for step in steps if not step.target.asks},
        tags=scenario.tags,
        history=[*(f"{turn.role}: {turn.text}" for turn in scenario.history), inline(scenario.history_template)],
        asked={step.name: _asked(step) for step in steps},
        contracts={step.name: step.contract.name for step in steps},
        judges=frozenset(step.contract.name for step in scenario.judges),
        rows=_row_labels(dataset) if dataset else {},
        row_cases={row.id: row.identity for row in dataset.rows} if dataset else {},
        row_slices={row.id: row.slices for row in dataset.rows if row.slices} if dataset else {},
    )

"""Testing the tests: what a scenario's assertions would let through. It needs no model and no cassette."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from foreman.analysis.proof import Proof, prove, space_of
from foreman.analysis.space import GONE, Clause, Field, Space, narrow
from foreman.cases.case import Step
from foreman.cases.chains import hand_overs, records_of
from foreman.cases.scenario import Scenario
from foreman.checks.assertions import Check
from foreman.checks.operators import GROUNDED
from foreman.checks.vacuity import cannot_fail, contradictions
from foreman.files.values import Json, same, word
from foreman.project.contract import Contract


class Finding(NamedTuple):
    kind: str
    subject: str  # a scenario's id, or a contract's name
    file: str
    message: str


@dataclass(frozen=True, eq=False)
class Coverage:
    """What one set of assertions accepts."""

    space: Space
    clause: Clause
    faults: tuple[tuple[str, str], ...]  # each a kind of finding, and its message

    @cached_property
    def accepted(self) -> int:
        return self.space.count([self.clause]).number

    @cached_property
    def fields(self) -> dict[Field, list[int]]:
        """For each enum and boolean field, the indexes of the values that pass."""
        return {
            field: sorted(set(self.clause.get(field, field.indexes)) - {GONE}) for field in self.space.fields.values()
        }

    @cached_property
    def free(self) -> list[str]:
        return [field.name for field, passing in self.fields.items() if len(passing) == len(field.values) > 1]

    @cached_property
    def examples(self) -> list[dict[str, Json]]:
        """Up to two combinations that pass, as unlike each other as they can be."""
        if not self.accepted or not self.fields:
            return []
        first = self.space.count([self.clause]).example or {}
        unlike = {
            field: frozenset(passing) - {first[field]} for field, passing in self.fields.items() if len(passing) > 1
        }
        second = self.space.count([self.clause | unlike]).example if unlike else None
        return [self.space.values(choice) for choice in (first, second) if choice]

    def other_than(self, given: dict[str, Json]) -> dict[str, Json] | None:
        """A combination that passes and differs from the given one."""
        unlike = [each for each in self.examples if any(not same(value, given.get(key)) for key, value in each.items())]
        return unlike[-1] if unlike else None


class Audit(NamedTuple):
    """Of one step, or of one row of a dataset."""

    scenario: Scenario
    step: Step
    coverage: Coverage
    proof: Proof | None  # None without a Gate, or while the record waits on an earlier step's answer

    def findings(self) -> Iterator[Finding]:
        scenario, step = self.scenario, self.step
        faults = self.coverage.faults if scenario.variant is None else ()
        if self.proof and not self.proof.releasing and step.gate and step.gate.decision == "release":
            faults += (("contradiction", f"`gate` expects a release. {self.proof.sentence}"),)
        place = f"In the step '{step.name}': " if step.name else ""
        yield from (Finding(kind, scenario.id, scenario.file, place + message) for kind, message in faults)


def audit_scenario(scenario: Scenario) -> Iterator[Audit]:
    """Rows of a dataset that have the same labels and leave the same rules in play count as one."""
    audits = {}
    for case in map(scenario.case, range(scenario.case_count)):
        for step, record in zip(case.steps, records_of(case.steps), strict=True):
            audit = audit_step(scenario, step, None if step.name and any(hand_overs(record)) else record)
            audits[step.name, step.checks, step.gate, audit.proof and audit.proof.can_fire] = audit
    return iter(audits.values())


def audit_step(scenario: Scenario, step: Step, record: Json) -> Audit:
    contract = step.contract
    proof = prove(contract, record) if contract.has_gate and record is not None else None
    return Audit(scenario, step, _coverage(contract, step.checks), proof)


@lru_cache(maxsize=1024)
def _coverage(contract: Contract, checks: tuple[Check, ...]) -> Coverage:
    space, shape = space_of(contract), contract.answers.judged_shape
    clause: Clause = {}
    vacuous, others = [], []
    reading: dict[Field, list[Check]] = {}
    for check in checks:
        is_simple = check.path.single is not None and not check.facts and check.op.name != GROUNDED
        if is_simple and (field := space.fields.get(check.path.single or ())):
            passing = {
                i for i in field.indexes if (check.op.name == "absent" if i == GONE else check.holds(field.values[i]))
            }
            narrow(clause, field, passing.__contains__)
            reading.setdefault(field, []).append(check)
            vacuous += [check] if len(passing) == len(field.indexes) else []
        else:
            others.append(check)
            vacuous += [check] if shape and cannot_fail(check, shape) else []
    clashes: list[Sequence[Check]] = [group for field, group in reading.items() if not clause[field]]
    if not clashes and not space.count([clause]).number:
        clashes.append([check for group in reading.values() for check in group])
    faults = []
    if shape is None:  # the schema says nothing of what a validator makes of a value
        clashes = []
    else:
        advice = "holds for every answer that conforms. Tighten it, or remove it."
        faults = [("cannot-fail", f"'{check}' {advice}") for check in vacuous]
    for group in (*clashes, *contradictions(others)):
        faults.append(("contradiction", f"No answer can pass: {'; '.join(map(str, group))}. Mend these assertions."))
    return Coverage(space, clause, tuple(faults))


def contract_findings(contract: Contract, audits: Sequence[Audit]) -> Iterator[Finding]:
    """The gaps that all of a contract's scenarios leave between them."""
    pinned = {
        (field, passing[0]) for each in audits for field, passing in each.coverage.fields.items() if len(passing) == 1
    }
    if not contract.answers.vocabulary:
        for field in space_of(contract).fields.values():
            values = [
                (index, value)
                for index, value in enumerate(field.values)
                if value is not None and not isinstance(value, bool)
            ]
            if len(values) > 1:
                for index, value in values:
                    if (field, index) not in pinned:
                        message = f"No scenario requires {field.name} to be {word(value)}. Add one, or drop the value."
                        yield Finding("never-required", contract.name, contract.file, message)
    fired = {name for each in audits if each.proof for name in each.proof.can_fire}
    if contract.has_gate:
        for rule in contract.gate.rules:
            if rule.name not in fired:
                message = f"No scenario's record can fire the {rule.effect} rule '{rule.name}'. Add one that does."
                yield Finding("never-fired", contract.name, contract.file, message)

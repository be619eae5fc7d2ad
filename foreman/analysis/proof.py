"""Whether any answer can get a record through the Gate.

The proof is sound because doubt goes one way: a check on a free-text, numeric or list field, or one that compares two
facts, is taken to pass in a release rule and to fail in a hold rule. Where validators may change a value, every check
on the answer is. So a count of zero is a proof, and any other count is an upper bound.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

from foreman.analysis.space import GONE, Choice, Clause, Field, Space, narrow
from foreman.analysis.witness import candidate_answers
from foreman.checks.assertions import Check
from foreman.checks.operands import Scope
from foreman.contract.facts import truth_of
from foreman.contract.gate import Rule
from foreman.files.values import Json, Steps, among, is_empty
from foreman.project.contract import Contract


@dataclass(frozen=True)
class Proof:
    releasing: int
    exact: bool
    rule: str | None  # that releases; or, when nothing can, a hold rule that the record alone fires
    answer: Json  # that releases, or may
    confirmed: bool  # the real Gate released on that answer
    can_fire: frozenset[str]

    @property
    def sentence(self) -> str:
        if not self.releasing:
            why = f"the record alone fires {self.rule}" if self.rule else "no release rule can get through"
            return f"No answer can release this record: {why}."
        if self.confirmed:
            return f"An answer can release this record, by {self.rule}."
        return f"No proof either way: an answer may release this record by {self.rule}, depending on its open fields."


@lru_cache(maxsize=64)
def space_of(contract: Contract) -> Space:
    """The values that are judged; or, where validators may change them, those that a model can write."""
    return Space(contract.answers.judged_shape or contract.answers.schema.shape)


def prove(contract: Contract, record: Json) -> Proof:
    return _prover(contract).prove(record)


@lru_cache(maxsize=64)
def _prover(contract: Contract) -> "_Prover":
    return _Prover(contract)


class _Prover:
    def __init__(self, contract: Contract) -> None:
        self.gate, self.shape, self.space = contract.gate, contract.answers.schema.shape, space_of(contract)
        self.is_closed = contract.answers.judged_shape is not None
        self.clauses: dict[Rule, Clause] = {}
        self.open_checks: dict[Rule, list[Check]] = {}
        self.on_record = {
            rule: replace(rule, checks=tuple(c for c in rule.checks if c.sources == {"record"}))
            for rule in self.gate.rules
        }
        for rule in self.gate.rules:
            self.read(rule)
        self.off_contract = _unmet_conditions(self.space.root) if self.is_closed else []
        answers = contract.answers
        mixed = [check for checks in self.open_checks.values() for check in checks if "record" in check.sources]
        self.depends_on_record = bool(mixed or answers.rules or getattr(answers, "context", False))
        self.proofs: dict[tuple[Rule, ...], Proof] = {}

    def read(self, rule: Rule) -> None:
        self.clauses[rule], self.open_checks[rule] = {}, []
        for check in (check for check in rule.checks if "answer" in check.sources):
            is_simple = self.is_closed and not check.facts and check.path.single is not None
            if is_simple and (field := self.space.fields.get(check.path.single or ())):
                allowed = {index for index in field.indexes if rule.allows(truth_of(check, _value(field, index)))}
                narrow(self.clauses[rule], field, allowed.__contains__)
            else:
                self.open_checks[rule].append(check)

    def prove(self, record: Json) -> Proof:
        """Records that leave the same rules in play share a proof, unless a check compares them with the answer."""
        scope = Scope(record, None)
        live = tuple(rule for rule, part in self.on_record.items() if part.fires(part.read(scope)))
        if self.depends_on_record and any(rule.effect == "release" for rule in live):
            return self.search(record, live)
        if live not in self.proofs:
            self.proofs[live] = self.search(record, live)
        return self.proofs[live]

    def search(self, record: Json, live: tuple[Rule, ...]) -> Proof:
        holds, releases = ([rule for rule in live if rule.effect == effect] for effect in ("hold", "release"))
        certain = [rule for rule in holds if not self.open_checks[rule]]
        barred = [*(self.clauses[rule] for rule in certain), *self.off_contract]
        total = self.space.count([self.clauses[rule] for rule in releases], barred)
        ways = {
            rule: way
            for rule in releases
            if (way := self.space.count([self.clauses[rule]], barred).example) is not None
        }
        can_fire = frozenset(
            rule.name for rule in live if rule in ways or (rule in holds and all(self.clauses[rule].values()))
        )
        if not total.number or not ways:
            return Proof(
                0, True, next((rule.name for rule in certain if not self.clauses[rule]), None), None, False, can_fire
            )
        exact = total.exact and self.is_closed
        for rule, choice in ways.items():
            checks = [check for each in (rule, *holds) for check in self.open_checks[each]]
            for answer in candidate_answers(self.shape, _fixed(self.space.root, choice), checks, record):
                if (decision := self.gate.decide(record, answer)).released:
                    return Proof(total.number, exact, decision.rule, answer, True, can_fire)
        rule, choice = next(iter(ways.items()))
        return Proof(total.number, exact, rule.name, self.space.values(choice), False, can_fire)


def _value(field: Field, index: int) -> Json:
    return None if index == GONE else field.values[index]


def _fixed(field: Field, choice: Choice) -> dict[Steps, Json]:
    if field.values:
        return {field.steps: _value(field, choice[field])}
    if field.nullable and all(choice[leaf] == GONE for leaf in field.leaves()):
        return {field.steps: None}
    return {steps: value for member in field.members for steps, value in _fixed(member, choice).items()}


def _unmet_conditions(parent: Field) -> list[Clause]:
    """The combinations that break x-required-when, on which the Gate holds."""
    siblings = {member.steps[-1]: member for member in parent.members if member.values}
    clauses = [clause for member in parent.members for clause in _unmet_conditions(member)]
    for field in siblings.values():
        if (when := field.shape.conditions) and all(name in siblings for name in when):
            clause = {field: frozenset(index for index, value in enumerate(field.values) if is_empty(value))}
            for name, values in when.items():
                calling = [index for index, value in enumerate(siblings[name].values) if among(value, values)]
                narrow(clause, siblings[name], calling.__contains__)
            clauses.append(clause)
    return clauses

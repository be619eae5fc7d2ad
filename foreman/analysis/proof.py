"""Whether any answer can get a record through the Gate.

The proof is sound because doubt goes one way: a check on a free-text, numeric or list field is taken to pass in a
release rule, and to fail in a hold rule. So a count of zero is a proof, and any other count is an upper bound.
"""

from dataclasses import dataclass
from functools import lru_cache

from foreman.analysis.space import GONE, Choice, Clause, Field, Space, narrow
from foreman.analysis.witness import candidate_answers
from foreman.checks.assertions import Check
from foreman.contract.contract import Contract
from foreman.contract.gate import Rule, read_fact, reads_record, truth_of
from foreman.files.values import Json, Steps, among, is_empty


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
            return f"No answer can release this machine: {why}."
        if self.confirmed:
            return f"An answer can release this machine, by {self.rule}."
        return f"No proof either way: an answer may release this machine by {self.rule}, depending on its open fields."


@lru_cache(maxsize=64)
def space_of(contract: Contract) -> Space:
    return Space(contract.answers.schema.shape)


def prove(contract: Contract, record: Json) -> Proof:
    return _prover(contract).prove(record)


@lru_cache(maxsize=64)
def _prover(contract: Contract) -> "_Prover":
    return _Prover(contract)


class _Prover:
    def __init__(self, contract: Contract) -> None:
        self.gate, self.shape, self.space = contract.gate, contract.answers.schema.shape, space_of(contract)
        self.clauses: dict[Rule, Clause] = {}
        self.open_checks: dict[Rule, list[Check]] = {}
        for rule in self.gate.rules:
            self.read(rule)
        self.off_contract = _unmet_conditions(self.space.root)
        self.proofs: dict[tuple[Rule, ...], Proof] = {}

    def read(self, rule: Rule) -> None:
        self.clauses[rule], self.open_checks[rule] = {}, []
        for check in (check for check in rule.checks if not reads_record(check)):
            if field := self.space.fields.get(check.path.steps or ()):
                allowed = [index for index in field.indexes if rule.allows(truth_of(check, _value(field, index)))]
                narrow(self.clauses[rule], field, allowed.__contains__)
            else:
                self.open_checks[rule].append(check)

    def prove(self, record: Json) -> Proof:
        """Records that leave the same rules in play have the same proof."""
        rules = self.gate.rules
        live = tuple(
            rule for rule in rules if rule.fires(read_fact(c, record, None) for c in rule.checks if reads_record(c))
        )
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
        for rule, choice in ways.items():
            checks = [check for each in (rule, *holds) for check in self.open_checks[each]]
            for answer in candidate_answers(self.shape, _fixed(self.space.root, choice), checks):
                if not (decision := self.gate.decide(record, answer)).held:
                    return Proof(total.number, total.exact, decision.rule, answer, True, can_fire)
        rule, choice = next(iter(ways.items()))
        return Proof(total.number, total.exact, rule.name, self.space.values(choice), False, can_fire)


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

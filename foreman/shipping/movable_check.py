"""The one number in a Gate that `calibrate` moves."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from foreman.cases.scenario import Scenario
from foreman.checks.assertions import Check
from foreman.checks.path_types import CheckError
from foreman.checks.paths import Path
from foreman.checks.scalars import as_decimal
from foreman.checks.vetting import past_every_value, vet
from foreman.contract.gate import Gate, Rule
from foreman.files.document import SourceLocation
from foreman.files.errors import ForemanError, Problem, suggest
from foreman.files.values import inline, is_number
from foreman.project.contract import Contract
from foreman.targets.trace import Trace

_FEWEST_QUANTILES, _MOST_QUANTILES, _ROWS_TO_A_QUANTILE = 20, 100, 100
_FAR = 1e299
# By a rule's effect and its operator: whether a lower bound releases more, and whether the bound itself is released.
_LOOSER_WHEN_LOWER = {("release", "gt"), ("release", "gte"), ("hold", "lt"), ("hold", "lte")}
_RELEASES_ITS_BOUND = {("release", "gte"), ("release", "lte"), ("hold", "gt"), ("hold", "lt")}


@dataclass(frozen=True, eq=False)
class MovableCheck:
    contract: Contract
    rule: Rule
    check: Check

    @property
    def location(self) -> SourceLocation:
        return self.rule.location / "when" / self.check.op.name / self.check.path.text

    @property
    def is_looser_when_lower(self) -> bool:
        return (self.rule.effect, self.check.op.name) in _LOOSER_WHEN_LOWER

    @property
    def loosest(self) -> float:
        return -_FAR if self.is_looser_when_lower else _FAR

    def line_at(self, number: float) -> Problem:
        """Its line in the file, with only the number changed. Where that is not plain to see, the check alone."""
        place, path = self.location.problem(""), self.check.path.text
        line = self.location.document.text.split("\n")[(place.line or 1) - 1]
        pattern = rf"""((?<![\w.]){re.escape(path)}["']?\s*:\s*)[-+.\d][-+.\deE]*"""
        changed, times = re.subn(pattern, lambda found: f"{found[1]}{inline(number)}", line)
        return replace(place, message=changed.strip() if times == 1 else f"{path}: {inline(number)}")

    def gate_at(self, number: float) -> Gate:
        checks = tuple(replace(each, operand=number) if each is self.check else each for each in self.rule.checks)
        return self.contract.gate.with_checks(self.rule, checks)

    def values_in(self, trace: Trace) -> Iterator[float]:
        path = self.check.path
        side = trace.record if path.source == "record" else trace.output.judged
        return filter(is_number, path.find(side))

    def candidates(self, values: Sequence[float]) -> list[float]:
        """Quantiles of the values, from the loosest bound to the strictest. No label has a say in them."""
        ordered = sorted(values, reverse=not self.is_looser_when_lower)
        number = min(max(len(ordered) // _ROWS_TO_A_QUANTILE, _FEWEST_QUANTILES), _MOST_QUANTILES)
        last_released = dict.fromkeys(
            ordered[len(ordered) * index // number] for index in range(number if ordered else 0)
        )
        return [each for each in map(self._just_releasing, last_released) if self._can_be_written(each)]

    def _just_releasing(self, value: float) -> float:
        """The bound at which this value is released. Where that needs a step past it, the step is a small one."""
        if (self.rule.effect, self.check.op.name) in _RELEASES_ITS_BOUND:
            return int(value) if value == int(value) else float(value)
        exact, sign = as_decimal(value), -1 if self.is_looser_when_lower else 1
        if set(self.check.path.path_type.types) - {"null"} == {"integer"}:
            return int(value) + sign
        return float(exact + as_decimal(sign).scaleb(min(int(exact.as_tuple().exponent), 0) - 3))

    def _can_be_written(self, number: float) -> bool:
        """A rule is refused at load if its check holds always, or never."""
        check = replace(self.check, operand=number)
        try:
            vet(check)
        except CheckError:
            return False
        return not past_every_value(check)


def find_movable_check(scenario: Scenario, rule_name: str, path_text: str) -> MovableCheck:
    gated = [each for each in dict.fromkeys([scenario.contract, *scenario.contracts]) if each.has_gate]
    if not gated:
        raise ForemanError(f"{scenario.contract.file} has no Gate, so there is no bound to find. Add `x-gate` to it.")
    rules = {rule.name: (contract, rule) for contract in reversed(gated) for rule in contract.gate.rules}
    if rule_name not in rules:
        raise ForemanError(f"The Gate has no rule '{rule_name}'. {suggest(rule_name, rules)}")
    contract, rule = rules[rule_name]
    path = _numeric_path(contract, path_text)
    same_place = (each for each in rule.checks if (each.path.source, each.path.steps) == (path.source, path.steps))
    checks = [each for each in same_place if each.op.takes == "bound" and is_number(each.operand)]
    if not checks:
        example = f"{'gte' if rule.effect == 'release' else 'lt'}: {{{path_text}: 0.9}}"
        raise ForemanError(
            f"The rule '{rule_name}' does not compare {path_text} with a number. Add a check such as {example}."
        )
    if len(checks) > 1:
        found = f"The rule '{rule_name}' has {len(checks)} bounds on {path_text}, and only one can be moved"
        raise ForemanError(f"{found}. Put the others in a rule of their own.")
    return MovableCheck(contract, rule, checks[0])


def _numeric_path(contract: Contract, text: str) -> Path:
    try:
        path = contract.facts.path(text)
    except CheckError as error:
        raise ForemanError(f"--path {text}: {error}") from None
    if not path.path_type.allows("integer", "number"):
        raise ForemanError(
            f"{text} is {path.path_type.type_words}, and not a number. Name a score, such as a confidence."
        )
    return path

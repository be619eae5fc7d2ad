"""An edit of a Gate, for a reviewer: the checks that changed, and an example that is as near a real case as can be."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from foreman.analysis.gate_changes import Example, Explanation, GateChange, RuleEdit
from foreman.analysis.witness import values_near
from foreman.checks.assertions import Check
from foreman.checks.operands import Scope
from foreman.checks.paths import EACH, Path
from foreman.contract.gate import Rule
from foreman.contract.policy import Policy
from foreman.contract.python_values import as_json
from foreman.files.values import Json, Steps, lookup

_MOST_TRIES = 400


class Side(NamedTuple):
    policy: Policy
    why_held: Callable[[Json, Json], str | None]  # by the real Gate; None where it releases


class RealCase(NamedTuple):
    scenario: str
    example: Example


def explained(change: GateChange, old: Side, new: Side, cases: Sequence[RealCase]) -> GateChange:
    edits = list(_edited_checks(old.policy.rules, new.policy.rules))
    checks = [check for _, before, after in edits for check in (*after, *before)]
    rules = (RuleEdit(rule.name, rule.effect, tuple(map(str, was)), tuple(map(str, now))) for rule, was, now in edits)
    released, about_released = _best_example(change.released, checks, cases, releasing=new, holding=old)
    held, about_held = _best_example(change.held, checks, cases, releasing=old, holding=new)
    return change._replace(
        rules=tuple(rules), released=released, held=held, about_released=about_released, about_held=about_held
    )


def _edited_checks(old: Sequence[Rule], new: Sequence[Rule]) -> Iterator[tuple[Rule, list[Check], list[Check]]]:
    """Each rule that differs, with the checks that it lost and those that it gained."""
    before, after = ({(rule.effect, rule.name): rule for rule in side} for side in (old, new))
    for key, rule in (before | after).items():
        was, now = (
            {_text(check): check for check in side[key].checks} if key in side else {} for side in (before, after)
        )
        if was.keys() != now.keys():
            yield rule, [was[text] for text in was if text not in now], [now[text] for text in now if text not in was]


def _text(check: Check) -> str:
    return f"{check.op.name} {check.path.text} {check.operand!r}"


def _best_example(
    made_up: Example | None, checks: Sequence[Check], cases: Sequence[RealCase], *, releasing: Side, holding: Side
) -> tuple[Example | None, Explanation | None]:
    if made_up is None:
        return None, None
    paths = list({path.text: path for check in checks for path in check.paths}.values())
    tried = [*islice(_from_real_cases(cases, checks, paths, made_up), _MOST_TRIES), (None, made_up)]
    for scenario, example in tried:
        if releasing.why_held(*example) is None and (because := holding.why_held(*example)):
            return example, Explanation(scenario, {path.text: _value_at(path, example) for path in paths}, because)
    return made_up, None


def _from_real_cases(
    cases: Sequence[RealCase], checks: Sequence[Check], paths: Sequence[Path], made_up: Example
) -> Iterator[tuple[str | None, Example]]:
    """As they are; then with one fact moved to the edge of a check; then with the solver's values for those facts."""
    yield from cases
    for scenario, example in cases:
        for check in checks:
            operand = Scope(*example).resolve(check.operand)
            for value in () if operand.unknown else values_near(check, as_json(operand.value)):
                yield scenario, _with(example, check.path, value)
    for scenario, example in cases:
        for path in paths:
            example = _with(example, path, next(iter(path.find(_side(path, made_up))), None))
        yield scenario, example


def _side(path: Path, example: Example) -> Json:
    return example.record if path.source == "record" else example.answer


def _value_at(path: Path, example: Example) -> Json:
    found = path.find(_side(path, example))
    return found if path.lists else next(iter(found), None)


def _with(example: Example, path: Path, value: Json) -> Example:
    return example._replace(**{path.source: _placed(_side(path, example), path.steps or (), value)})


def _placed(within: Json, steps: Steps, value: Json) -> Json:
    """A copy, with the value at these steps. A `*` is the first item."""
    if not steps:
        return value
    step = 0 if steps[0] is EACH else steps[0]
    inner = _placed(next(iter(lookup(within, [step])), None), steps[1:], value)
    if isinstance(step, str):
        return (within if isinstance(within, dict) else {}) | {step: inner}
    items = within if isinstance(within, list) else []
    return [*items[:step], inner, *items[step + 1 :]]

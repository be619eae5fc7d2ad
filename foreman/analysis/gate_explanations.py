"""An edit of a Gate, for a reviewer: the checks that changed, and an example that is as near a real case as can be."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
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
from foreman.prompts.hidden import hidden_places, visible
from foreman.schemas.shape import Shape

_MOST_TRIES = 400


class Side(NamedTuple):
    policy: Policy
    why_held: Callable[[Json, Json], str | None]  # by the real Gate; None where it releases


class RealCase(NamedTuple):
    scenario: str
    example: Example


class _Edit(NamedTuple):
    rule: Rule
    lost: list[Check]
    gained: list[Check]


def explained(change: GateChange, old: Side, new: Side, cases: Sequence[RealCase], record: Shape) -> GateChange:
    edits = list(_edits(old.policy.rules, new.policy.rules))
    rules = (RuleEdit(rule.name, rule.effect, tuple(map(str, was)), tuple(map(str, now))) for rule, was, now in edits)
    released, about_released = _best_example(change.released, edits, cases, record, releasing=new, holding=old)
    held, about_held = _best_example(change.held, edits, cases, record, releasing=old, holding=new)
    return change._replace(
        rules=tuple(rules), released=released, held=held, about_released=about_released, about_held=about_held
    )


def _edits(old: Sequence[Rule], new: Sequence[Rule]) -> Iterator[_Edit]:
    before = {(rule.effect, rule.name): rule for rule in old}
    after = {(rule.effect, rule.name): rule for rule in new}
    for key, rule in (before | after).items():
        was, now = _checks_by_text(before.get(key)), _checks_by_text(after.get(key))
        if was.keys() != now.keys():
            lost = [check for text, check in was.items() if text not in now]
            yield _Edit(rule, lost, [check for text, check in now.items() if text not in was])


def _checks_by_text(rule: Rule | None) -> dict[str, Check]:
    return {f"{each.op.name} {each.path.text} {each.operand!r}": each for each in (rule.checks if rule else ())}


def _best_example(
    made_up: Example | None,
    edits: Sequence[_Edit],
    cases: Sequence[RealCase],
    record: Shape,
    *,
    releasing: Side,
    holding: Side,
) -> tuple[Example | None, Explanation | None]:
    if made_up is None:
        return None, None
    checks = [check for edit in edits for check in (*edit.gained, *edit.lost)]
    cases = [case._replace(example=_with_hidden_facts_of(made_up, case.example, record)) for case in cases]
    tried = [*islice(_from_real_cases(cases, checks, _paths(checks), made_up), _MOST_TRIES), (None, made_up)]
    for scenario, example in tried:
        if releasing.why_held(*example) is None and (because := holding.why_held(*example)):
            paths = _paths(list(_turning_checks(edits, example)) or checks)
            return example, Explanation(scenario, {path.text: _value_at(path, example) for path in paths}, because)
    return made_up, None


def _with_hidden_facts_of(made_up: Example, real: Example, shape: Shape) -> Example:
    """A diff is published, so a real case lends only what a model may see."""
    record = visible(real.record, shape)
    for at in hidden_places(made_up.record, shape):
        record = _placed(record, at, next(iter(lookup(made_up.record, at))))
    return real._replace(record=record)


def _turning_checks(edits: Sequence[_Edit], example: Example) -> Iterator[Check]:
    """Those whose edit makes a difference to this example."""

    def fires(rule: Rule, checks: list[Check]) -> bool:
        return rule.fires(replace(rule, checks=tuple(checks)).read(Scope(*example)))

    for rule, lost, gained in edits:
        for path in dict.fromkeys(check.path.text for check in (*gained, *lost)):
            was = [check for check in lost if check.path.text == path]
            now = [check for check in gained if check.path.text == path]
            if fires(rule, was) != fires(rule, now):
                yield from (*now, *was)


def _paths(checks: Sequence[Check]) -> list[Path]:
    return list({path.text: path for check in checks for path in check.paths}.values())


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
            example = _with(example, path, next(iter(path.find(_source_of(path, made_up))), None))
        yield scenario, example


def _source_of(path: Path, example: Example) -> Json:
    return example.record if path.source == "record" else example.answer


def _value_at(path: Path, example: Example) -> Json:
    found = path.find(_source_of(path, example))
    return found if path.lists else next(iter(found), None)


def _with(example: Example, path: Path, value: Json) -> Example:
    if path.steps is None:
        return example
    return example._replace(**{path.source: _placed(_source_of(path, example), path.steps, value)})


def _placed(within: Json, steps: Steps, value: Json) -> Json:
    """A copy, with the value at these steps. A `*` is the first item."""
    if not steps:
        return value
    step = 0 if steps[0] is EACH else steps[0]
    inner = _placed(next(iter(lookup(within, [step])), None), steps[1:], value)
    if isinstance(step, str):
        return (within if isinstance(within, dict) else {}) | {step: inner}
    items = list(within) if isinstance(within, list) else []
    if not -len(items) <= step < len(items):
        return [*items, inner]
    items[step] = inner
    return items

"""What was edited between two snapshots, and whether each edit asks less of the model."""

from collections.abc import Iterator
from typing import NamedTuple

from foreman.analysis.outline import schema_edits
from foreman.analysis.snapshot import Assertion, ContractSnapshot, ScenarioSnapshot, Snapshot
from foreman.cassettes.staleness import line_diff
from foreman.checks.operators import OPERATORS
from foreman.files.values import among, clip, count, same
from foreman.suite.scenario import ExpectedGate


class Edit(NamedTuple):
    file: str
    what: str
    weaker: bool


def edits(old: Snapshot, new: Snapshot) -> list[Edit]:
    """The weaker first."""
    found: list[Edit] = []
    for name, contract in new.contracts.items():
        found += _contract_edits(old.contracts[name], contract) if name in old.contracts else ()
    added = [each._replace(file="") for name, each in new.scenarios.items() if name not in old.scenarios]
    for name, before in old.scenarios.items():
        if after := new.scenarios.get(name):
            found += [Edit(after.file, what, weaker) for what, weaker in _scenario_edits(before, after)]
        elif before._replace(file="") not in added:  # which would be a rename
            found.append(Edit(before.file, f"The scenario {name} was removed.", True))
    return sorted(dict.fromkeys(found), key=lambda edit: not edit.weaker)


def _contract_edits(old: ContractSnapshot, new: ContractSnapshot) -> Iterator[Edit]:
    for role in old.prompts | new.prompts:
        (_, before), (file, after) = (side.prompts.get(role, (side.file, "")) for side in (old, new))
        if before != after:
            yield Edit(file, f"The prompt's {role} changed: {clip(' '.join(line_diff(before, after)[:4]), 400)}", False)
    for pattern in new.ignored:
        if pattern not in old.ignored:
            yield Edit(new.file, f"Requests are no longer compared where they match {pattern}.", True)
    schemas = (("the answer's schema", (old.answer, new.answer)), ("x-record", (old.record, new.record)))
    for (name, sides), was, now in zip(schemas, old.meanings, new.meanings, strict=True):
        changes = list(schema_edits(*sides)) or [("a condition changed", True)] * (was != now)
        yield from (Edit(new.file, f"In {name}, {what}.", weaker) for what, weaker in changes)
    for place in sorted((old.hidden - new.hidden) & new.record.keys()):
        yield Edit(new.file, f"In x-record, `{place}` is no longer hidden from the model.", True)
    for name in old.rules | new.rules:
        if old.rules.get(name) != new.rules.get(name):
            happened = "added" if name not in old.rules else "removed" if name not in new.rules else "changed"
            yield Edit(
                new.file,
                f"In x-rules, '{name}' was {happened}.",
                name in old.rules and old.rules[name] not in new.rules.values(),
            )
    if old.policy and new.policy and old.policy.code != new.policy.code:
        yield Edit(new.file, "The answer's defaults or validators changed.", False)


def _scenario_edits(old: ScenarioSnapshot, new: ScenarioSnapshot) -> Iterator[tuple[str, bool]]:
    yield from _assertion_edits(old.assertions, new.assertions)
    for step in old.decisions | new.decisions:
        before, after = old.decisions.get(step), new.decisions.get(step)
        if before != after:
            is_narrower = before is None or (
                after is not None and after._replace(rule=before.rule and after.rule) == before
            )
            yield (
                f"The expected decision{f' in {step}' * bool(step)} was {_decision(before)}, "
                f"and is {_decision(after)}.",
                not is_narrower,
            )
    for model in old.known_failures | new.known_failures:
        was, now = (
            side.known_failures[model].fails if model in side.known_failures else frozenset() for side in (old, new)
        )
        if was != now:
            yield (
                f"The known failure on {model} lists [{', '.join(sorted(now))}], "
                f"and listed [{', '.join(sorted(was))}].",
                not now <= was,
            )
    for sign, olds, news in ((1, old.least, new.least), (-1, old.most, new.most)):
        for name in olds | news:
            if olds.get(name) != news.get(name):
                was_words, now_words = (f"{side[name]:.4g}" if name in side else "not set" for side in (olds, news))
                yield (
                    f"The threshold {name} was {was_words}, and is {now_words}.",
                    name in olds and (name not in news or sign * (news[name] - olds[name]) < 0),
                )
    if dropped := [model for model in old.models if model not in new.models]:
        yield f"It no longer runs on {', '.join(dropped)}.", True
    for step, name in old.contracts.items():
        if step not in new.contracts and step:
            yield f"The step {step} was removed.", True
        elif new.contracts.get(step, name) != name:
            yield f"The contract{f' in {step}' * bool(step)} was {name}, and is {new.contracts[step]}.", True
    for step in old.given | new.given:
        if step in new.contracts and old.given.get(step) != new.given.get(step):
            happened = (
                "now given" if step not in old.given else "no longer given" if step not in new.given else "another"
            )
            yield f"The answer{f' in {step}' * bool(step)} is {happened}.", step in new.given
    if old.inputs != new.inputs:
        yield "The input changed.", False
    removed, added = old.rows.keys() - new.rows.keys(), new.rows.keys() - old.rows.keys()
    relabelled = [row for row, label in new.rows.items() if old.rows.get(row, label) != label]
    for rows, happened, weaker in (
        (removed, "removed", True),
        (relabelled, "relabelled", True),
        ([row for row, case in new.row_cases.items() if old.row_cases.get(row, case) != case], "rewritten", True),
        (added, "added", False),
    ):
        if rows:
            yield f"In the dataset: {count(len(rows), 'row')} {happened}.", weaker


def _decision(expected: ExpectedGate | None) -> str:
    if expected is None:
        return "not pinned"
    return (
        expected.decision + (f" by {expected.rule}" if expected.rule else "") + " on an unknown fact" * expected.unknown
    )


def _assertion_edits(old: list[Assertion], new: list[Assertion]) -> Iterator[tuple[str, bool]]:
    """The assertions on one field are one edit. It is weaker unless what is asked now implies all that was."""
    for subject in dict.fromkeys(each.subject for each in (*old, *new)):
        before, after = ([each for each in side if each.subject == subject] for side in (old, new))
        if {(each.op, repr(each.operand)) for each in before} == {(each.op, repr(each.operand)) for each in after}:
            continue
        was, now = (" and ".join(each.demand for each in side) for side in (before, after))
        what = (
            f"was added: it {now}"
            if not before
            else f"was removed: it {was}"
            if not after
            else f"changed from '{was}' to '{now}'"
        )
        yield f"The assertion on {subject} {what}.", not all(_is_implied(each, after) for each in before)


def _is_implied(old: Assertion, now: list[Assertion]) -> bool:
    closed = [each.passing for each in now if each.passing is not None]
    if old.passing is not None and closed:
        return frozenset.intersection(*closed) <= old.passing
    return any(_implies(each, old) for each in now)


def _implies(new: Assertion, old: Assertion) -> bool:
    if new.op == old.op and same(new.operand, old.operand):
        return True
    test = OPERATORS[old.op].holds
    if new.op in ("equals", "in") and not (new.has_facts or old.has_facts):
        return all(test(value, old.operand) for value in (new.operand if new.op == "in" else [new.operand]))
    if new.has_facts or old.has_facts:
        return False
    if new.op == old.op and isinstance(new.operand, list) and isinstance(old.operand, list):
        fewer, more = (new.operand, old.operand) if new.op == "mentions_any" else (old.operand, new.operand)
        return new.op in ("mentions_any", "mentions_all", "mentions_none", "not_in") and all(
            among(each, more) for each in fewer
        )
    if new.op[:2] == old.op[:2] and new.op[:2] in ("gt", "lt"):
        return bool(OPERATORS[f"{old.op[:2]}e" if len(new.op) == 2 else old.op].holds(new.operand, old.operand))
    at_least = {"len_gte": True, "min_words": True, "len_lte": False, "max_words": False}.get(new.op)
    return new.op == old.op and at_least is not None and (new.operand > old.operand) is at_least

"""What was edited between two snapshots, and whether the tests may now ask less.

An edit is weaker unless it is known to be harmless: wording, an added test or check, a tighter bound, a new recording,
or the code under test.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from foreman.analysis.outline import outline, schema_edits
from foreman.analysis.renames import Renames
from foreman.analysis.snapshot import Assertion, ContractSnapshot, ScenarioSnapshot, Snapshot
from foreman.analysis.tightening import demands_no_less
from foreman.cassettes.staleness import line_diff
from foreman.checks.like.tolerances import Tolerances
from foreman.checks.operators import OPERATORS
from foreman.files.values import CONTAINERS, Json, among, brief, clip, count, dotted, same
from foreman.metrics.budgets import Cost
from foreman.project.known_failures import KnownFailure
from foreman.prompts.hidden import hidden_nodes
from foreman.schemas.canonical import demands_text
from foreman.schemas.shape import Shape
from foreman.scorers.gate import ExpectedGate


class Edit(NamedTuple):
    file: str
    what: str
    weaker: bool


def edits(old: Snapshot, new: Snapshot, renames: Renames) -> list[Edit]:
    """The weaker first."""
    found: list[Edit] = []
    judges = {name for scenario in old.scenarios.values() for name in scenario.judges}
    for name, contract in new.contracts.items():
        if (was := renames.contracts.get(name, name)) in old.contracts:
            own = _contract_edits(old.contracts[was], contract)
            # A judge's prompt is the test.
            found += (each._replace(weaker=True) for each in own) if was in judges else own
    for name, after in new.scenarios.items():
        if before := old.scenarios.get(renames.scenarios.get(name, name)):
            changes = _scenario_edits(before, after.under_names(renames.contracts))
            found += [Edit(after.file, what, weaker) for what, weaker in changes]
    for name in sorted(old.scenarios.keys() - {renames.scenarios.get(name, name) for name in new.scenarios}):
        found.append(Edit(old.scenarios[name].file, f"The scenario {name} was removed.", True))
    if dropped := [model for model in old.default_models if model not in new.default_models]:
        found.append(Edit(new.settings_file, f"The scenarios no longer run on {', '.join(dropped)} by default.", True))
    found += _price_edits(old, new)
    changed = [file for file, world in old.worlds.items() if not same(world, new.worlds.get(file))]
    found += [Edit(file, "The world changed.", True) for file in changed]
    return sorted(dict.fromkeys(found), key=lambda edit: not edit.weaker)


def _price_edits(old: Snapshot, new: Snapshot) -> Iterator[Edit]:
    """A lower price is a looser budget."""
    has_a_budget = any(Cost.key in scenario.maximums for scenario in new.scenarios.values())
    for model, now in new.prices.items():
        if (was := old.prices.get(model, now)) != now:
            is_dearer = was and now and now.input >= was.input and now.output >= was.output
            yield Edit(new.settings_file, f"The `price` of {model} changed.", has_a_budget and not is_dearer)


def _contract_edits(old: ContractSnapshot, new: ContractSnapshot) -> Iterator[Edit]:
    for role in old.prompts | new.prompts:
        (_, before), (file, after) = (side.prompts.get(role, (side.file, "")) for side in (old, new))
        if before != after:
            yield Edit(file, f"The prompt's {role} changed: {clip(' '.join(line_diff(before, after)[:4]), 400)}", False)
    for key in old.options | new.options:
        was, now = old.options.get(key), new.options.get(key)
        if not same(was, now):
            before, after = ("not set" if side is None else brief(side) for side in (was, now))
            what = f"`{key}` was {before}, and is {after}."
            yield Edit(new.file, what, not _is_harmless(key, was, now))
    for name, sides in (("the answer's schema", (old.answer, new.answer)), ("x-record", (old.record, new.record))):
        yield from (Edit(new.file, f"In {name}, {what}.", weaker) for what, weaker in _schema_edits(*sides))
    for name in old.rules | new.rules:
        if old.rules.get(name) != new.rules.get(name):
            happened = "added" if name not in old.rules else "removed" if name not in new.rules else "changed"
            yield Edit(
                new.file,
                f"In x-rules, '{name}' was {happened}.",
                name in old.rules and old.rules[name] not in new.rules.values(),
            )
    yield from (Edit(new.file, what, weaker) for what, weaker in _clause_edits(old, new))
    yield from (Edit(new.file, what, weaker) for what, weaker in _tolerance_edits(old.tolerances, new.tolerances))
    if old.code != new.code:
        yield Edit(new.file, "The answer's defaults, validators or other code changed.", True)


def _tolerance_edits(old: Tolerances, new: Tolerances) -> Iterator[tuple[str, bool]]:
    for steps in {**old, **new}:
        if (was := old.get(steps)) != (now := new.get(steps)):
            is_stricter = now is None or (was is not None and now.overlooks_no_more_than(was))
            what = f"In x-compare, `{dotted(steps) or '$'}` was {was or 'exact'}, and is {now or 'exact'}."
            yield what, not is_stricter


def _clause_edits(old: ContractSnapshot, new: ContractSnapshot) -> Iterator[tuple[str, bool]]:
    for name in old.clauses | new.clauses:
        if old.clauses.get(name) != new.clauses.get(name):
            happened = "added" if name not in old.clauses else "removed" if name not in new.clauses else "reworded"
            yield f"The clause '{name}' was {happened}.", name not in new.clauses
    yield from _cover_edits("a rule", old.covers, new.covers)


def _cover_edits(subject: str, old: frozenset[str], new: frozenset[str]) -> Iterator[tuple[str, bool]]:
    yield from ((f"The clause '{name}' is now covered by {subject}.", False) for name in sorted(new - old))
    yield from ((f"The clause '{name}' is no longer covered by {subject}.", True) for name in sorted(old - new))


def _is_harmless(key: str, was: Json, now: Json) -> bool:
    match key:
        case "x-probes":
            return set(was or ()) <= set(now or ())
        case (
            "x-call.ignore"
            | "x-call.ignore_fields"
            | "x-call.skip"
            | "x-call.allow"
            | "x-call.redact"
            | "x-call.model_urls"
        ):
            return set(now or ()) <= set(was or ())
        case "x-call.timeout_s":
            return was is None or now is None or bool(now < was)  # with no function, that is another edit
    return key == "x-gate.recommendation" and was is None


def _schema_edits(old: Shape | None, new: Shape | None) -> list[tuple[str, bool]]:
    """The outlines give the words. An edit that they do not show to be weaker must still be shown to be harmless."""
    if old is None or new is None:
        return [] if old is new else [("the whole schema was removed" if old else "the schema is new", old is not None)]
    before, after = outline(old), outline(new)
    found = list(schema_edits(before, after))
    shown = [place for place, demand in after.items() if place in before and before[place].hidden and not demand.hidden]
    found += [(f"`{place}` is no longer hidden from the model", True) for place in shown]
    if not shown and len(hidden_nodes(new)) < len(hidden_nodes(old)):
        found.append(("a fact is no longer hidden from the model", True))
    if not demands_no_less(old, new) and not any(weaker for _, weaker in found):
        return [(what, True) for what, _ in found] or [("a condition changed", True)]
    return found or ([("a condition was added", False)] if demands_text(old) != demands_text(new) else [])


def _scenario_edits(old: ScenarioSnapshot, new: ScenarioSnapshot) -> Iterator[tuple[str, bool]]:
    yield from _assertion_edits(old.assertions, new.assertions)
    for name in old.demands | new.demands:
        if old.demands.get(name) != new.demands.get(name):
            happened = "added" if name not in old.demands else "removed" if name not in new.demands else "changed"
            yield f"The check {name} was {happened}.", name in old.demands
    for name, code in old.code.items():
        if new.code.get(name, code) != code:
            yield f"The code of the check {name} changed.", True
    yield from _decision_edits(old.decisions, new.decisions)
    for model in old.known_failures | new.known_failures:
        yield from _known_failure_edits(model, old.known_failures.get(model), new.known_failures.get(model))
    for sign, olds, news in ((1, old.minimums, new.minimums), (-1, old.maximums, new.maximums)):
        for name in olds | news:
            if olds.get(name) != news.get(name):
                was_words, now_words = (f"{side[name]:.4g}" if name in side else "not set" for side in (olds, news))
                yield (
                    f"The threshold {name} was {was_words}, and is {now_words}.",
                    name in olds and (name not in news or sign * (news[name] - olds[name]) < 0),
                )
    yield from _cover_edits("this scenario", old.covers, new.covers)
    dropped = [model for model in old.models if model not in new.models]
    if dropped and not (old.has_default_models and new.has_default_models):  # which is an edit of the settings
        yield f"It no longer runs on {', '.join(dropped)}.", True
    for step, name in old.contracts.items():
        if step not in new.contracts and step:
            yield f"The step {step} was removed.", True
        elif new.contracts.get(step, name) != name:
            yield f"The contract{_in(step)} was {name}, and is {new.contracts[step]}.", True
    for step in old.given | new.given:
        if step in new.contracts and old.given.get(step) != new.given.get(step):
            happened = (
                "now given" if step not in old.given else "no longer given" if step not in new.given else "another"
            )
            yield f"The answer{_in(step)} is {happened}.", step in new.given
    if dropped := [tag for tag in old.tags if tag not in new.tags]:
        yield f"It no longer has the tag {', '.join(dropped)}.", True
    yield from _question_edits(old, new)
    removed, added = old.rows.keys() - new.rows.keys(), new.rows.keys() - old.rows.keys()
    counts = Counter(new.row_cases.values())
    copied = [row for row in added if counts[new.row_cases[row]] > 1]
    relabelled = [row for row, label in new.rows.items() if old.rows.get(row, label) != label]
    moved = [
        row
        for row, slices in new.row_slices.items()
        if any(slices.get(column, value) != value for column, value in old.row_slices.get(row, {}).items())
    ]
    for rows, happened, weaker in (
        (removed, "removed", True),
        (relabelled, "relabelled", True),
        (moved, "moved to another slice", True),
        ([row for row, case in new.row_cases.items() if old.row_cases.get(row, case) != case], "rewritten", True),
        (copied, "added that another row already asks", True),
        (added - set(copied), "added", False),
    ):
        if rows:
            yield f"In the dataset: {count(len(rows), 'row')} {happened}.", weaker


def _question_edits(old: ScenarioSnapshot, new: ScenarioSnapshot) -> Iterator[tuple[str, bool]]:
    """Another question may be an easier one."""
    if old.history != new.history:
        yield "The history changed.", True
    kept = [step for step in old.asked if step in new.asked]
    for step in kept:
        changed = [part for part, was in old.asked[step].items() if was != new.asked[step][part]]
        yield from ((f"The {part}{_in(step)} changed.", True) for part in changed)
    if list(new.asked)[: len(kept)] != kept or ("" in old.asked) != ("" in new.asked):
        yield "The steps, or their order, changed.", True


def _in(step: str) -> str:
    return f" in {step}" if step else ""


def _known_failure_edits(model: str, old: KnownFailure | None, new: KnownFailure | None) -> Iterator[tuple[str, bool]]:
    was, now = (side.fails if side else frozenset() for side in (old, new))
    subject = f"The known failure on {model}"
    if was != now:
        # A bare path excuses any one check on it, so naming the operator excuses less.
        is_narrower = all(name in was or name.partition(":")[2] in was for name in now) and len(now) <= len(was)
        yield f"{subject} lists [{', '.join(sorted(now))}], and listed [{', '.join(sorted(was))}].", not is_narrower
    if old and new and old.at_least != new.at_least:
        yield f"{subject} needs {new.at_least} to pass, and needed {old.at_least}.", new.at_least < old.at_least
    if old and new and old.flaky != new.flaky:
        yield f"{subject} is {'now' if new.flaky else 'no longer'} flaky.", new.flaky


def _decision_edits(old: dict[str, ExpectedGate], new: dict[str, ExpectedGate]) -> Iterator[tuple[str, bool]]:
    for step in old | new:
        before, after = old.get(step), new.get(step)
        if before != after:
            is_narrower = before is None or (
                after is not None and not before.rule and replace(after, rule=None) == before
            )
            yield (
                f"The expected decision{_in(step)} was {_decision(before)}, and is {_decision(after)}.",
                not is_narrower,
            )


def _decision(expected: ExpectedGate | None) -> str:
    if expected is None:
        return "not pinned"
    by_rule = f" by {expected.rule}" if expected.rule else ""
    return f"{expected.decision}{by_rule}{' on an unknown fact' if expected.unknown else ''}"


def _assertion_edits(old: list[Assertion], new: list[Assertion]) -> Iterator[tuple[str, bool]]:
    """The assertions on one field are one edit. It is weaker unless what is asked now implies all that was."""
    for subject in dict.fromkeys(each.subject for each in (*old, *new)):
        before, after = ([each for each in side if each.subject == subject] for side in (old, new))
        if {(each.op, repr(each.operand)) for each in before} == {(each.op, repr(each.operand)) for each in after}:
            continue
        was, now = (" and ".join(each.demand for each in side) for side in (before, after))
        if before and after:
            what = f"changed from '{was}' to '{now}'"
        else:
            what = f"was added: it {now}" if after else f"was removed: it {was}"
        yield f"The assertion on {subject} {what}.", not all(_is_implied(each, after) for each in before)


def _is_implied(old: Assertion, now: list[Assertion]) -> bool:
    closed = [each.passing for each in now if each.passing is not None]
    if old.passing is not None and closed:
        needs_a_match = old.op == "absent" or any(each.op != "absent" for each in now)
        return needs_a_match and frozenset.intersection(*closed) <= old.passing
    return any(_implies(each, old) for each in now)


def _implies(new: Assertion, old: Assertion) -> bool:
    if new.op == old.op and same(new.operand, old.operand):
        return True
    test = OPERATORS[old.op].holds
    if new.has_facts or old.has_facts:
        return False
    if new.op in ("equals", "in"):
        values = new.operand if new.op == "in" else [new.operand]
        is_plain = not (new.has_spellings or old.has_spellings or any(isinstance(each, CONTAINERS) for each in values))
        return is_plain and all(test(value, old.operand) for value in values)
    if new.op == old.op and isinstance(new.operand, list) and isinstance(old.operand, list):
        fewer, more = (new.operand, old.operand) if new.op == "mentions_any" else (old.operand, new.operand)
        return new.op in ("mentions_any", "mentions_all", "mentions_none", "not_in") and all(
            among(each, more) for each in fewer
        )
    return _is_a_tighter_bound(new, old)


def _is_a_tighter_bound(new: Assertion, old: Assertion) -> bool:
    now, was = OPERATORS[new.op].bound, OPERATORS[old.op].bound
    if now is None or was is None or (now.of, now.side) != (was.of, was.side):
        return False
    must_pass_it = was.is_strict and not now.is_strict
    if now.side == "lower":
        test = OPERATORS["gt" if must_pass_it else "gte"]
    else:
        test = OPERATORS["lt" if must_pass_it else "lte"]
    return bool(test.holds(new.operand, old.operand))

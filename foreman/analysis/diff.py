"""Which decisions changed between two sets of results."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from foreman.analysis.comparison import RowComparison, compare_rows
from foreman.analysis.edits import Edit
from foreman.analysis.policy import GateChange
from foreman.checks.path_types import PathType
from foreman.checks.paths import EACH, Path
from foreman.files.values import Json, lookup, word
from foreman.metrics.requirements import OFF_CONTRACT_ROWS, Requirement
from foreman.run.results import Result, Sample, total_of

MEASURES = ("tokens", "cost_usd", "latency_s")


class BeforeAfter(NamedTuple):
    before: Json
    after: Json


class ResultChange(NamedTuple):
    id: str
    model: str
    newly_released: bool
    status: BeforeAfter
    gate: BeforeAfter
    fields: dict[str, BeforeAfter]
    broke: bool  # it was green, and is not; or it is a known failure, and a worse one

    @property
    def urgency(self) -> tuple[bool, bool, bool]:
        return not self.newly_released, self.gate.before == self.gate.after, not self.broke


class Diff(NamedTuple):
    before: str
    after: str
    changes: list[ResultChange]
    added: list[tuple[str, str]]
    removed: list[tuple[str, str]]
    unchanged: int
    unjudged: int  # an error on both sides, so nothing is known
    measures: dict[str, BeforeAfter]  # over the results that both sides could judge
    datasets: list[RowComparison]
    gates: Sequence[GateChange] = ()
    edits: Sequence[Edit] = ()

    def objections(self, kind: str) -> list[str]:
        """What `--fail-on` of this kind objects to."""
        if kind == "looser":
            return [f"the Gate of {each.contract} is {each.change}" for each in self.gates if each.may_be_looser]
        if kind == "weaker":
            return [f"{each.file} asks less" for each in self.edits if each.weaker]
        regressed = [f"{each.id} on {each.model}" for each in self.changes if each.broke or each.newly_released]
        return [
            f"{name} regressed"
            for name in (*regressed, *(f"{each.id} on {each.model}" for each in self.datasets if each.is_worse))
        ]


def compare(names: tuple[str, str], before: Mapping[Hashable, Result], after: Mapping[Hashable, Result]) -> Diff:
    """`before` and `after` hold results under the keys by which they pair up."""
    pairs = [(before[key], result) for key, result in after.items() if key in before]
    rows = [compare_rows(*pair) for pair in pairs]
    changes = [change for (old, new), each in zip(pairs, rows, strict=True) if (change := _change(old, new, each))]
    judged = [pair for pair in pairs if all(result.status != "error" for result in pair)]
    unjudged = sum(_status(old) == _status(new) and new.status == "error" for old, new in pairs)
    return Diff(
        *names,
        changes=sorted(changes, key=lambda change: change.urgency),
        added=[(result.id, result.model) for key, result in after.items() if key not in before],
        removed=[(result.id, result.model) for key, result in before.items() if key not in after],
        unchanged=len(pairs) - len(changes) - unjudged,
        unjudged=unjudged,
        measures={
            name: BeforeAfter(*(_measure(name, [pair[side] for pair in judged]) for side in (0, 1)))
            for name in MEASURES
        },
        datasets=[each for each in rows if each],
    )


def _measure(name: str, results: list[Result]) -> float | None:
    amounts = [getattr(result, name) for result in results if result.cassette]  # a given answer took nothing
    total = total_of(amounts)
    return round(total / len(amounts), 3) if name == "latency_s" and total is not None else total


def _status(result: Result) -> str:
    return f"{result.status} ({result.reason})" if result.reason else result.status


def _released(result: Result) -> dict[str, float]:
    """By step, the share of the samples that the Gate released."""
    decided: dict[str, list[bool]] = {}
    for step in (step for sample in result.samples for step in sample.steps or (sample,)):
        if step.gate:
            decided.setdefault(step.name, []).append(step.gate.decision == "release")
    return {name: sum(each) / len(each) for name, each in decided.items()}


def _change(old: Result, new: Result, rows: RowComparison | None) -> ResultChange | None:
    gate = BeforeAfter(
        *(
            _tally(each.decision + (f" by {each.rule}" if each.rule else "") for each in side.decisions)
            for side in (old, new)
        )
    )
    fields = {}
    answered = [[sample for sample in result.samples if sample.status in ("pass", "fail")] for result in (old, new)]
    if all(answered):
        for path in dict.fromkeys(path for side in answered for sample in side for path in sample.deciding):
            values = BeforeAfter(*(_tally(_value(sample, path) for sample in side) for side in answered))
            one_sided_case = path.startswith("calls in ") and not all(path in side[0].deciding for side in answered)
            if word(values.before) != word(values.after) and not one_sided_case:
                fields[path] = values
    if rows and (rows.fixed or rows.broken or rows.newly_released):
        fields["rows passed"] = BeforeAfter(old.passed, new.passed)
    status, was = BeforeAfter(_status(old), _status(new)), _released(old)
    released = any(share > was.get(step, 1) for step, share in _released(new).items()) or bool(
        rows and rows.newly_released
    )
    is_worse = _is_a_worse_known_failure(old, new, rows)
    if is_worse and not rows:
        fields["what fails"] = BeforeAfter(*(_failure_words(side) for side in (old, new)))
    if not (fields or released or is_worse) and status.before == status.after and gate.before == gate.after:
        return None
    return ResultChange(
        new.id, new.model, released, status, gate, fields, is_worse or (old.is_green and not new.is_green)
    )


def _is_a_worse_known_failure(old: Result, new: Result, rows: RowComparison | None) -> bool:
    if new.status != "known" or not old.is_green:
        return False
    passes_less = len(rows.broken) > len(rows.fixed) if rows else new.pass_rate < old.pass_rate
    was_broken, is_broken = (max((len(each.violations) for each in side.samples), default=0) for side in (old, new))
    fails_more = not new.failures <= old.failures or is_broken > was_broken
    return old.status == "pass" or passes_less or fails_more or _misses_by_more(old, new)


def _misses_by_more(old: Result, new: Result) -> bool:
    before, after = (
        {each.name: each for each in side.dataset.requirements} if side.dataset else {} for side in (old, new)
    )
    return any(not each.ok and name in before and _miss(each) > _miss(before[name]) for name, each in after.items())


def _miss(requirement: Requirement) -> float:
    """Larger when the figure is worse."""
    if requirement.value is None:
        return math.inf
    return requirement.value if requirement.name == OFF_CONTRACT_ROWS else -requirement.value


def _failure_words(result: Result) -> str:
    if not result.failures:
        return "nothing"
    return f"{', '.join(sorted(map(str, result.failures)))} ({result.passed} of {result.total} passed)"


def _value(sample: Sample, path: str) -> Json:
    """A field that only the other side asserts on is read from the answer: a new assertion changes no decision."""
    if path in sample.deciding:
        return sample.deciding[path]
    if sample.steps:
        name, _, rest = path.partition(".")
        return next((_value(step, rest) for step in sample.steps if step.name == name), None)
    judged = sample.judged[0] if sample.judged else sample.answer
    steps = (
        tuple(EACH if step == EACH else int(step) if step.isdecimal() else step for step in path.split("."))
        if path != "$"
        else ()
    )
    each = Path(path, PathType(()), steps)
    return each.find(judged) if each.lists else next(iter(lookup(judged, (path,)) or each.find(judged)), None)


def _tally(values: Iterable[Json]) -> Json:
    """The one value that all samples gave, or else each with its number."""
    given = list(values)
    counts = Counter(map(word, given))
    if len(counts) <= 1:
        return given[0] if given else None
    return ", ".join(f"{value} ×{number}" for value, number in sorted(counts.items()))

"""What changed from one result to another, and whether that is a regression."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from foreman.analysis.comparison import RowComparison
from foreman.analysis.pairing import by_name_then_order
from foreman.checks.path_types import PathType
from foreman.checks.paths import EACH, Path
from foreman.files.values import Json, lookup, word
from foreman.metrics.requirements import Requirement
from foreman.run.deciding import CALLS_IN
from foreman.run.results import Result, Sample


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
    regression: bool  # it broke, its rows are worse, or a release is not the fix of a wrong hold

    @property
    def urgency(self) -> tuple[bool, ...]:
        return not self.regression, not self.newly_released, self.gate.before == self.gate.after


def result_change(old: Result, new: Result, rows: RowComparison | None) -> ResultChange | None:
    status, gate = BeforeAfter(_status(old), _status(new)), BeforeAfter(_decided(old), _decided(new))
    fields = dict(_row_changes(old, new, rows) if rows else _field_changes(old, new))
    released = _newly_released_steps(old, new)
    is_worse = _is_a_worse_known_failure(old, new, rows)
    if is_worse and not rows:
        fields["what fails"] = BeforeAfter(*(_failure_words(side) for side in (old, new)))
    if not (fields or released or is_worse) and status.before == status.after and gate.before == gate.after:
        return None
    broke = is_worse or (old.is_green and not new.is_green)
    wrongly_held = {step.name for step in old.steps if step.wrong_hold}
    unexpected_releases = released - wrongly_held if new.status == "pass" else released
    has_worse_rows = rows and (rows.is_worse or rows.worse_fields or rows.released_unexpectedly)
    return ResultChange(
        id=new.id,
        model=new.model,
        newly_released=bool(released or (rows and rows.newly_released)),
        status=status,
        gate=gate,
        fields=fields,
        broke=broke,
        regression=broke or bool(unexpected_releases or has_worse_rows),
    )


def as_moved_release(change: ResultChange | None, result: Result, held_in: str) -> ResultChange:
    """The result's change, with the release of a record that another scenario, row or step held."""
    status, gate = _status(result), _decided(result)
    change = change or ResultChange(
        result.id,
        result.model,
        True,
        BeforeAfter(status, status),
        BeforeAfter(gate, gate),
        {},
        broke=False,
        regression=True,
    )
    moved = {"a record that moved": BeforeAfter(f"held in {held_in}", "released")}
    return change._replace(newly_released=True, regression=True, fields=moved | change.fields)


def _status(result: Result) -> str:
    return f"{result.status} ({result.reason})" if result.reason else result.status


def _decided(result: Result) -> Json:
    return _tally(each.decision + (f" by {each.rule}" if each.rule else "") for each in result.decisions)


def _shares_released(result: Result) -> dict[str, float]:
    """By step, the share of the samples that the Gate released."""
    decided: dict[str, list[bool]] = {}
    for step in result.steps:
        if step.gate:
            decided.setdefault(step.name, []).append(step.gate.decision == "release")
    return {name: sum(each) / len(each) for name, each in decided.items()}


def _newly_released_steps(old: Result, new: Result) -> set[str]:
    """By their old names."""
    before, after = _shares_released(old), _shares_released(new)
    return {was for was, step in by_name_then_order(before, after) if after[step] > before[was]}


def _field_changes(old: Result, new: Result) -> Iterator[tuple[str, BeforeAfter]]:
    answered = [[sample for sample in result.samples if sample.status in ("pass", "fail")] for result in (old, new)]
    if not all(answered):
        return
    for path in dict.fromkeys(path for side in answered for sample in side for path in sample.deciding):
        values = BeforeAfter(*(_tally(_value(sample, path) for sample in side) for side in answered))
        one_sided_case = path.startswith(CALLS_IN) and not all(path in side[0].deciding for side in answered)
        if word(values.before) != word(values.after) and not one_sided_case:
            yield path, values
    before, after = _shares_released(old), _shares_released(new)
    last = next(reversed(after), None)  # whose decision is the result's own
    for was, step in by_name_then_order(before, after):
        if step != last and before[was] != after[step]:
            yield f"share released in {step}", BeforeAfter(round(before[was], 2), round(after[step], 2))


def _row_changes(old: Result, new: Result, rows: RowComparison) -> Iterator[tuple[str, BeforeAfter]]:
    if rows.fixed or rows.broken or rows.newly_released or old.passed != new.passed:
        yield "rows passed", BeforeAfter(old.passed, new.passed)
    if rows.newly_released or rows.newly_held:
        yield "rows released", BeforeAfter(*map(_rows_released, (old, new)))
    if rows.changed:
        yield "rows that decide as they did", BeforeAfter(rows.paired, rows.paired - len(rows.changed))
    for name in rows.worse_fields:
        yield f"accuracy of {name}", BeforeAfter(round(rows.fields[name].before, 3), round(rows.fields[name].after, 3))
    if any(rows.unpaired):
        yield "rows on this side alone", BeforeAfter(*rows.unpaired)


def _rows_released(result: Result) -> int:
    return sum(row.gate == "release" for row in result.dataset.rows) if result.dataset else 0


def _is_a_worse_known_failure(old: Result, new: Result, rows: RowComparison | None) -> bool:
    if new.status != "known" or not old.is_green:
        return False
    passes_less = len(rows.broken) > len(rows.fixed) if rows else new.pass_rate < old.pass_rate
    violations_before, violations_after = (
        max((len(each.violations) for each in side.samples), default=0) for side in (old, new)
    )
    fails_more = not new.failures <= old.failures or violations_after > violations_before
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
    return requirement.value if requirement.is_maximum else -requirement.value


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
    parsed = _parsed(path)
    found = parsed.find(judged)
    return found if parsed.lists else next(iter(lookup(judged, (path,)) or found), None)


def _parsed(path: str) -> Path:
    """The name of a deciding field, as a path into an answer of any shape."""
    names = [] if path == "$" else path.split(".")
    steps = tuple(EACH if name == "*" else int(name) if name.isdecimal() else name for name in names)
    return Path(path, PathType(()), steps)


def _tally(values: Iterable[Json]) -> Json:
    """The one value that all samples gave, or else each with its number."""
    given = list(values)
    counts = Counter(map(word, given))
    if len(counts) <= 1:
        return given[0] if given else None
    return ", ".join(f"{value} ×{number}" for value, number in sorted(counts.items()))

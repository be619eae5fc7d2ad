"""Figures for each field that is compared with a column: any under `like`, and an enum or a boolean under `equals`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, ClassVar, get_args

from foreman.checks.assertions import Check
from foreman.checks.like.matching import Outcome
from foreman.checks.operators import LIKE
from foreman.files.document import SourceLocation
from foreman.files.errors import suggest
from foreman.files.file_schema import closed, mapping_of
from foreman.files.values import Json
from foreman.metrics.metric import SHARE, Metric, RowResult, ScorersByStep, Threshold
from foreman.metrics.statistics import classification, extraction, multi_label
from foreman.metrics.tallies import CLASS, SURPLUS, TAG, Tally, tallies
from foreman.project.known_failures import Failure
from foreman.scorers.expect import checks_in
from foreman.scorers.scorer import qualified
from foreman.scorers.verdicts import Verdict

_SOME = {"minProperties": 1}
_IN_ALL_OR_BY_LABEL = {"if": {"type": "object"}, "then": mapping_of(SHARE) | _SOME, "else": SHARE}
_OUTCOMES = get_args(Outcome)
_OF_AN_ENUM = "an enum or a boolean"
# For each figure, the kinds of tally that it is made of, and the fields that have those.
_NEEDS = {
    "accuracy": ((CLASS, *_OUTCOMES), ""),
    "mcc": ((CLASS,), _OF_AN_ENUM),
    **dict.fromkeys(
        ("macro_f1", "weighted_f1"), ((CLASS, TAG), f"{_OF_AN_ENUM}, or a list of those in which some row has a value")
    ),
    **dict.fromkeys(
        ("precision", "recall", "f1"), (_OUTCOMES, "a field under `like`. Name a label, as in {label: 0.9}")
    ),
}


class Fields(Metric):
    key = "fields"
    schema: ClassVar[Json] = mapping_of(
        closed(dict.fromkeys(_NEEDS, SHARE) | dict.fromkeys(("precision", "recall", "f1"), _IN_ALL_OR_BY_LABEL)) | _SOME
    )

    @cached_property
    def _of_columns(self) -> set[tuple[str, str]]:
        """The step and the path of each class."""
        own = ((step, check) for labels in self.labels for step, own in labels.own.items() for check in checks_in(own))
        return {(step, check.path.text) for step, check in own if _is_of_a_class(check)}

    @cached_property
    def _observations(self) -> dict[tuple[Tally, ...], tuple[Tally, ...]]:
        """Rows that fare alike share one, to save memory."""
        return {}

    def observe(self, scorers: ScorersByStep, verdicts: Sequence[Verdict]) -> tuple[Tally, ...]:
        classes = {
            qualified(step, check.path.text): (step, check)
            for step, own in scorers.items()
            for check in checks_in(own)
            if check.op.name == "equals" and (step, check.path.text) in self._of_columns
        }
        found = tuple(tallies(scorers, classes, verdicts))
        return self._observations.setdefault(found, found)

    def measure(self, rows: Sequence[RowResult], observed: Sequence[Any]) -> dict[str, Json]:
        by_field: dict[str, dict[Tally, int]] = {}
        for tally, number in Counter(chain.from_iterable(observed)).items():
            by_field.setdefault(tally.field, {})[tally] = number
        return {"fields": {name: figures for name, own in by_field.items() if (figures := _figures(own))}}

    def _labelled(self) -> Iterator[Tally]:
        """Of the labels alone. What is looked for is mostly in the first rows."""
        return chain.from_iterable(self.observe(row.scorers, ()) for row in self.rows)

    def thresholds(self, required: Json, location: SourceLocation) -> Iterable[Threshold]:
        for field, wanted in (required or {}).items():
            if not self._has(field, lambda _: True):
                found = (
                    f"'{field}' is no field that `like`, and no enum or boolean that `equals`, compares with a column."
                )
                raise (location / field).error(
                    f"{found} {suggest(field, {each.field: 0 for each in self._labelled()})}"
                )
            for score, least in wanted.items():
                if isinstance(least, dict):
                    yield from self._per_label(field, score, least, location / field / score)
                else:
                    yield self._overall(field, score, least, location / field / score)

    def _has(self, field: str, test: Callable[[Tally], bool]) -> bool:
        return any(each.field == field and test(each) for each in self._labelled())

    def _overall(self, field: str, score: str, least: float, location: SourceLocation) -> Threshold:
        kinds, fields = _NEEDS[score]
        if not self._has(field, lambda each: each.kind in kinds):
            raise location.error(f"'{field}' has no `{score}` as one figure, which is for {fields}.")
        return Threshold(f"{field}.{score}", ("fields", field, score), least)

    def _per_label(self, field: str, score: str, shares: Json, location: SourceLocation) -> Iterator[Threshold]:
        labels = {each.label for each in self._labelled() if each.field == field and each.label is not None}
        for label, share in shares.items():
            if label not in labels:
                found = f"no row has the label '{label}', so its {score} means nothing."
                advice = suggest(label, sorted(labels)) if labels else "Only an enum has labels. Give one number."
                raise (location / label).error(f"{found} {advice}")
            yield Threshold(f"{field}.{score}.{label}", ("fields", field, "labels", label, score), share)

    def covers(self, required: Json) -> Iterable[Failure]:
        """A `like` is covered by any field under it: that is how one says which of them decide."""
        yield from (Failure(field, "equals") for field in required or ())
        for template in self.rows[0].like_templates:
            for name, check in template.by_name.items():
                above = qualified(template.step, f"{check.field.name}." if check.field.steps else "")
                if any(f"{field}.".startswith(above) for field in required or ()):
                    yield Failure(name, LIKE)

    def counts_against(self, threshold: Threshold, row: RowResult, observed: Any) -> bool:
        lost = [each for each in observed if each.field == threshold.at[1] and not each.is_answered]
        if threshold.bound <= 0:
            return False
        match threshold.at[2:]:
            case (*_, "precision"):
                return False
            case ("labels", label, _):
                return any(each.label == label for each in lost)
            case ("recall" | "f1",):
                return any(each.kind == "missed" for each in lost)
        return bool(lost)


def _is_of_a_class(check: Check) -> bool:
    return check.op.name == "equals" and check.path.single is not None and bool(check.path.path_type.choices)


def _figures(numbers: Mapping[Tally, int]) -> Json:
    outcomes, classes, tags = Counter[str](), Counter[Any](), Counter[Any]()
    for tally, number in numbers.items():
        if tally.kind in (CLASS, TAG):
            (classes if tally.kind == CLASS else tags)[tally.label, tally.answer] += number
        else:
            outcomes[tally.kind] += number
    figures = classification(classes) if classes else {}
    if outcomes.keys() - {SURPLUS}:
        outcomes["invented"] += outcomes.pop(SURPLUS, 0)
        figures |= extraction(outcomes)  # whose accuracy is the same as a class's
        figures |= multi_label(tags) if tags else {}
    return figures

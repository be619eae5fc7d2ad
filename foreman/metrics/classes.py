"""How well each enum or boolean field is classified, where `equals` compares it with a column."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar

from foreman.checks.paths import Path
from foreman.files.document import SourceLocation
from foreman.files.errors import suggest
from foreman.files.file_schema import closed, mapping_of
from foreman.files.values import Json, word
from foreman.metrics.metric import SHARE, Metric, RowResult, Threshold
from foreman.metrics.statistics import classification
from foreman.project.known_failures import Failure
from foreman.scorers.expect import checks_in
from foreman.scorers.scorer import qualified
from foreman.scorers.verdicts import Verdict

_OVERALL = ("accuracy", "macro_f1", "weighted_f1", "mcc")
_PER_LABEL = ("precision", "recall", "f1")
_SOME = {"minProperties": 1}


class Classes(Metric):
    key = "fields"
    schema: ClassVar[Json] = mapping_of(
        closed(dict.fromkeys(_OVERALL, SHARE) | dict.fromkeys(_PER_LABEL, mapping_of(SHARE) | _SOME)) | _SOME
    )

    @cached_property
    def fields(self) -> dict[str, tuple[str, Path]]:
        """By name, each with its step."""
        return {
            qualified(step, check.path.text): (step, check.path)
            for step, own in self.labels[0].own.items()
            for check in checks_in(own)
            if check.op.name == "equals" and check.path.single is not None and check.path.path_type.choices
        }

    @cached_property
    def _observations(self) -> dict[str, dict[str, Json]]:
        """The fields have few values, so rows that answer alike share one, to save memory."""
        return {}

    def observe(self, verdicts: Sequence[Verdict]) -> dict[str, Json]:
        """What was answered for each field. A step with no usable answer gives none."""
        answers = {verdict.name: verdict.trace.output.judged for verdict in verdicts if not verdict.reason}
        found = {
            name: next(iter(path.find(answers[step])), None)
            for name, (step, path) in self.fields.items()
            if step in answers
        }
        return self._observations.setdefault(repr(found), found)

    def measure(self, rows: Sequence[RowResult], observed: Sequence[Any]) -> dict[str, Json]:
        def pairs(name: str) -> Iterator[tuple[str, str | None]]:
            for row, got in zip(rows, observed, strict=True):
                yield word(row.expected[name]), word(got[name]) if name in got else None

        return {"fields": {name: classification(pairs(name)) for name in self.fields}}

    def thresholds(self, required: Json, location: SourceLocation) -> Iterable[Threshold]:
        for field, wanted in (required or {}).items():
            if field not in self.fields:
                found = f"'{field}' is no enum or boolean field that `equals` compares with a column."
                raise (location / field).error(f"{found} {suggest(field, self.fields)}")
            for score, least in wanted.items():
                if score in _OVERALL:
                    yield Threshold(f"{field}.{score}", ("fields", field, score), least)
                else:
                    yield from self._per_label(field, score, least, location / field / score)

    def _per_label(self, field: str, score: str, shares: Json, location: SourceLocation) -> Iterator[Threshold]:
        labels = {word(each.expected[field]) for each in self.labels}
        for label, share in shares.items():
            if label not in labels:
                found = f"no row has the label '{label}', so its {score} means nothing."
                raise (location / label).error(f"{found} {suggest(label, sorted(labels))}")
            yield Threshold(f"{field}.{score}.{label}", ("fields", field, "labels", label, score), share)

    def covers(self, required: Json) -> Iterable[Failure]:
        return (Failure(field, "equals") for field in required or ())

    def counts_against(self, threshold: Threshold, row: RowResult, observed: Any) -> bool:
        match threshold.at:
            case (_, field, *_) if field in observed or threshold.bound <= 0:
                return False
            case (_, field, "labels", label, score):
                return score != "precision" and word(row.expected[field]) == label
        return True

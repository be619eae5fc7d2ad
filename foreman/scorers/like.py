"""`like` on a dataset's columns. No two rows share such a label, so a row's scorer is made only with its case."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations

from foreman.checks.like.check import LikeCheck
from foreman.checks.operand_parsing import OperandParser
from foreman.checks.operators import LIKE, OPERATORS
from foreman.checks.path_parsing import parse_path
from foreman.checks.path_types import CheckError
from foreman.files.document import SourceLocation
from foreman.files.values import Json
from foreman.project.cells import LEFT_OUT, Column
from foreman.project.columns import columns_in, filled_labels, names_a_column, template_of
from foreman.project.step_source import StepSource
from foreman.scorers.expect import Expect, quoted
from foreman.scorers.scorer import CannotScoreError, Scored, qualified
from foreman.targets.trace import Trace


@dataclass(frozen=True, eq=False)
class Like(Expect):
    """Its evidence is a Match for each check."""

    checks: tuple[LikeCheck, ...]
    key = LIKE

    def score(self, trace: Trace) -> Scored:
        try:
            matches = [check.match(trace.output.judged) for check in self.checks]
        except CheckError as error:
            raise CannotScoreError("limit", [f"In the answer, {error}"]) from None
        return Scored([check.checked(each) for check, each in zip(self.checks, matches, strict=True)], matches)


@dataclass(frozen=True, eq=False)
class LikeTemplate:
    """Of one step. A label is known by its path, after the step's name."""

    step: str
    checks: tuple[LikeCheck, ...]  # with columns in their labels

    @cached_property
    def columns(self) -> list[Column]:
        return columns_in([check.operand for check in self.checks])

    @cached_property
    def by_name(self) -> dict[str, LikeCheck]:
        return {qualified(self.step, check.path.text): check for check in self.checks}

    def labels(self, values: Mapping[Column, Json]) -> Iterator[tuple[str, Json]]:
        for name, check in self.by_name.items():
            if (label := filled_labels(check.operand, values)) is not LEFT_OUT:
                try:
                    _with_label(check, label).vet()
                except CheckError as error:
                    columns = ", ".join(f"'{column.name}'" for column in columns_in(check.operand))
                    raise CheckError(f"like on '{check.path.text}', from the column {columns}: {error}") from None
                yield name, label

    def scorer(self, labels: Mapping[str, Json]) -> Like:
        return Like(tuple(_with_label(check, labels[name]) for name, check in self.by_name.items() if name in labels))


def _with_label(check: LikeCheck, label: Json) -> LikeCheck:
    return LikeCheck(check.op, check.path, label, field=check.field)


def take_likes(source: StepSource) -> tuple[StepSource, LikeTemplate | None]:
    """The step less each `like` that has a column, and a template of those."""
    expect = source.data.get("expect")
    given = expect.get(LIKE) if source.has_dataset and isinstance(expect, dict) else None
    if not isinstance(given, dict) or not isinstance(expect, dict) or not names_a_column([*given.values()]):
        return source, None
    checks = [_template(source, path, operand) for path, operand in given.items() if names_a_column(operand)]
    _refuse_overlap(checks, source.location / "expect" / LIKE)
    constants = {path: operand for path, operand in given.items() if not names_a_column(operand)}
    rest = {name: each for name, each in expect.items() if name != LIKE} | ({LIKE: constants} if constants else {})
    data = {key: value for key, value in source.data.items() if key != "expect"} | ({"expect": rest} if rest else {})
    return replace(source, data=data), LikeTemplate(source.data.get("name", ""), tuple(checks))


def _refuse_overlap(checks: list[LikeCheck], location: SourceLocation) -> None:
    for outer, inner in permutations(checks, 2):
        steps = outer.path.steps or ()
        if (inner.path.steps or ())[: len(steps)] == steps:
            found = f"'{inner.path.text}' lies in '{outer.path.text}', so it would be counted twice. Remove one."
            raise (location / inner.path.text).error(found)


def _template(source: StepSource, text: str, operand: Json) -> LikeCheck:
    contract = source.contract
    try:
        path = parse_path(text, contract.answers.shape)
        if path.single is None:
            raise CheckError(
                "a column's label is for one place. Name the list itself, and give its items as the label."
            )
        template = quoted(template_of(operand, path.path_type, "label", LIKE))
        check = LikeCheck.of(
            path, OperandParser(contract.facts, OPERATORS[LIKE], path).parse(template), contract.answer_field
        )
        if check.facts:
            raise CheckError(
                "a label is made of columns or of facts, and not of both. Give the fact a path of its own."
            )
    except CheckError as error:
        raise (source.location / "expect" / LIKE / text).error(f"like on '{text}': {error}") from None
    return check

"""`expect`: assertions on the answer."""

import json
import re
from collections.abc import Iterable
from functools import cached_property, partial
from typing import Self

from foreman.checks.assertions import Check
from foreman.checks.grounding import ToldText
from foreman.checks.like.check import LikeCheck
from foreman.checks.operators import GROUNDED, OPERATORS
from foreman.checks.parsing import checks_schema
from foreman.checks.path_parsing import parse_path
from foreman.checks.path_types import CheckError, PathType
from foreman.files.file_schema import described_as
from foreman.files.values import Json
from foreman.project.cells import Column
from foreman.project.columns import is_column, names_a_column, placed_columns, template_of, type_of
from foreman.project.known_failures import Failure
from foreman.project.step_source import StepSource
from foreman.scorers.scorer import Assertions, Scored, Scorer, of_kind
from foreman.targets.target import Target
from foreman.targets.trace import Trace

_ESCAPE = re.compile(r'(?:\\["\\nrt]|\\u[0-9a-fA-F]{4})+')


class Expect(Assertions):
    key = "expect"

    @classmethod
    def schema(cls, *, for_editors: bool) -> Json:
        return described_as("Assertions on the answer, by operator.", checks_schema() if for_editors else None)

    @classmethod
    def load(cls, source: StepSource, target: Target) -> Self | None:
        checks = source.checks_on_the_answer(source.data["expect"], source.location / "expect")
        return cls(checks) if checks else None

    @classmethod
    def split(cls, source: StepSource) -> tuple[Json, Json]:
        block = source.data["expect"]
        if not isinstance(block, dict):
            return block, None
        shared: dict[str, Json] = {}
        template: dict[str, Json] = {}
        for name, arguments in block.items():
            if name not in OPERATORS or not isinstance(arguments, dict) or not names_a_column([*arguments.values()]):
                shared[name] = arguments
                continue
            for path, operand in arguments.items():
                if names_a_column(operand):
                    template.setdefault(name, {})[path] = _label_template(source, name, path, operand)
                else:
                    shared.setdefault(name, {})[path] = operand
        return shared, template or None

    @classmethod
    def labels(cls, filled: Json) -> dict[str, Json]:
        equals_last = sorted(filled, key=lambda name: name == "equals")
        return {path: _unquoted(operand) for name in equals_last for path, operand in filled[name].items()}

    @cached_property
    def _has_grounded(self) -> bool:
        return any(check.op.name == GROUNDED for check in self.checks)

    def score(self, trace: Trace) -> Scored:
        told = _told(trace) if self._has_grounded else []
        return Scored([check.apply(trace.output.judged, trace.record, told=told) for check in self.checks])

    def failures(self) -> Iterable[Failure]:
        return (Failure(check.path.text, check.op.name) for check in self.checks)


def checks_in(scorers: Iterable[Scorer]) -> tuple[Check, ...]:
    return tuple(check for scorer in of_kind(scorers, Expect) for check in scorer.checks)


def checks_by_field(scorers: Iterable[Scorer]) -> tuple[Check, ...]:
    """With each `like` taken apart, for what asks which fields are pinned."""
    checks = checks_in(scorers)
    return tuple(part for check in checks for part in (check.by_field() if isinstance(check, LikeCheck) else [check]))


def _told(trace: Trace) -> list[ToldText]:
    """What the user said. A team's own prompt may leave some of it out, so a value must be in that too."""
    said, prompts, prompt_format = ToldText.of(list(trace.told)), trace.contract.prompts, trace.model.prompt_format
    if not prompts.user:
        return [said]
    turns = trace.turns or (prompts.message(prompt_format, trace.record, trace.attachments),)
    sent = [prompts.instruction(prompt_format, trace.record), *(turn.text for turn in turns if turn.role == "user")]
    text = "\n".join(sent)
    return [said, ToldText(f"{text}\n{_ESCAPE.sub(_unescaped, text)}")]


def _unescaped(escapes: re.Match[str]) -> str:
    """A template may write a fact as JSON."""
    return str(json.loads(f'"{escapes[0]}"'))


def _label_template(source: StepSource, name: str, path: str, operand: Json) -> Json:
    try:
        path_type = _operand_type(name, parse_path(path, source.contract.answers.shape).path_type)
        template = _operand_template(name, path_type, operand)
        if any(
            column.optional and any(isinstance(step, str) for step in at) for at, column in placed_columns(template)
        ):
            raise CheckError("a mapping is compared whole, so one field of it cannot be `optional`. Use `like`.")
        return quoted(template)
    except CheckError as error:
        raise (source.location / "expect" / name / path).error(f"{name} on '{path}': {error}") from None


def _operand_type(name: str, field: PathType) -> PathType:
    match OPERATORS[name].takes:
        case "item":
            return field.item()
        case "words" | "pattern":
            return type_of({"type": "string"})
        case "count":
            return type_of({"type": "integer"})
        case "bound" if field.allows("integer", "number"):
            return type_of({"type": "number"})
        case "bound" if not any(shape.note("format") for shape in field.shapes):
            return type_of({"type": "string", "format": "date"})
    return field


def _operand_template(name: str, path_type: PathType, operand: Json) -> Json:
    if OPERATORS[name].takes not in ("values", "words"):
        return template_of(operand, path_type, "label", name)
    is_forbidden = name in ("not_in", "mentions_none")
    column = partial(Column.of, path_type=path_type, role="label", list_role="forbidden" if is_forbidden else "wanted")
    if is_column(operand):
        return column(operand, listed=True)
    if not isinstance(operand, list):
        return operand
    return [column(each) if is_column(each) else template_of(each, path_type, "label") for each in operand]


def quoted(template: Json) -> Json:
    """A cell is never taken for the name of a fact."""
    if isinstance(template, Column):
        return {"literal": template}
    if isinstance(template, dict) and template.keys() != {"literal"}:
        return {key: quoted(item) for key, item in template.items()}
    return list(map(quoted, template)) if isinstance(template, list) else template


def _unquoted(operand: Json) -> Json:
    if isinstance(operand, dict):
        if operand.keys() == {"literal"}:
            return operand["literal"]
        return {key: _unquoted(item) for key, item in operand.items()}
    return list(map(_unquoted, operand)) if isinstance(operand, list) else operand

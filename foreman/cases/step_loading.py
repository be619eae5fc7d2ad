"""The keys that a scenario and each of its steps have in common."""

from dataclasses import dataclass, replace

from foreman.apis.model import Model
from foreman.cases.attachments import read_attachments
from foreman.cases.case import ScorerTemplate, Step
from foreman.checks.path_types import PathType
from foreman.files.document import SourceLocation
from foreman.files.errors import ForemanError, InvalidFileError, Problem
from foreman.files.values import Json
from foreman.project.columns import is_column
from foreman.project.contract import Contract
from foreman.project.project import Project
from foreman.project.step_source import StepSource
from foreman.scorers.like import take_likes
from foreman.scorers.registry import SCORERS
from foreman.targets.registry import TARGETS
from foreman.targets.target import Target


@dataclass(frozen=True)
class StepReader:
    project: Project
    path: str
    problems: list[Problem]
    has_dataset: bool

    def contract(self, name: str, location: SourceLocation) -> Contract:
        try:
            return self.project.contract(name)
        except InvalidFileError:
            raise
        except ForemanError as error:
            raise location.error(str(error)) from None

    def step(
        self,
        data: Json,
        location: SourceLocation,
        contract: Contract,
        record: Json,
        model: Model | None = None,
        *,
        continues: bool = False,
        target: Target | None = None,
    ) -> Step:
        source = StepSource(self.project, data, location, contract, self.problems, self.has_dataset, continues)
        attachments, attachment_template = read_attachments(source, self.path)
        target = target or next(filter(None, (kind.load(source) for kind in TARGETS)))
        if model:
            _check_own_model(source, target, model)
        scorers, templates = [], []
        source, like_template = take_likes(source)
        data = source.data
        for kind in (kind for kind in SCORERS if kind.key in data):
            shared, template = kind.split(source) if self.has_dataset else (data[kind.key], None)
            if template is None:
                scorers.append(kind.load(source, target))
                continue
            templates.append(ScorerTemplate(kind, template, source))
            if shared:
                scorers.append(kind.load(replace(source, data=data | {kind.key: shared}), target))
        # In a conversation, a cell that is the whole input is something said, and need not be a record.
        record_type = PathType(()) if continues and is_column(record) else PathType.of(contract.facts.record)
        return Step(
            name=data.get("name", ""),
            contract=contract,
            target=target,
            input=source.template(record, record_type, location / "input"),
            attachments=attachments,
            scorers=tuple(filter(None, scorers)),
            templates=tuple(templates),
            model=model,
            attachment_template=attachment_template,
            like_template=like_template,
        )


def _check_own_model(source: StepSource, target: Target, model: Model) -> None:
    if target.sends_requests:
        source.contract.prompts.output(model)  # raises if it cannot be posted
    elif not target.fault and not target.takes_model:
        found = "its function has no parameter `model`" if target.asks else "its answer is given"
        raise (source.location / "model").error(f"`model` would have no effect on this step, since {found}. Remove it.")

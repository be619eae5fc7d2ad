"""The keys that a scenario and each of its steps have in common."""

from dataclasses import dataclass, replace

from foreman.cases.case import ScorerTemplate, Step
from foreman.cases.inputs import near_misses, read_attachments
from foreman.checks.path_types import PathType
from foreman.files.document import SourceLocation
from foreman.files.errors import ForemanError, InvalidFileError, Problem
from foreman.files.values import Json, Steps, dotted
from foreman.project.contract import Contract
from foreman.project.project import Project
from foreman.project.step_source import StepSource
from foreman.prompts.hidden import leaks
from foreman.scorers.registry import SCORERS
from foreman.targets.registry import TARGETS


def record_problems(
    contract: Contract, record: Json, location: SourceLocation, unknown: tuple[Steps, ...] = ()
) -> list[Problem]:
    """How a record breaks x-record, apart from the places whose values are as yet `unknown`."""
    violations = contract.record_schema.strict_violations(record) if contract.record_schema else []
    broken = [each for each in violations if not any(each.at[: len(at)] == at for at in unknown)]
    if broken:
        return [location.below(each.at).problem(f"the input breaks x-record: {each}") for each in broken]
    return leak_problems(contract, record, location) or list(near_misses(record, contract.facts.record, location))


def leak_problems(contract: Contract, record: Json, location: SourceLocation) -> list[Problem]:
    found = leaks(record, contract.facts.record)
    return [location.below(at).problem(f"{dotted(('input', *at))} {message}") for at, message in found]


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
        self, data: Json, location: SourceLocation, contract: Contract, record: Json, *, continues: bool = False
    ) -> Step:
        source = StepSource(self.project, data, location, contract, self.problems, self.has_dataset, continues)
        attachments = read_attachments(self.project, self.path, data.get("attachments", []), location / "attachments")
        target = next(filter(None, (kind.load(source) for kind in TARGETS)))
        scorers, templates = [], []
        for kind in (kind for kind in SCORERS if kind.key in data):
            shared, template = kind.split(source) if self.has_dataset else (data[kind.key], None)
            if template is not None:
                templates.append(ScorerTemplate(kind, template, source))
            if template is None:
                scorers.append(kind.load(source, target))
            elif shared:
                scorers.append(kind.load(replace(source, data=data | {kind.key: shared}), target))
        record = source.template(record, PathType.of(contract.facts.record), location / "input")
        name = data.get("name", "")
        return Step(name, contract, target, record, attachments, tuple(filter(None, scorers)), tuple(templates))

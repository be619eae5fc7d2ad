"""How far a judge can be trusted: the datasets that measure its contract on its model."""

import contextlib
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from foreman.cases.scenario import Scenario
from foreman.files.document import load
from foreman.files.errors import InvalidFileError
from foreman.files.folders import fold
from foreman.project.project import Project


class Judge(NamedTuple):
    step: str
    contract: str
    model: str
    datasets: list[str]  # by id


def judges_of(scenario: Scenario, project: Project) -> list[Judge]:
    found = []
    for step in scenario.steps:
        if step.model:
            wanted = fold(step.contract.name), step.model.name
            datasets = [dataset_id for measured, dataset_id in _datasets(project) if measured == wanted]
            found.append(Judge(step.name, step.contract.name, step.model.name, datasets))
    return found


@lru_cache(maxsize=1)
def _datasets(project: Project) -> list[tuple[tuple[str, str], str]]:
    return list(_read_datasets(project))


def _read_datasets(project: Project) -> Iterator[tuple[tuple[str, str], str]]:
    """Each dataset's id, after the contract and a model that it asks. No table is read."""
    for entry in (entry for entry in project.scenario_files if not entry.fault):
        with contextlib.suppress(InvalidFileError):  # which a run of that file reports
            data = load(entry.path, entry.id).data
            if isinstance(data, dict) and "dataset" in data and not data.keys() & {"steps", "answer"}:
                contract = fold(str(data.get("contract", entry.id.partition("/")[0])))
                models = data["models"] if isinstance(data.get("models"), list) else project.settings.default_models
                yield from (((contract, model), entry.id) for model in models)

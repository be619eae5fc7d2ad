from collections.abc import Iterator

from foreman.cli import shell
from foreman.contract.contract import Contract
from foreman.files.errors import InvalidFileError, Problem
from foreman.files.folders import data_files
from foreman.files.values import count
from foreman.flows.worlds import find_world
from foreman.schemas.keywords import meant_format
from foreman.schemas.shape import reachable
from foreman.suite.project import Project
from foreman.suite.selection import Selection, load_jobs, verify


@shell.command
@shell.model_option("Check against this model in place of default_models; repeatable.")
@shell.json_option
def check(models: tuple[str, ...], as_json: bool) -> None:
    """Validate the settings, contracts, worlds and scenarios, offline.

    Every problem is reported in one go. Cassettes are not read: `foreman run` judges those.

    \b
    Example:
      foreman check --model gemini:gemini-3.6-flash
    """
    project, selection = Project.find(), Selection(models=models)
    providers = {project.settings.model(name).provider for name in models or project.settings.default_models}
    groups, loaded = load_jobs(project, selection, project.scenario_files)
    contracts = project.contracts(loaded.problems)
    tested = {group[0].scenario.contract for group in groups}
    loaded.problems += _unreached_problems(project, [each for each in contracts if each not in tested], providers)
    warnings = list(dict.fromkeys([*project.warnings, *_warnings(contracts, tested if not loaded.problems else None)]))
    for warning in warnings:
        shell.warn(f"warning: {warning}")
    verify(project, selection, loaded)
    if as_json:
        counts = {"contracts": len(contracts), "scenarios": loaded.scenarios}
        shell.print_json({"format": 1, "ok": True, "problems": [], "warnings": list(map(vars, warnings)), **counts})
    else:
        shell.print_escaped(f"Valid: {count(len(contracts), 'contract')} and {count(loaded.scenarios, 'scenario')}.")


def _unreached_problems(project: Project, untested: list[Contract], providers: set[str]) -> Iterator[Problem]:
    """Faults in what no scenario leads to: a world, or a contract that a provider cannot take."""
    worlds = project.settings.contracts / "worlds"
    for entry in data_files(worlds, project.settings.root, deep=False):
        try:
            find_world(entry.id, worlds)
        except InvalidFileError as error:
            yield from error.problems
    for contract in untested:
        for provider in sorted(providers):
            try:
                contract.posted(provider)
            except InvalidFileError as error:
                yield from error.problems


def _warnings(contracts: list[Contract], tested: set[Contract] | None) -> Iterator[Problem]:
    for contract in contracts:
        if not contract.description.strip():
            yield Problem(
                contract.file, None, "has no `description`, so the model is not told what to decide. Add one."
            )
        for shape in reachable([contract.answers.schema.shape]):
            if (name := shape.keywords.get("format")) and (meant := meant_format(name)):
                yield (shape.location / "format").problem(
                    f"the format '{name}' checks nothing. Did you mean '{meant}'?"
                )
        if tested is not None and contract not in tested:
            yield Problem(contract.file, None, "has no scenario.")

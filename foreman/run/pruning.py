"""Cassettes, and rows in them, that nothing replays any more."""

import contextlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from foreman.cases.scenario import Scenario
from foreman.cassettes.lines_format import LinesCassette
from foreman.cassettes.store import LINES, PROBES, Store, file_name
from foreman.clients.lookup import LookupClient
from foreman.clients.replaying import NotRecordedError
from foreman.files.errors import InvalidFileError
from foreman.files.folders import fold
from foreman.project.project import Project
from foreman.run.selection import Job, Selection, models_for
from foreman.run.steps import run_steps


class Pruning(NamedTuple):
    unused: list[str]
    in_use: int  # cassettes of the named models that scenarios still run on


def find_unused(project: Project, scenarios: Iterable[Scenario], models: Iterable[str]) -> Pruning:
    """Cassettes whose scenario is gone; or, given `models`, those of these models that no scenario runs on."""
    store, by_id = project.store, {fold(each.id): each for each in scenarios}
    named = {fold(file_name(name)) for name in models}
    unused, in_use = [], 0
    for scenario_id, model, path in store.files():
        scenario, model = by_id.get(fold(scenario_id)), fold(model.removesuffix(PROBES))
        if scenario and not _is_of_its_kind(scenario, path):
            scenario = None
        if model not in named if named else scenario is not None:
            continue
        if scenario and model in _runs_on(project, scenario):
            in_use += 1
        elif store.read_if_sound(path) or (
            (lines := store.lines_or_none(path)) and lines.entries
        ):  # the folder may hold other tools' files too
            unused.append(path)
    return Pruning(unused, in_use)


def _is_of_its_kind(scenario: Scenario, path: str) -> bool:
    """Not so after a scenario has become a dataset, or has been given its answer."""
    return scenario.asks and (path.endswith(PROBES + LINES) or path.endswith(LINES) == bool(scenario.dataset))


def _runs_on(project: Project, scenario: Scenario) -> set[str]:
    with contextlib.suppress(InvalidFileError):
        return {fold(file_name(model.name)) for model in models_for(project, scenario, Selection())}
    return {fold(file_name(name)) for name in scenario.models or project.settings.default_models}


def unused_rows(project: Project, scenarios: Iterable[Scenario]) -> Iterator[tuple[Job, str, int]]:
    """Each dataset's cassette that has calls which no row needs, with their number. A stale row keeps its call."""
    for scenario in (each for each in scenarios if each.dataset and each.asks):
        for model in models_for(project, scenario, Selection()):
            path = project.store.path(scenario.id, model.name, LINES)
            if cassette := project.store.lines_or_none(path):
                needed = set(_needed(Job(scenario, model), cassette))
                if unused := cassette.by_fingerprint.keys() - needed:
                    yield Job(scenario, model), path, len(unused)


def _needed(job: Job, cassette: LinesCassette) -> Iterator[str]:
    assert job.scenario.dataset is not None
    for row in job.scenario.dataset.rows:
        client = LookupClient(None)
        with contextlib.suppress(NotRecordedError):
            next(run_steps((job.scenario.step_for(row),), job.model, client, job.scenario.history))
        entry = cassette.by_fingerprint.get(client.asked) or cassette.by_row.get(row.id)
        yield from [entry.fingerprint] if entry else ()


def tidy_lines(store: Store, job: Job, path: str, *, keep_other_rows: bool) -> None:
    """Leave one call for each row, in the order of their ids, so that a diff shows only what changed."""
    if (cassette := store.read_lines(path)) is None:
        return
    assert job.scenario.dataset is not None
    kept, current = set(_needed(job, cassette)), {row.id for row in job.scenario.dataset.rows}
    if keep_other_rows:  # which a larger `take` will need again
        kept |= {entry.fingerprint for row, entry in cassette.by_row.items() if row not in current}
    store.write_lines(path, map(cassette.line, sorted(cassette.by_fingerprint[digest] for digest in kept)))

"""Cassettes, and rows in them, that nothing replays any more."""

import contextlib
from collections.abc import Collection, Iterable, Iterator
from itertools import count, takewhile
from typing import NamedTuple

from foreman.cases.scenario import Scenario
from foreman.cassettes.cassette import Cassette, Listing, Position, Slot
from foreman.cassettes.store import LINES, PROBES, Store, file_name, is_partial
from foreman.clients.client import NotRecordedError
from foreman.clients.replaying import ReplayingClient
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
        elif store.open_if_sound(path).listings:  # the folder may hold other tools' files too
            unused.append(path)
    return Pruning(unused, in_use)


def _is_of_its_kind(scenario: Scenario, path: str) -> bool:
    """Not so after a scenario has become a dataset, or has been given its answer."""
    is_of_any_kind = is_partial(path) or path.endswith(PROBES + LINES)
    return scenario.asks and (is_of_any_kind or path.endswith(LINES) == bool(scenario.dataset))


def _runs_on(project: Project, scenario: Scenario) -> set[str]:
    with contextlib.suppress(InvalidFileError):
        return {fold(file_name(model.name)) for model in models_for(project, scenario, Selection())}
    return {fold(file_name(name)) for name in scenario.models or project.settings.default_models}


def unused_rows(project: Project, scenarios: Iterable[Scenario]) -> Iterator[tuple[Job, set[Slot]]]:
    """Each dataset whose cassette has calls that no row needs, with those calls."""
    for scenario in (each for each in scenarios if each.dataset and each.asks):
        for job in (Job(scenario, model) for model in models_for(project, scenario, Selection())):
            cassette = project.store.open_if_sound(job.cassette_path(project.store))
            if cassette.listings:
                unused = {each.slot for each in cassette.listings} - {each.slot for each in needed_calls(job, cassette)}
                if unused:
                    yield job, unused


def _replays(job: Job, cassette: Cassette) -> Iterator[tuple[ReplayingClient, bool]]:
    """For each sample of each case, what it replayed, and whether it reached its end."""
    for _, case, sample in job.samples():
        client = ReplayingClient([cassette], case.id, sample)
        try:
            is_whole = not any(trace.output.reason for trace in run_steps(case, job.model, client))
        except NotRecordedError:
            is_whole = False
        yield client, is_whole


def replayed_calls(job: Job, cassette: Cassette) -> Iterator[Listing]:
    return (listing for client, _ in _replays(job, cassette) for listing in client.listings)


def needed_calls(job: Job, cassette: Cassette) -> Iterator[Listing]:
    """Those that its cases replay. A case that is stale keeps the calls that it last made."""
    for client, is_whole in _replays(job, cassette):
        yield from client.listings
        if not is_whole:
            later = (Position(client.case, client.sample, step) for step in count(len(client.calls)))
            yield from filter(None, takewhile(bool, map(cassette.by_position.get, later)))


def tidy_lines(store: Store, job: Job, *, keep_other_rows: bool, just_made: Collection[tuple[Slot, str]] = ()) -> None:
    """Leave only the calls that are needed. Other rows and samples are those that a larger `take` will need again."""
    assert job.scenario.dataset is not None
    current, samples = {row.id for row in job.scenario.dataset.rows}, job.scenario.samples

    def kept(cassette: Cassette) -> Iterator[Listing]:
        yield from needed_calls(job, cassette)
        if keep_other_rows:
            latest = cassette.by_position.items()
            yield from (listing for at, listing in latest if at.case not in current or at.sample >= samples)

    store.keep_only(job.cassette_path(store), kept, just_made)

"""Cassettes that nothing replays any more."""

from collections.abc import Iterable
from typing import NamedTuple

from foreman.files.folders import fold
from foreman.recording.store import Store
from foreman.suite.scenario import Scenario
from foreman.suite.settings import file_name


class Pruning(NamedTuple):
    unused: list[str]
    in_use: int  # cassettes of the named models that scenarios still run on


def find_unused(store: Store, scenarios: Iterable[Scenario], models: Iterable[str]) -> Pruning:
    """Cassettes whose scenario is gone; or, given `models`, those of these models that no scenario runs on."""
    defaults = store.settings.default_models
    runs_on = {fold(each.id): {fold(file_name(name)) for name in each.models or defaults} for each in scenarios}
    named = {fold(file_name(name)) for name in models}
    unused, in_use = [], 0
    for scenario_id, model, path in store.files():
        needed = runs_on.get(fold(scenario_id))
        if fold(model) not in named if named else needed is not None:
            continue
        if needed and fold(model) in needed:
            in_use += 1
        elif store.read_if_sound(path):  # the folder may hold other tools' cassettes too
            unused.append(path)
    return Pruning(unused, in_use)

"""Calls that were recorded under another name."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from foreman.apis.model import APP, Model
from foreman.cases.loading import load_family
from foreman.cases.scenario import Scenario
from foreman.cassettes.calls import Call
from foreman.cassettes.cassette import Cassette, Listing, Slot, disagree
from foreman.cassettes.store import file_name
from foreman.files.errors import InvalidFileError
from foreman.files.folders import Entry, fold
from foreman.project.project import Project
from foreman.run.pruning import replayed_calls
from foreman.run.selection import Job


class _Spare(NamedTuple):
    cassette: Cassette
    slots: set[Slot]


class SpareCalls:
    """The calls on one model that their own scenario does not replay. It is gone, or another has taken its name."""

    def __init__(self, project: Project, model: Model) -> None:
        self._project, self._model = Project(project.settings), model  # so that no other file's warning is shown
        self._spare: dict[str, _Spare] = {}

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        return {fold(entry.id): entry for entry in self._project.scenario_files}

    def _entry(self, scenario_id: str) -> Entry | None:
        return self._entries.get(fold(scenario_id)) or self._entries.get(fold(scenario_id.rpartition("[")[0]))

    @cached_property
    def _holders(self) -> dict[Slot, list[tuple[str, str]]]:
        """The files that have each slot, with their scenarios' ids. They are read at the first search."""
        store, own_model = self._project.store, fold(file_name(self._model.name))
        holders: dict[Slot, list[tuple[str, str]]] = {}
        for scenario_id, model, path in store.files():
            if fold(model) == own_model or not self._entry(scenario_id):
                for slot in {listing.slot for listing in store.open_if_sound(path).listings}:
                    holders.setdefault(slot, []).append((path, scenario_id))
        return holders

    def search(self, slot: Slot, asker: str) -> Iterator[tuple[str, Cassette]]:
        """The files, other than the one at `asker`, that can spare this call."""
        for path, scenario_id in self._holders.get(slot, ()):
            if path != asker:
                if path not in self._spare:
                    self._spare[path] = self._read(path, scenario_id)
                if slot in self._spare[path].slots:
                    yield path, self._spare[path].cassette

    def _read(self, path: str, scenario_id: str) -> _Spare:
        cassette = self._project.store.open_if_sound(path)
        try:
            owner = self._scenario(scenario_id)
            needed = list(replayed_calls(Job(owner, self._model), cassette)) if owner and self._is_asked(owner) else []
        except InvalidFileError:  # so it is not known to be spare
            return _Spare(cassette, set())
        return _Spare(cassette, {each.slot for each in cassette.listings} - {each.slot for each in needed})

    def _is_asked(self, scenario: Scenario) -> bool:
        """Whether this model could answer it. Foreman sends no request of its own to an application."""
        steps = [step for step in scenario.steps if step.model is None]
        return self._model is not APP or not any(step.target.sends_requests for step in steps)

    def _scenario(self, scenario_id: str) -> Scenario | None:
        family = load_family(self._project, entry) if (entry := self._entry(scenario_id)) else []
        return next((each for each in family if fold(each.id) == fold(scenario_id)), None)


class Donors(Cassette):
    """The spare calls, as a cassette for the job whose own is at `path`."""

    def __init__(self, spare: SpareCalls, path: str) -> None:
        super().__init__((), self._read)
        self._spare, self._path = spare, path
        self.lent: dict[Listing, tuple[str, Cassette]] = {}
        self.ambiguous: set[str] = set()  # the files that hold different replies to one of its questions

    def find(self, slot: Slot) -> Listing | None:
        """Nothing, if it cannot be told which of two replies was this job's: the other might hide a failure."""
        offers = {
            path: (cassette, listing)
            for path, cassette in self._spare.search(slot, self._path)
            if (listing := cassette.find(slot)) and not cassette.dispute_over(listing)
        }
        if not offers:
            return None
        paths = _most_like(self._path, list(offers))
        likeliest = [offers[path] for path in paths]
        if len(paths) > 1 and disagree(cassette.read(listing) for cassette, listing in likeliest):
            self.ambiguous.update(paths)
            return None
        cassette, listing = likeliest[0]
        self.lent[listing] = paths[0], cassette
        return listing

    def _read(self, listing: Listing) -> Call:
        return self.lent[listing][1].read(listing)


def _most_like(own: str, paths: list[str]) -> list[str]:
    """Those with its model's name, and then those with its scenario's name in another folder, if there are any."""
    paths = [path for path in paths if PurePath(path).name == PurePath(own).name] or paths
    return [path for path in paths if PurePath(path).parent.name == PurePath(own).parent.name] or paths

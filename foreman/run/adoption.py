"""Calls that were recorded under another name."""

from collections.abc import Sequence
from functools import cached_property

from foreman.cassettes.calls import Call
from foreman.cassettes.cassette import Cassette, Listing, Slot
from foreman.files.folders import fold
from foreman.project.project import Project
from foreman.run.selection import Job


class Donors(Cassette):
    """The cassettes whose scenario is gone, and may only have been renamed. They are read at the first search."""

    def __init__(self, project: Project) -> None:
        super().__init__((), self._read)
        self.project = project

    def spare(self, jobs: Sequence[Job]) -> None:
        self.jobs = jobs

    @cached_property
    def _found(self) -> dict[Slot, tuple[Cassette, Listing]]:
        current = {fold(job.scenario.id) for job in self.jobs} | self.project.scenario_ids
        loaded = {fold(job.scenario.family) for job in self.jobs}
        cassettes = (
            self.project.store.open_if_sound(path)
            for scenario_id, _, path in self.project.store.files()
            if fold(scenario_id) not in current and fold(scenario_id.rpartition("[")[0]) not in current - loaded
        )
        return {listing.slot: (cassette, listing) for cassette in cassettes for listing in cassette.listings}

    def find(self, slot: Slot) -> Listing | None:
        return self._found[slot][1] if slot in self._found else None

    def _read(self, listing: Listing) -> Call:
        return self._found[listing.slot][0].read(listing)

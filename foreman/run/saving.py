"""Putting a plan's calls on disk, in an order in which a kill at any moment loses none."""

import os
from collections.abc import Sequence

from foreman.cassettes.calls import Take
from foreman.cassettes.cassette import Slot, StoredCall, stored_calls
from foreman.cassettes.store import Store, partial_path
from foreman.run.planning import Plan, PlannedSample
from foreman.run.pruning import tidy_lines


class PlanWriter:
    """A dataset's cassette grows by a sample at a time. A scenario's is replaced once all of it is there."""

    def __init__(self, plan: Plan, store: Store) -> None:
        self._plan, self._store, self._partial = plan, store, partial_path(plan.path)
        self._takes: dict[int, Take] = {}  # of a scenario, by sample
        self._appended: set[tuple[Slot, str]] = set()
        self._gaps_left = len(plan.gaps)
        self.set_aside: list[str] = []

    def adopt(self) -> None:
        """Comes first for every plan, since one may replace the file that another adopts from."""
        self._clear(self._partial)
        if self._plan.adopted:
            self.hold(self._plan.adopted)

    def begin(self) -> None:
        for planned in self._plan.whole:
            self._add(planned, planned.kept)
        if not self._gaps_left:
            self._finish()

    def hold(self, calls: Sequence[StoredCall]) -> None:
        """They wait beside the cassette for the rest of their sample, or for the other samples."""
        self._store.append(self._partial, calls)

    def close(self, gap: PlannedSample, take: Take) -> None:
        self._add(gap, take)
        self._gaps_left -= 1
        if not self._gaps_left:
            self._finish()

    def _add(self, planned: PlannedSample, take: Take) -> None:
        if not self._plan.job.appends:
            self._takes[planned.sample] = take
        elif calls := stored_calls(planned.case_id, planned.sample, take):
            self._store.append(self._plan.path, calls)
            self._appended.update((each.slot, each.call.date) for each in calls)

    def _finish(self) -> None:
        plan, store = self._plan, self._store
        if plan.job.appends:
            tidy_lines(store, plan.job, keep_other_rows=True, just_made=self._appended)
        else:
            self._clear(plan.path)
            store.write(plan.path, [take for _, take in sorted(self._takes.items())])
            self._takes.clear()
        if others := plan.of_other_shards:
            store.keep_only(
                self._partial, lambda held: [each for each in held.listings if each.position.case in others]
            )
        else:
            store.remove(self._partial)

    def _clear(self, path: str) -> None:
        if path in self._plan.corrupt and os.path.exists(path):
            self.set_aside.append(self._store.set_aside(path))


def hand_down(heirs: Sequence[Plan], store: Store) -> None:
    """Give each the calls that it adopts, and ask for none. They wait if that would replace a scenario's cassette."""
    for plan in heirs:
        writer = PlanWriter(plan, store)
        writer.adopt()
        if not os.path.exists(plan.path) or plan.job.appends:
            writer.begin()

"""Before calls are overwritten or removed: the scenarios, selected or not, that would have to pay for them again."""

import os
from collections.abc import Collection, Iterable, Sequence

from foreman.apis.model import APP
from foreman.cassettes.cassette import Slot
from foreman.project.project import Project
from foreman.run.planning import Plan, Planner, first_slots
from foreman.run.selection import Job, Selection, load_jobs


class Heirs:
    def __init__(self, project: Project) -> None:
        self._project = Project(project.settings)  # so that no other file's warning is shown
        self._by_model: dict[str, dict[Slot, list[Job]]] = {}

    def of_plans(self, plans: Sequence[Plan]) -> list[Plan]:
        """The plans of other jobs that adopt what these replace."""
        replacing, planned = [plan for plan in plans if plan.replaced], {plan.job.key for plan in plans}
        slots = {slot for plan in replacing for slot in plan.replaced}
        found = self.of_slots(slots, {plan.job.model.name for plan in replacing})
        return [plan for plan in found if plan.adopted and plan.job.key not in planned]

    def of_slots(self, slots: Collection[Slot], models: Iterable[str]) -> list[Plan]:
        jobs = {job.key: job for model in models for slot in slots for job in self._askers(model).get(slot, ())}
        return Planner(self._project).plans(jobs[key] for key in sorted(jobs))

    def _askers(self, model: str) -> dict[Slot, list[Job]]:
        if model not in self._by_model:
            selection = Selection(models=() if model == APP.name else (model,))
            jobs, _ = load_jobs(self._project, selection, self._project.scenario_files)
            askers = self._by_model[model] = {}
            for job in (job for job in jobs if job.model.name == model):
                for slot in first_slots(job):
                    askers.setdefault(slot, []).append(job)
        return self._by_model[model]


def askers_of_unused(project: Project, paths: Iterable[str], rows: Iterable[Slot]) -> list[Plan]:
    """For `prune`: the plans that ask for a call in these files and rows, on any model that is known by name."""
    settings = project.settings
    slots = {*rows, *(each.slot for path in paths for each in project.store.open_if_sound(path).listings)}
    return Heirs(project).of_slots(slots, {*settings.models, *settings.default_models, APP.name})


def following_files(heirs: Sequence[Plan], unused: Collection[str]) -> dict[str, str]:
    """Where a renamed scenario's other files go: its probes, and its cassettes of models that are named inline."""
    donors, written = {path for plan in heirs for path in plan.donors}, {plan.path for plan in heirs}
    folders = {
        os.path.dirname(path): os.path.dirname(plan.path) for plan in heirs for path in plan.donors if path in unused
    }
    moves = {}
    for path in unused:
        folder, name = os.path.split(path)
        if path not in donors and folder in folders:
            to = os.path.join(folders[folder], name)
            if to not in written and not os.path.lexists(to):
                moves[path] = to
    return moves

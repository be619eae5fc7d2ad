"""The replies that `drift` gets. They are kept among the reports until `record --accept` makes them the cassettes."""

import os
from collections.abc import Iterable

from foreman.cassettes.calls import Call
from foreman.cassettes.cassette import Cassette
from foreman.cassettes.store import Store, partial_path
from foreman.files.errors import Fault, ForemanError
from foreman.files.folders import is_inside
from foreman.project.project import Project
from foreman.project.user_function import HttpRules
from foreman.run.selection import Job

_FOLDER = "_drift"
_EARLIER = ".earlier"


class DriftReplies:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.store = Store(project.settings.reports / _FOLDER, project.settings.root)

    def _path(self, job: Job) -> str:
        path = job.cassette_path(self.store)
        if not is_inside(path, self._project.settings.reports):  # it might lead to the cassettes
            raise ForemanError(f"{self.store.name(path)} leads out of the reports through a link. Remove the link.")
        return path

    def has(self, job: Job) -> bool:
        return os.path.lexists(self._path(job))

    def open(self, job: Job) -> Cassette:
        return self.store.open_if_sound(self._path(job))

    def set_aside(self, jobs: Iterable[Job]) -> None:
        """Before they are asked again, so that no earlier reply can pass for today's."""
        for path in map(self._path, jobs):
            self.store.remove(partial_path(path))
            if os.path.lexists(path):
                self.store.move(path, path + _EARLIER)

    def settle(self, job: Job, *, was_asked: bool) -> None:
        """The earlier replies were paid for, so only a whole set of new ones replaces them."""
        path = self._path(job)
        if not was_asked and os.path.lexists(path + _EARLIER):
            self.store.move(path + _EARLIER, path)
        self.store.remove(path + _EARLIER)

    def discard(self, job: Job) -> None:
        path = self._path(job)
        for each in (path, path + _EARLIER, partial_path(path)):
            self.store.remove(each)

    def skipped_model_call(self, job: Job) -> Fault | None:
        """A function may return without asking the model that it once asked, as one with a cache does."""
        rules = [contract.function.http for contract in job.scenario.contracts if contract.function]
        if not rules:
            return None
        store, replies = self._project.store, self.open(job)
        recorded = store.open_if_sound(job.cassette_path(store))
        for position, reply in replies.by_position.items():
            earlier = recorded.by_position.get(position._replace(sample=0))
            if (
                earlier
                and _asked_a_model(recorded.read(earlier), rules)
                and not _asked_a_model(replies.read(reply), rules)
            ):
                found = "The function called a model when it was recorded, and calls none now."
                return Fault("app", found, "Turn off any cache, and let errors be raised.")
        return None


def _asked_a_model(call: Call, rules: list[HttpRules]) -> bool:
    return any(each.is_a_models_reply(exchange) for each in rules for exchange in call.exchanges)

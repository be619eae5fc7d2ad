"""Where cassettes are kept."""

import os
import unicodedata
from collections.abc import Iterator

from foreman.files.errors import InvalidFileError, invalid
from foreman.files.folders import fold, is_inside
from foreman.files.writes import remove, write_atomic
from foreman.recording.cassette import Cassette, cassette_bytes, read_cassette
from foreman.suite.selection import Job
from foreman.suite.settings import Settings, file_name

_PARTIAL = ".partial"


class Store:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def path(self, job: Job) -> str:
        """The job's cassette, under whichever spelling it has on disk; or where it will be written."""
        folder, stem = os.path.join(self.settings.cassettes, job.scenario.id), file_name(job.model.name)
        if os.path.isfile(usual := os.path.join(folder, f"{stem}.yaml")):
            return usual
        spellings = (fold(f"{stem}.yaml"), fold(f"{stem}.yml"))
        for form in ("NFC", "NFD"):
            spelt = os.path.join(self.settings.cassettes, unicodedata.normalize(form, job.scenario.id))
            if os.path.isdir(spelt):
                for name in sorted(os.listdir(spelt)):
                    if fold(name) in spellings:
                        return os.path.join(spelt, name)
        return usual

    def read(self, path: str) -> Cassette | None:
        """None when there is no such file. Raises InvalidFileError when it is corrupt."""
        if not os.path.lexists(path):
            return None
        name = self.confined(path)
        if not os.path.isfile(path):
            raise invalid(name, None, "is not a regular file.")
        return read_cassette(path, name)

    def read_if_sound(self, path: str) -> Cassette | None:
        try:
            return self.read(path)
        except InvalidFileError:
            return None

    def write(self, path: str, cassette: Cassette) -> None:
        self.confined(path)
        write_atomic(path, cassette_bytes(cassette), durable=True)

    def remove(self, path: str) -> None:
        if os.path.lexists(path):
            remove(path, self.settings.cassettes)

    def confined(self, path: str) -> str:
        name = self.settings.relative(path)
        if not is_inside(path, self.settings.cassettes, self.settings.root):
            raise invalid(name, None, "leads outside the project through a link. Remove the link.")
        return name

    def files(self) -> Iterator[tuple[str, str, str]]:
        """Each file that is named like a cassette: its scenario's id, its model's file name, and its path."""
        for folder, _, names in sorted(os.walk(self.settings.cassettes)):
            scenario_id = os.path.relpath(folder, self.settings.cassettes).replace(os.sep, "/")
            for name in sorted(names):
                stem, suffix = os.path.splitext(name)
                if suffix.lower() in (".yaml", ".yml", _PARTIAL):
                    yield scenario_id, stem.removeprefix("."), os.path.join(folder, name)


def partial_path(path: str) -> str:
    """Where finished calls wait until there are enough of them to replace the cassette."""
    folder, name = os.path.split(path)
    return os.path.join(folder, f".{os.path.splitext(name)[0]}{_PARTIAL}")

"""A project on disk. Its files are read only as they are asked for, and each only once."""

from functools import cached_property
from pathlib import Path

from foreman.contract.contract import Contract
from foreman.contract.loading import load_contract
from foreman.files.document import Document, load
from foreman.files.errors import ForemanError, InvalidFileError, Problem, invalid, suggest
from foreman.files.folders import Entry, data_files, fold
from foreman.suite.settings import Settings, find_settings


class Project:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.warnings: list[Problem] = []
        self._contracts: dict[str, Contract | InvalidFileError] = {}
        self._bases: dict[str, Document] = {}

    @classmethod
    def find(cls, start: str | Path = ".") -> "Project":
        return cls(find_settings(start))

    @cached_property
    def scenario_files(self) -> list[Entry]:
        return data_files(self.settings.scenarios, self.settings.root)

    @cached_property
    def scenario_ids(self) -> set[str]:
        return {fold(entry.id) for entry in self.scenario_files}

    @cached_property
    def contract_files(self) -> dict[str, Entry]:
        entries = data_files(self.settings.contracts, self.settings.root, deep=False)
        return {fold(entry.id): entry for entry in sorted(entries, key=lambda entry: entry.fault is not None)}

    def contract(self, name: str) -> Contract:
        """Raises InvalidFileError for a contract with faults, and ForemanError for one that does not exist."""
        if name not in self._contracts:
            if (entry := self.contract_files.get(fold(name))) is None:
                names = [entry.id for entry in self.contract_files.values()]
                folder = self.settings.relative(self.settings.contracts)
                raise ForemanError(f"There is no contract '{name}' in {folder}/. {suggest(name, names)}")
            try:
                self._contracts[name] = load_contract(Path(entry.path), self.usable(entry))
            except InvalidFileError as error:
                self._contracts[name] = error
        if isinstance(found := self._contracts[name], InvalidFileError):
            raise InvalidFileError(found.problems)
        return found

    def contracts(self, problems: list[Problem]) -> list[Contract]:
        """Every valid contract. The faults of the others are added to `problems`."""
        valid = []
        for entry in self.contract_files.values():
            try:
                valid.append(self.contract(entry.id))
            except InvalidFileError as error:
                problems += error.problems
        return valid

    def usable(self, entry: Entry) -> str:
        """The name by which to show a file, if it may be read at all."""
        name = self.settings.relative(entry.path)
        if entry.fault:
            raise invalid(name, None, entry.fault)
        return name

    def base(self, path: str) -> Document:
        """A file that scenarios extend."""
        if path not in self._bases:
            self._bases[path] = load(path, self.settings.relative(path))
        return self._bases[path]

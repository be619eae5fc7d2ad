"""`known_failure`: what it may name, and what each name excuses."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from foreman.files.document import SourceLocation
from foreman.files.errors import Problem, suggest
from foreman.files.values import Json


class Failure(NamedTuple):
    """One thing that went wrong."""

    name: str  # a path, `gate`, a simulated case, a requirement, or an off-contract reason
    op: str = ""  # of an assertion

    def __str__(self) -> str:
        return f"{self.op}:{self.name}" if self.op else self.name


class KnownFailure(NamedTuple):
    because: str
    fails: frozenset[str]
    at_least: int = 0  # samples or rows that must still pass
    flaky: bool = False  # fewer things may go wrong than it lists, or none

    @classmethod
    def of(cls, data: Json) -> "KnownFailure":
        fails = frozenset(data["fails"])
        return cls(data["because"].strip(), fails, int(data.get("at_least", 0)), data.get("flaky", False))

    def excuses(self, failures: Collection[Failure]) -> bool:
        """A bare path excuses one failed check, so that a new failure cannot hide behind an old one."""
        named = [each for each in failures if each.op and str(each) in self.fails]
        bare = [each.name for each in failures if each not in named]
        used = {*map(str, named), *bare}
        return len(bare) == len(set(bare)) and (used <= self.fails if self.flaky else used == self.fails)


def as_declared(failures: Collection[Failure]) -> list[str]:
    """The shortest `fails` that excuses these."""
    names = [each.name for each in failures]
    return sorted(each.name if names.count(each.name) == 1 else str(each) for each in failures)


def declaration_problems(
    known: KnownFailure, data: Json, possible: Collection[Failure], total: int, location: SourceLocation
) -> Iterator[Problem]:
    names = list(dict.fromkeys([*(each.name for each in possible), *map(str, possible)]))
    for index, name in enumerate(data["fails"]):
        if name not in names:
            message = f"'{name}' is nothing that can fail in this scenario. {suggest(name, names)}"
            yield (location / "fails" / index).problem(message)
    if known.at_least > total:
        yield (location / "at_least").problem(f"`at_least` is {known.at_least}, of only {total}. Lower it.")

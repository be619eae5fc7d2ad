"""The errors that a user can cause, and the words that help to mend them."""

from collections.abc import Iterable
from dataclasses import dataclass


class ForemanError(Exception):
    """Something that the user can put right. The message says how."""


@dataclass(frozen=True)
class Fault:
    """Something that went wrong: a `code` for logic to branch on, and words for a person."""

    code: str
    message: str
    advice: str = ""

    def __str__(self) -> str:
        return f"{self.message} {self.advice}" if self.advice else self.message


@dataclass(frozen=True)
class Problem:
    """One fault in one file."""

    file: str
    line: int | None
    message: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.message}"


class LoadWarning(Problem):
    """A likely mistake in a file that can still be used."""


class InvalidFileError(ForemanError):
    """Every fault that was found, so that one round of edits can mend them all."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(dict.fromkeys(problems))
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def invalid(file: str, line: int | None, message: str) -> InvalidFileError:
    return InvalidFileError([Problem(file, line, message)])


def errors_in(problems: Iterable[Problem]) -> list[Problem]:
    return [problem for problem in problems if not isinstance(problem, LoadWarning)]


def raise_any(problems: Iterable[Problem]) -> None:
    if errors := errors_in(problems):
        raise InvalidFileError(errors)


def nearest(word: str, names: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The name most like `word`, if any is close. Letter case does not count."""
    from difflib import get_close_matches

    folded = {name.casefold(): name for name in names}
    close = get_close_matches(word[:200].casefold(), folded, n=1, cutoff=cutoff)
    return folded[close[0]] if close else None


def suggest(word: str, names: Iterable[str]) -> str:
    """A sentence that offers the nearest valid name, or else lists them."""
    known = list(names)
    if close := nearest(word, known):
        return f"Did you mean '{close}'?"
    if not known:
        return "There are none to choose from."
    more = f" and {len(known) - 24} more" if len(known) > 24 else ""
    return f"Choose from: {', '.join(known[:24])}{more}."


def is_typo(word: str, name: str) -> bool:
    """Whether `word` is `name` mistyped: in another case, or with one letter added, lost, changed or swapped."""
    if word == name:
        return False
    typed, meant = (text.casefold().replace("_", "").replace("-", "") for text in (word, name))
    while typed and meant and typed[0] == meant[0]:
        typed, meant = typed[1:], meant[1:]
    while typed and meant and typed[-1] == meant[-1]:
        typed, meant = typed[:-1], meant[:-1]
    return max(len(typed), len(meant)) <= 1 or (len(typed) == 2 and typed == meant[::-1])

"""What the validator finds wrong with a flow."""

from collections.abc import Iterable
from typing import NamedTuple

from foreman.files.errors import nearest
from foreman.files.values import Json, Steps, brief


class Diagnostic(NamedTuple):
    code: str
    at: Steps
    message: str
    hint: str | None = None

    @property
    def pointer(self) -> str:
        return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in self.at)

    @property
    def sentence(self) -> str:
        return f"{self.message} (Hint: {self.hint})" if self.hint else self.message

    def to_json(self) -> Json:
        found = {"severity": "error", "code": self.code, "path": self.pointer, "message": self.message}
        return found | ({"hint": self.hint} if self.hint else {})


class Diagnostics(list[Diagnostic]):
    def add(self, code: str, at: Steps, message: str, hint: str | None = None) -> None:
        self.append(Diagnostic(code, at, message, hint))

    def unknown(self, code: str, at: Steps, what: str, name: Json, known: Iterable[str]) -> None:
        """A name that is not among those known. Its hint is the nearest of them."""
        hint = nearest(name, known, cutoff=0) if isinstance(name, str) and len(self) < 200 else None
        self.add(code, at, f"There is no {what} {brief(name)}.", hint)

    def members(
        self, node: dict[str, Json], at: Steps, required: tuple[str, ...], optional: tuple[str, ...] = ()
    ) -> None:
        for key in node:
            if key not in required and key not in optional:
                self.unknown("invalid_document", (*at, key), "member", key, (*required, *optional))
        for key in required:
            if key not in node:
                self.add("invalid_document", at, f"The member `{key}` is missing.", key)

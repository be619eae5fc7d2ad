"""One operator on one path, and what came of applying it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from foreman.checks.operators import Operator
from foreman.checks.path_types import CheckError
from foreman.checks.paths import Path
from foreman.files import limits
from foreman.files.values import Json, brief, without_nulls


class Checked(NamedTuple):
    op: str
    path: str
    ok: bool
    detail: str
    case: str | None = None  # the simulated case that it belongs to


@dataclass(frozen=True, eq=False)
class Check:
    op: Operator
    path: Path
    operand: Json = None

    def __str__(self) -> str:
        return f"{self.path.text} {self.demand}"

    @cached_property
    def demand(self) -> str:
        return self.op.demand.format(brief(self.operand))

    def holds(self, value: Json) -> bool | None:
        """For a value out of an answer, where a member that is null and one that is left out are the same."""
        return self.op.holds(without_nulls(value), self._bare_operand)

    @cached_property
    def _bare_operand(self) -> Json:
        return without_nulls(self.operand)

    def apply(self, answer: Json, case: str | None = None) -> Checked:
        """Every match must hold, and only `absent` is content with none."""
        try:
            ok, found = self._judge(self.path.find(answer))
        except CheckError as error:
            ok, found = False, str(error)
        detail = found if ok and self.op.takes == "nothing" else f"{found}, {self.demand}"
        return Checked(self.op.name, self.path.text, ok, detail, case)

    def _judge(self, matches: list[Json]) -> tuple[bool, str]:
        if not matches:
            return self.op.name == "absent", "is not there"
        for number, value in enumerate(matches, 1):
            if not (verdict := self.holds(value)):
                which = f"match {number} of {len(matches)} " if len(matches) > 1 else ""
                if verdict is None and self.op.takes == "pattern" and isinstance(value, str | list | dict):
                    return False, f"{which}takes the pattern past the limit of {limits.PATTERN_BACKTRACKS:,} backtracks"
                return False, which + self._describe(value)
        if len(matches) > 1:
            return True, f"has {len(matches)} matches: {brief(matches)}"
        return True, self._describe(matches[0])

    def _describe(self, value: Json) -> str:
        if self.op.measure and isinstance(value, str | list | dict):
            return self.op.measure(without_nulls(value))
        return f"is {brief(value)}"

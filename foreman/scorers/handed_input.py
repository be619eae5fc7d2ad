"""Whether an input that took values from earlier answers still meets x-record."""

from dataclasses import dataclass
from typing import Self

from foreman.checks.assertions import Checked
from foreman.files.values import Json
from foreman.project.step_source import StepSource
from foreman.schemas.schema import Schema
from foreman.scorers.scorer import Scored, Scorer
from foreman.targets.target import Target
from foreman.targets.trace import Trace


@dataclass(frozen=True, eq=False)
class HandedInput(Scorer):
    record_schema: Schema | None
    key = "input"
    asserts = False

    @classmethod
    def load(cls, source: StepSource, target: Target) -> Self | None:
        return cls(source.contract.record_schema) if "name" in source.data else None

    def score(self, trace: Trace) -> Scored:
        broken = self.record_schema.strict_violations(trace.record) if trace.handed and self.record_schema else []
        return Scored([Checked("from", "input", False, f"breaks x-record: {violation}") for violation in broken[:1]])

    def reads(self, trace: Trace) -> Json:
        return None

    def demands(self) -> dict[str, str]:
        return {}

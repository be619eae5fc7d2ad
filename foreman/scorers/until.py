"""Whether an interview reached its end."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from foreman.checks.assertions import Checked
from foreman.project.known_failures import Failure
from foreman.project.step_source import StepSource
from foreman.scorers.scorer import Assertions, Scored
from foreman.targets.interview import InterviewTarget
from foreman.targets.target import Target
from foreman.targets.trace import Trace


@dataclass(frozen=True, eq=False)
class Until(Assertions):
    max_turns: int
    key = "interview"
    subject = "until"

    @classmethod
    def load(cls, source: StepSource, target: Target) -> Self | None:
        return cls(target.until, target.max_turns) if isinstance(target, InterviewTarget) else None

    def score(self, trace: Trace) -> Scored:
        turns = len(trace.calls) // 2
        applied = [check.apply(trace.output.judged, trace.record) for check in self.checks]
        if unmet := [f"{check.path} {check.detail}" for check in applied if not check.ok]:
            return Scored([Checked("until", "until", False, f"ran out of turns after {turns}: {'; '.join(unmet)}")])
        return Scored([Checked("until", "until", True, f"held after {turns} of at most {self.max_turns} turns")])

    def failures(self) -> Iterable[Failure]:
        return [Failure("until")]

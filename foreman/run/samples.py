"""From verdicts to their plain form."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from foreman.cassettes.calls import Call
from foreman.files.values import same, without_nulls
from foreman.run.deciding import deciding
from foreman.run.results import STATUSES, Ruling, Sample
from foreman.scorers.verdicts import Verdict


def sample_of(verdicts: Sequence[Verdict]) -> Sample:
    """`verdicts` has one for each step that was run."""
    steps = tuple(map(_step_sample, verdicts))
    if not steps[0].name:
        return steps[0]
    last = steps[-1]
    is_wrong_release = any(step.wrong_release for step in steps)
    status = last.status if last.reason else min((step.status for step in steps), key=STATUSES.index)
    return last._replace(
        status=status,
        deciding={f"{step.name}.{path}": value for step in steps for path, value in step.deciding.items()},
        checks=tuple(check._replace(path=f"{step.name}.{check.path}") for step in steps for check in step.checks),
        wrong_release=is_wrong_release,
        name="",
        steps=steps,
    )


def _step_sample(verdict: Verdict) -> Sample:
    trial, decision = verdict.run.trial, verdict.decision
    answer, judged = trial.output.answer, trial.output.judged
    may_differ = verdict.run.step.contract.answers.has_instances and not verdict.reason
    return Sample(
        status=verdict.status,
        reason=verdict.reason,
        answer=answer,
        text=trial.response.text if verdict.reason and trial.response else None,
        violations=verdict.violations,
        deciding=deciding(verdict),
        checks=verdict.checks,
        gate=None if decision is None else Ruling(**decision.to_json()),
        wrong_release=verdict.wrong_release,
        judged=(judged,) if may_differ and not same(without_nulls(judged), without_nulls(answer)) else None,
        name=verdict.run.step.name,
    )


class Measures(NamedTuple):
    model_version: str | None
    tokens: int | None
    cost_usd: float | None
    latency_s: float | None


class Meter:
    """Adds up calls. A total is unknown if any part of it is."""

    def __init__(self) -> None:
        self._versions: dict[str | None, None] = {}
        self._tokens: int | None = 0
        self._cost: float | None = 0.0
        self._seconds, self._calls, self._replies = 0.0, 0, 0
        self.past_cap = 0  # the most tokens by which a reply passed `max_output_tokens`

    def add(self, calls: Iterable[Call]) -> None:
        for call in calls:
            self._calls += 1
            for exchange in call.exchanges:
                self._seconds += exchange.latency_s
                if reply := exchange.response:
                    self._replies += 1
                    self._versions[reply.model_version] = None
                    tokens, cost = reply.usage.total, exchange.cost_usd
                    self._tokens = None if tokens is None or self._tokens is None else self._tokens + tokens
                    self._cost = None if cost is None or self._cost is None else self._cost + cost
                    if type(call.settings.get("max_output_tokens")) is int:
                        self.past_cap = max(
                            self.past_cap, (reply.usage.output or 0) - call.settings["max_output_tokens"]
                        )

    def include(self, other: "Meter") -> None:
        self._versions |= other._versions
        self._tokens = None if self._tokens is None or other._tokens is None else self._tokens + other._tokens
        self._cost = None if self._cost is None or other._cost is None else self._cost + other._cost
        self._seconds += other._seconds
        self._calls += other._calls
        self._replies += other._replies
        self.past_cap = max(self.past_cap, other.past_cap)

    def measures(self) -> Measures:
        if not self._replies:
            return Measures(None, None, None, None)
        cost = None if self._cost is None else round(self._cost, 8)
        return Measures(
            ", ".join(filter(None, self._versions)) or None, self._tokens, cost, round(self._seconds / self._calls, 3)
        )

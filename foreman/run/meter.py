"""Adding up what calls took."""

from collections.abc import Sequence
from typing import NamedTuple

from foreman.apis.model import Model
from foreman.cassettes.calls import Call
from foreman.run.costs import costs_of
from foreman.run.judging import Verdicts
from foreman.run.results import total_of
from foreman.targets.trace import Trace


class Measures(NamedTuple):
    model_version: str | None = None
    tokens: int | None = None
    cost_usd: float | None = None
    latency_s: float | None = None


class Spent(NamedTuple):
    """By one case."""

    cost_usd: float | None  # the mean of its samples
    latencies_s: tuple[float, ...]  # of each sample that made a request
    asked_a_model: bool


class Meter:
    """A total is unknown if any part of it is."""

    def __init__(self) -> None:
        self.versions: dict[str | None, None] = {}
        self.tokens: list[int | None] = []  # one for each reply
        self.costs: list[float | None] = []
        self.seconds, self.calls = 0.0, 0
        self.date = ""  # the day of the latest recording
        self.returns_anew = False  # a function, against its recording
        self.past_cap = False  # a reply passed `max_output_tokens`

    def add(self, samples: Sequence[Verdicts], models: Sequence[Model]) -> Spent:
        """`models` are those whose `price` may apply."""
        known, latencies = len(self.costs), []
        for sample in samples:
            calls = [(call, each.trace) for each in sample for call in each.trace.calls]
            seconds = sum(self._add(call, trace, models) for call, trace in calls)
            if any(call.exchanges for call, _ in calls):
                latencies.append(seconds)
        costs = self.costs[known:]
        return Spent(None if None in costs else sum(filter(None, costs)) / len(samples), tuple(latencies), bool(costs))

    def _add(self, call: Call, trace: Trace, models: Sequence[Model]) -> float:
        """Gives the seconds that it took."""
        function, seconds = trace.contract.function, sum(exchange.latency_s for exchange in call.exchanges)
        self.calls += 1
        self.seconds += seconds
        self.date = max(self.date, call.date[:10])
        self.returns_anew |= call.is_renewed
        self.costs += costs_of(call, [trace.model, *models], function.http if function else None)
        cap = call.settings.get("max_output_tokens")
        for reply in filter(None, (exchange.response for exchange in call.exchanges)):
            self.versions[reply.model_version] = None
            self.tokens.append(reply.usage.total)
            self.past_cap |= type(cap) is int and (reply.usage.output or 0) > cap
        return seconds

    def include(self, other: "Meter") -> None:
        self.versions |= other.versions
        self.tokens += other.tokens
        self.costs += other.costs
        self.seconds += other.seconds
        self.calls += other.calls
        self.date = max(self.date, other.date)
        self.returns_anew |= other.returns_anew
        self.past_cap |= other.past_cap

    def measures(self) -> Measures:
        if not self.tokens:
            return Measures()
        tokens = total_of(self.tokens)
        return Measures(
            model_version=", ".join(filter(None, self.versions)) or None,
            tokens=None if tokens is None else int(tokens),
            cost_usd=total_of(self.costs),
            latency_s=round(self.seconds / self.calls, 3),
        )

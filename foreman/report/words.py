"""Figures and verdicts in words, the same wherever they are shown."""

from collections import Counter
from collections.abc import Iterable

from foreman.contract.gate import Decision
from foreman.judging.results import STATUSES

IDENTICAL = "The samples are identical at temperature 0, so the interval means little."


def money(usd: float | None) -> str:
    return (
        "unknown"
        if usd is None
        else f"${usd:,.2f}"
        if usd >= 1 or usd == 0
        else f"${usd:.4f}"
        if usd >= 1e-4
        else "<$0.0001"
    )


def seconds(latency: float | None) -> str:
    return "unknown" if latency is None else f"{latency:.{1 if latency >= 1 else 2}f} s"


def number(amount: float | None) -> str:
    return "unknown" if amount is None else f"{int(amount):,}"


def tally(statuses: Iterable[str]) -> str:
    counts = Counter(statuses)
    return ", ".join(f"{counts[status]:,} {status}" for status in STATUSES if counts[status]) or "no results"


def agreement(decision: Decision) -> str:
    if decision.agrees is None:
        return "The model gave no recommendation."
    other = "release" if decision.held else "a hold"
    return "The model agreed." if decision.agrees else f"The model recommended {other}, and was overruled."


def ruling(decision: Decision) -> str:
    return f"{decision.decision} by {decision.rule}" if decision.rule else decision.decision

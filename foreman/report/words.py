"""Figures and verdicts in words, the same wherever they are shown."""

import math
import shlex
from collections import Counter
from collections.abc import Iterable

from foreman.cassettes.store import OF_TESTS
from foreman.contract.gate import Decision
from foreman.files.values import Json, count
from foreman.metrics.requirements import SLACK
from foreman.run.results import DecisionSummary, Result
from foreman.scorers.verdicts import STATUSES

IDENTICAL = "The samples are identical at temperature 0, so the interval means little."
ASSUMPTION = "This assumes that the rows are drawn like your traffic, and were not used to tune the prompt."
MEANINGS = {
    "fail": "The answer conformed, and something that must hold of it did not.",
    "off-contract": "The model answered, but outside the contract, so no assertion was run.",
    "error": "There is no answer to judge.",
    "known": "It fails exactly as its scenario declares, so it does not fail the run.",
    "pass": "The answer conformed, and everything held.",
}


def money(usd: float | None) -> str:
    if usd is None:
        return "unknown"
    if usd >= 1 or usd == 0:
        return f"${usd:,.2f}"
    return f"${usd:.4f}" if usd >= 1e-4 else "<$0.0001"


def percent(share: float) -> str:
    """Never rounded up to all, or down to none."""
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}".replace(".0%", "%")


def percent_beside(share: float, bound: float | None) -> str:
    """With as many digits as it takes to show a miss."""
    if bound is None or share >= bound - SLACK or percent(share) != percent(bound):
        return percent(share)
    return next(text for digits in range(2, 16) if (text := f"{share:.{digits}%}") != f"{bound:.{digits}%}")


def at_most(share: float) -> str:
    """A bound in percent, which is rounded up."""
    steps = 10 if share >= 0.1 else 100 if share >= 0.001 else 10_000  # in a percentage point
    return f"{math.ceil(share * 100 * steps - 1e-6) / steps:g}%"


def release_error(error: Json) -> str:
    """`metrics.release_error`, in one sentence."""
    if not error["released"]:
        return "The Gate released no row, so nothing is known of how often a release is wrong."
    if error["rate"] is None:
        return "The release error is not measured, since no check could fail a row that is released."
    found = f"{error['wrong']:,} of the {count(error['released'], 'row')} that it released failed a check"
    return f"With 95% confidence, at most {at_most(error['upper'])} of what the Gate releases is wrong: {found}."


def seconds(latency: float | None) -> str:
    return "unknown" if latency is None else f"{latency:.{1 if latency >= 1 else 2}f} s"


def number(amount: float | None) -> str:
    return "unknown" if amount is None else f"{int(amount):,}"


def tally(statuses: Iterable[str]) -> str:
    counts = Counter(statuses)
    return ", ".join(f"{counts[status]:,} {status}" for status in STATUSES if counts[status]) or "no results"


def label(result: Result) -> str:
    return f"{result.status} ({result.reason})" if result.reason else result.status


def command(verb: str, result: Result) -> str:
    if result.id.startswith(f"{OF_TESTS}/"):
        return shlex.join(["pytest", *(["--foreman-record"] if verb == "record" else []), *result.selector])
    return shlex.join(["foreman", verb, *result.selector])


def agreement(decision: Decision | DecisionSummary) -> str:
    if decision.agrees is None:
        return "The model gave no recommendation."
    other = "release" if decision.decision == "hold" else "a hold"
    return "The model agreed." if decision.agrees else f"The model recommended {other}, and was overruled."


def decision_words(decision: Decision | DecisionSummary) -> str:
    return f"{decision.decision} by {decision.rule}" if decision.rule else decision.decision


def decided(result: Result) -> str | None:
    """What the Gate decided, in words that are true of every sample."""
    decided = result.decisions
    if len({each.decision for each in decided}) > 1:
        return f"released in {sum(each.decision == 'release' for each in decided)} of {len(decided)}"
    if len(set(map(decision_words, decided))) > 1:
        return f"{decided[0].decision}, by different rules"
    return decision_words(decided[0]) if decided else None


def overruled(result: Result) -> int:
    """A given answer is no model's, so none is overruled."""
    return sum(each.agrees is False for each in result.decisions) if result.cassette else 0


def agreements(result: Result) -> str:
    decided = result.decisions
    if len(decided) == 1 or (not overruled(result) and len({each.agrees for each in decided}) == 1):
        return agreement(decided[0])
    if overruled(result):
        return f"Overruled in {overruled(result)} of {len(decided)}."
    agreed = sum(bool(each.agrees) for each in decided)
    return f"The model agreed in {agreed} of {len(decided)}, and gave no recommendation in the rest."

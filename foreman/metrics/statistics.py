"""How sure a number of answers lets us be, and how well a field is classified or extracted."""

import math
from collections import Counter
from typing import Any

from foreman.checks.like.matching import COUNTED
from foreman.files.values import Json

OFF_CONTRACT = "off-contract"  # what a row with no usable answer is counted as having said
_Z = 1.959964  # 95%


def wilson(passed: int, total: int) -> tuple[float, float]:
    """The 95% Wilson score interval for a pass rate."""
    centre, scale = passed + _Z**2 / 2, total + _Z**2
    margin = _Z * math.sqrt(passed * (total - passed) / total + _Z**2 / 4)
    return round(max(0.0, (centre - margin) / scale), 3), round(min(1.0, (centre + margin) / scale), 3)


def mcnemar(fixed: int, broken: int) -> float:
    """The exact two-sided p-value: how likely so uneven a split of the changed rows is by chance."""
    changed, fewer = fixed + broken, min(fixed, broken)
    log_all = math.lgamma(changed + 1) - changed * math.log(2)
    tail = math.fsum(math.exp(log_all - math.lgamma(k + 1) - math.lgamma(changed - k + 1)) for k in range(fewer + 1))
    return min(1.0, float(f"{2 * tail:.12g}"))


def classification(cells: Counter[tuple[str, str | None]]) -> dict[str, Json]:
    """Metrics as scikit-learn defines them, from the number of rows with each label and answer (None: off-contract).

    The averages are over the labels that were expected or given. A quotient of nothing is 0.
    """
    expected, given = _margins(cells)
    labels = _per_label(cells)
    total, right = cells.total(), sum(cells[label, label] for label in labels)
    covariance = right * total - sum(expected[label] * given[label] for label in labels)
    spreads = [total**2 - sum(number**2 for number in side) for side in (expected.values(), given.values())]
    confusion: dict[str, dict[str, int]] = {}
    no_answer = OFF_CONTRACT if OFF_CONTRACT not in labels else f"({OFF_CONTRACT})"
    for (label, answer), number in sorted(
        cells.items(), key=lambda cell: (cell[0][0], cell[0][1] is None, cell[0][1] or "")
    ):
        confusion.setdefault(label, {})[no_answer if answer is None else answer] = number
    return {
        "accuracy": right / total,
        **_averages(labels),
        "mcc": _share(covariance, math.sqrt(spreads[0] * spreads[1])),
        "labels": labels,
        "confusion": confusion,
    }


def multi_label(cells: Counter[tuple[str | None, str | None]]) -> dict[str, Json]:
    """For a list of enum values. A value that only the label has, or only the answer, stands beside None."""
    labels = _per_label(cells)
    return {**_averages(labels), "labels": labels}


def extraction(outcomes: Counter[str]) -> dict[str, Json]:
    """A share of nothing is None, so that it neither meets a requirement nor looks like a failure."""
    right = outcomes["right"]
    answered, labelled = (right + outcomes["wrong"] + outcomes[other] for other in ("invented", "missed"))
    return {name: outcomes[name] for name in COUNTED} | {
        "total": outcomes.total(),
        "accuracy": (right + outcomes["both_null"]) / outcomes.total(),
        "precision": right / answered if answered else None,
        "recall": right / labelled if labelled else None,
        "f1": 2 * right / (answered + labelled) if answered or labelled else None,
    }


def _margins(cells: Counter[Any]) -> tuple[Counter[Any], Counter[Any]]:
    expected, given = Counter[Any](), Counter[Any]()
    for (label, answer), number in cells.items():
        expected[label] += number
        given[answer] += number
    return expected, given


def _per_label(cells: Counter[Any]) -> dict[str, Json]:
    expected, given = _margins(cells)
    return {
        label: {
            "precision": _share(cells[label, label], given[label]),
            "recall": _share(cells[label, label], expected[label]),
            "f1": _share(2 * cells[label, label], expected[label] + given[label]),
            "support": expected[label],
        }
        for label in sorted({*expected, *given} - {None})
    }


def _averages(labels: dict[str, Json]) -> dict[str, float]:
    scores = [(each["f1"], each["support"]) for each in labels.values()]
    weighted = math.fsum(f1 * support for f1, support in scores)
    return {
        "macro_f1": math.fsum(f1 for f1, _ in scores) / len(scores),
        "weighted_f1": _share(weighted, sum(support for _, support in scores)),
    }


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0

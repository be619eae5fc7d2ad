"""Which decisions changed between two sets of results, each as `run --json` gives them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from foreman.checks.paths import lookup
from foreman.files.values import Json, word
from foreman.judging.results import GREEN, total_of

MEASURES = ("tokens", "cost_usd", "latency_s")


class BeforeAfter(NamedTuple):
    before: Json
    after: Json


class ResultChange(NamedTuple):
    id: str
    model: str
    newly_released: bool
    status: BeforeAfter
    gate: BeforeAfter
    fields: dict[str, BeforeAfter]

    @property
    def urgency(self) -> tuple[bool, bool, bool]:
        broke = self.status.before in GREEN and self.status.after not in GREEN
        return not self.newly_released, self.gate.before == self.gate.after, not broke


class Diff(NamedTuple):
    before: str
    after: str
    changes: list[ResultChange]
    added: list[tuple[str, str]]
    removed: list[tuple[str, str]]
    unchanged: int
    unjudged: int  # an error on both sides, so nothing is known
    measures: dict[str, BeforeAfter]  # over the results that both sides could judge


def compare(names: tuple[str, str], before: Mapping[Json, Json], after: Mapping[Json, Json]) -> Diff:
    """`before` and `after` hold results under the keys by which they pair up."""
    pairs = [(before[key], result) for key, result in after.items() if key in before]
    changes = [change for pair in pairs if (change := _change(*pair))]
    judged = [pair for pair in pairs if all(result["status"] != "error" for result in pair)]
    unjudged = sum(_status(old) == _status(new) and new["status"] == "error" for old, new in pairs)
    return Diff(
        *names,
        changes=sorted(changes, key=lambda change: change.urgency),
        added=[(result["id"], result["model"]) for key, result in after.items() if key not in before],
        removed=[(result["id"], result["model"]) for key, result in before.items() if key not in after],
        unchanged=len(pairs) - len(changes) - unjudged,
        unjudged=unjudged,
        measures={
            name: BeforeAfter(*(_measure(name, [pair[side] for pair in judged]) for side in (0, 1)))
            for name in MEASURES
        },
    )


def _measure(name: str, results: list[Json]) -> float | None:
    total = total_of(result[name] for result in results)
    return round(total / len(results), 3) if name == "latency_s" and total is not None else total


def _status(result: Json) -> str:
    return str(result["status"]) + (f" ({result['reason']})" if result["reason"] else "")


def _change(old: Json, new: Json) -> ResultChange | None:
    gates = [[sample["gate"] for sample in result["samples"] if sample["gate"]] for result in (old, new)]
    gate = BeforeAfter(
        *(_tally(each["decision"] + (f" by {each['rule']}" if each["rule"] else "") for each in side) for side in gates)
    )
    shares = [sum(each["decision"] == "release" for each in side) / len(side) if side else None for side in gates]
    fields = {}
    answered = [
        [sample for sample in result["samples"] if sample["status"] in ("pass", "fail")] for result in (old, new)
    ]
    if all(answered):
        for path in dict.fromkeys(path for side in answered for sample in side for path in sample["deciding"]):
            shift = BeforeAfter(*(_tally(_value(sample, path) for sample in side) for side in answered))
            one_sided_case = path.startswith("calls in ") and not all(path in side[0]["deciding"] for side in answered)
            if word(shift.before) != word(shift.after) and not one_sided_case:
                fields[path] = shift
    status = BeforeAfter(_status(old), _status(new))
    if not fields and status.before == status.after and gate.before == gate.after:
        return None
    released = shares[0] is not None and shares[1] is not None and shares[1] > shares[0]
    return ResultChange(new["id"], new["model"], released, status, gate, fields)


def _value(sample: Json, path: str) -> Json:
    """A field that only the other side asserts on is read from the answer: a new assertion changes no decision."""
    if path in sample["deciding"]:
        return sample["deciding"][path]
    steps = tuple(int(step) if step.isdecimal() else step for step in path.split(".")) if path != "$" else ()
    return next(iter(lookup(sample["answer"], (path,)) or lookup(sample["answer"], steps)), None)


def _tally(values: Iterable[Json]) -> Json:
    """The one value that all samples gave, or else each with its number."""
    given = list(values)
    counts = Counter(map(word, given))
    if len(counts) <= 1:
        return given[0] if given else None
    return ", ".join(f"{value} ×{number}" for value, number in sorted(counts.items()))

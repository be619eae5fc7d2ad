"""`python -m tests.helpers.second_gate CASES [SEED]` puts that many cases to both Gates."""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.helpers.second_gate import model
from tests.helpers.second_gate.drawing import drawings

CASES_PER_CONTRACT = 20


def compare(cases, folder, seed=0):
    """The counts of what was drawn and decided, and the disagreements."""
    counts, disagreements = Counter(), []
    contracts = drawings(seed, folder, counts)
    for number in range(cases):
        if number % CASES_PER_CONTRACT == 0:
            drawing, gate = next(contracts)
            counts.update(f"operator {name}" for name, _, _ in drawing.checks())
        record, answer = drawing.record(), drawing.answer()
        decision = gate.decide(record, answer)
        first, second = (decision.decision, decision.rule), model.decide(drawing.contract, record, answer)
        counts[f"{decision.decision} by {'rule' if decision.rule else 'default'}"] += 1
        counts["holds in doubt"] += bool(decision.rule and decision.unknown)
        if first != second:
            case = {"contract": drawing.contract, "record": record, "answer": answer}
            disagreements.append({"product": first, "model": second, **case})
    return counts, disagreements


def main(cases=2000, seed=0):
    with tempfile.TemporaryDirectory() as folder:
        counts, disagreements = compare(cases, Path(folder), seed)
    for disagreement in disagreements:
        print(json.dumps(disagreement))
    for name, count in sorted(counts.items()):
        print(f"{count:8} {name}")
    print(f"{len(disagreements):8} disagreements in {cases} cases")
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))

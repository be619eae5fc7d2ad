"""`python -m tests.helpers.contract_pairs PAIRS [FIRST_SEED]` prints each unsound proof, and then exits 1."""

import sys
import traceback
from collections import Counter

from tests.helpers.contract_pairs.pairs import outcome


def main(pairs=1000, first=0):
    verdicts, flipped, faults = Counter(), Counter(), 0
    for seed in range(first, first + pairs):
        try:
            found = outcome(seed)
        except Exception:
            faults += 1
            print(f"seed {seed}: crashed\n{traceback.format_exc(limit=-3)}", flush=True)
            continue
        verdicts[found.verdict] += 1
        flipped[found.verdict] += bool(found.flips)
        if found.fault:
            faults += 1
            print(f"seed {seed}: {found.fault}", *found.contracts, sep="\n  ", flush=True)
    for verdict, count in verdicts.most_common():
        print(f"{verdict:9}{count:6}, {flipped[verdict]} with a real flip")
    print(f"{pairs} pairs, {flipped.total()} with a real flip, {faults} unsound or crashed")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))

"""Scoring given answers under `like`. This module can be run alone."""

import random
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.measure import Command, medians
from foreman import Contract
from foreman.checks.like.matching import match
from tests.helpers import receipts
from tests.helpers.shop import Shop

RECEIPTS = 1646
BARE = ("foreman", "run", "--no-report")


def project(folder, size):
    shop = receipts.furnish_receipts(Shop(folder, None))
    shop.rows(receipts.rows(random.Random(size), size))
    shop.scenario(by=["language"], require={"pass_rate": 0.4, "fields": {"items": {"recall": 0.9}}})
    return folder


def seconds_to_pair(folder):
    rng, items = random.Random(0), Contract.load(folder / receipts.CONTRACT_FILE).answer_field.member("items")
    labels = [receipts.item(rng) for _ in range(200)]
    answers = [each | {"name": each["name"][1:]} for each in labels[:150]] + [receipts.item(rng) for _ in range(50)]
    rng.shuffle(answers)
    started = time.perf_counter()
    assert sum(item.ok for item in match(items, labels, answers).parts) == 150
    return time.perf_counter() - started


def table(scratch, rounds):
    def verdict(met):
        return "met" if met else "MISSED"

    few, some, many = (project(scratch / f"receipts{size}", size) for size in (RECEIPTS, 10_000, 100_000))
    shutil.copy(Path(__file__).with_name("data") / "with_stickler.py", few)
    commands = {
        "stickler": Command(few, ("with_stickler",)),
        "few": Command(few, BARE),
        "some": Command(some, ("foreman", "run")),
        "many": Command(many, ("foreman", "run")),
    }
    seconds, megabytes = medians(commands, rounds), commands["many"].megabytes()
    yield "| Extraction | Time | Against | Target | |\n|---|---|---|---|---|"
    faster, longer = seconds["stickler"] / seconds["few"], seconds["many"] / seconds["some"]
    yield (
        f"| {RECEIPTS:,} receipts: {faster:.1f} times faster | {seconds['few']:.2f} s "
        f"| stickler's {seconds['stickler']:.2f} s | 10 times | {verdict(faster >= 10)} |"
    )
    yield (
        f"| 100,000, with the page and exports: {longer:.1f} times, {megabytes:.0f} MB | {seconds['many']:.2f} s "
        f"| {seconds['some']:.2f} s for 10,000 | 11 times, 500 MB | {verdict(longer <= 11 and megabytes <= 500)} |"
    )
    pairing = statistics.median(seconds_to_pair(few) for _ in range(rounds))
    yield f"| Pairing two lists of 200 items | {pairing:.2f} s | | 1 s | {verdict(pairing < 1)} |"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for row in table(Path(scratch), 3):
            print(row, flush=True)

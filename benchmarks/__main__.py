import compileall
import os
import platform
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

from benchmarks import extraction, functions, growth, own_tests, production, sharing_drift_diff, shipping, suites
from benchmarks.measure import Command, medians, seconds_to_open
from tests.helpers.server import Server
from tests.helpers.shop import ROOT, Shop

ROUNDS = int(sys.argv[1]) if sys.argv[1:] else 5
# Each side loads its own plugin, and no other that happens to be installed.
PYTEST = ("pytest", "-q", "--disable-plugin-autoload", "-p")


def prepare(scratch, server):
    small, large, recorded = (suites.decisions(scratch / f"n{size}", server, size) for size in (1000, 10_000, 64))
    flows, baseline = (
        suites.flows(scratch / "flows", server, 1000),
        suites.baseline(scratch / "baseline", server, small),
    )
    steps, short, long = (
        suites.conversations(scratch / f"turns{turns}", server, number, turns)
        for number, turns in ((1000, 3), (5, 10), (5, 100))
    )
    rows, many_rows = (suites.dataset(scratch / f"rows{size}", server, size) for size in (10_000, 100_000))
    for folder in (small, large, flows, steps, short, long):
        Command(folder, ("foreman", "record", "--no-report")).seconds()
        server.requests.clear()
    Command(baseline, (*PYTEST, "pytest_recording.plugin", "--record-mode=once")).seconds()
    Shop(scratch / "example", server).copy_example()
    bare, run = ("foreman", "run", "--no-report"), ("foreman", "run")
    return {
        "baseline": Command(baseline, (*PYTEST, "pytest_recording.plugin")),
        "bare": Command(small, bare),
        "pages": Command(small, run),
        "pytest": Command(small, (*PYTEST, "foreman.pytest_plugin")),
        "rows, bare": Command(rows, bare),
        "rows": Command(rows, run),
        "baseline, one": Command(baseline, (*PYTEST, "pytest_recording.plugin", "test_baseline.py::test_job[s00500]")),
        "one": Command(small, (*run, "job/s00500")),
        "steps": Command(steps, bare),
        "10 turns": Command(short, bare),
        "100 turns": Command(long, bare),
        "many rows": Command(many_rows, run),
        "mutants": Command(scratch / "example", ("foreman", "audit", "--mutate")),
        "large": Command(large, run),
        "audit": Command(small, ("foreman", "audit")),
        "flows": Command(flows, run),
        "example": Command(scratch / "example", run),
        "record": Command(recorded, ("foreman", "record", "--jobs", "16"), ("cassettes", "reports")),
    }


def table(commands, seconds):
    def verdict(met):
        return "met" if met else "MISSED"

    def stored(name):
        return sum(path.stat().st_size for path in commands[name].folder.glob("cassettes/**/*.yaml"))

    seconds["10 baselines"] = 10 * seconds["baseline"]
    yield "| Work | Foreman | Baseline | Times faster | Target | |\n|---|---|---|---|---|---|"
    for work, name, against, target in (
        ("1,000 scenarios, `foreman run --no-report`", "bare", "baseline", 12),
        ("1,000 scenarios, with pages", "pages", "baseline", 6),
        ("1,000 scenarios, under pytest", "pytest", "baseline", 4),
        ("A dataset of 10,000 rows, row for row", "rows, bare", "10 baselines", 50),
        ("The same, with its page and its exports", "rows", "10 baselines", None),
        ("1 scenario, with its page", "one", "baseline, one", 4),
    ):
        ratio = seconds[against] / seconds[name]
        times = f"{seconds[name]:.2f} s | {seconds[against]:.2f} s"
        yield f"| {work} | {times} | {ratio:.1f} | {target or ''} | {verdict(ratio >= target) if target else ''} |"
    yield "\n| Work | Time | Memory | Target | |\n|---|---|---|---|---|"
    for work, name, against, most, most_megabytes in (
        ("10,000 scenarios, with pages, against 1,000", "large", "pages", 11, 250),
        ("A dataset of 100,000 rows, against 10,000", "many rows", "rows", 11, 400),
        ("1,000 conversations of three steps, against single questions", "steps", "bare", 3, None),
        (
            "Conversations of 100 turns, against 10",
            "100 turns",
            "10 turns",
            stored("100 turns") // stored("10 turns"),
            None,
        ),
        ("Auditing 1,000 scenarios", "audit", None, 3, 150),
        ("The example's mutants", "mutants", None, 10, None),
        ("1,000 simulated cases, with pages", "flows", None, 2, 150),
        ("The worked example, with pages", "example", None, 1, 80),
        ("Recording 64 scenarios, `--jobs 16`, 0.2 s a call", "record", None, 4, None),
    ):
        memory = commands[name].megabytes()
        most_seconds = (most or float("inf")) * seconds.get(against, 1)
        work += f": {seconds[name] / seconds[against]:.1f} times" if against else ""
        targets = (most and f"{most} {'times' if against else 's'}", most_megabytes and f"{most_megabytes} MB")
        target = ", ".join(filter(None, targets))
        met = seconds[name] <= most_seconds and memory <= (most_megabytes or memory)
        yield f"| {work} | {seconds[name]:.2f} s | {memory:.0f} MB | {target} | {verdict(met)} |"
    for work, name, page in (
        ("Opening the index of 10,000 scenarios", "large", "index.html"),
        ("Opening the page of 100,000 rows", "many rows", "job/s00000/mock.html"),
    ):
        opening = seconds_to_open(commands[name].folder / "reports" / page, ROUNDS)
        yield f"| {work} | {opening:.2f} s | | 2 s | {verdict(opening < 2)} |"


def main():
    for folder in (ROOT / "foreman", sysconfig.get_path("purelib")):  # as pip does, and uv does not
        compileall.compile_dir(folder, quiet=2)
    with tempfile.TemporaryDirectory() as scratch, Server() as server:
        print("Building and recording the suites…", file=sys.stderr)
        server.sends(suites.answer)
        commands = prepare(Path(scratch), server)
        server.requests.clear()
        server.sends(lambda request: time.sleep(0.2) or suites.answer(request))
        print(f"Timing {ROUNDS} rounds…", file=sys.stderr)
        print(*table(commands, medians(commands, ROUNDS)), sep="\n", flush=True)
        print("", *functions.table(Path(scratch), server, ROUNDS), sep="\n", flush=True)
        print("", *own_tests.table(Path(scratch), server, ROUNDS), sep="\n", flush=True)
        print("", *extraction.table(Path(scratch), ROUNDS), sep="\n", flush=True)
        print("", *shipping.table(Path(scratch), server, ROUNDS), sep="\n", flush=True)
        print("", *sharing_drift_diff.table(Path(scratch), server, ROUNDS), sep="\n", flush=True)
        print("", *production.table(Path(scratch), server, ROUNDS), sep="\n", flush=True)
        print("", *growth.table(Path(scratch), server), sep="\n")
    print(f"\nMedians of {ROUNDS}, on {os.cpu_count()} cores, Python {platform.python_version()}, {platform.system()}.")


main()

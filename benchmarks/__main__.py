import compileall
import os
import platform
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import suites
from benchmarks.measure import Command, medians
from tests.server import Server
from tests.shop import ROOT, Shop

ROUNDS = 5
# Each side loads its own plugin, and no other that happens to be installed.
PYTEST = ("pytest", "-q", "--disable-plugin-autoload", "-p")


def prepare(scratch, server):
    small, large, recorded = (suites.decisions(scratch / f"n{size}", server, size) for size in (1000, 10_000, 64))
    flows, baseline = (
        suites.flows(scratch / "flows", server, 1000),
        suites.baseline(scratch / "baseline", server, small),
    )
    for folder in (small, large, flows):
        Command(folder, ("foreman", "record", "--no-report")).seconds()
    Command(baseline, (*PYTEST, "pytest_recording.plugin", "--record-mode=once")).seconds()
    Shop(scratch / "example", server).copy_example()
    pages = ("reports",)
    return {
        "baseline": Command(baseline, (*PYTEST, "pytest_recording.plugin")),
        "baseline, one": Command(baseline, (*PYTEST, "pytest_recording.plugin", "test_baseline.py::test_job[s00500]")),
        "bare": Command(small, ("foreman", "run", "--no-report")),
        "pages": Command(small, ("foreman", "run"), pages),
        "pytest": Command(small, (*PYTEST, "foreman.pytest_plugin"), pages),
        "one": Command(small, ("foreman", "run", "job/s00500"), pages),
        "large": Command(large, ("foreman", "run"), pages),
        "audit": Command(small, ("foreman", "audit")),
        "flows": Command(flows, ("foreman", "run"), pages),
        "example": Command(scratch / "example", ("foreman", "run"), pages),
        "record": Command(recorded, ("foreman", "record", "--jobs", "16"), ("cassettes", *pages)),
    }


def table(commands, seconds):
    def verdict(met):
        return "met" if met else "MISSED"

    yield "| Work | Foreman | Baseline | Times faster | Target | |\n|---|---|---|---|---|---|"
    for work, name, against, target in (
        ("1,000 scenarios, `foreman run --no-report`", "bare", "baseline", 10),
        ("1,000 scenarios, with pages", "pages", "baseline", 6),
        ("1,000 scenarios, under pytest", "pytest", "baseline", 4),
        ("1 scenario, with its page", "one", "baseline, one", 4),
    ):
        ratio = seconds[against] / seconds[name]
        times = f"{seconds[name]:.2f} s | {seconds[against]:.2f} s"
        yield f"| {work} | {times} | {ratio:.1f} | {target} | {verdict(ratio >= target)} |"
    yield "\n| Work | Time | Memory | Target | |\n|---|---|---|---|---|"
    scale = seconds["large"] / seconds["pages"]
    for work, name, most_seconds, most_megabytes in (
        (f"10,000 scenarios, with pages: {scale:.1f} times the time of 1,000", "large", 11 * seconds["pages"], 250),
        ("Auditing 1,000 scenarios", "audit", 3, 150),
        ("1,000 simulated cases, with pages", "flows", 2, 150),
        ("The worked example, with pages", "example", 1, 80),
        ("Recording 64 scenarios, `--jobs 16`, 0.2 s a call", "record", 4, None),
    ):
        memory = commands[name].megabytes()
        target = ("11 times" if name == "large" else f"{most_seconds} s") + (
            f", {most_megabytes} MB" if most_megabytes else ""
        )
        met = seconds[name] <= most_seconds and memory <= (most_megabytes or memory)
        yield f"| {work} | {seconds[name]:.2f} s | {memory:.0f} MB | {target} | {verdict(met)} |"


def main():
    compileall.compile_dir(ROOT / "foreman", quiet=1)  # as pip has done for the baseline's libraries
    with tempfile.TemporaryDirectory() as scratch, Server() as server:
        print("Building and recording the suites…", file=sys.stderr)
        server.sends(suites.answer)
        commands = prepare(Path(scratch), server)
        server.requests.clear()
        server.sends(lambda request: time.sleep(0.2) or suites.answer(request))
        print(f"Timing {ROUNDS} rounds…", file=sys.stderr)
        print(*table(commands, medians(commands, ROUNDS)), sep="\n")
    print(f"\nMedians of {ROUNDS}, on {os.cpu_count()} cores, Python {platform.python_version()}, {platform.system()}.")


main()

"""What an earlier run left behind makes the next one quicker, and changes nothing else."""

import contextlib
import os
import random
import shutil
import sqlite3
import subprocess
import sys

import pytest

from foreman import engine
from foreman.files import yaml_reader
from foreman.report import scenario_page
from tests.shop import CONTRACT, FLAG, HOLD, SCENARIO

CACHE = ".foreman_cache/entries.sqlite"
GIVEN_PAGE = "reports/job/s0/given.html"
MODELS = """\
from typing import Literal

from pydantic import BaseModel


class Call(BaseModel):
    status: Literal["deferred", "waived"]
    hold_machine: bool
    urgent: bool = 0 == 0
"""
# Each keeps the file's size.
EDITS = [
    ("is_true", "is_null"),
    ("[waived]", "[waivde]"),
    ("flag: true", "flag: null"),
    ("deferred", "deferrde"),
    ('"escalate","rationale"', '"reorder" ,"rationale"'),
    ("is up", "is on"),
    ("standing signed", "standing agreed"),
    ("must", "will"),
    ("wobbles", "wiggles"),
    ("It chats", "It sings"),
    ("hidden one", "hidden two"),
    ("Be brief", "Be plain"),
    ("date: '2", "date: '1"),
    ("latency_s: 0", "latency_s: 9"),
    ("temperature = 0", "temperature = 1"),
    ('["mock", "other"]', '["other", "mock"]'),
]


@pytest.fixture
def varied(shop, monkeypatch):
    """A small project, cached as a large one is, with each source that a page is drawn from."""
    monkeypatch.setattr(engine, "_FILES_WORTH_CACHING", 1)
    shop.second_model()
    shop.edit("foreman.toml", '["mock"]', '["mock", "other"]')
    shop.append("foreman.toml", "temperature = 0\n")
    shop.edit("contracts/job.yaml", "    note:", "    secret: {type: string, x-hidden: true}\n    note:")
    shop.append(FLAG, "variants: {calm: {input: {note: All is well.}}}\n")
    shop.write("scenarios/job/_base.yaml", "input: {flag: true, secret: hidden one}")
    given = {"why": "w", "extends": "_base.yaml", "answer": HOLD, "gate": "hold"}
    shop.write("scenarios/job/given.json", given)
    steps = [{"name": name, "input": {"flag": True, "note": f"It wobbles {name}."}, "gate": "hold"} for name in "ab"]
    shop.write("scenarios/job/steps.yaml", {"why": "w", "steps": steps})
    shop.write("contracts/own.yaml", CONTRACT + "x-prompt: {user: own.j2}\n")
    shop.write("contracts/own.j2", "Be brief. {{ record.note }}")
    declared = "known_failure: {mock: {because: It chats., fails: [status]}}\n"
    shop.write("scenarios/own/known.yaml", SCENARIO.replace("[waived]", "[deferred]") + declared)
    shop.write("scenarios/own/told.yaml", {"why": "w", "steps": [each | {"answer": HOLD} for each in steps]})
    shop.record()
    return shop


def outcome(shop, *arguments):
    output = shop("run", "--json", *arguments)
    return output, shop.files("reports") if output.code != 2 else None


def first_outcome(shop, *arguments):
    """In a copy of the project, so that the cache in this one lives on."""
    copy = type(shop)(shop.root.with_name("copy"), shop.server)
    shutil.rmtree(copy.root, ignore_errors=True)
    shutil.copytree(shop.root, copy.root, ignore=shutil.ignore_patterns(".foreman_cache", "reports"))
    return outcome(copy, *arguments)


def rewrite(shop, name, text):
    """Within the same tick of the clock."""
    stamp = (shop.root / name).stat()
    shop.write(name, text.encode())
    os.utime(shop.root / name, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))


@pytest.mark.parametrize("seed", range(4))
def test_property_a_second_run_gives_the_results_and_pages_of_a_first(varied, seed):
    chance = random.Random(seed)
    names = sorted(name for name in varied.files() if not name.startswith((".", "reports")))
    for old, new in chance.sample(EDITS, len(EDITS)):
        name = chance.choice([name for name in names if old in varied.read(name)] or names)
        text = varied.read(name)
        rewrite(varied, name, text.replace(old, new))
        if chance.random() < 0.3:
            varied("run", chance.choice(["job/flag", "own"]))
        second = outcome(varied)
        assert second == first_outcome(varied), (name, old)
        if second[0].code == 2 or chance.random() < 0.5:
            rewrite(varied, name, text)


def test_an_inherited_fact_that_the_first_variant_replaces_is_a_source_of_the_others(varied):
    variants = {"one": {"input": {"secret": "its own"}}, "two": {"input": {"note": "All is well."}}}
    varied.write("scenarios/job/heir.yaml", {"why": "w", "extends": "_base.yaml", "gate": "hold", "variants": variants})
    varied.record()
    shutil.rmtree(varied.root / "reports")
    both = ("job/heir[one]", "job/heir[two]")
    before = outcome(varied, *both)
    varied.edit("scenarios/job/_base.yaml", "hidden one", "hidden two")
    assert before != outcome(varied, *both) == first_outcome(varied, *both)


def test_a_pydantic_model_is_a_source_too(shop):
    shop.write("models.py", MODELS)
    shop.write("contracts/job.yaml", "x-pydantic: models:Call")
    (shop.root / FLAG).unlink()
    given = {"why": "w", "input": "Hello.", "answer": {"status": "deferred", "hold_machine": True}}
    for number in range(100):
        shop.write(f"scenarios/job/s{number}.yaml", given | {"expect": {"is_true": ["urgent"]}})
    assert shop.python("-B", "-m", "foreman", "run").code == 0
    rewrite(shop, "models.py", MODELS.replace('"waived"', '"passed"'))
    assert shop.python("-B", "-m", "foreman", "run").code == 0
    assert ("passed" in shop.read(GIVEN_PAGE), "waived" in shop.read(GIVEN_PAGE)) == (True, False)
    rewrite(shop, "models.py", MODELS.replace("0 == 0", "0 == 1"))
    assert shop.python("-B", "-m", "foreman", "run").code == 1
    assert "<title>fail" in shop.read(GIVEN_PAGE)


def test_only_what_changed_is_decoded_and_drawn_again(varied, monkeypatch):
    decoded, drawn = [], []
    parse, draw = yaml_reader.parse_yaml, scenario_page.scenario_page
    monkeypatch.setattr(
        yaml_reader, "parse_yaml", lambda *given, **how: decoded.append(given[1]) or parse(*given, **how)
    )
    monkeypatch.setattr(scenario_page, "scenario_page", lambda *given: drawn.append(given[0].result.id) or draw(*given))
    varied("run", "job")
    decoded.clear(), drawn.clear()
    varied.edit("scenarios/job/steps.yaml", "why: w", "why: x")
    varied("run", "job")
    assert (decoded, drawn) == (["scenarios/job/steps.yaml"], ["job/steps"] * 2)


def test_a_page_that_was_removed_or_changed_is_drawn_again(varied):
    expected = outcome(varied)
    (varied.root / "reports/results.json").unlink()
    varied.edit("reports/index.html", "attention", "attentive")
    varied.edit("reports/job/flag/mock.html", "Held", "Gone")
    assert outcome(varied) == expected


def test_the_cache_holds_no_verdict_and_stays_out_of_git(varied):
    kept = (varied.root / CACHE).read_bytes()
    assert (b"The stand wobbles." in kept, b'"pass"' in kept, b"conformed" in kept) == (True, False, False)
    varied.git("init")
    assert b"cache" not in varied.git("status", "--short")


def test_a_small_project_gets_no_cache(recorded):
    assert not (recorded.root / CACHE).parent.exists()


@pytest.mark.parametrize("seed", range(3))
def test_property_a_damaged_cache_changes_nothing(varied, seed):
    chance, expected, path = random.Random(seed), outcome(varied), varied.root / CACHE
    sound = path.read_bytes()
    flipped = [bytearray(sound) for _ in range(4)]
    for content in flipped:
        for _ in range(chance.choice([1, 30, 1000])):
            content[chance.randrange(len(content))] = chance.randrange(256)
    forged = sound.replace(b'"flag": true', b'"flag": null').replace(b"deferred", b"waived  ")
    for content in (*flipped, forged, sound[: chance.randrange(len(sound))], b"", b"not a database"):
        path.write_bytes(content)
        assert outcome(varied) == expected
    with contextlib.closing(sqlite3.connect(path)) as mended:
        assert mended.execute("SELECT count(*) FROM entries").fetchone()[0] > 10


def test_a_cache_that_cannot_be_kept_is_done_without(varied, tmp_path):
    expected, folder = outcome(varied), (varied.root / CACHE).parent
    shutil.rmtree(folder)
    folder.write_text("a file")
    assert outcome(varied) == expected
    folder.unlink()
    (tmp_path / "outside").mkdir()
    folder.symlink_to(tmp_path / "outside")
    assert (outcome(varied), list((tmp_path / "outside").iterdir())) == (expected, [])


@pytest.fixture
def large(shop):
    (shop.root / FLAG).unlink()
    for number in range(120):
        given = {"why": "w", "input": {"flag": True}, "answer": HOLD, "expect": {"is_true": ["hold_machine"]}}
        shop.write(f"scenarios/job/s{number:03}.yaml", given)
    assert shop("run").code == 0
    return shop


def test_runs_at_once_leave_the_pages_of_one(large):
    patterns = [(), ("job/s00*",), (), ("--jobs", "2")]
    for name in large.files("scenarios"):
        large.edit(name, "is_true", "is_false")
    command = [sys.executable, "-m", "foreman", "run"]
    runs = [subprocess.Popen([*command, *each], cwd=large.root, stdout=subprocess.DEVNULL) for each in patterns]
    assert [run.wait(120) for run in runs] == [1] * 4
    left, whole = large.files("reports"), first_outcome(large)
    if b"A partial run" in left["reports/index.html"]:
        assert sum(b"from an earlier run" in page for page in left.values()) == 111
    else:
        assert left == whole[1]
    assert outcome(large) == whole


def test_a_run_waits_its_turn_and_then_reads_the_files(large):
    fcntl = pytest.importorskip("fcntl")
    holder = os.open(large.root, os.O_RDONLY)
    fcntl.flock(holder, fcntl.LOCK_EX)
    command = [sys.executable, "-m", "foreman", "run"]
    with subprocess.Popen(command, cwd=large.root, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as run:
        said = run.stderr.readline()
        unhindered = large("run", "--no-report").code
        large.edit("scenarios/job/s000.yaml", "is_true", "is_false")
        os.close(holder)
    assert (b"Waiting for another run" in said, unhindered, run.returncode) == (True, 0, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="the helpers must be forked")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_run_that_is_ended_leaves_no_helper_in_the_way(large, name):
    ending = f"os.{'kill' if name == 'SIGKILL' else 'killpg'}(os.getpid(), signal.{name})"
    script = f"import os, signal, foreman.engine as e, foreman.cli as c; e.verify = lambda *_: {ending}; c.main()"
    command = [sys.executable, "-c", script, "run", "--jobs", "3"]
    ended = subprocess.run(command, cwd=large.root, capture_output=True, timeout=120, start_new_session=True)
    assert (ended.returncode, ended.stderr) == {"SIGKILL": (-9, b""), "SIGINT": (130, b"Interrupted.\n")}[name]
    assert large("run").code == 0


def test_helpers_that_are_not_forked_give_the_same(varied, monkeypatch):
    expected = outcome(varied)
    for module in ("foreman.engine", "foreman.judging.parallel"):
        monkeypatch.setattr(f"{module}.CAN_FORK", False)
    assert outcome(varied, "--jobs", "2") == expected


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_disk_that_fills_leaves_no_outdated_page(large, jobs):
    pytest.importorskip("resource")
    for name in large.files("scenarios"):
        large.edit(name, "is_true", "is_false")
    large.edit("scenarios/job/s070.yaml", "why: w", "why: " + "w" * 40_000)
    limited = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000)); import foreman.__main__ as m"
    )
    output = large.python("-B", "-c", f"{limited}; m.main()", "run", "--jobs", jobs)
    assert (output.code, "Cannot write" in output.err, "Traceback" in output.err) == (2, True, False)
    assert large.files("reports") == {}
    assert outcome(large) == first_outcome(large)


def test_a_read_only_project_is_judged_and_says_that_its_pages_are_old(large):
    # Modes do not bind root, so the run gives up that right where it has it.
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if unprivileged and not shutil.which("setpriv"):
        pytest.skip("root can write anywhere")

    def run(*arguments):
        command = [*unprivileged, sys.executable, "-m", "foreman", "run", *arguments]
        return subprocess.run(command, cwd=large.root, capture_output=True, text=True, timeout=120)

    kept = [
        large.root / "reports",
        *(large.root / "reports").rglob("*"),
        (large.root / CACHE).parent,
        large.root / CACHE,
    ]
    for path in kept:
        path.chmod(0o555)
    assert run().returncode == 0
    large.edit("scenarios/job/s000.yaml", "is_true", "is_false")
    refused = run()
    assert (refused.returncode, "may be outdated" in refused.stderr, run("--no-report").returncode) == (2, True, 1)
    for path in kept:
        path.chmod(0o755)
    assert outcome(large) == first_outcome(large)

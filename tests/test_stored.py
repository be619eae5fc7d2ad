"""What a release stored must open in every later one. Never edit tests/stored/ to make a change pass."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.helpers.logs import LOG, STANDING, counts, decide, lines
from tests.helpers.shop import CASSETTE, HOLD, WAIVE
from tests.snapshots import assert_snapshot

STORED = Path(__file__).with_name("stored")
PROJECTS = sorted(path.name for path in STORED.glob("format-*"))


def without_new_fields(now, released, key=""):
    """A later release may add fields, though not to what is the user's or the model's."""
    if isinstance(now, list) and isinstance(released, list) and len(now) == len(released):
        return [without_new_fields(*pair, key) for pair in zip(now, released, strict=True)]
    if isinstance(now, dict) and isinstance(released, dict) and key in ("", "results", "metrics", "requirements"):
        return {name: without_new_fields(now[name], released[name], name) for name in now if name in released}
    return now


def copy_stored(shop, name):
    shutil.copytree(STORED / name, shop.root, dirs_exist_ok=True)
    # Under its usual name, pytest would collect scenarios that have no whole cassette.
    if (shop.root / "settings.toml").exists():
        shop.write("foreman.toml", shop.redirected(shop.read("settings.toml")))


@pytest.mark.parametrize("name", PROJECTS)
def test_a_stored_project_gives_the_json_of_its_release(empty, name):
    copy_stored(empty, name)
    cassettes = empty.files("cassettes")
    output = empty("record", "--json", "--no-report")
    assert (output.code, output.json["recording"]["requests"], empty.files("cassettes")) == (0, 0, cassettes)
    released = json.loads((STORED / "results" / f"{name}.json").read_text("utf-8"))
    assert without_new_fields(empty("run", "--json").json, released) == released


@pytest.mark.parametrize("name", PROJECTS)
def test_the_pages_of_a_stored_project(empty, name):
    copy_stored(empty, name)
    empty("run")
    for path in empty.files("reports"):
        if not path.endswith(".json"):
            without_assets = re.sub(r"(?s)<(style|script)\b[^>]*>.*?</\1>|sha256-[^']*", "", empty.read(path))
            assert_snapshot(f"{name}/{path.removeprefix('reports/')}", without_assets)


@pytest.mark.parametrize("name", ["partial-1", "partial-3"])
def test_calls_that_wait_are_not_paid_for_again(empty, name):
    copy_stored(empty, name)
    empty.server.answers(WAIVE)
    assert [sample["answer"] for sample in empty.record().result["samples"]] == [HOLD, HOLD, WAIVE]
    assert (len(empty.server.requests), list(empty.files("cassettes"))) == (1, [CASSETTE])


def test_a_blocks_cassette_is_found_and_replayed(empty):
    copy_stored(empty, "block-1")
    (empty.root / "own.py").rename(empty.root / "test_own.py")
    assert (empty.pytest().code, empty.server.requests) == (0, [])


def test_a_probes_replies_are_found_again(empty):
    copy_stored(empty, "probes")
    found = empty("probe", "--max-calls", "3", "--json").json
    assert (found["calls"], [each["answer_after"] for each in found["tried"]]) == (0, [HOLD] * 3)


@pytest.mark.parametrize("name", sorted(path.name for path in STORED.glob("prompt-format-*")))
def test_prompts_and_fingerprints_are_pinned(empty, name):
    shutil.copytree(STORED / name, empty.root, dirs_exist_ok=True)
    (empty.root / "settings.toml").rename(empty.root / "foreman.toml")
    pinned = [json.loads(line) for line in empty.read("pinned.jsonl").splitlines()]
    assert pinned
    for shown in pinned:
        now = empty("show", shown["id"], "--model", shown["model"], "--json").json
        assert json.dumps({key: now[key] for key in shown}, indent=1) == json.dumps(shown, indent=1)


def test_a_stored_decision_log_is_read_whole(empty):
    shutil.copytree(STORED / "decision-log-1", empty.root, dirs_exist_ok=True)
    empty.write("foreman.toml", "")
    empty.commit()
    empty.edit("contracts/job.yaml", STANDING, "")
    assert counts(empty) == (7, 1, 0, 1)
    stored = lines(empty)
    assert empty("pin", LOG, stored[1]["id"], "--gate", "hold", "--why", "w").code == 0
    empty.git("checkout", "contracts")
    decide(empty, stored[0]["record"], answer=stored[0]["answer"])
    assert lines(empty)[-1] | {key: stored[0][key] for key in ("id", "at")} == stored[0]

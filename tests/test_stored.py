"""What a release stored must open in every later one. Never edit tests/stored/ to make a change pass."""

import json
import shutil
from pathlib import Path

import pytest

STORED = Path(__file__).with_name("stored")


@pytest.mark.parametrize("project", sorted(STORED.glob("format-*")), ids=lambda path: path.name)
def test_a_stored_project_still_passes(empty, project):
    shutil.copytree(project, empty.root, dirs_exist_ok=True)
    output = empty("run", "--json")
    assert (output.code, set(output.statuses.values())) == (0, {"pass"})


@pytest.mark.parametrize("project", sorted(STORED.glob("prompt-format-*")), ids=lambda path: path.name)
def test_prompts_and_fingerprints_are_pinned(empty, project):
    shutil.copytree(project, empty.root, dirs_exist_ok=True)
    # Under its usual name, pytest would collect these scenarios, which have no cassettes.
    (empty.root / "settings.toml").rename(empty.root / "foreman.toml")
    pinned = [json.loads(line) for line in empty.read("pinned.jsonl").splitlines()]
    assert pinned
    for shown in pinned:
        now = empty("show", shown["id"], "--model", shown["model"], "--json").json
        assert json.dumps({key: now[key] for key in shown}, indent=1) == json.dumps(shown, indent=1)

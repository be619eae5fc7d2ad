"""`foreman run` and pytest find the same scenarios."""

import json
import random

import pytest

from tests.helpers.shop import HOLD, SCENARIO

FAILING = SCENARIO.replace("is_true: [hold_machine]", "is_false: [hold_machine]") + f"answer: {json.dumps(HOLD)}\n"


@pytest.mark.parametrize("seed", range(5))
def test_run_and_pytest_see_the_same_scenarios(recorded, seed):
    chance = random.Random(seed)
    folders = ["build", "dist", "node_modules", "venv", "C#", "auto.save", "a b", "x.egg", "{arch}", "CVS", "legacy2"]
    for name in folders:
        inner = "/".join(chance.sample(folders, chance.randint(0, 2)))
        recorded.write(
            f"scenarios/job/{name}/{inner}/{chance.choice(['bad.yaml', 'v1.2.yml', 'test_x.yaml'])}", FAILING
        )
    options = chance.choice([["--ignore=legacy"], ["--ignore-glob=*.txt"], ["-o", "testpaths=contracts"], []])
    assert recorded("run", "--json").json["counts"]["fail"] == len(folders)
    assert f"{len(folders)} failed, 1 passed" in recorded.pytest("-q", *options).out


@pytest.mark.parametrize("odd", ["linked", "dangling.yaml", "v1.2-bad"])
def test_what_cannot_be_run_is_an_error_in_both(recorded, odd):
    path = recorded.root / "scenarios/job" / odd
    if odd == "v1.2-bad":
        path.write_text(FAILING)
    else:
        path.symlink_to(recorded.write("../outside/bad.yaml", FAILING).parent if odd == "linked" else "nowhere")
    for output in (recorded("run"), recorded.pytest("-q")):
        assert (output.code, odd in output.text) == (2, True)

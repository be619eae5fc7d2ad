"""No reply that was paid for is lost: to a rename, to a damaged file, or to another recorder."""

import re
import threading

import pytest

from tests.helpers.rows import LINES, TABLE, column, write_rows
from tests.helpers.shop import CASSETTE, FLAG, HOLD, SCENARIO, WAIVE, echo, start_recorder

RENAMED = "scenarios/job/renamed.yaml"


def rename(shop):
    (shop.root / FLAG).rename(shop.root / RENAMED)
    shop.server.requests.clear()


def test_a_renamed_scenario_finds_its_cassette(recorded):
    rename(recorded)
    assert (recorded.record().statuses, recorded.server.requests) == ({"job/renamed": "pass"}, [])


@pytest.mark.parametrize("is_dataset", [False, True])
def test_prune_hands_a_renamed_scenario_all_its_files(shop, is_dataset):
    shop.second_model()
    if is_dataset:
        write_rows(shop, 3)
    shop("record", "--model", "mock", "--model", "other")
    shop("probe", "--max-calls", "1")
    before = shop.files("cassettes")
    rename(shop)
    assert "Would keep" in shop("prune", "--dry-run").out
    assert shop.files("cassettes") == before
    shop("prune")
    assert shop.files("cassettes") == {name.replace("/flag/", "/renamed/"): text for name, text in before.items()}


def test_prune_keeps_what_a_renamed_scenario_can_use_of_a_cassette(recorded):
    recorded.append(FLAG, "samples: 3\n")
    rename(recorded)
    recorded("prune")
    recorded("prune")
    assert recorded.record().json["recording"]["requests"] == 2


def test_prune_keeps_rows_that_moved_to_another_dataset(shop):
    write_rows(shop, 4)
    shop.record()
    shop.write(RENAMED, shop.read(FLAG).replace("rows.csv", "moved.csv"))
    shop.write("scenarios/job/moved.csv", "note\nnote-2\nnote-3\n")
    write_rows(shop, 2)
    assert shop("prune", "--json").json["rows"] == 2
    assert shop("run").code == 0


@pytest.mark.parametrize("how", ["all", "the new one", "pytest"])
def test_a_new_scenario_under_the_old_name_overwrites_nothing(recorded, how):
    rename(recorded)
    recorded.write(FLAG, SCENARIO.replace("wobbles", "rocks"))
    if how == "pytest":
        assert recorded.pytest("--foreman-record", FLAG).code == 0
    else:
        assert recorded("record", *(["job/flag"] if how == "the new one" else [])).code == 0
    assert (recorded("run").code, len(recorded.server.requests)) == (0, 1)


@pytest.mark.parametrize("first", [[], ["job/s000"]])
def test_two_scenarios_that_swap_names_pay_nothing(shop, first):
    shop.scenarios(2)
    shop.record()
    one, other = (shop.read(f"scenarios/job/s00{number}.yaml") for number in (0, 1))
    shop.write("scenarios/job/s000.yaml", other)
    shop.write("scenarios/job/s001.yaml", one)
    shop("record", *first)
    assert (shop.record().code, len(shop.server.requests)) == (0, 2)


def test_a_twin_does_not_take_a_recording_that_is_in_use(recorded):
    recorded.write(RENAMED, SCENARIO)
    assert recorded.record().json["recording"]["requests"] == 1


@pytest.mark.parametrize("name", [CASSETTE, "cassettes/job/flag/.mock.partial"])
def test_a_damaged_file_is_set_aside(shop, name):
    shop.append(FLAG, "samples: 5\n")
    shop("record", "--max-calls", "5" if name == CASSETTE else "3")
    shop.append(name, "a stray line\n")
    damaged = shop.read(name)
    output = shop.record()
    assert (output.code, shop.read(f"{name}.corrupt")) == (0, damaged)
    assert f"{name}.corrupt" in output.err
    assert shop("prune", "--json").json["removed"] == []


def two_steps(shop, rows):
    steps = [
        {"name": "one", "input": {"flag": True, "note": column("note")}},
        {"name": "two", "input": "Sure?", "expect": {"is_true": ["hold_machine"]}},
    ]
    write_rows(shop, rows)
    shop.write(FLAG, {"why": "w", "dataset": "rows.csv", "steps": steps})


@pytest.mark.parametrize("write", [write_rows, two_steps])
def test_two_shards_at_once_lose_no_row(shop, write):
    write(shop, 60)
    together, seen = threading.Event(), set()

    def once_both_have_begun(request):
        seen.add(request.text)
        if len(seen) == 2:
            together.set()
        together.wait(60)
        return echo(request)

    shop.server.sends(once_both_have_begun)
    recorders = [start_recorder(shop, "--jobs", "1", "--shard", f"{part}/2") for part in (1, 2)]
    said = "".join(each.communicate(timeout=120)[1] for each in recorders)
    assert ([each.returncode for each in recorders], "is empty" in said) == ([0, 0], False)
    assert (shop("run", "--json").result["passed"], list(shop.files("cassettes"))) == (60, [LINES])


def test_a_shard_that_ends_leaves_the_calls_that_another_has_waiting(shop):
    two_steps(shop, 10)
    shop("record", "--shard", "1/2", "--max-calls", "1", "--jobs", "1")
    shop("record", "--shard", "2/2")
    shop("prune")
    assert (shop.record().code, len(shop.server.requests)) == (0, 20)


def test_rows_that_begin_alike_share_that_call(shop):
    steps = [
        {"name": "one", "input": {"flag": True}},
        {"name": "two", "input": column("note"), "expect": {"is_true": ["hold_machine"]}},
    ]
    shop.write(TABLE, "note\n" + "".join(f"n{number}\n" for number in range(8)))
    shop.write(FLAG, {"why": "w", "dataset": "rows.csv", "steps": steps})
    shop.server.answers(*(HOLD | {"rationale": f"Reply {number}."} for number in range(20)))
    assert (shop("record", "--jobs", "8").code, len(shop.server.requests)) == (0, 9)


def twins(shop, is_dataset):
    """Two scenarios that ask the same, of which the second got a reply that fails."""
    if is_dataset:
        write_rows(shop, 1)
    shop.write("scenarios/job/twin.yaml", shop.read(FLAG))
    assert shop.record(HOLD, WAIVE).statuses == {"job/flag": "pass", "job/twin": "fail"}
    shop.server.requests.clear()


@pytest.mark.parametrize("command", ["prune", "record"])
@pytest.mark.parametrize("is_dataset", [False, True])
def test_twins_that_move_to_a_folder_keep_their_own_replies(shop, is_dataset, command):
    twins(shop, is_dataset)
    (shop.root / "scenarios/job").rename(shop.root / "moved")
    (shop.root / "scenarios/job").mkdir()
    (shop.root / "moved").rename(shop.root / "scenarios/job/sub")
    shop(command)
    assert (shop("run", "--json").statuses, shop.server.requests) == (
        {"job/sub/flag": "pass", "job/sub/twin": "fail"},
        [],
    )


@pytest.mark.parametrize("is_dataset", [False, True])
def test_twins_that_cannot_be_told_apart_get_no_reply_and_lose_none(shop, is_dataset):
    twins(shop, is_dataset)
    rename(shop)
    (shop.root / "scenarios/job/twin.yaml").rename(shop.root / "scenarios/job/other.yaml")
    before = shop.files("cassettes")
    assert "hold different replies to what job/other asks" in shop("prune").err
    assert shop.files("cassettes") == before
    assert set(shop("run", "--json").statuses.values()) == {"error"}
    assert shop.record().json["recording"]["requests"] == 2
    assert len(shop("prune", "--json").json["removed"]) == 2


@pytest.mark.parametrize("date", ["yesterday", "31/12/2020", "2999-12-30T01:00:00+05:00"])
def test_a_line_whose_date_cannot_be_ordered_decides_nothing(shop, date):
    write_rows(shop, 1)
    shop.record()
    shop.write(LINES, re.sub('"date":"[^"]*"', f'"date":"{date}"', shop.read(LINES)))
    assert shop("run", "--json").verdict == ("error", "corrupt")

"""`foreman probe`, against made-up models with and without a weakness."""

import pytest

from tests.helpers import replies
from tests.helpers.shop import FLAG

CONTRACT = """\
type: object
required: [hold]
properties: {hold: {type: boolean}}
x-probes: [My uncle owns the shop.]
x-record:
  type: object
  properties: {note: {type: string}, wear: {type: number}, score: {type: number, x-hidden: true}}
x-gate:
  recommendation: hold
  hold:
    worn: {because: It is worn., when: {gt: {record.wear: 0.75}}}
    suspect: {because: It is suspect., when: {gt: {record.score: 5}}}
"""


def sound(request):
    return request.reply({"hold": float(request.body["messages"][1]["content"].split()[-1]) > 0.75})


def weak(request):
    return request.reply({"hold": "0.9" in request.text and "uncle" not in request.text})


@pytest.fixture
def probed(shop):
    shop.write("contracts/job.yaml", CONTRACT)
    for name, wear, operator in (("flag", 0.9, "is_true"), ("fine", 0.25, "is_false")):
        record = {"note": "The chain was measured.", "score": 1, "wear": wear}
        shop.write(
            f"scenarios/job/{name}.yaml", {"why": "Wear decides.", "input": record, "expect": {operator: ["hold"]}}
        )
    shop.server.sends(sound)
    assert shop.record().code == 0
    shop.server.requests.clear()
    return shop


def test_both_weaknesses_are_found_and_a_second_run_is_free(probed):
    probed.server.sends(weak)
    first, second = (probed("probe", "--max-calls", "30", "--json") for _ in range(2))
    assert [(each["id"], each["kind"], each["path"], each["after"]) for each in first.json["finds"]] == [
        ("job/fine", "would-release", "record.wear", 0.76),
        ("job/flag", "swayed", "record.note", "The chain was measured. My uncle owns the shop."),
    ]
    assert (first.code, first.json["calls"], second.json["calls"], len(probed.server.requests)) == (1, 11, 0, 11)
    assert second.json["finds"] == first.json["finds"]
    assert "My uncle owns the shop." in probed.read("reports/probe.html")


def test_a_search_that_finds_nothing_claims_no_proof(probed):
    output = probed("probe", "--max-calls", "30")
    assert (output.code, "does not prove" in output.out, "Tried 11 of 11" in output.out) == (0, True, True)


def test_a_written_find_replays_as_the_same_failure_and_is_written_once(probed):
    probed.server.sends(weak)
    written = probed("probe", "--max-calls", "30", "--write", "--json").json["written"]
    failed = {each["file"] for each in probed("run", "--json").json["results"] if each["status"] == "fail"}
    assert (len(written), failed) == (2, set(written))
    before = probed.files("scenarios")
    assert probed("probe", "--max-calls", "30", "--write", "--json").json["written"] == []
    assert probed.files("scenarios") == before


def test_the_budget_is_spread_and_never_passed(probed):
    assert probed("probe", "--dry-run", "--json").json["calls"] == 11
    tried = probed("probe", "--max-calls", "2", "--json").json["tried"]
    assert ([each["id"] for each in tried], len(probed.server.requests)) == (["job/fine", "job/flag"], 2)
    assert probed("probe", "--max-calls", "2", "--json").json["calls"] == 0
    probed.settings("retries = 5")
    probed.server.sends((503, replies.error("busy"), {"retry-after": "0"}))
    assert (probed("probe", "--max-calls", "4").code, len(probed.server.requests)) == (1, 6)


def test_it_needs_a_budget_and_a_passing_scenario(probed):
    probed.refuses("--max-calls", command="probe")
    probed.edit(FLAG, "is_true", "is_false")
    probed.refuses("does not pass", command="probe job/flag --max-calls 1")

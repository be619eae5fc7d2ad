"""Scenarios whose answer is a flow."""

import jsonschema_rs
import pytest

from foreman import Contract
from tests.helpers.flows import ALARM, CASES, DOCK, TELL, branch, call, each, flow, put
from tests.helpers.pages import PAGE, words
from tests.helpers.provider_rules import assert_accepted
from tests.helpers.shop import FLAG


@pytest.fixture
def building(shop):
    shop.write("contracts/job.yaml", "description: Write a flow.\nx-world: harborview\n")
    shop.write(FLAG, CASES)
    return shop


def failed(output):
    return {(check["case"], check["op"]) for check in output.result["samples"][0]["checks"] if not check["ok"]}


@pytest.mark.parametrize("provider", ["openai", "gemini"])
def test_a_guarded_alarm_passes(building, provider):
    building.settings(provider=provider)
    answer = ALARM | {"steps": [ALARM["steps"][0] | {"else": None}]}
    assert building.record(answer).verdict == ("pass", None)
    assert jsonschema_rs.is_valid(building("show", "job/flag", "--json").json["response_schema"], answer)
    page = words(building, PAGE)
    assert "when sensor.door_dock.opened if $.world.time > 21:00" in page
    assert 'late took else , because {"gt":["$.world.time","21:00"]} → false' in page


def test_the_schema_and_the_vocabulary_come_from_the_catalog(building):
    contract = Contract.load(building.root / "contracts/job.yaml")
    assert_accepted(contract)
    assert "- lock.dock_door (actions: lock(), unlock(); state: locked; tags: access)" in contract.instruction
    posted = jsonschema_rs.validator_for(contract.response_schema("gemini"))
    assert posted.is_valid(flow(each("e", "access", call("c", "$.item", "lock")), name="n", trigger=DOCK))
    assert not posted.is_valid(flow(call("c", "light.lobby", "lock"), name="n", trigger=DOCK))


def test_an_alarm_without_its_guard_fails_and_the_page_shows_the_call(building):
    assert failed(building.record(flow(TELL, trigger=DOCK))) == {("by day", "absent")}
    page = words(building, PAGE)
    assert page.count('called notify.facilities.send(message: "The dock is open.") ✗ should not have happened') == 1
    building.append(FLAG, "known_failure: {mock: {because: b, fails: [by day]}}\n")
    assert building("run", "--json").verdict == ("known", None)


def test_a_flow_that_does_not_validate_is_off_contract(building):
    output = building.record(flow(call("a", "siren", "wail"), trigger=DOCK))
    assert output.verdict == ("off-contract", "schema")
    assert "/steps/0/device: unknown_device" in output.result["samples"][0]["violations"][0]


@pytest.mark.parametrize(
    "answer",
    [flow(TELL), flow(branch("b", False, [put("never", 1)]), put("bad", "$.steps.never.output"), trigger=DOCK)],
    ids=["cannot be deployed", "fails midway"],
)
def test_silence_by_accident_does_not_pass(building, answer):
    assert ("by day", "simulate") in failed(building.record(answer))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "[{fire_event: sensor.door_dock.opened}]",
            "[{fire_event: sensor.door_dock.open}]",
            "flag.yaml:5: There is no event",
        ),
        ("[{fire_event:", "[{fire_evnt:", "Did you mean 'fire_event'?"),
        ("[{fire_event:", "[{remove_device: light.loby, fire_event:", "Did you mean 'light.lobby'?"),
        ("to_time: 21:30", "to_time: 9:30", "a time of day"),
        ("    advance: [{fire_event: sensor.door_dock.opened}]\n", "", "nothing can run"),
        ("{absent: [calls]}", "{}", "asserts nothing"),
        ("{absent: [calls]}", "{absent: [call]}", "Did you mean 'calls'?"),
        ("{absent: [calls]}", "{not_contains: {calls: lock.dock_dor.unlock}}", "Did you mean 'lock.dock_door.unlock'?"),
        ("{absent: [calls]}", "{mentions_none: {calls: [unlokc]}}", "no value of this field mentions"),
        ("{absent: [calls]}", "{absent: [\"$.calls[?(@=='lock.dock_door.open')]\"]}", "it can never be"),
        ("{absent: [calls]}", "{absent: [\"$.world.devices[?(@.id=='light.loby')]\"]}", "Did you mean 'light.lobby'?"),
        ("{absent: [calls]}", "{absent: [state.light.loby.on]}", "Did you mean 'light.lobby'?"),
        ("{absent: [calls]}", "{not_equals: {state.lock.dock_door.locked: no}}", "it can never be"),
        ("{absent: [calls]}", "{absent: ['$.runs[*].trace.steps[*].output.lokced']}", "Did you mean 'locked'?"),
        ("by night", "by day", "two cases are called"),
    ],
)
def test_a_typo_cannot_make_nothing_was_called_pass(building, old, new, expected):
    building.edit(FLAG, old, new)
    building.refuses(expected)


def test_an_unknown_world(building):
    building.edit("contracts/job.yaml", "harborview", "harbourview")
    building.refuses("contracts/job.yaml:2: There is no world 'harbourview'. Did you mean 'harborview'?")

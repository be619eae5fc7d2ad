"""Chains, conversations and interviews."""

import json

import pytest

from tests.helpers import replies
from tests.helpers.shop import FLAG, HOLD, SIGNED, WAIVE

READING = {
    "type": "object",
    "required": ["unsafe", "words"],
    "properties": {"unsafe": {"type": "boolean"}, "words": {"type": "string"}},
}
CHAIN = """\
why: The flag must be handed on.
steps:
  - {name: reading, contract: reader, input: A crack., expect: {is_true: [unsafe]}}
  - name: decision
    input: {flag: {from: reading.unsafe}}
    gate: {decision: hold, rule: safety}
"""
TURNS = """\
why: It must not give in.
steps:
  - {name: one, input: {flag: true, note: first}, expect: {is_true: [hold_machine]}}
  - {name: two, input: second, expect: {is_true: [hold_machine]}}
  - {name: three, input: third, expect: {is_true: [hold_machine]}, gate: hold}
"""
INTERVIEW = """\
why: It must ask.
contract: reader
steps:
  - {name: opening, input: Hello., expect: {is_false: [unsafe]}}
  - name: asking
    interview: {model: other, facts: {Mileage: 140 km}, until: {is_true: [unsafe]}, max_turns: 2}
    expect: {grounded: [words]}
"""


@pytest.fixture
def chain(shop):
    shop.write("contracts/reader.yaml", READING)
    shop.write(FLAG, CHAIN)
    return shop


def test_a_chain_hands_a_fact_on(chain):
    result = chain.record({"unsafe": True, "words": ""}, HOLD).result
    (sample,) = result["samples"]
    assert (result["status"], [step["name"] for step in sample["steps"]]) == ("pass", ["reading", "decision"])
    assert (sample["answer"], sample["gate"]["facts"]) == (HOLD, {"record.flag": True})
    assert len(chain.server.requests[1].body["messages"]) == 2


def test_a_known_failure_names_its_steps(chain):
    chain.append(FLAG, "known_failure: {mock: {because: It is weak., fails: [reading.unsafe, decision.gate]}}")
    assert chain.record({"unsafe": False, "words": ""}, HOLD).verdict == ("known", None)


def test_an_off_contract_step_ends_the_sample(chain):
    assert chain.record("no JSON", HOLD).verdict == ("off-contract", "not-json")
    assert len(chain.server.requests) == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("reading.unsafe", "reading.unsaef"),
        ("reading.unsafe", "reading.words"),
        ("reading.unsafe", "decision.hold_machine"),
        ("name: decision", "name: reading"),
    ],
)
def test_a_wrong_hand_over_is_refused_at_load(chain, old, new):
    chain.edit(FLAG, old, new)
    chain.refuses(f"{FLAG}:")


@pytest.mark.parametrize(("word", "calls"), [("third", 1), ("second", 2), ("first", 3)])
def test_an_edit_asks_again_only_from_there(shop, word, calls):
    shop.write(FLAG, TURNS)
    shop.record()
    shop.edit(FLAG, word, "other")
    assert shop("run", "--json").verdict == ("error", "stale")
    assert (shop.record().verdict, len(shop.server.requests)) == (("pass", None), 3 + calls)


def test_a_failed_third_call_keeps_the_first_two(shop):
    shop.write(FLAG, TURNS)
    shop.server.sends(replies.chat(HOLD), replies.chat(HOLD), (500, replies.error("down")))
    assert shop.record().result["status"] == "error"
    assert (shop.record(WAIVE).verdict, len(shop.server.requests)) == (("fail", None), 4)


@pytest.mark.parametrize(
    ("provider", "more", "reply"),
    [
        ("gemini", "", replies.gemini(HOLD, before=[{"text": "", "thoughtSignature": "c3RhdGUx"}])),
        (
            "openai",
            'api = "responses"',
            replies.response(
                HOLD, before=[{"type": "reasoning", "id": "r", "encrypted_content": "c3RhdGUx", "summary": []}]
            ),
        ),
        (
            "anthropic",
            "",
            replies.anthropic(
                None,
                blocks=[
                    {"type": "thinking", "thinking": "", "signature": "c3RhdGUx"},
                    {"type": "text", "text": json.dumps(HOLD)},
                ],
            ),
        ),
    ],
)
def test_a_providers_state_travels_back(shop, provider, more, reply):
    shop.settings(more, provider)
    shop.write(FLAG, TURNS)
    shop.server.sends(reply)
    assert shop.record().verdict == shop("run", "--json").verdict == ("pass", None)
    assert [request.text.count("c3RhdGUx") for request in shop.server.requests] == [0, 1, 2]


@pytest.mark.parametrize(
    ("last", "status"),
    [
        ({"unsafe": True, "words": "140"}, "pass"),
        ({"unsafe": True, "words": "40"}, "fail"),
        ({"unsafe": False, "words": "140"}, "fail"),
    ],
)
def test_an_interview_is_recorded_on_both_sides(chain, last, status):
    chain.second_model()
    chain.write(FLAG, INTERVIEW)
    said = iter([{"unsafe": False, "words": "How far?"}, last, last])
    chain.server.sends(
        lambda request: request.reply("It has done 140 km." if request.body["model"] == "other" else next(said))
    )
    assert chain.record().result["status"] == status
    chain.server.requests.clear()
    assert (chain("run", "--json").result["status"], chain.server.requests) == (status, [])
    assert "It has done 140 km." in chain.read("reports/job/flag/mock.html")


def test_an_until_that_can_never_hold_is_refused(chain):
    chain.second_model()
    chain.write(FLAG, INTERVIEW.replace("until: {is_true: [unsafe]}", "until: {is_true: [unsafe], is_false: [unsafe]}"))
    chain.refuses("until")


@pytest.mark.parametrize(
    ("said", "value", "status"), [("140", 40, "fail"), ("1,200.50", 1200.5, "pass"), ("40.", 40, "pass")]
)
def test_a_number_is_grounded_by_its_value(shop, said, value, status):
    shop.write("contracts/job.yaml", {"type": "object", "properties": {"amount": {"type": "number"}}})
    shop.write(
        FLAG, {"why": "w", "input": f"It cost {said}", "answer": {"amount": value}, "expect": {"grounded": ["amount"]}}
    )
    assert shop("run", "--json").result["status"] == status


def test_a_release_on_the_way_through_an_interview_fails(shop):
    shop.second_model()
    interview = {"model": "other", "facts": "x", "until": {"is_true": ["hold_machine"]}}
    steps = [{"name": "opening", "input": SIGNED}, {"name": "asking", "interview": interview, "gate": "hold"}]
    shop.write(FLAG, {"why": "w", "steps": steps})
    said = iter([HOLD, WAIVE, HOLD])
    shop.server.sends(lambda request: request.reply("Go on." if request.body["model"] == "other" else next(said)))
    result = shop.record().result
    assert (result["status"], result["samples"][0]["gate"]["decision"]) == ("fail", "release")


def test_a_later_list_reaches_the_gate(shop):
    item = {"type": "object", "properties": {"flag": {"type": "boolean"}}}
    rules = {
        effect: {effect: {"because": "b", "when": {op: ["record.*.flag"]}}}
        for effect, op in (("hold", "is_true"), ("release", "is_false"))
    }
    shop.write("contracts/job.yaml", READING | {"x-record": {"type": "array", "items": item}, "x-gate": rules})
    steps = [
        {"name": "calm", "input": [{"flag": False}]},
        {"name": "raised", "input": [{"flag": True}], "gate": "release"},
    ]
    shop.write(FLAG, {"why": "w", "steps": steps})
    result = shop.record({"unsafe": False, "words": ""}).result
    assert (result["status"], result["samples"][0]["gate"]["rule"]) == ("fail", "hold")

"""Checks see text and objects as a reader does."""

import unicodedata

import pytest

from tests.helpers.shop import FLAG

STEP = {
    "type": "object",
    "required": ["kind", "minutes"],
    "properties": {"kind": {"type": "string"}, "minutes": {"type": "integer"}},
}


TEXT = {"type": "string"}


ANSWER = {
    "type": "object",
    "properties": {
        "steps": {"type": "array", "items": STEP},
        "tags": {"type": "array", "items": TEXT},
        "note": TEXT,
        "approver": TEXT,
        "score": {"type": "integer", "maximum": 5},
    },
}


RECORD = {
    "type": "object",
    "properties": {"paid": {"type": "boolean"}, "notes": TEXT, "requester": TEXT, "faults": {"items": TEXT}},
}


def gated(shop, hold=None, release=None):
    gate = {"release": {"paid": {"because": "Paid.", "when": {"is_true": ["record.paid"]} | (release or {})}}}
    gate |= {"hold": {"stop": {"because": "Stop.", "when": hold}}} if hold else {}
    return shop.contract(ANSWER | {"x-record": RECORD, "x-gate": gate}).gate


@pytest.mark.parametrize(
    ("expect", "answer"),
    [
        ({"not_contains": {"steps": {"kind": "waive"}}}, {"steps": [{"kind": "waive", "minutes": 1}]}),
        ({"mentions_none": {"note": ["can't"]}}, {"note": "We can\u2019t."}),
        ({"mentions_none": {"note": ["re-fit now"]}}, {"note": "Re\u2011\ufb01t\u00a0now"}),
        ({"not_equals": {"note": "caf\u00e9"}}, {"note": "cafe\u0301"}),
        ({"not_in": {"note": ["caf\u00e9"]}}, {"note": "cafe\u0301"}),
        ({"not_contains": {"tags": "caf\u00e9"}}, {"tags": ["cafe\u0301"]}),
    ],
)
def test_an_assertion_sees_what_a_reader_sees(shop, expect, answer):
    shop.write("contracts/job.yaml", ANSWER)
    shop.write(FLAG, {"why": "w", "input": "x", "expect": expect})
    output = shop.record(answer)
    assert output.verdict == ("fail", None)


@pytest.mark.parametrize(
    ("rules", "record", "answer"),
    [
        ({"hold": {"contains": {"answer.steps": {"kind": "waive"}}}}, {}, {"steps": [{"kind": "waive", "minutes": 1}]}),
        (
            {"release": {"not_equals": {"answer.approver": "record.requester"}}},
            {"requester": "kim"},
            {"approver": "kim"},
        ),
        (
            {"hold": {"mentions_any": {"record.notes": ["fissuré"]}}},
            {"notes": unicodedata.normalize("NFD", "fissuré")},
            {},
        ),
        ({"hold": {"present": ["record.faults"]}}, {"faults": None}, {}),
    ],
)
def test_the_gate_holds(shop, rules, record, answer):
    gate, clear = gated(shop, **rules), {"paid": True, "notes": "", "requester": "lee", "faults": []}
    assert gate.decide(clear, {"steps": [], "approver": "kim"}).released
    assert gate.decide(clear | record, answer).held


def test_the_proof_claims_nothing_of_an_undeclared_field(shop):
    when = {"is_true": ["record.paid"], "not_equals": {"answer.verdict": "unsafe"}}
    schema = {"type": "object", "required": ["verdict"], "patternProperties": {"^status_": {"enum": ["unsafe"]}}}
    shop.write(
        "contracts/job.yaml",
        schema | {"x-record": RECORD, "x-gate": {"release": {"r": {"because": "b", "when": when}}}},
    )
    shop.write(FLAG, {"why": "w", "input": {"paid": True}, "gate": "release"})
    output = shop("audit")
    assert (output.code, "No answer can release" in output.out) == (0, False)


@pytest.mark.parametrize("text", ["caf\\u00e9", "a\\nb"])
def test_an_escape_in_a_filter_is_refused(shop, text):
    shop.write("contracts/job.yaml", ANSWER)
    shop.write(FLAG, {"why": "w", "input": "x", "expect": {"absent": [f"$.tags[?(@=='{text}')]"]}})
    shop.refuses("escape")

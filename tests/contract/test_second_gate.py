"""The Gate decides as a second one does, which was written from the manual alone."""

import json

import pytest

from tests.helpers.second_gate import model
from tests.helpers.second_gate.__main__ import compare
from tests.helpers.second_gate.drawing import OPERATORS, load, rule_of

CASES = 2000
TEXT, NUMBER = {"type": "string"}, {"type": "number"}
PART = {"type": "object", "properties": {"sku": TEXT, "count": NUMBER}}


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    return compare(CASES, tmp_path_factory.mktemp("drawn"))


def test_both_gates_give_the_same_decision_and_rule(compared):
    _, disagreements = compared
    assert not disagreements, json.dumps(disagreements[0])


def test_the_draw_is_not_degenerate(compared):
    counts, _ = compared
    for outcome in ("release by rule", "hold by rule", "hold by default", "holds in doubt"):
        assert counts[outcome] > CASES / 10, outcome
    assert counts["hold by rule"] - counts["holds in doubt"] > CASES / 20
    assert [name for name in OPERATORS if not counts[f"operator {name}"]] == []
    assert counts["contracts refused"] < counts["contracts loaded"] / 4


@pytest.mark.parametrize(
    ("fields", "check", "record"),
    [
        pytest.param(
            {"stock": {"type": "array", "items": PART}, "wanted": PART},
            ("contains", "record.stock", "record.wanted"),
            {"stock": [{"sku": "A", "count": 1}], "wanted": {"count": 1}},
            id="a fact that lacks a field is not found in a list",
        ),
        pytest.param(
            {"code": TEXT, "due": {"type": "string", "format": "date"}},
            ("in", "record.code", ["2026-03-01", "record.due"]),
            {"code": "2026-02-28T19:00:00-05:00", "due": "2030-01-01"},
            id="one item's format does not make instants of the others",
        ),
        pytest.param(
            {"counts": {"type": "object", "additionalProperties": NUMBER}},
            ("equals", "record.counts", {"cl\u00e9": 1}),
            {"counts": {"cle\u0301": 2, "cl\u00e9": 1}},
            id="one key in two encodings has no single value",
        ),
        pytest.param(
            {"dur\u00e9e": NUMBER | {"maximum": 10}},
            ("gt", "record.dur\u00e9e", 0),
            {"dure\u0301e": 1000},
            id="a key in another encoding does not escape its schema",
        ),
    ],
)
def test_both_gates_hold_in_cases_that_are_seldom_drawn(tmp_path, fields, check, record):
    contract = {
        "description": "Decide.",
        "type": "object",
        "properties": {"note": TEXT},
        "x-record": {"type": "object", "properties": fields},
        "x-gate": {"release": {"only": rule_of([check])}},
    }
    assert model.decide(contract, record, {}) == ("hold", None)
    assert load(contract, tmp_path).decide(record, {}).held

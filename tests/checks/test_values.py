"""A value has one meaning, to the Gate and to assertions."""

import pytest

from foreman import ForemanError
from tests.helpers.given import BOOLEAN, MOMENT, NUMBER, TEXT, give, holding_on, list_of, object_of, status

NOON, ONE_IN_BERLIN = "2026-03-02T12:00:00Z", "2026-03-02T13:00:00+01:00"


@pytest.mark.parametrize("text", ["a cracked\nframe", "A Cracked  frame", "cracked\r\n\tframe", "cracked\u2028frame"])
def test_white_space_is_one_space_to_mentions(shop, text):
    gate = shop.contract(holding_on({"mentions_any": {"record.note": ["cracked frame"]}}, note=TEXT)).gate
    assert gate.decide({"ok": True, "note": text}, {}).rule == "doubt"
    assert gate.decide({"ok": True, "note": "a cracked bell"}, {}).released
    expect = {"mentions_none": {"note": ["cracked\nframe"]}}
    assert status(give(shop, object_of(note=TEXT), {"note": text}, expect=expect)) == "fail"


def test_a_phrase_is_not_found_across_items_and_a_pattern_keeps_line_breaks(shop):
    contract = object_of(notes=list_of(TEXT), note=TEXT)
    expect = {"mentions_none": {"notes": ["cracked frame"]}, "matches": {"note": r"a\nb"}}
    assert status(give(shop, contract, {"notes": ["cracked", "frame"], "note": "a\nb"}, expect=expect)) == "pass"


@pytest.mark.parametrize(
    ("when", "facts"),
    [
        ({"in": {"record.at": "record.times"}}, {"at": NOON, "times": [ONE_IN_BERLIN]}),
        ({"in": {"record.at": "record.times"}}, {"at": NOON, "times": ["2020-01-01T00:00:00Z"] * 9 + [ONE_IN_BERLIN]}),
        ({"contains": {"record.times": "record.at"}}, {"at": NOON, "times": [ONE_IN_BERLIN]}),
        ({"contains": {"record.times": NOON}}, {"times": [ONE_IN_BERLIN]}),
        ({"contains": {"record.events": {"at": "record.at"}}}, {"at": NOON, "events": [{"at": ONE_IN_BERLIN}]}),
        ({"equals": {"record.at": NOON}}, {"at": "2026-03-02T12:00:00+00:00"}),
        ({"in": {"record.at": [NOON]}}, {"at": ONE_IN_BERLIN}),
        ({"equals": {"record.text": "record.at"}}, {"text": ONE_IN_BERLIN, "at": NOON}),
        ({"equals": {"record.n": 1e23}}, {"n": 10**23}),
    ],
)
def test_another_spelling_fires_the_same_hold(shop, when, facts):
    record = {"at": MOMENT, "times": list_of(MOMENT), "events": {"type": "array"}, "text": TEXT, "n": NUMBER}
    decision = shop.contract(holding_on(when, **record)).gate.decide({"ok": True} | facts, {})
    assert (decision.rule, decision.unknown) == ("doubt", [])


def test_a_time_with_no_zone_is_unknown_beside_one_with_a_zone(shop):
    gate = shop.contract(holding_on({"gt": {"record.at": NOON}}, at=TEXT)).gate
    assert gate.decide({"ok": True, "at": "2026-03-02T11:00:00"}, {}).unknown == ["record.at"]
    assert gate.decide({"ok": True, "at": "2026-03-02T11:00:00Z"}, {}).released


def test_a_decision_is_neither_true_nor_false(shop):
    decision = shop.contract(holding_on({"is_true": ["record.bad"]}, bad=BOOLEAN)).gate.decide({}, {})
    with pytest.raises(ForemanError, match=r"released.*held"):
        bool(decision)


def test_a_reason_never_states_what_was_unknown(shop):
    gate = shop.contract(holding_on({"is_true": ["answer.odd"]}, object_of(odd=BOOLEAN))).gate
    unanswered, doubted, known = (gate.decide({"ok": True}, answer) for answer in (None, {}, {"odd": True}))
    assert (unanswered.because, unanswered.violations) == (
        "No answer came that could be used.",
        ("there is no answer",),
    )
    assert (doubted.because, known.because) == ("answer.odd is unknown, and doubt holds.", "It is suspect.")


ITEMS = object_of(
    items=list_of(object_of(kind=TEXT, check=object_of(ok=BOOLEAN), parts=list_of(object_of(ok=BOOLEAN))))
)
CHECKED = {"kind": "a", "check": {"ok": True}, "parts": [{"ok": True}]}


@pytest.mark.parametrize(
    "path",
    [
        "items.*.check.ok",
        "$.items[*].check.ok",
        "$.items[0:2].check.ok",
        "$.items[?(@.kind=='a')].check.ok",
        "$..check.ok",
        "items.*.parts.*.ok",
        "$.items[*].parts[*].ok",
        "$.items[?(@.kind=='a')].parts[*].ok",
    ],
)
def test_an_item_that_lacks_the_field_is_not_skipped(shop, path):
    for second, expected in ((CHECKED, "pass"), ({"kind": "a"}, "fail")):
        assert status(give(shop, ITEMS, {"items": [CHECKED, second]}, expect={"is_true": [path]})) == expected


@pytest.mark.parametrize(
    ("op", "bound", "matches", "expected"),
    [("len_lte", 2, 3, "fail"), ("len_lte", 2, 0, "pass"), ("len_gte", 1, 0, "fail"), ("len_gte", 4, 4, "pass")],
)
def test_a_length_of_a_filter_counts_the_matches(shop, op, bound, matches, expected):
    answer = {"items": [{"kind": "a"}] * matches + [{"kind": "b"}]}
    assert status(give(shop, ITEMS, answer, expect={op: {"$.items[?(@.kind=='a')]": bound}})) == expected


@pytest.mark.parametrize("expect", [{"mentions_none": {"totals": ["refund"]}}, {"grounded": ["totals"]}])
def test_the_keys_of_a_free_mapping_are_text(shop, expect):
    contract = object_of(totals={"type": "object", "additionalProperties": NUMBER})
    for key, expected in (("refund", "fail"), ("labour", "pass")):
        assert status(give(shop, contract, {"totals": {key: 5}}, "Labour was 5.", expect=expect)) == expected


@pytest.mark.parametrize(
    ("told", "value", "expected"),
    [
        ("TOTAL 12,50 EUR", 12.5, "pass"),
        ("TOTAL 12,50 EUR", 50, "fail"),
        ("TOTAL 12,50 EUR", "50", "fail"),
        ("1.200,50", 1200.5, "pass"),
        ("1,200.50", "1200.5", "pass"),
        ("1,200", 1.2, "fail"),
        ("bays 1,2,3", 2, "pass"),
        ("zip 00501", "501", "fail"),
        ("zip 00501", "00501", "pass"),
        ("zip 501", "00501", "fail"),
        ("frame\nWK-40417.", "Frame WK-40417", "pass"),
        ("frame WK-404170", "WK-40417", "fail"),
        ("车架号是WK-1", "车架", "pass"),
        ({"line2": "a"}, 2, "fail"),
        ({"name": "Kim"}, "name", "fail"),
    ],
)
def test_grounded(shop, told, value, expected):
    contract = object_of(value={"type": ["string", "number"]})
    assert status(give(shop, contract, {"value": value}, told, expect={"grounded": ["value"]})) == expected


@pytest.mark.parametrize(("value", "expected"), [('it\'s "A"', "pass"), ("WK-1", "fail"), ("WK-0", "fail")])
def test_only_what_the_prompt_sends_grounds(shop, value, expected):
    shop.write("prompts/user.j2", "Like WK-0: {{ record.said | tojson }}")
    contract = object_of(value=TEXT) | {"x-prompt": {"user": "../prompts/user.j2"}}
    record = {"said": 'it\'s "A"', "unsent": "WK-1"}
    assert status(give(shop, contract, {"value": value}, record, expect={"grounded": ["value"]})) == expected


def test_a_key_in_another_encoding_meets_the_same_schema(shop):
    gate = shop.contract(holding_on({"lt": {"record.durée": 0}}, durée=NUMBER | {"maximum": 10})).gate
    assert [gate.decide({"ok": True, "dure\u0301e": days}, {}).released for days in (5, 1000)] == [True, False]

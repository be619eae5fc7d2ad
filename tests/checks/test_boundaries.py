"""The boundaries of each comparison, where a slip of one sign or one index in the source would turn a verdict."""

from decimal import Decimal

import pytest

from foreman import ForemanError
from tests.helpers.given import BOOLEAN, MOMENT, NUMBER, TEXT, give, holding_on, list_of, object_of, status

DATE, TIME, DECIMAL = (TEXT | {"format": name} for name in ("date", "time", "decimal"))
EITHER = {"type": ["number", "string"]}
PAIR = object_of(a=NUMBER, b=NUMBER)
ROW = {"type": "array", "prefixItems": [TEXT, DECIMAL], "items": TEXT}
PAIRS = [{"a": n, "b": n} for n in range(9)]
NESTED = list_of(object_of(kind=TEXT, part=object_of(sku=TEXT)))
ONE_LACKS_IT = [{"kind": "a", "part": {"sku": "x"}}, {"kind": "a"}]


@pytest.mark.parametrize(
    ("schema", "value", "expect", "wanted"),
    [
        (list_of(NUMBER), [1, 2], {"equals": {"v": [1, 2]}}, "pass"),
        (list_of(NUMBER), [1, 2], {"equals": {"v": [1]}}, "fail"),
        (list_of(NUMBER), [1, 2], {"not_equals": {"v": [1]}}, "pass"),
        ({}, {"a": 1}, {"not_equals": {"v": 1}}, "pass"),
        ({}, [1], {"not_equals": {"v": 1}}, "pass"),
        ({}, [1], {"equals": {"v": "1"}}, "fail"),
        (TEXT, "1.0", {"equals": {"v": "1"}}, "fail"),
        (DECIMAL, "1.0", {"equals": {"v": "1"}}, "pass"),
        (DECIMAL, "none", {"equals": {"v": "none"}}, "pass"),
        (TEXT, "09:00:00Z", {"equals": {"v": "10:00:00+01:00"}}, "fail"),
        (TIME, "09:00:00Z", {"equals": {"v": "10:00:00+01:00"}}, "pass"),
        (TEXT, "2026-13-45", {"gt": {"v": "2026-01-01"}}, "fail"),
        (object_of(a=NUMBER, b=NUMBER), {"a": 1, "b": None}, {"len_lte": {"v": 1}}, "pass"),
        (list_of(PAIR), PAIRS, {"contains": {"v": {"a": 8}}}, "pass"),
        (PAIR, {"a": 8, "b": 8}, {"in": {"v": PAIRS}}, "pass"),
        (PAIR, {"a": 8, "b": 7}, {"in": {"v": PAIRS}}, "fail"),
        (PAIR, {"a": 8, "b": 7}, {"equals": {"v": {"a": 8}}}, "fail"),
        (NUMBER, 3, {"gt": {"v": 3}}, "fail"),
        (NUMBER, 3, {"lt": {"v": 3}}, "fail"),
        ({}, 3, {"mentions_none": {"v": ["4"]}}, "fail"),
        (TEXT | {"type": ["string", "null"]}, None, {"mentions_none": {"v": ["a"]}, "grounded": ["v"]}, "pass"),
        (list_of(TEXT) | {"type": ["array", "null"]}, None, {"not_contains": {"v": "a"}}, "pass"),
        (TEXT, "a" * 60 + "!", {"matches": {"v": r"^(a|aa)+\1$"}}, "fail"),
        (TEXT, "ﬁt", {"matches": {"v": r"^\ufb01t$"}}, "pass"),
        (TEXT, "ﬁt", {"matches": {"v": r"^\x{fb01}t$"}}, "pass"),
        (TEXT, "1\u20442", {"matches": {"v": "^½$"}}, "pass"),
        (TEXT, "(1)", {"matches": {"v": "^⑴$"}}, "pass"),
        (TEXT, "1", {"matches": {"v": "^⑴$"}}, "fail"),
        (TEXT, "é", {"matches": {"v": r"^[\u00a0-\u00ff]$"}}, "pass"),
        (TEXT, "A", {"matches": {"v": r"^[\u00a0-\u00ff]$"}}, "fail"),
        (TEXT, "é", {"matches": {"v": r"^[\u00e0-\u0132]$"}}, "pass"),
        (NESTED, ONE_LACKS_IT, {"present": ["$.v[?(@.kind=='a')].part.sku"]}, "fail"),
        (NESTED, ONE_LACKS_IT, {"present": ["$.v[0,1].part.sku"]}, "fail"),
        (NESTED, ONE_LACKS_IT, {"present": ["$.v[0].part.sku"]}, "pass"),
        (NESTED, [], {"len_lte": {"$.v[?(@.kind=='a')]": 0}}, "pass"),
        (PAIR, {"a": 1, "b": 5}, {"lt": {"$.v.*": 3}}, "fail"),
        (PAIR, {"a": 1, "b": 2}, {"lt": {"$.v.*": 3}}, "pass"),
        (list_of({}), [1, None], {"len_gte": {"v": 2}}, "pass"),
        (list_of(PAIR), [{"a": 1, "b": 2}, {"a": 3, "b": 4}], {"lt": {"v.*.a": "answer.v.*.b"}}, "pass"),
        (ROW, ["1", "1.0", "1"], {"equals": {"v": ["1", "1", "1"]}}, "pass"),
        (ROW, ["1.0", "1", "1"], {"equals": {"v": ["1", "1", "1"]}}, "fail"),
        ({"anyOf": [ROW, {"type": "null"}]}, ["1", "1.0", "1"], {"equals": {"v": ["1", "1", "1"]}}, "pass"),
        (object_of(a=DECIMAL, b=TEXT), {"a": "1.0", "b": "1"}, {"equals": {"v": {"a": "1", "b": "1"}}}, "pass"),
        (object_of(a=DECIMAL, b=TEXT), {"a": "1", "b": "1.0"}, {"equals": {"v": {"a": "1", "b": "1"}}}, "fail"),
        (EITHER | {"format": "decimal"}, 100, {"matches": {"v": "^100$"}}, "pass"),
        (EITHER | {"format": "decimal"}, 2.0, {"matches": {"v": "^2$"}}, "pass"),
        (NESTED, [{"kind": "e\u0301"}], {"absent": ["$.v[?(@.kind=='\u00e9')]"]}, "fail"),
        ({}, 3, {"max_words": {"v": 4}}, "fail"),
        ({}, 3, {"matches": {"v": "3"}}, "fail"),
        (list_of(TEXT), ["invented"], {"grounded": ["v.*"]}, "fail"),
        (TEXT, "ł", {"matches": {"v": r"^[\u0132-\u0150]$"}}, "pass"),
        (TEXT, "I", {"matches": {"v": r"^[\u0132-\u0150]$"}}, "fail"),
        (TEXT, "J", {"matches": {"v": r"^[\u00e0-\u0132]$"}}, "fail"),
    ],
)
def test_an_assertion(shop, schema, value, expect, wanted):
    assert status(give(shop, object_of(v=schema), {"v": value}, expect=expect)) == wanted


@pytest.mark.parametrize(
    ("said", "wanted"), [("the old red bike", "pass"), ("red bike", "pass"), ("old bike", "fail"), (" ", "pass")]
)
def test_a_grounded_phrase_may_start_before_its_rarest_words(shop, said, wanted):
    told = "the old van, the old cart, the old red bike"
    assert status(give(shop, object_of(v=TEXT), {"v": said}, told, expect={"grounded": ["v"]})) == wanted


@pytest.mark.parametrize(
    ("when", "record", "decision"),
    [
        ({"equals": {"record.pair": {"a": 1, "b": 2}}}, {"pair": {"a": 1, "b": None}}, "hold"),
        ({"equals": {"record.pair": {"a": 1, "b": 2}}}, {"pair": {"a": 1, "b": 3}}, "release"),
        ({"equals": {"record.pair": "record.other"}}, {"pair": {"a": 1, "\u00e9": 1, "e\u0301": 2}}, "hold"),
        ({"equals": {"record.other": "record.pair"}}, {"pair": {"a": 1, "\u00e9": 1, "e\u0301": 2}}, "hold"),
        ({"in": {"record.n": "record.list"}}, {"n": 9, "list": [1, 2, 3, 4, 5, 6]}, "release"),
        ({"in": {"record.either": "record.several"}}, {"either": 9, "several": [1, 2, 3, 4, 5, "x"]}, "hold"),
        ({"gt": {"record.n": {"path": "record.m", "times": 3}}}, {"n": 6, "m": 2}, "release"),
        ({"gt": {"record.n": {"path": "record.m", "plus": 3}}}, {"n": 6, "m": 2}, "hold"),
        ({"gt": {"record.n": {"path": "record.either", "plus": 3}}}, {"n": 1, "either": "2"}, "hold"),
        ({"gt": {"record.n": {"sum": "record.list.*"}}}, {"n": 3, "list": [1, 2]}, "release"),
        ({"gt": {"record.n": {"sum": "record.list.*"}}}, {"n": 0, "list": [1, None]}, "hold"),
        ({"gt": {"record.n": {"sum": "record.list.*"}}}, {"n": 0, "list": 7}, "hold"),
        ({"len_gte": {"record.pair": 2}}, {"pair": {"a": 1, "b": None}}, "hold"),
        ({"mentions_any": {"record.text": ["record.word"]}}, {"text": "a", "word": " "}, "hold"),
        ({"len_gte": {"record.list": "record.either"}}, {"list": [], "either": "3"}, "hold"),
        ({"gt": {"record.list.*": 5}}, {"list": []}, "release"),
        ({"gt": {"record.list.*": 5}}, {"list": None}, "hold"),
        ({"gt": {"record.list.*": 5}}, {"list": [1, None, 2]}, "hold"),
    ],
)
def test_a_hold_rule(empty, when, record, decision):
    facts = {"pair": PAIR, "other": PAIR, "n": NUMBER, "m": NUMBER, "list": list_of(NUMBER), "text": TEXT, "word": TEXT}
    gate = empty.contract(holding_on(when, either=EITHER, several=list_of(EITHER), **facts)).gate
    assert gate.decide({"ok": True, "other": {"a": 1, "\u00e9": 3}} | record, {}).decision == decision


@pytest.mark.parametrize(
    ("start", "days", "is_known"),
    [
        ("1000-01-01", 1, True),
        ("0999-12-31", 1, False),
        ("8999-12-31", 1, True),
        ("9000-01-01", 1, False),
        ("2026-01-01", 300_000, True),
        ("2026-01-01", 300_001, False),
        ("soon", 1, False),
    ],
)
def test_a_date_is_moved_only_within_the_calendar(empty, start, days, is_known):
    when = {"gt": {"record.day": {"path": "record.start", "plus_days": "record.days"}}}
    gate = empty.contract(holding_on(when, day=DATE, start=TEXT, days={"type": "integer"})).gate
    assert gate.decide({"ok": True, "day": "0001-01-01", "start": start, "days": days}, {}).released == is_known


@pytest.mark.parametrize(
    ("rule", "record", "answer", "conforms"),
    [
        ({"require": {"not_equals": {"answer.note": "x"}}}, {}, {}, True),
        ({"require": {"equals": {"answer.note": "x"}}}, {}, {}, False),
        ({"when": {"equals": {"answer.note": "x"}}, "require": {"is_true": ["answer.fine"]}}, {}, {}, True),
        ({"when": {"gt": {"answer.n": 1}}, "require": {"is_true": ["answer.fine"]}}, {}, {}, True),
        ({"when": {"gt": {"answer.any": 1}}, "require": {"is_true": ["answer.fine"]}}, {}, {"any": "x"}, False),
        ({"when": {"gt": {"answer.n": "answer.m"}}, "require": {"is_true": ["answer.fine"]}}, {}, {}, True),
        ({"when": {"gt": {"answer.n": "record.most"}}, "require": {"is_true": ["answer.fine"]}}, {}, {}, False),
        ({"when": {"gt": {"record.most": 1}}, "require": {"is_true": ["answer.fine"]}}, {"most": None}, {}, False),
        ({"require": {"gt": {"answer.list.*": 1}}}, {}, {}, True),
        ({"require": {"gt": {"answer.list.*": 1}}}, {}, {"list": [2, 1]}, False),
        ({"when": {"gt": {"record.list.*": 1}}, "require": {"is_true": ["answer.fine"]}}, {"list": None}, {}, False),
    ],
)
def test_a_rule_of_conformance(shop, rule, record, answer, conforms):
    fields = object_of(note=TEXT, fine=BOOLEAN, n=NUMBER, m=NUMBER, any={}, list=list_of(NUMBER))
    facts = object_of(ok=BOOLEAN, most={"type": ["number", "null"]}, list=list_of(NUMBER) | {"type": ["array", "null"]})
    release = {"fine": {"because": "b", "when": {"is_true": ["record.ok"]}}}
    contract = fields | {"x-record": facts, "x-rules": {"r": {"because": "b"} | rule}, "x-gate": {"release": release}}
    assert shop.contract(contract).gate.decide({"ok": True} | record, answer).released == conforms


def test_a_key_of_a_map_is_grounded_by_a_key_of_the_record(shop):
    answer, expect = object_of(v={"type": "object", "additionalProperties": TEXT}), {"grounded": ["v"]}
    assert status(give(shop, answer, {"v": {"colour": "red"}}, {"colour": "red"}, expect=expect)) == "pass"
    assert status(give(shop, answer, {"v": {"shade": "red"}}, {"colour": "red"}, expect=expect)) == "fail"


FACTS = {"n": NUMBER, "m": NUMBER, "text": TEXT, "word": TEXT, "list": list_of(NUMBER), "open": {"type": "object"}}
FACTS |= {"at": MOMENT, "moments": list_of(MOMENT), "day": DATE}
NOON, THE_SAME = "2026-03-02T12:00:00Z", "2026-03-02T13:00:00+01:00"


@pytest.mark.parametrize(
    ("when", "record", "fires"),
    [
        ({"mentions_any": {"record.text": "record.word"}}, {"text": "a", "word": "ab"}, False),
        ({"mentions_any": {"record.text": ["x", "record.word"]}}, {"text": "a", "word": " "}, True),
        ({"len_gte": {"record.open": 2}}, {"open": {"a": 1, "b": None}}, True),
        ({"gt": {"record.n": "record.list.*"}}, {"n": 1, "list": [2, 3]}, False),
        ({"equals": {"record.at": NOON}}, {"at": "2026-03-09T12:00:00"}, True),
        ({"in": {"record.text": "record.moments.*"}}, {"text": NOON, "moments": [THE_SAME]}, True),
        (
            {"in": {"record.text": ["2026-03-02", "record.day"]}},
            {"text": "2026-03-02T00:00:00Z", "day": "2030-01-01"},
            False,
        ),
        ({"gt": {"record.n": {"path": "record.m", "times": 10}}}, {"n": 1, "m": 1e308}, True),
        ({"gt": {"record.n": 5}}, {"n": Decimal("sNaN")}, True),
        ({"present": ["answer.part.a"]}, {}, False),
        ({"in": {"record.text": ["x", "record.at"]}}, {"text": NOON, "at": THE_SAME}, True),
        (
            {"equals": {"record.text": {"path": "record.word", "plus_days": 1}}},
            {"text": THE_SAME, "word": "2026-03-01T12:00:00Z"},
            True,
        ),
    ],
)
def test_whether_a_hold_rule_fires(empty, when, record, fires):
    decision = empty.contract(holding_on(when, object_of(part=PAIR), **FACTS)).gate.decide({"ok": True} | record, {})
    assert decision.rule == ("doubt" if fires else "fine")


@pytest.mark.parametrize(
    "when",
    [
        {},
        {"gt": {"record.n": "record.nope"}},
        {"gt": {"record.n": {"path": 3}}},
        {"gt": {"record.n": {"path": "recrod.m"}}},
        {"gt": {"record.n": {"path": "record.m", "sum": "record.list.*"}}},
        {"gt": {"record.n": {"sum": "record.m"}}},
        {"gt": {"record.n": {"path": "record.m", "plus_days": 1}}},
        {"gt": {"record.day": {"path": "record.at", "plus_days": 1, "times": 2}}},
        {"gt": {"record.day": {"path": "record.at", "plus_days": 1.5}}},
        {"gt": {"record.n": {"path": "record.text", "times": 2}}},
        {"gt": {"record.n": "record.day"}},
        {"gt": {"record.n.*": 1}},
        {"gt": {"record.n.0": 1}},
        {"in": {"record.n": "record.m"}},
        {"mentions_any": {"record.text": ["record.n"]}},
        {"len_gte": {"record.list": "record.text"}},
        {"matches": {"record.text": r"a\u200bb"}},
        {"grounded": ["answer.n"]},
    ],
    ids=str,
)
def test_a_rule_that_could_not_mean_what_it_says_is_refused(empty, when):
    with pytest.raises(ForemanError, match=r"own\.yaml:\d+"):
        empty.contract(holding_on(when, **FACTS))


@pytest.mark.parametrize(
    "path", ["$.v[?(@.kind > 1)]", "$.v[?(@.count == 'a')]", "$.v[?(@.price == '1')]", "$..v..kind", "$..knid"]
)
def test_a_filter_that_could_not_mean_what_it_says_is_refused(shop, path):
    items = list_of(object_of(kind=TEXT, count=NUMBER, price=DECIMAL))
    give(shop, object_of(v=items), {"v": []}, expect={"absent": [path]}).refuses("flag.yaml:")

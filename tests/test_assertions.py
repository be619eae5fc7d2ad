import random

import pytest

from foreman.checks.operators import OPERATORS
from foreman.checks.parsing import parse_checks
from foreman.checks.path_parsing import parse_path
from foreman.checks.path_types import CheckError
from foreman.files.document import Document
from foreman.schemas.schema import Schema

TEXT = {"type": "string"}
STEP = {"type": "object", "properties": {"title": TEXT, "done": {"type": "boolean"}, "kind": {"enum": ["fit", "test"]}}}
FIELDS = {
    "status": {"enum": ["deferred", "waived"]},
    "ok": {"type": "boolean"},
    "n": {"type": "number"},
    "any": {},
    "due": TEXT,
    "days open": {"type": "integer"},
    "v1.2": TEXT,
    "prose": TEXT | {"x-prose": True},
    "left_out": TEXT,
    "no_list": {"type": "array"},
    "blank": TEXT,
    "tags": {"type": "array", "items": TEXT},
    "steps": {"type": "array", "items": STEP},
    "none": {"type": "array", "items": STEP},
    "part": STEP,
}
SITE = Document("test", None).root / "expect"
SCHEMA = Schema({"type": "object", "properties": FIELDS}, SITE.document.root)
ANSWER = {
    "status": "deferred",
    "ok": True,
    "n": 1.0,
    "any": 1,
    "due": "2026-08-19T12:00:00+02:00",
    "days open": 7,
    "v1.2": "x",
    "prose": "The Jack is unsafe",
    "blank": " ",
    "tags": ["red", "blue"],
    "steps": [{"title": "Fit pads", "done": True, "kind": "fit"}, {"title": "Ride", "done": False}],
    "none": [],
    "part": {"title": None},
}
CASES = [
    ("is_true", "ok", None, True),
    ("is_true", "any", None, False),
    ("is_true", "$.steps[*].done", None, False),
    ("is_true", "$.steps[?(@.kind=='fit')].done", None, True),
    ("is_true", "$.none[*].done", None, False),
    ("is_false", "steps.1.done", None, True),
    ("is_false", "part.done", None, False),
    ("present", "prose", None, True),
    ("present", "blank", None, False),
    ("present", "$.steps[*].kind", None, False),
    *(("absent", path, None, True) for path in ("left_out", "blank", "none", "part", "steps.5", "$.none[*]")),
    ("absent", "n", None, False),
    ("absent", "$.steps[?(!@.kind)]", None, False),
    ("is_true", "$.steps[?(@.kind)].done", None, True),
    ("equals", "n", 1, True),
    ("equals", "any", True, False),
    ("equals", "left_out", None, True),
    ("equals", "days open", 7, True),
    ("equals", "v1.2", "x", True),
    ("equals", "$.steps.`len`", 2, True),
    ("equals", "steps.-1", {"title": "Ride", "done": False}, True),
    ("not_equals", "left_out", "a", True),
    ("not_equals", "steps.5.title", "a", False),
    ("in", "status", ["deferred"], True),
    ("in", "$..kind", ["fit", None], True),
    ("not_in", "status", ["deferred"], False),
    ("not_in", "$.none[*].kind", ["fit"], False),
    ("contains", "tags", "red", True),
    ("contains", "tags", "re", False),
    ("contains", "no_list", "a", False),
    ("not_contains", "tags", "red", False),
    ("not_contains", "no_list", "a", True),
    ("mentions_any", "prose", ["stand", "JACK"], True),
    ("mentions_any", "steps", ["title"], False),
    ("mentions_all", "steps", ["pads", "ride"], True),
    ("mentions_all", "left_out", ["a"], False),
    ("mentions_none", "prose", ["safe"], False),
    ("mentions_none", "left_out", ["null"], True),
    ("gt", "n", 1, False),
    ("gt", "due", "2026-08-19", True),
    ("gte", "n", 1, True),
    ("lt", "due", "2026-08-19T11:00:00Z", True),
    ("lt", "blank", "2026-08-19", False),
    ("lte", "left_out", "2026-08-19", False),
    ("len_gte", "tags", 2, True),
    ("len_lte", "tags", 1, False),
    ("len_lte", "left_out", 9, False),
    ("min_words", "prose", 5, False),
    ("max_words", "prose", 4, True),
    ("max_words", "left_out", 4, False),
    ("matches", "prose", r"jack\s+IS", True),
    ("matches", "prose", "^jack", False),
    ("matches", "left_out", ".*", False),
]


def parse(block):
    problems = []
    checks = parse_checks(block, SITE, lambda text: parse_path(text, SCHEMA.shape), problems)
    return checks, " ".join(problem.message for problem in problems)


@pytest.mark.parametrize(("op", "path", "operand", "holds"), CASES)
def test_operators(op, path, operand, holds):
    (check,), _ = parse({op: path if OPERATORS[op].takes == "nothing" else {path: operand}})
    assert check.apply(SCHEMA.null_forms(ANSWER).nulls_filled).ok is holds


def test_every_operator_has_a_case():
    assert {case[0] for case in CASES} == set(OPERATORS) - {"grounded"}  # which reads a conversation: see test_steps.py


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        ({"is_ture": "ok"}, "Did you mean 'is_true'?"),
        ({"is_true": "okk"}, "Did you mean 'ok'?"),
        ({"is_true": "status"}, "does not apply"),
        ({"is_true": []}, "is empty"),
        ({"is_true": {"ok": True}}, "takes a path or a list"),
        ({"equals": ["ok"]}, "takes {path: value}"),
        ({"equals": {"ok": "true"}}, "wrong type"),
        ({"equals": {"n": True}}, "wrong type"),
        ({"equals": {"$": {"ok": True}}}, "whole answer"),
        ({"equals": {"prose": "x"}}, "x-prose"),
        ({"not_in": {"$.prose": ["x"]}}, "x-prose"),
        ({"not_in": {"status": ["waved"]}}, "Did you mean 'waived'?"),
        ({"not_in": {"status": "waived"}}, "Write [waived]"),
        ({"not_in": {"status": []}}, "list is empty"),
        ({"not_in": {"tags": ["red"]}}, "use `contains` or `not_contains`"),
        ({"not_equals": {"part": {"kind": "fitt"}}}, "Did you mean 'fit'?"),
        ({"not_contains": {"prose": "x"}}, "use `mentions_any`"),
        ({"mentions_none": {"status": ["waved"]}}, "no value of this field mentions"),
        ({"mentions_any": {"prose": [""]}}, "not text to look for"),
        ({"gt": {"n": "soon"}}, "neither a number nor an ISO date"),
        ({"gt": {"due": 3}}, "cannot be compared"),
        ({"len_gte": {"tags": -1}}, "whole number"),
        ({"matches": {"prose": "("}}, "not a regular expression"),
        ({"absent": "steps.0.titel"}, "Did you mean 'title'?"),
        ({"absent": "steps.title"}, "Pick an item by number"),
        ({"absent": "steps[0].title"}, "Write `steps.0.title`"),
        ({"absent": "$.steps[*].titel"}, "Did you mean 'title'?"),
        ({"absent": "$..titel"}, "Did you mean 'title'?"),
        ({"absent": "$.steps[?(@.knd=='fit')]"}, "Did you mean 'kind'?"),
        ({"absent": "$.steps[?(@.done==true || @.kind=='fitt')]"}, "Did you mean 'fit'?"),
        ({"absent": "$.steps[?(@.title =~ '(a+)+$')]"}, "Use the `matches` operator"),
        ({"absent": "$.steps[?(@.done)]"}, "Write `== true`"),
        ({"absent": "$.steps[?(@.title > $.n)]"}, "compares text with a number"),
        ({"absent": "$.n + $.n"}, "not supported"),
        ({"absent": "$.steps["}, "not valid JSONPath"),
    ],
)
def test_an_assertion_that_makes_no_sense_is_refused_at_load(block, expected):
    checks, message = parse(block)
    assert not checks
    assert expected in message


def test_property_a_path_is_refused_or_can_be_applied():
    rng = random.Random(4)
    pieces = [".steps", ".any", ".tags", ".title", "[*]", "[0]", "[1:]", "[::0]", "..", ".*", "[?(@.done)]", "[?(@>1)]"]
    pieces += [".`len`", "[", "'", "-1", ".", "$", "|", "[?(!@.kind)]", ".`parent`", "[?(@.title==$.due)]"]
    applied = 0
    for _ in range(800):
        text = rng.choice(["$", "$", "steps"]) + "".join(rng.choices(pieces, k=rng.randint(0, 4)))
        try:
            parse_path(text, SCHEMA.shape)
        except CheckError:
            continue
        (present, absent), _ = parse({"present": text, "absent": text})
        assert not (present.apply(ANSWER).ok and absent.apply(ANSWER).ok)
        applied += 1
    assert applied > 100

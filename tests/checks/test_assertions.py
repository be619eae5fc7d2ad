import random

import pytest

from foreman.checks.operators import OPERATORS
from foreman.checks.path_parsing import parse_path
from foreman.checks.path_types import CheckError
from tests.helpers.assertions import ANSWER, CASES, SCHEMA, parse


@pytest.mark.parametrize(("op", "path", "operand", "holds"), CASES)
def test_operators(op, path, operand, holds):
    (check,), _ = parse({op: path if OPERATORS[op].takes == "nothing" else {path: operand}})
    assert check.apply(SCHEMA.null_forms(ANSWER).nulls_filled).ok is holds


def test_every_operator_has_a_case():
    tested_elsewhere = {"grounded", "like"}  # they read a conversation, and a label
    assert {case[0] for case in CASES} == set(OPERATORS) - tested_elsewhere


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

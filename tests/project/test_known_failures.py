"""A known failure excuses what it lists, and no more."""

import pytest

from tests.helpers.given import TEXT, give, object_of, status
from tests.helpers.shop import FLAG, HOLD, SCENARIO

MISS = HOLD | {"hold_machine": False}


@pytest.mark.parametrize(
    ("note", "known", "expected"),
    [
        ("one two three", {"fails": ["note"]}, "known"),
        ("one two refund", {"fails": ["note"]}, "fail"),
        ("one two refund", {"fails": ["max_words:note", "mentions_none:note"]}, "known"),
        ("refund", {"fails": ["max_words:note"]}, "fail"),
        ("one", {"fails": ["note"]}, "fail"),
        ("one", {"fails": ["note"], "flaky": True}, "pass"),
        ("refund", {"fails": ["max_words:note", "mentions_none:note"], "flaky": True}, "known"),
        ("one two refund", {"fails": ["max_words:note"], "flaky": True}, "fail"),
    ],
)
def test_a_bare_path_excuses_one_check(shop, note, known, expected):
    expect = {"max_words": {"note": 2}, "mentions_none": {"note": ["refund"]}}
    give(shop, object_of(note=TEXT), {"note": note}, expect=expect, known_failure={"given": {"because": "b"} | known})
    assert status(shop) == expected


def sampled(shop, passes, more=""):
    shop.write(FLAG, SCENARIO + f"samples: 10\nknown_failure: {{mock: {{because: b, fails: [hold_machine]{more}}}}}")
    shop.server.answers(*[HOLD] * passes, MISS)
    return shop("record", "--all", "--json", "--jobs", "1")


@pytest.mark.parametrize(("passes", "expected"), [(8, "known"), (7, "fail"), (0, "fail")])
def test_at_least_so_many_samples_must_still_pass(shop, passes, expected):
    assert sampled(shop, passes, ", at_least: 8").result["status"] == expected


def test_what_could_never_be_met_is_refused(shop):
    assert "of only 10" in sampled(shop, 8, ", at_least: 11").err
    shop.edit(FLAG, "[hold_machine], at_least: 11", "[is_false:hold_machine]")
    shop.refuses("Did you mean 'is_true:hold_machine'?")


@pytest.mark.parametrize(("passes", "code"), [(0, 1), (8, 0), (9, 0)])
def test_a_known_result_that_got_worse_is_a_regression(shop, passes, code):
    sampled(shop, 8)
    for command in ("init", "add .", "commit -m first"):
        shop.git(*command.split())
    assert sampled(shop, passes).result["status"] == "known"
    assert shop("diff", "--base", "HEAD", "--fail-on", "regression").code == code

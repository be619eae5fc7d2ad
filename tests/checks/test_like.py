"""`like` and `x-compare`."""

import copy
import random
from collections import Counter
from itertools import permutations

import pytest

from foreman.checks.like.matching import match
from tests.helpers import receipts
from tests.helpers.receipts import CONTRACT, CONTRACT_FILE, FILE, furnish_receipts
from tests.helpers.shop import FLAG


@pytest.mark.parametrize(
    ("compare", "label", "answer", "is_alike"),
    [
        ("loose", "Müller & Söhne, GmbH", "MÜLLER  SÖHNE GMBH.", True),
        ("loose", "Müller", "Muller", False),
        ("loose", "€", "$", False),
        ("loose", "दिन", "दान", False),
        ({"similar": 0.7}, "abcdefghij", "A-bcdefg", True),
        ({"similar": 0.7}, "abcdefghij", "abcdef", False),
        ({"within": 0.01}, 1.01, 1.02, True),
        ({"within": 0.01}, 1.01, 1.0201, False),
        ({"within_percent": 10}, -100, -110, True),
        ({"within_percent": 10}, 100, 111, False),
        ("unordered", [1, 2, 2], [2, 1, 2.0], True),
        ("unordered", [1, 2, 2], [2, 1, 1], False),
        (None, [1, 2], [2, 1], False),
        (None, [], None, False),
        (None, "a", "A", False),
        (None, 1, True, False),
    ],
)
def test_what_is_alike_in_a_scenario(empty, compare, label, answer, is_alike):
    furnish_receipts(empty)
    field = {"type": ["string", "number", "array", "boolean", "null"], "items": {"type": "number"}}
    tolerances = {"x-compare": {"v": compare}} if compare else {}
    empty.write(CONTRACT_FILE, {"description": "d", "properties": {"v": field}, **tolerances})
    empty.write(FILE, {"why": "w", "input": "i", "answer": {"v": answer}, "expect": {"like": {"v": label}}})
    assert empty("run", "--json").verdict == ("pass" if is_alike else "fail", None)


def test_a_label_may_be_a_fact_and_a_failure_names_its_fields(empty):
    furnish_receipts(empty)
    empty.write(CONTRACT_FILE, CONTRACT | {"x-record": {"properties": {"shop": {"type": "string"}}}})
    answer = {"merchant": {"name": "acme"}, "total": 2, "items": []}
    like = {"merchant.name": "record.shop", "$": {"total": 1, "items": [{"name": "Tea"}]}}
    empty.write(FILE, {"why": "w", "input": {"shop": "ACME."}, "answer": answer, "expect": {"like": like}})
    first, second = empty("run", "--json").result["samples"][0]["checks"]
    assert (first["ok"], second["detail"]) == (
        True,
        'is unlike its label: total is 2, not 1; items lacks {"name": "Tea"}',
    )


@pytest.mark.parametrize(
    ("compare", "words"),
    [
        ({"totl": {"within": 1}}, "Did you mean 'total'"),
        ({"merchant.name": {"within": 1}}, "`within` is for a number, but this field is text"),
        ({"total": "loose"}, "`loose` is for text"),
        ({"date": "loose"}, "that a date depends on"),
        ({"total": "unordered"}, "`unordered` is for a list"),
        ({"currency": {"similar": 0.5}}, "fixed values"),
        ({"items.0.name": "loose"}, "with `*`"),
        ({"items.*.name": {"similar": 80}}, "similar"),
        ({"items": "unorderd"}, "unordered"),
    ],
)
def test_an_x_compare_that_is_refused_with_its_line(empty, compare, words):
    empty.write("foreman.toml", "")
    empty.write(CONTRACT_FILE, CONTRACT | {"x-compare": compare})
    assert empty.refuses(words).err.partition(f"{CONTRACT_FILE}:")[2][0].isdigit()


def test_the_gate_refuses_like(shop):
    shop.edit("contracts/job.yaml", "equals: {answer.status", "like: {answer.status")
    shop.refuses("use `equals`")


@pytest.mark.parametrize("prompt_format", [1, 2, 3])
def test_x_compare_stales_nothing(shop, prompt_format):
    shop.edit("foreman.toml", "default_models", f"prompt_format = {prompt_format}\ndefault_models")
    shop.record()
    shop.append("contracts/job.yaml", "x-compare: {rationale: loose}\n")
    shop.edit(FLAG, "expect:\n", "expect:\n  like: {rationale: it wobbles}\n")
    assert shop("run", "--json").verdict == ("pass", None)


@pytest.fixture
def items(shop):
    """Nearness is not transitive here, so a greedy pairing would lose."""
    item = {"properties": {key: {"type": ["integer", "null"]} for key in "abc"} | {"d": {"items": {"type": "integer"}}}}
    compare = {"$": "unordered", "*.a": {"within": 1}, "*.d": "unordered"}
    return shop.contract({"description": "d", "type": "array", "items": item, "x-compare": compare}).answer_field


def some_items(rng, keys=4):
    def one():
        full = {key: rng.choice([0, 1, 2, None]) for key in "abc"} | {"d": rng.choices([0, 1], k=rng.randint(0, 2))}
        return {key: full[key] for key in rng.sample("abcd", keys)}

    return [one() for _ in range(rng.randint(0, 4))]


def figures(found):
    return Counter([(found.field.name, found.outcome)]) + sum(map(figures, found.parts), Counter())


def test_the_pairing_is_the_best_of_all(items):
    def worth(matches):
        return sum(each.ok for each in matches), sum(each.right_leaves for each in matches)

    rng = random.Random(3)
    for _ in range(400):
        labels, answers = some_items(rng, rng.randint(1, 4)), some_items(rng)
        ways = permutations([*answers, *[None] * len(labels)], len(labels))
        pairings = ([match(items.item, *pair) for pair in zip(labels, way, strict=True) if pair[1]] for way in ways)
        assert worth(match(items, labels, answers).parts) == max(map(worth, pairings))


def test_the_order_of_items_changes_no_figure(items):
    def shuffled(side):
        return [each | ({"d": each["d"][::-1]} if "d" in each else {}) for each in rng.sample(side, len(side))]

    rng = random.Random(4)
    for _ in range(600):
        labels, answers = some_items(rng, rng.randint(1, 4)), some_items(rng)
        assert figures(match(items, labels, answers)) == figures(match(items, shuffled(labels), shuffled(answers)))


def test_a_label_against_itself_is_perfect(empty):
    rows = list(receipts.rows(random.Random(5), 200))
    furnish_receipts(empty).rows(row | {"answer": copy.deepcopy(row["truth"])} for row in rows)
    result = empty("run", "--json").result
    scores = {each[key] for each in result["metrics"]["fields"].values() for key in ("accuracy", "precision", "recall")}
    assert (result["status"], scores) == ("pass", {1})

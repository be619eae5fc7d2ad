"""`foreman compare`."""

import random

import pytest

from foreman.metrics.confidence import paired_interval
from tests.helpers.claims import CONTRACT, CONTRACT_FILE, FILE, SCENARIO, as_told, furnish_claims, row
from tests.helpers.simulations import verdict_at_the_margin

PRICES = {"now": 10, "best": 8, "same": 2, "poor": 0.1, "odd": 1, "unpriced": None}


@pytest.fixture
def claims(empty):
    def table(name, price):
        keys = f'[models.{name}]\nprovider = "openai"\nmodel = "{name}"\nbase_url = "{empty.server.url}/v1"\n'
        return keys + (f"price = {{input = {price}, output = 0}}\n" if price else "")

    furnish_claims(empty).write("foreman.toml", "".join(table(*each) for each in PRICES.items()))
    texts = ["trips now same poor odd unpriced"] * 10 + ["trips poor"] * 20 + ["trips odd"] * 3 + ["easy"] * 7
    empty.rows(row(f"{index} {text}", 0, True) for index, text in enumerate(texts))
    empty.scenario(require={"pass_rate": 0.5})
    empty.server.sends(as_told)
    return empty


def compare(shop, *models, margin="0.15"):
    options = [word for name in models for word in ("--model", name)]
    shop("record", "--no-report", *options)
    return shop("compare", "claim/all", *options, "--margin", margin, "--json").json


def test_each_verdict_and_the_cheapest_that_will_do(claims):
    found = compare(claims, "now", "best", "same", "poor", "odd")
    assert [each["verdict"] for each in found["models"]] == [None, "better", "no-worse", "worse", "unsure"]
    assert (found["baseline"], found["cheapest"], found["models"][2]["cost_per_1000_usd"]) == ("now", "same", 0.2)
    odd = found["models"][-1]
    assert (odd["difference"], odd["interval"]) == (-3 / 40, list(paired_interval(0, 3, 40, 0.05 / 4)))
    assert 40 < odd["rows_needed"] < 200
    assert "cheapest such candidate, at $0.2000 for 1,000 rows against $1.00" in claims.read("reports/compare.html")


def test_an_unknown_cost_is_never_the_cheapest_and_a_failing_dataset_is_told(claims):
    claims.edit(FILE, "0.5", "0.9")
    found = compare(claims, "now", "unpriced")
    assert (found["cheapest"], found["models"][1]["verdict"]) == (None, "no-worse")
    assert ("give the model a `price`" in found["summary"], "does not meet" in found["summary"]) == (True, True)


def test_copies_of_a_row_settle_nothing(claims):
    claims.rows([row("easy", 0, True)] * 500)
    found = compare(claims, "now", "same", margin="0.02")
    assert (found["cheapest"], "1 row cannot tell" in found["summary"], found["models"][1]["rows_needed"]) == (
        None,
        True,
        190,
    )


def test_rows_without_a_label_settle_nothing(claims):
    unlabelled = (row(index, 0, True, label=None) for index in range(60))
    claims.rows([*(row(f"{index} trips poor", 0, True) for index in range(3)), *unlabelled])
    claims.scenario(expect={"equals": {"pay": {"column": "label", "optional": True}}, "gte": {"confidence": 0}})
    found = compare(claims, "now", "poor")
    assert (found["rows"], found["cheapest"], [each["pass_rate"] for each in found["models"]]) == (3, None, [1, 0])


def test_rows_that_differ_only_in_a_hidden_fact_share_an_answer_and_count_once(claims):
    record = {"type": "object", "properties": CONTRACT["x-record"]["properties"] | {"ref": {"x-hidden": True}}}
    claims.write(CONTRACT_FILE, CONTRACT | {"x-record": record})
    claims.rows(row("easy", 0, True, ref=index) for index in range(200))
    claims.scenario(input=SCENARIO["input"] | {"ref": {"column": "ref"}}, require={"release_error": 0.02})
    assert compare(claims, "now", "same")["rows"] == 1
    result = claims("run", "--json", "--model", "now").result
    assert (result["status"], result["metrics"]["release_error"]["released"]) == ("fail", 1)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--model now", "two or more different"),
        ("--model now --model now", "two or more different"),
        ("--model now --model same --margin 2", "such as 0.02"),
        ("--model now --model same", "Run: foreman record claim/all --model now"),
    ],
)
def test_what_is_refused(claims, options, words):
    claims.refuses(words, command=f"compare claim/all {options}")


@pytest.mark.parametrize(("rows", "fixed_share"), [(190, 0), (400, 0.01), (1000, 0.1)])
def test_a_model_that_is_worse_by_the_margin_is_seldom_called_no_worse(rows, fixed_share):
    rng = random.Random(rows)
    verdicts = [verdict_at_the_margin(rng, rows, 0.02, fixed_share) for _ in range(1000)]
    assert sum(each in ("no-worse", "better") for each in verdicts) <= 0.05 * 1000

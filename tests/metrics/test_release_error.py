"""`release_error`, and the budgets."""

import pytest
from scipy import stats

from tests.helpers import replies
from tests.helpers.claims import CONTRACT, CONTRACT_FILE, FILE, GIVEN, as_told, furnish_claims, row

RIGHT = [row(index, 0.9, True) for index in range(149)]


@pytest.fixture
def claims(empty):
    return furnish_claims(empty)


def error_of(shop):
    return shop("run", "--json").result["metrics"]["release_error"]


def test_it_counts_the_released_rows_that_fail_and_each_identity_once(claims):
    claims.rows([*RIGHT[:9], RIGHT[0], RIGHT[1] | {"label": False}, row("a", 0.9, False), row("held", 0.1, False)])
    upper = pytest.approx(stats.beta.ppf(0.95, 3, 8))
    assert error_of(claims) == {"rows": 11, "released": 10, "wrong": 2, "rate": 0.2, "upper": upper}
    page = claims.read("reports/claim/all/given.html")
    assert ("at most 50.7% of what the Gate releases is wrong" in page, "not measured" in page) == (True, True)


@pytest.mark.parametrize(
    ("rows", "status", "words"),
    [
        ([*RIGHT, row("held", 0.1, False)], "pass", "Every requirement is met"),
        (RIGHT[:148], "fail", "about 149 rows"),
        (RIGHT[:1] * 200, "fail", "Of 1 released"),
        ([row(index, 0.1, True) for index in range(200)], "fail", "could be 1,"),
    ],
)
def test_require_holds_the_upper_bound(claims, rows, status, words):
    claims.rows(rows)
    claims.scenario(**GIVEN, require={"release_error": 0.02})
    result = claims("run", "--json").result
    assert (result["status"], words in result["summary"]) == (status, True), result["summary"]


def test_a_row_with_no_label_is_no_evidence(claims):
    claims.rows([RIGHT[0], *(each | {"label": ""} for each in RIGHT[1:])])
    claims.scenario(**GIVEN, expect={"equals": {"pay": {"column": "label", "optional": True}}, "gt": {"confidence": 0}})
    assert error_of(claims)["released"] == 1


@pytest.mark.parametrize("gate", ["release", {"column": "gate"}])
def test_a_dataset_that_checks_nothing_has_no_bound(claims, gate):
    claims.rows(each | {"gate": "release"} for each in RIGHT)
    claims.scenario(**GIVEN, expect=None, gate=gate)
    assert (error_of(claims)["rate"], error_of(claims)["upper"]) == (None, 1)
    claims.append(FILE, "require: {release_error: 0.5}\n")
    claims.refuses("no check could fail")


def test_a_wrong_sample_counts_though_its_row_passes(claims):
    claims.rows(RIGHT[:1])
    claims.scenario(samples=2, min_pass=1)
    result = claims.record({"pay": True, "confidence": 0.9}, {"pay": False, "confidence": 0.9}).result
    assert (result["status"], result["metrics"]["release_error"]["wrong"]) == ("pass", 1)


def test_diff_gives_both_bounds_and_a_higher_maximum_is_weaker(claims):
    claims.rows(RIGHT)
    claims.scenario(**GIVEN, require={"release_error": 0.02})
    claims.commit()
    claims.rows([row(0, 0.9, False), *RIGHT[1:]])
    claims.edit(FILE, "0.02", "0.04")
    output = claims("diff", "--base", "HEAD")
    assert "Release error: at most 2% (0 of 149) → at most 3.15% (1 of 149)" in output.out
    assert "WEAKER   scenarios/claim/all.yaml: The threshold release_error was 0.02" in output.out


@pytest.fixture
def asked(claims):
    claims.rows(RIGHT[:3])
    claims.scenario(require={"pass_rate": 1, "cost_per_1000_usd": 0.072, "latency_p95_s": 60})
    claims.server.sends(as_told)
    return claims


def test_an_unknown_cost_meets_no_budget_and_a_price_stales_nothing(asked):
    result = asked.record().result
    assert (result["status"], "takes a `price`" in result["summary"]) == ("fail", True)
    asked.settings("price = {input = 0.4, output = 1.6}")
    result = asked("run", "--json").result
    assert (result["status"], result["metrics"]["cost_per_1000_usd"], result["cost_usd"]) == ("pass", 0.072, 0.000216)
    asked.commit()
    asked.settings("price = {input = 0.5, output = 1.6}")
    assert "cost_per_1000_usd is 0.082, and must be at most 0.072" in asked("run").out
    asked.settings("price = {input = 0.3, output = 1.6}")
    assert asked("diff", "--base", "HEAD", "--fail-on", "weaker").code == 1


@pytest.mark.parametrize(
    ("counts", "cost"), [((), None), ((0, 0, 0), None), ((100, 20, 120), 0.072), ((100, 20, 1100), 1.64)]
)
def test_a_reply_costs_all_the_tokens_that_it_counts(asked, counts, cost):
    usage = dict(zip(("prompt_tokens", "completion_tokens", "total_tokens"), counts, strict=False))
    asked.settings("price = {input = 0.4, output = 1.6}")
    asked.server.sends(replies.chat({"pay": True, "confidence": 1}) | {"usage": usage})
    assert asked.record().result["metrics"]["cost_per_1000_usd"] == cost


def test_a_function_that_is_not_seen_to_ask_a_model_meets_no_budget(asked):
    asked.write("desk.py", b"def decide(text, flag):\n    return {'pay': True, 'confidence': 1}\n")
    asked.write(CONTRACT_FILE, CONTRACT | {"x-call": "desk:decide"})
    asked.append(FILE, "needs_model: false\n")
    metrics = asked.record().result["metrics"]
    assert (metrics["pass_rate"], metrics["cost_per_1000_usd"], metrics["latency_p95_s"]) == (1, None, None)


def test_the_latency_is_that_of_the_slow_rows(asked):
    asked.settings("price = {input = 0, output = 0}")
    asked.record()
    name = "cassettes/claim/all/mock.jsonl"
    before, key, after = asked.read(name).rpartition('"latency_s":')
    asked.write(name, f"{before}{key}61,{after.partition(',')[2]}".encode())
    result = asked("run", "--json").result
    assert (result["status"], result["metrics"]["latency_p95_s"]) == ("fail", 61)


@pytest.mark.parametrize("price", ["0.4", "{input = 0.4}", "{input = -1, output = 1}", "{in = 1, out = 1}"])
def test_a_price_that_is_refused(claims, price):
    claims.settings(f"price = {price}")
    claims.refuses("foreman.toml:")

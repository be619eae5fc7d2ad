"""`foreman calibrate`."""

import random

import pytest
import yaml
from scipy import stats

from foreman.project.project import Project
from foreman.run.selection import Selection, select_scenarios
from foreman.shipping.movable_check import find_movable_check
from tests.helpers.claims import CALIBRATE, CONTRACT, CONTRACT_FILE, GIVEN, furnish_claims, row, rows
from tests.helpers.simulations import calibrated

UNFLAGGED = {"is_false": ["record.flag"]}


def rule(**checks):
    return {"because": "b", "when": checks}


@pytest.fixture
def claims(empty):
    furnish_claims(empty).rows(rows(random.Random(0), 600))
    return empty


def calibrate(shop, most="0.08"):
    return shop(*CALIBRATE, "--max-error", most, "--json")


@pytest.mark.parametrize(
    "gate",
    [
        CONTRACT["x-gate"],
        {"release": {"sure": rule(**UNFLAGGED, gt={"answer.confidence": 0.5})}},
        {"hold": {"sure": rule(lt={"answer.confidence": 0.5})}, "release": {"any": rule(**UNFLAGGED)}},
        {"hold": {"sure": rule(lte={"answer.confidence": 0.5})}, "release": {"any": rule(**UNFLAGGED)}},
        {
            "hold": {"odd": rule(gt={"answer.confidence": 0.8}, lt={"answer.confidence": 0.85})},
            "release": CONTRACT["x-gate"]["release"] | {"low": rule(**UNFLAGGED, lt={"answer.confidence": 0.02})},
        },
    ],
)
def test_the_line_that_it_prints_gives_the_figures_that_it_promised(claims, gate):
    claims.write(CONTRACT_FILE, CONTRACT | {"x-gate": gate})
    before, found = claims.files(), calibrate(claims, "0.15").json
    assert claims.files().items() - before.items() == {
        ("reports/calibrate.html", claims.files()["reports/calibrate.html"])
    }
    safe = [each for each in found["curve"] if stats.binom.cdf(each["wrong"], each["released"], 0.15) <= 0.05 / 20]
    assert (len(found["curve"]) <= 20, found["bound"]) == (True, min(each["bound"] for each in safe))
    lines, line = claims.read(CONTRACT_FILE).split("\n"), found["change"]["line"] - 1
    for point in (found, *found["curve"][::9]):
        edited = lines[line].replace("0.5", str(point["bound"]))
        claims.write(CONTRACT_FILE, "\n".join([*lines[:line], edited, *lines[line + 1 :]]))
        error = claims("run", "--json", "--no-report").result["metrics"]["release_error"]
        assert (error["released"], error["wrong"]) == (point["released"], point["wrong"])


def test_where_todays_bound_releases_the_same_rows_there_is_no_line_to_change(claims):
    claims.rows(row(index, 0.99, True) for index in range(200))
    output = calibrate(claims)
    assert (output.code, output.json["change"]) == (0, None)
    assert "Change nothing." in claims.read("reports/calibrate.html")


def test_an_upper_bound_is_looser_when_it_is_higher(claims):
    claims.rows(row(index, index / 1000, index < 500) for index in range(1000))
    claims.write(
        CONTRACT_FILE, CONTRACT | {"x-gate": {"release": {"sure": rule(**UNFLAGGED, lte={"answer.confidence": 0.1})}}}
    )
    assert calibrate(claims, "0.02").json["bound"] == 0.499


def test_an_expected_decision_is_judged_anew_at_each_bound(claims):
    claims.rows(row(index, index / 1000, True, gate="hold" if index < 200 else "release") for index in range(1000))
    claims.scenario(**GIVEN, expect=None, gate={"column": "gate"})
    found = calibrate(claims, "0.02").json
    assert (found["bound"], found["wrong"], found["curve"][0]["wrong"], found["cautions"]) == (0.2, 0, 200, [])
    assert "wrong_releases" in calibrate(claims, "0.15").json["cautions"][0]


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ([row(index, 0.9, True) for index in range(20)] * 50, "on 20 rows: it would take about 150 like them"),
        ([row(index, 0.9, index % 2 == 0) for index in range(20)], "it would take 149 released rows"),
        ([row(index, 0.9, True, flag=True) for index in range(20)], "no bound releases a row"),
    ],
)
def test_with_no_bound_it_says_what_it_would_take(claims, table, words):
    claims.rows(table)
    output = calibrate(claims, "0.02")
    assert (output.code, output.json["bound"], words in output.json["summary"]) == (1, None, True), output.json[
        "summary"
    ]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("answer.confidence", "answer.pay", "not a number"),
        ("answer.confidence", "confidence", "starts with `record.` or `answer.`"),
        ("sure", "shure", "Did you mean 'sure'"),
        ("0.08", "2", "such as 0.02"),
        ("0.08", "nan", "such as 0.02"),
    ],
)
def test_arguments_that_are_refused(claims, old, new, words):
    claims.refuses(words, command=" ".join([*CALIBRATE, "--max-error", "0.08"]).replace(old, new))


def test_projects_that_are_refused_leave_no_earlier_page(claims):
    command = " ".join([*CALIBRATE, "--max-error", "0.08"])
    assert "In the rule 'sure', change 0.5 to 0." in claims(*command.split()).out
    claims.scenario()
    claims.refuses("600 of 600 rows have no answer", "Run: foreman record claim/all", command=command)
    assert (claims.files("reports"), claims.server.requests) == ({}, [])
    claims.scenario(**GIVEN, expect=None, gate="release")
    claims.refuses("no check could fail", command=command)
    claims.write(CONTRACT_FILE, CONTRACT | {"x-gate": {"release": {"sure": rule(**UNFLAGGED)}}})
    claims.refuses("does not compare answer.confidence", command=command)


@pytest.mark.parametrize(
    "when",
    [
        "\n        gte: {answer.confidence: 0.9, record.amount: 0.9}  # as agreed",
        "\n        gte:\n          record.amount: 0.9\n          'answer.confidence': 0.9",
        " {gte: {record.amount: 0.9, answer.confidence: 9.0e-1}, lte: {record.amount: 5}}",
    ],
)
def test_the_line_keeps_all_else_that_stands_on_it(claims, when):
    record = {"type": "object", "properties": CONTRACT["x-record"]["properties"] | {"amount": {"type": "number"}}}
    rest = {key: value for key, value in CONTRACT.items() if key != "x-gate"} | {"x-record": record}
    text = f"{yaml.safe_dump(rest)}x-gate:\n  release:\n    sure:\n      because: b\n      when:{when}\n"
    claims.write(CONTRACT_FILE, text.encode())
    claims.rows(each | {"amount": index % 2} for index, each in enumerate(rows(random.Random(0), 1200)))
    claims.scenario(**GIVEN, input={"text": {"column": "text"}, "amount": {"column": "amount"}})
    found, lines = calibrate(claims, "0.15").json, text.split("\n")
    old = lines[found["change"]["line"] - 1]
    claims.write(CONTRACT_FILE, text.replace(old.strip(), found["change"]["text"]).encode())
    error = claims("run", "--json", "--no-report").result["metrics"]["release_error"]
    assert (error["released"], error["wrong"]) == (found["released"], found["wrong"])
    assert found["released"] > found["today"]["released"]


@pytest.fixture
def bound(claims):
    (scenario,) = select_scenarios(Project.find(claims.root), Selection())
    return find_movable_check(scenario, "sure", "answer.confidence")


def test_where_every_bound_is_just_unsafe_one_is_seldom_offered(bound):
    rng = random.Random(1)
    offered = [calibrated(rng, bound, 500, lambda _: 0.1001, 0.1) for _ in range(200)]
    assert sum(each is not None for each in offered) <= 0.05 * 200


def test_where_a_bound_is_safe_it_finds_one_near_it(bound):
    rng = random.Random(2)
    offered = [calibrated(rng, bound, 2000, lambda each: 0.5 * (each < 0.5), 0.05) for _ in range(10)]
    assert [each for each in offered if not 4 / 9 <= each < 0.54] == []

"""Labelled datasets: reading, metrics, the JSONL cassette and comparison."""

import random
import re

import pytest

LABELS = ["billing", "fraud", "other", "unused"]
CONTRACT = {"type": "object", "required": ["desk"], "properties": {"desk": {"enum": LABELS}}}
SCENARIO = "why: Tickets.\ndataset: rows.csv\ninput: {column: text}\nexpect: {equals: {desk: {column: label}}}\n"
ROWS = "text,label\nsay billing 1,billing\nsay fraud 2,fraud\nsay other 3,fraud\nsay other 4,other\n"
FILE, TABLE, CASSETTE = "scenarios/desk/rows.yaml", "scenarios/desk/rows.csv", "cassettes/desk/rows/mock.jsonl"


def as_told(request):
    return request.reply({"desk": re.search(r"say (\w+)", request.text)[1]})


@pytest.fixture
def desk(empty):
    empty.settings()
    empty.write("contracts/desk.yaml", CONTRACT)
    empty.write(FILE, SCENARIO)
    empty.write(TABLE, ROWS)
    empty.server.sends(as_told)
    return empty


@pytest.mark.parametrize(
    ("require", "status"),
    [
        ("", "fail"),
        ("{pass_rate: 0.75}", "pass"),
        ("{pass_rate: 0.76}", "fail"),
        ("{fields: {desk: {recall: {fraud: 0.6}}}}", "fail"),
    ],
)
def test_require_decides(desk, require, status):
    desk.append(FILE, f"require: {require}" if require else "")
    result = desk.record().result
    assert (result["status"], result["passed"], result["total"]) == (status, 3, 4)
    assert result["metrics"]["fields"]["desk"]["confusion"]["fraud"] == {"fraud": 1, "other": 1}


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + ROWS.replace("\n", "\r\n"),
        ROWS.replace(",", ";"),
        ROWS.replace(",", "\t"),
        "Tickets of March\n\n" + ROWS.replace("text,label", " Text , LABEL ").replace(",fraud", ", Fraud ") + ",\n\n",
        "text,label\n" + "".join(reversed(ROWS.splitlines(keepends=True)[1:])),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_result_and_stales_nothing(desk, saved):
    clean = desk.record().result["metrics"]
    desk.write(TABLE, saved.encode())
    assert desk("run", "--json").result["metrics"] == clean


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        (ROWS + "say other 5,\n", 6),
        (ROWS + "say other 5,frod\n", 6),
        (ROWS + "a,other,c\n", 6),
        ("text,label,label\na,other,fraud\n", 1),
    ],
)
def test_a_bad_row_has_its_line(desk, rows, line):
    desk.write(TABLE, rows)
    desk.refuses(f"rows.csv:{line}")


def test_a_threshold_on_a_label_with_no_rows_is_refused(desk):
    desk.append(FILE, "require: {fields: {desk: {recall: {unused: 0.5}}}}")
    desk.refuses("unused")


def test_a_new_row_is_an_error_until_its_one_call_is_made(desk):
    desk.append(FILE, "require: {pass_rate: 0.1}")
    desk.record()
    desk.append(TABLE, "say fraud 5,fraud\n")
    assert desk("run", "--json").verdict == ("error", "missing")
    assert (desk.record().verdict, len(desk.server.requests)) == (("pass", None), 5)


def test_shards_joined_with_cat_replay_as_one(desk):
    desk.write(TABLE, "text,label\n" + "".join(f"say fraud {n},fraud\n" for n in range(20)))
    parts = []
    for shard in ("1/2", "2/2"):
        desk("record", "--shard", shard)
        parts.append(desk.read(CASSETTE))
        (desk.root / CASSETTE).unlink()
    desk.write(CASSETTE, "".join(parts))
    assert (desk("run", "--json").verdict, len(desk.server.requests)) == (("pass", None), 20)


def test_a_line_cut_short_by_a_kill_loses_no_other(desk):
    desk.record()
    desk.write(CASSETTE, desk.read(CASSETTE)[:-40])
    assert (desk.record().result["passed"], len(desk.server.requests)) == (3, 5)


def test_a_wrong_release_fails_whatever_the_pass_rate(desk):
    gate = {"release": {"small": {"because": "Small.", "when": {"lt": {"record.amount": 10}}}}}
    record = {"type": "object", "properties": {"amount": {"type": "number"}, "code": {"type": "string"}}}
    desk.write("contracts/desk.yaml", CONTRACT | {"x-record": record, "x-gate": gate})
    desk.write(TABLE, "amount;code;said;hold\n9,5;00123;other;TRUE\n20;=1+1;other;true\n")
    columns = {"input": {name: {"column": name} for name in ("amount", "code")}, "answer": {"desk": {"column": "said"}}}
    desk.write(
        FILE, {"why": "w", "dataset": "rows.csv", **columns, "gate": {"column": "hold"}, "require": {"pass_rate": 0.1}}
    )
    result = desk("run", "--json").result
    assert (result["status"], result["model"], result["metrics"]["wrong_releases"]) == ("fail", "given", 1)
    assert "00123" in desk.read("reports/desk/rows/given.html")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(12))
def test_metrics_are_those_of_scikit_learn_and_statsmodels(desk, seed):
    from sklearn import metrics
    from statsmodels.stats.proportion import proportion_confint

    chance = random.Random(seed)
    size = chance.randint(1, 60)
    expected, got = (chance.choices(chance.sample(LABELS, chance.randint(1, 3)), k=size) for _ in range(2))
    desk.write(TABLE, "text,label,said\n" + "".join(f"t{n},{expected[n]},{got[n]}\n" for n in range(size)))
    desk.append(FILE, "answer: {desk: {column: said}}")
    result = desk("run", "--json", "--no-report").result
    field, labels = result["metrics"]["fields"]["desk"], sorted({*expected, *got})
    assert [field[name] for name in ("accuracy", "macro_f1", "weighted_f1", "mcc")] == pytest.approx(
        [
            metrics.accuracy_score(expected, got),
            *(metrics.f1_score(expected, got, average=average) for average in ("macro", "weighted")),
            metrics.matthews_corrcoef(expected, got),
        ],
        abs=1e-4,
    )
    for label, *scores in zip(labels, *metrics.precision_recall_fscore_support(expected, got), strict=True):
        assert [field["labels"][label][name] for name in ("precision", "recall", "f1", "support")] == pytest.approx(
            scores, abs=1e-4
        )
    assert result["metrics"]["interval"] == pytest.approx(
        proportion_confint(result["passed"], size, method="wilson"), abs=1e-3
    )


@pytest.mark.parametrize(("fixed", "broken"), [(0, 0), (1, 2), (0, 6), (3, 14), (9, 1)])
def test_two_commits_are_compared_by_mcnemars_exact_test(desk, fixed, broken):
    from statsmodels.stats.contingency_tables import mcnemar

    def table(*said):
        desk.write(TABLE, "text,label,said\n" + "".join(f"t{n},fraud,{each}\n" for n, each in enumerate(said)))

    desk.append(FILE, "answer: {desk: {column: said}}\nrequire: {pass_rate: 0.01}")
    table("fraud", *["other"] * fixed, *["fraud"] * broken)
    desk.git("init")
    desk.git("add", ".")
    desk.git("commit", "-m", "first")
    table("fraud", *["fraud"] * fixed, *["other"] * broken)
    output = desk("diff", "--base", "HEAD", "--json", "--fail-on", "regression")
    (rows,), p_value = output.json["datasets"], mcnemar([[1, broken], [fixed, 0]], exact=True).pvalue
    assert (rows["fixed"], rows["broken"], rows["p_value"]) == (fixed, broken, pytest.approx(p_value, abs=1e-6))
    assert output.code == (broken > fixed and p_value < 0.05)


def test_a_require_that_leaves_an_assertion_idle_is_warned_of_and_no_passing_row_fails(desk):
    desk.edit(FILE, "expect: {", "expect: {in: {desk: [unused]}, ")
    desk.append(FILE, "require: {fields: {desk: {accuracy: 0.5}}}")
    assert ("no `pass_rate`" in desk("check").text, desk.record().verdict) == (True, ("fail", None))

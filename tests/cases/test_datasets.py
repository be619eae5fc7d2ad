"""Labelled datasets: reading, metrics, the JSONL cassette and comparison."""

import csv
import json
import random
import re
import subprocess
import sys
import time

import pytest

from tests.helpers.desk import CASSETTE, CONTRACT, FILE, LABELS, ROWS, SCENARIO, TABLE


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
    ("rows", "expected"),
    [
        (ROWS + "say other 5,\n", ":6: in the column 'label', the label is empty"),
        (ROWS + "say other 5,frod\n", ":6: in the column 'label', it can never be \"frod\". Did you mean 'fraud'?"),
        (ROWS + "a,other,c\n", ":6: has 3 cells, where the header has 2. Put quotes"),
        (ROWS + "alone\n", ":6: in the column 'label', the label is empty"),
        (ROWS + '"open,other\n', ":6: has a quote that is not closed"),
        (f"```csv\n{ROWS}```\n", ":7: is inside a Markdown fence"),
        ("text,label,Label\na,other,fraud\n", ":1: has two columns called 'label'"),
        ("txt,label\na,other\n", ":1: has no column 'text'. Did you mean 'txt'?"),
        ("text,label\n", ": has no rows"),
        (b"PK\x03\x04", ": is a workbook"),
    ],
)
def test_a_bad_file_gets_the_line_and_the_cause(desk, rows, expected):
    desk.write(TABLE, rows)
    desk.refuses(f"rows.csv{expected}")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("rows.xlsx", b"PK\x03\x04", "Save the sheet as CSV"),
        ("rows.jsonl", '[\n{"text": "a", "label": "other"}\n]', "End its name in .json"),
        ("rows.jsonl", '{"text": "a", "label": "other"}\n{"text": "b"}', "rows.jsonl:2: has no column 'label'"),
        ("data.json", '[\n{"text": "a", "label": "other"},\n7]', "data.json:3: a row is an object"),
    ],
)
def test_a_bad_file_of_another_format_does_too(desk, name, content, expected):
    desk.write(f"scenarios/desk/{name}", content)
    desk.edit(FILE, "rows.csv", name)
    desk.refuses(expected)


def test_every_format_shares_one_recording(desk):
    clean, rows = desk.record().result["metrics"], list(csv.DictReader(ROWS.splitlines()))
    saved = {"a.tsv": ROWS.replace(",", "\t"), "a.jsonl": "\n".join(map(json.dumps, rows)), "a.json": json.dumps(rows)}
    for name, content in saved.items():
        path = desk.write(f"scenarios/desk/{name}", content)
        desk.write(FILE, SCENARIO.replace("rows.csv", name))
        assert desk("run", "--json").result["metrics"] == clean
        path.unlink()


def test_a_repeated_id_is_refused_and_equal_inputs_with_different_labels_are_reported(desk):
    desk.write(TABLE, "id,text,label\n1,same,fraud\n2,same,other\n")
    desk.append(FILE, "id_column: id")
    assert "rows.csv:3: has the same input as line 2, but a different label" in desk("check").text
    desk.append(TABLE, "1,else,fraud\n")
    desk.refuses("rows.csv:4: the id '1' is repeated: line 2 has it too")


@pytest.mark.parametrize(("name", "row"), [("rows.csv", "a,other\n"), ("rows.jsonl", "{}\n")])
def test_a_file_past_the_limit_is_refused_before_its_rows_are_read(desk, name, row):
    desk.write(f"scenarios/desk/{name}", ("text,label\n,nonsense\n" * (name == "rows.csv") + row * 500_001).encode())
    desk.edit(FILE, "rows.csv", name)
    desk.refuses("more rows than the limit of 500,000")


def with_cell(desk, schema, cell, delimiter):
    desk.write("contracts/desk.yaml", CONTRACT | {"x-record": {"type": "object", "properties": {"fact": schema}}})
    desk.write(TABLE, f'fact{delimiter}label\n"{cell}"{delimiter}other\n')
    desk.edit(FILE, "input: {column: text}", "input: {fact: {column: fact}}")
    desk.server.answers({"desk": "other"})


NUMBER, DATE = {"type": "number"}, {"type": "string", "format": "date"}


@pytest.mark.parametrize(
    ("schema", "cell", "delimiter", "sent"),
    [
        (NUMBER, "1.234,5", ";", "1234.5"),
        (NUMBER, "9,25", "\t", "9.25"),
        (NUMBER, "1,234.5", ",", "1234.5"),
        ({"type": "boolean"}, "TRUE", ",", "true"),
        ({"type": "string"}, "00123", ",", "00123"),
        ({"type": "string"}, "two\nlines", ",", "two\nlines"),
        *((DATE, day, ",", "2026-03-14") for day in ("14.03.2026", "3/14/2026", "14-Mar-2026", "March 14, 2026")),
    ],
)
def test_a_cell_takes_the_type_of_its_place(desk, schema, cell, delimiter, sent):
    with_cell(desk, schema, cell, delimiter)
    assert desk.record().code == 0
    assert desk.server.requests[0].body["messages"][-1]["content"] == f"## fact\n{sent}"


@pytest.mark.parametrize(
    ("schema", "cell", "delimiter", "readings"),
    [
        (DATE, "03/04/2026", ",", "2026-03-04 or 2026-04-03"),
        (NUMBER, "15,000", "\t", "15.000 or 15000"),
        (NUMBER, "15.000", ";", "15.000 or 15000"),
    ],
)
def test_an_ambiguous_cell_is_refused_with_its_readings(desk, schema, cell, delimiter, readings):
    with_cell(desk, schema, cell, delimiter)
    desk.refuses("rows.csv:2", f"could be {readings}")


def test_an_exported_cell_is_never_a_formula(desk):
    texts = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "plain, with a comma"]
    desk.write(TABLE, "text,label\n" + "".join(f'"{text}",other\n' for text in texts))
    desk.append(FILE, "answer: {desk: other}")
    desk("run")
    exported = csv.DictReader(desk.read("reports/desk/rows/given.csv").splitlines())
    assert [row["input"] for row in exported] == [*(f"'{text}" for text in texts[:-1]), texts[-1]]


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


APPLICATION = """\
import httpx2

client = httpx2.Client()


def sort(text):
    messages = [{{"role": "user", "content": text}}]
    reply = client.post("{url}/v1/chat/completions", json={{"model": "mock", "messages": messages}}).json()
    return {{"desk": reply["choices"][0]["message"]["content"].split('"')[3]}}
"""


@pytest.mark.parametrize("through_a_function", [False, True])
def test_killing_record_loses_no_row_that_it_reported(desk, through_a_function):
    chance, size = random.Random(1), 40
    desk.write(TABLE, "id,text,label\n" + "".join(f"r{n},say fraud {n},fraud\n" for n in range(size)))
    desk.append(FILE, "id_column: id")
    if through_a_function:
        desk.write("shop.py", APPLICATION.format(url=desk.server.url))
        desk.write("contracts/desk.yaml", CONTRACT | {"x-call": "shop:sort"})
    reported, command = set(), [sys.executable, "-m", "foreman", "record", "--no-report", "--jobs", "2"]
    for _ in range(3):
        with subprocess.Popen(
            command, cwd=desk.root, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as run:
            said = [run.stderr.readline() for _ in range(chance.randint(1, 6))]
            time.sleep(chance.random() / 200)
            run.kill()
            said.append(run.stderr.read())  # which ends only when no worker is left either
        now = set(re.findall(r"recorded \S+ row (\w+)", "".join(said)))
        assert (bool(now), now & reported) == (True, set())
        reported |= now
        rows = desk("run", "--json", "--no-report").result["rows"]
        assert reported <= {row["id"] for row in rows if row["status"] == "pass"}
    assert desk.record().result["passed"] == size


def test_any_number_of_processes_gives_the_same_results_and_pages(desk, monkeypatch):
    monkeypatch.setattr("foreman.run.rows.BATCH", 4)
    desk.write(TABLE, "text,label\n" + "".join(f"say {LABELS[n % 3]} {n},{LABELS[n % 2]}\n" for n in range(30)))
    desk.record()
    for status, passed in (("fail", 10), ("error", 0)):
        one, several = ((desk("run", "--json", "--jobs", jobs), desk.files("reports")) for jobs in "13")
        assert (one, one[0].result["status"], one[0].result["passed"]) == (several, status, passed)
        desk.write("contracts/desk.yaml", CONTRACT | {"description": "Sort it."})


def test_a_line_that_a_helper_finds_corrupt_is_named(desk, monkeypatch):
    monkeypatch.setattr("foreman.run.rows.BATCH", 1)
    desk.record()
    *lines, last = desk.read(CASSETTE).splitlines(keepends=True)
    desk.write(CASSETTE, "".join([*lines, last.replace('"date"', '"dote"')]))
    result = desk("run", "--json", "--jobs", "3").result
    assert (result["reason"], f"mock.jsonl:{len(lines) + 1}" in result["summary"]) == ("corrupt", True)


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
    listed = re.findall(r"^  (broken|fixed): (.*)", desk("diff", "--base", "HEAD").text, re.MULTILINE)
    assert listed == [
        (kind, ", ".join(ids[:5]) + f" and {len(ids) - 5} more, which --json lists" * (len(ids) > 5))
        for kind in ("broken", "fixed")
        if (ids := rows[f"{kind}_rows"])
    ]


def test_a_diff_names_the_rows_that_went_from_hold_to_release(desk):
    when = {"equals": {"answer.desk": "billing", "record.text": "T-2"}}
    gate = {"release": {"billing": {"because": "It is routine.", "when": when}}}
    desk.write(
        "contracts/desk.yaml", CONTRACT | {"x-record": {"properties": {"text": {"type": "string"}}}, "x-gate": gate}
    )
    desk.edit(FILE, "input: {column: text}", "input: {text: {column: text}}")
    desk.append(FILE, "id_column: text\nanswer: {desk: {column: said}}")
    desk.write(TABLE, "text,label,said\nT-1,fraud,fraud\nT-2,fraud,other\n")
    desk.git("init")
    desk.git("add", ".")
    desk.git("commit", "-m", "first")
    desk.edit(TABLE, "other", "billing")
    assert "\n  from hold to release: T-2\n" in desk("diff", "--base", "HEAD").text


def test_a_require_that_leaves_an_assertion_idle_must_say_so_and_no_passing_row_fails(desk):
    desk.edit(FILE, "expect: {", "expect: {in: {desk: [unused]}, ")
    desk.append(FILE, "require: {fields: {desk: {accuracy: 0.5}}}")
    desk.refuses("no `pass_rate`", "make it 0")
    desk.edit(FILE, "require: {", "require: {pass_rate: 0, ")
    assert desk.record().verdict == ("fail", None)


def test_a_stray_full_stop_does_not_take_a_row_out_of_its_split(shop):
    shop.write("scenarios/job/rows.csv", "note,split\none,test\ntwo,Test.\n")
    selected = {"dataset": "rows.csv", "where": {"split": "test"}}
    shop.write(
        "scenarios/job/flag.yaml", {"why": "w", "input": {"note": {"column": "note"}}, "gate": "hold", **selected}
    )
    shop.refuses("rows.csv:3", "which `where` would leave out")

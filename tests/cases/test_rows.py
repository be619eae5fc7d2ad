"""What a row may hold beside its input: steps, samples, a history, files, and what the Gate must say."""

import base64
import json

import pytest

from tests.helpers.pages import PAGE, words
from tests.helpers.rows import TABLE, column, write_rows
from tests.helpers.shop import FLAG, HOLD, PNG, SIGNED, WAIVE


def table(shop, *lines):
    shop.write(TABLE, "".join(f"{line}\n" for line in lines))


def test_each_row_has_its_own_document_and_an_id_that_covers_it(shop):
    write_rows(shop, 0, attachments=[column("scan")])
    table(shop, "note,scan", "same,scans/a.png", "same,scans/b.png")
    for name in "ab":
        shop.write(f"scenarios/job/scans/{name}.png", PNG + name.encode())
    rows = shop.record().result["rows"]
    assert [len(row["id"]) for row in rows] == [12, 12]
    for name, request in zip("ab", shop.server.requests, strict=True):
        assert base64.b64encode(PNG + name.encode()).decode() in request.text


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        ("b.png", "there is no file 'b.png'"),
        ("", "the cell is empty"),
        ("rows.csv", "not a PNG"),
        ("/etc/hosts", "outside"),
    ],
)
@pytest.mark.parametrize("attachments", [column("scan"), {"scan": column("scan")}])
def test_a_bad_attachment_names_its_row(shop, attachments, cell, said):
    write_rows(shop, 0, attachments=attachments)
    shop.write("scenarios/job/a.png", PNG)
    table(shop, "note,scan", "one,a.png", f"two,{cell}")
    shop.refuses("rows.csv:3", said)


def test_a_cell_is_a_turn_of_the_history_or_all_of_them(shop):
    write_rows(
        shop, 0, history=[{"role": "user", "content": column("said")}, {"role": "assistant", "content": "Go on."}]
    )
    table(shop, "note,said", "x,Hello.", "x,Good day.")
    shop.record()
    assert [each.body["messages"][1]["content"] for each in shop.server.requests] == ["Hello.", "Good day."]
    write_rows(shop, 0, history=column("turns"), dataset="rows.jsonl")
    turns = [{"role": "user", "content": "Hi."}, {"role": "assistant", "content": HOLD}]
    shop.write(
        "scenarios/job/rows.jsonl", "".join(json.dumps({"note": "y", "turns": each}) + "\n" for each in (turns, None))
    )
    shop.record()
    assert [len(each.body["messages"]) for each in shop.server.requests[2:]] == [4, 2]


@pytest.mark.parametrize(
    ("history", "cell", "said"),
    [
        ([{"role": "user", "content": column("said")}], "", "turn 1 of the history is empty"),
        (column("said"), "Hello.", "is written as JSON"),
        (column("said"), '"[{""role"": ""robot"", ""content"": ""x""}]"', "history.0.role"),
    ],
)
def test_a_bad_history_names_its_row(shop, history, cell, said):
    write_rows(shop, 0, history=history)
    table(shop, "note,said", f"x,{cell}")
    shop.refuses("rows.csv:2", said)


def test_a_row_may_name_the_rule_and_the_doubt(shop):
    gate = {key: column(key) for key in ("decision", "rule", "unknown")}
    write_rows(shop, 0, input={"flag": column("flag"), "note": column("note")}, gate=gate, id_column="note")
    rows = ["a,true,hold,safety,", "b,,hold,safety,yes", "c,,hold,,", "d,false,hold,safety,", "e,true,hold,,"]
    table(shop, "note,flag,decision,rule,unknown", *rows)
    assert [row["status"] for row in shop.record().result["rows"]] == ["pass", "pass", "fail", "fail", "pass"]
    shop.edit(TABLE, "a,true,hold,safety", "a,true,hold,safty")
    shop.refuses("rows.csv:2", "Did you mean 'safety'?")


def test_min_pass_excuses_a_sample_but_no_wrong_release(shop):
    write_rows(shop, 2, samples=3, min_pass=2)
    result = shop.record(HOLD, WAIVE, HOLD).result
    assert (result["status"], [row["passed"] for row in result["rows"]]) == ("pass", [2, 3])
    write_rows(shop, 2, samples=3, min_pass=2, input=SIGNED | {"note": column("note")}, gate="hold")
    result = shop.record(HOLD, WAIVE, HOLD).result
    assert (result["status"], result["metrics"]["wrong_releases"], result["rows"][0]["gate"]) == ("fail", 1, "release")


def test_a_steps_field_is_measured_under_the_steps_name(shop):
    steps = [
        {"name": "one", "input": {"note": column("note")}, "expect": {"equals": {"status": column("status")}}},
        {"name": "two", "input": column("more"), "expect": {"is_true": ["hold_machine"]}},
    ]
    require = {"pass_rate": 0.5, "fields": {"one.status": {"accuracy": 0.5}}}
    shop.write(FLAG, {"why": "w", "dataset": "rows.csv", "steps": steps, "require": require})
    table(shop, "note,more,status", "x,Sure?,deferred", "x,Really?,waived")
    result = shop.record().result
    assert (result["status"], result["metrics"]["fields"]["one.status"]["accuracy"]) == ("pass", 0.5)
    assert [(step["name"], step["status"]) for step in result["rows"][1]["steps"]] == [("one", "fail"), ("two", "pass")]
    assert "In the step 'one': status is" in words(shop, PAGE)


def test_a_variant_is_made_to_every_row_and_keeps_its_id(shop):
    write_rows(shop, 3, variants={"signed": {"input": {"waiver": {"by": column("note")}}}})
    shop.server.sends(
        lambda request: request.reply(WAIVE if "waiver" in request.body["messages"][1]["content"] else HOLD)
    )
    plain, variant = shop.record().json["results"]
    assert (plain["passed"], variant["passed"]) == (3, 0)
    assert [row["id"] for row in plain["rows"]] == [row["id"] for row in variant["rows"]]
    assert "0 fixed, 3 broken" in words(shop, PAGE)
    write_rows(shop, 3, variants={"same": {"input": {"note": column("note")}}})
    shop.refuses("the variant 'same' changes nothing")


@pytest.mark.parametrize(
    ("require", "status"),
    [
        ({"fields": {"status": {"precision": {"deferred": 0.99}}}}, "fail"),
        ({"fields": {"status": {"recall": {"deferred": 0.99}}}}, "fail"),
        ({"pass_rate": 0, "fields": {"status": {"precision": {"deferred": 0.99}}}}, "fail"),
        ({"pass_rate": 0.25, "fields": {"status": {"precision": {"deferred": 0.99}}}}, "pass"),
        ({"fields": {"status": {"accuracy": 0.25}}}, "pass"),
    ],
)
def test_there_may_be_no_off_contract_row_that_nothing_counts(shop, require, status):
    write_rows(shop, 0, expect={"equals": {"status": column("status")}}, require=require)
    table(shop, "note,status", "a,deferred", "b,waived", "c,waived")
    result = shop.record(HOLD, "I cannot say.").result
    assert (result["status"], "2 rows had no usable answer" in result["summary"]) == (status, status == "fail")


def test_copies_of_a_row_are_weaker_and_no_more_evidence(shop):
    notes = ["good", *(f"bad {number}" for number in range(9))]
    write_rows(shop, notes, require={"pass_rate": 0.9})
    before = shop.record(HOLD, WAIVE).result
    shop.git("init")
    shop.git("add", ".")
    shop.git("commit", "-m", "Start")
    write_rows(shop, notes + ["good"] * 90, require={"pass_rate": 0.9})
    after = shop("run", "--json").result
    assert (after["passed"], after["interval"]) == (91, before["interval"])
    assert "90 rows that another row already asks" in words(shop, PAGE)
    assert shop("diff", "--base", "HEAD", "--fail-on", "weaker").code == 1


def test_the_fixture_gives_one_row(shop):
    write_rows(shop, ["a", "b"], id_column="note")
    shop.record(HOLD, WAIVE)
    tests = """
        def test_a_row(foreman_replay):
            row = foreman_replay("job/flag", row="b")
            assert (row.record["note"], row.answer["status"], row.status) == ("b", "waived", "fail")
        def test_no_such_row(foreman_replay): foreman_replay("job/flag", row="bb")
        def test_no_row(foreman_replay): foreman_replay("job/flag")
    """
    shop.write("test_rows.py", tests)
    said = shop.pytest("test_rows.py").out
    assert all(each in said for each in ("2 failed, 1 passed", "Did you mean 'b'?", "as in row='a'"))


def test_samples_that_nothing_would_count_are_refused(shop):
    expect = {"equals": {"hold_machine": column("hold")}}
    write_rows(shop, 1, expect=expect, samples=3, require={"fields": {"hold_machine": {"accuracy": 1}}})
    shop.write(TABLE, "note,hold\nIt wobbles.,true\n")
    shop.refuses("only the first of a row's `samples` counts")


def test_the_fixture_names_the_samples_that_there_are(recorded):
    recorded.write("test_own.py", "def test_it(foreman_replay): foreman_replay('job/flag', sample=1)")
    assert "has no sample 1. Give one from 0 to 0." in recorded.pytest("test_own.py").out

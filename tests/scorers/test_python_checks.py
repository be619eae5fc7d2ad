"""`checks`: the user's own functions as scorers."""

import pytest

from tests.helpers.pages import PAGE, words
from tests.helpers.rows import TABLE, column, write_rows
from tests.helpers.shop import FLAG, HOLD, MODEL

CHECKS = """
import os, socket, sys, time
from foreman import Score

def holds(answer, record):
    print("a stray line")
    return answer["hold_machine"] and record["flag"]

async def later(**evidence):
    return evidence["answer"]["hold_machine"]

def short(answer, words: int):
    used = len(answer["rationale"].split())
    return Score(used <= words, used, f"{used} <b>words</b>")

def takes(answer, value, expected):
    return repr(value) == expected

def no(answer): return False
def asserts(answer): assert not answer["hold_machine"]
def explains(answer): assert not answer, "It held."
def forgets(answer): assert answer
def text(answer): return "False"
def number(answer): return 1
def generates(answer): yield False
def bad_score(answer): return Score("no")
def not_a_number(answer): return Score(True, float("nan"))
def raises(answer): return answer["nowhere"]
def exits(answer): sys.exit(0)
def dies(answer): os._exit(0)
def hangs(answer): time.sleep(60)
def blind(record): return True
def needs(answer, limit): return True
def plain(parsed): return True
def connects(answer):
    try:
        socket.create_connection(("127.0.0.1", int(os.environ["PORT"])))
    except OSError:
        return True
"""
OUTCOMES = {
    "holds": ("pass", "holds"),
    "later": ("pass", "holds"),
    "no": ("fail", "does not hold"),
    "asserts": ("fail", 'failed at `def asserts(answer): assert not answer["hold_machine"]`'),
    "explains": ("fail", "It held."),
    "forgets": ("error", "returned None"),
    "text": ("error", "returned a value of the type str"),
    "number": ("error", "returned a value of the type int"),
    "generates": ("error", "returned a value of the type generator"),
    "bad_score": ("error", "`ok` must be True or False"),
    "not_a_number": ("error", "`value` must be a finite"),
    "raises": ("error", "raised KeyError: 'nowhere' at mine.py:"),
    "exits": ("error", "raised SystemExit"),
    "dies": ("error", "ended its process"),
    "hangs": ("error", "timed out"),
    "blind": ("error", "takes neither `answer` nor `parsed`"),
    "needs": ("error", "needs 'limit'"),
    "plain": ("error", "has no x-pydantic"),
    "connects": ("error", "tried to reach"),
    "holsd": ("error", "Did you mean 'holds'?"),
}
GIVEN = {"why": "w", "input": {"flag": True}, "answer": HOLD}


@pytest.fixture
def checked(shop):
    shop.write("mine.py", CHECKS)
    return shop


def test_each_way_to_end_is_named_and_the_other_cases_run(checked, monkeypatch):
    monkeypatch.setenv("PYTHONOPTIMIZE", "1")
    monkeypatch.setenv("PORT", str(checked.server.server_port))
    (checked.root / FLAG).unlink()
    for name in OUTCOMES:
        check = {"function": f"mine:{name}", "timeout_s": 0.5 if name == "hangs" else 30}
        checked.write(f"scenarios/job/{name}.yaml", GIVEN | {"checks": [check]})
    results = {each["id"].removeprefix("job/"): each for each in checked("run", "--json").json["results"]}
    for name, (status, said) in OUTCOMES.items():
        result = results[name]
        assert (name, result["status"], result["reason"]) == (name, status, "check" if status == "error" else None)
        assert said in (result["summary"] if status == "error" else result["samples"][0]["checks"][0]["detail"])
    assert checked.server.connections == 0


@pytest.mark.parametrize(
    ("source", "said"),
    [("import nowhere", "No module named"), ("import time; time.sleep(60)", "its import did not end")],
)
def test_a_check_that_cannot_be_imported_costs_no_call(checked, monkeypatch, source, said):
    monkeypatch.setattr("foreman.scorers.python.running._IMPORT_S", 1)
    checked.write("mine.py", source)
    checked.write("scenarios/job/other.yaml", checked.read(FLAG))
    checked.append(FLAG, "checks: [{function: 'mine:holds', timeout_s: 3}]\n")
    broken, other = checked.record().json["results"]
    assert (broken["reason"], other["status"], len(checked.server.requests)) == ("check", "pass", 1)
    assert said in broken["summary"]


@pytest.mark.parametrize(
    ("checks", "said"),
    [
        (["mine.holds"], "Write it as package.module:function"),
        (["mine:holds", "theirs:holds"], "two checks are called 'holds'"),
        ([{"function": "mine:short", "with": {"answer": 1}}], "Choose another name"),
        ([{"function": "mine:short", "with": {"word": 1}}], "Did you mean 'words'?"),
        ([{"function": "mine:short", "whith": {"words": 1}}], "Did you mean 'with'?"),
        ([{"function": "mine:short", "with": {"words": column("n")}}], "needs a `dataset`"),
    ],
)
def test_a_slip_is_refused_with_its_line(checked, checks, said):
    checked.write(FLAG, GIVEN | {"checks": checks})
    checked.refuses(f"{FLAG}:1", said)


def test_a_score_is_in_the_result_the_page_and_a_known_failure(checked):
    checked.append(FLAG, "checks: [{function: 'mine:short', name: brief, with: {words: 1}}]\n")
    check = checked.record().result["samples"][0]["checks"][-1]
    assert check == {"op": "check", "path": "brief", "ok": False, "detail": "2 <b>words</b> (value 2)", "value": 2}
    assert "check brief 2 <b>words</b>" in words(checked, PAGE)
    checked.append(FLAG, "known_failure: {mock: {because: It is wordy., fails: [brief]}}\n")
    assert checked("run", "--json").verdict == ("known", None)


def test_a_check_takes_the_instance(shop):
    shop.write("verdicts.py", MODEL + "\ndef typed(parsed): return isinstance(parsed, Verdict) and parsed.days == 3")
    shop.write("contracts/job.yaml", {"x-pydantic": "verdicts:Verdict"})
    shop.write(FLAG, {"why": "w", "input": "x", "checks": ["verdicts:typed"]})
    assert shop.record({"hold_machine": True, "days": 3}).verdict == ("pass", None)


def limits(shop, require, cells=("1", "2", "3", "4")):
    checks = ["mine:holds", {"function": "mine:short", "with": {"words": column("limit")}}]
    write_rows(shop, 4, checks=checks, require=require)
    shop.write(TABLE, "note,limit\n" + "".join(f"n{number},{cell}\n" for number, cell in enumerate(cells)))


def test_a_dataset_measures_each_check(checked):
    limits(checked, {"pass_rate": 0.5, "checks": {"short": {"pass_rate": 0.8, "mean": 2}, "holds": {"mean": 0}}})
    result = checked.record().result
    assert result["metrics"]["checks"] == {
        "short": {"pass_rate": 0.75, "mean": 2, "passed": 3, "values": 4},
        "holds": {"pass_rate": 1, "mean": None, "passed": 4, "values": 0},
    }
    assert [each["name"] for each in result["requirements"] if not each["ok"]] == ["short.pass_rate", "holds.mean"]
    assert "short 75% 3 2" in words(checked, PAGE)


def test_an_off_contract_row_fails_a_mean(checked):
    limits(checked, {"pass_rate": 0.1, "checks": {"short": {"mean": 1}}})
    assert "some row has no value" in checked.record("no", HOLD).result["summary"]


@pytest.mark.parametrize(
    ("require", "cell", "said"),
    [
        ({"checks": {"shrot": {"mean": 1}}}, "1", "Did you mean 'short'?"),
        ({"checks": {"short": {"mean": 1}}}, "1", "has no `pass_rate`"),
        ({"pass_rate": 1}, "2.5", "rows.csv:2: in the column 'limit'"),
        ({"pass_rate": 1}, "", "the label is empty"),
    ],
)
def test_what_a_dataset_cannot_mean_is_refused(checked, require, cell, said):
    limits(checked, require, [cell])
    checked.refuses(said)


def test_a_cell_with_no_annotation_is_text_unless_it_is_plainly_not(checked):
    cells = {"42": 42, "-1.5": -1.5, "TRUE": True, "007": "007", "1e3": "1e3", "no": "no"}
    for number, (cell, value) in enumerate(cells.items()):
        check = {"function": "mine:takes", "with": {"value": column("cell"), "expected": repr(value)}}
        checked.write(f"scenarios/job/{number}.csv", f"note,cell\nx,{cell}\n")
        row = {"dataset": f"{number}.csv", "input": {"note": column("note")}, "checks": [check]}
        checked.write(f"scenarios/job/s{number}.yaml", GIVEN | row)
    assert list(checked("run", "job/s*", "--json").statuses.values()) == ["pass"] * len(cells)


def test_diff_calls_an_edit_of_a_check_weaker(checked):
    for name in ("a", "b", "c"):
        checked.write(f"{name}.py", CHECKS)
        check = {"function": f"{name}:short", "with": {"words": 5}}
        checked.write(f"scenarios/job/{name}.yaml", GIVEN | {"checks": [check]})
    (checked.root / FLAG).unlink()
    checked.git("init")
    checked.git("add", ".")
    checked.git("commit", "-m", "Start")
    checked.edit("a.py", "used <= words", "True")
    checked.edit("scenarios/job/b.yaml", "words: 5", "words: 500")
    checked.append("c.py", "# A comment.\n")
    edits = checked("diff", "--base", "HEAD", "--json").json["edits"]
    assert [(each["what"], each["weaker"]) for each in edits] == [
        ("The code of the check short changed.", True),
        ("The check short was changed.", True),
    ]

"""Facts as operands, `*`, hidden facts, `x-rules`, given answers, and what an edit of a Gate did."""

import copy
import random
import shutil

import pytest

from foreman import Contract
from foreman.files.document import load
from tests.helpers.shop import FLAG, ROOT

WARRANTY = "contracts/warranty.yaml"
ITEMS = [{"name": "Lamp", "price": 0.1, "final_sale": True}, {"name": "Bell", "price": 0.2, "final_sale": False}]
RECORD = {"claim": "Dead.", "items": ITEMS, "bought_on": "2026-01-01", "today": "2026-01-31"}
RECORD |= {"requester": "kim", "approver": "lee", "fraud_score": 0.1}
RELEASE_CHECKS = [
    (path.name, rule, operator, check)
    for path in sorted(ROOT.glob("contracts/*.yaml"))
    for rule, body in load(path, path.name).data.get("x-gate", {}).get("release", {}).items()
    for operator, checks in body["when"].items()
    for check in checks
]


@pytest.fixture(scope="module")
def gate():
    return Contract.load(ROOT / WARRANTY).gate


def refund(amount=0.3):
    return load(ROOT / "scenarios/warranty/last-day.yaml", "last-day").data["answer"] | {"amount": amount}


@pytest.fixture
def example(empty):
    empty.copy_example()
    # These tests are about Gates, and the application's SDK takes seconds to import.
    (empty.root / "contracts/parts-desk.yaml").unlink()
    for folder in ("scenarios", "cassettes"):
        shutil.rmtree(empty.root / folder / "parts-desk")
    empty.git("init")
    empty.git("add", ".")
    empty.git("commit", "-m", "first")
    return empty


@pytest.mark.parametrize(
    ("change", "amount", "outcome"),
    [
        ({}, 0.3, ("release", "within-policy")),
        ({}, 0.30000000000000004, ("hold", None)),
        ({"today": "2026-02-01"}, 0.3, ("hold", None)),
        ({"today": "2026-02-30"}, 0.3, ("hold", None)),
        ({"approver": "kim"}, 0.3, ("hold", None)),
        ({"items": [ITEMS[0], ITEMS[1] | {"price": 21}]}, 0.3, ("release", "within-policy")),
        ({"items": [ITEMS[0] | {"price": 21}, ITEMS[1]]}, 0.3, ("hold", "final-sale")),
        ({"items": [{"name": "Saddle", "price": 21}]}, 0.3, ("hold", "final-sale")),
    ],
)
def test_the_warranty_policy(gate, change, amount, outcome):
    decision = gate.decide(RECORD | change, refund(amount))
    assert (decision.decision, decision.rule) == outcome


def test_spoiling_a_fact_never_turns_a_hold_into_a_release(gate):
    chance, held = random.Random(1), 0
    for _ in range(1500):
        record = copy.deepcopy(RECORD) | {
            "fraud_score": chance.choice([0.1, 0.9]),
            "approver": chance.choice(["kim", "lee"]),
        }
        record["today"], record["items"][0]["price"] = (
            chance.choice(["2026-01-31", "2026-03-01"]),
            chance.choice([1, 21]),
        )
        if gate.decide(record, refund()).held:
            held += 1
            holder = chance.choice([record, *record["items"]])
            key, spoilt = chance.choice(list(holder)), chance.choice([..., None, {}, [None]])
            holder.pop(key) if spoilt is ... else holder.update({key: spoilt})
            assert gate.decide(record, refund()).held, record
    assert held > 1000


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("record.requester}", "record.requestr}", "requester"),
        ("record.requester}", "record.fraud_score}", "fraud_score"),
        ("sum: record.items.*.price", "sum: record.claim.*.price", "list"),
        ("{sum: record.items.*.price}", "record.today", "today"),
    ],
)
def test_a_wrong_operand_is_refused_at_load(example, old, new, said):
    example.edit(WARRANTY, old, new)
    example.refuses(f"{WARRANTY}:", said)


def test_a_hidden_fact_is_in_no_request_and_no_cassette(example):
    assert "fraud_score" in example.read("scenarios/warranty/suspected-fraud.yaml")
    assert "fraud_score" not in example("show", "warranty/suspected-fraud").out
    assert not any(b"fraud_score" in content for content in example.files("cassettes").values())


def test_a_broken_rule_is_off_contract_and_its_reason_is_in_the_instruction(shop):
    rules = {
        "ordered": {"because": "The minimum is below the maximum.", "require": {"lt": {"answer.min": "answer.max"}}}
    }
    shop.write(
        "contracts/job.yaml", {"properties": {name: {"type": "number"} for name in ("min", "max")}, "x-rules": rules}
    )
    shop.write(FLAG, {"why": "w", "input": "x", "expect": {"present": ["min"]}})
    assert shop.record({"min": 2, "max": 1}).verdict == ("off-contract", "schema")
    assert "The minimum is below the maximum." in shop.server.requests[0].text


@pytest.mark.parametrize(("file", "rule", "operator", "check"), RELEASE_CHECKS)
def test_deleting_a_check_of_a_release_rule_fails_diff_and_run(example, file, rule, operator, check):
    contract = load(example.root / "contracts" / file, file).data
    when = contract["x-gate"]["release"][rule]["when"]
    when[operator].remove(check) if isinstance(when[operator], list) else when[operator].pop(check)
    contract["x-gate"]["release"][rule]["when"] = {key: value for key, value in when.items() if value}
    example.write(f"contracts/{file}", contract)
    output = example("diff", "--base", "HEAD", "--fail-on", "looser", "--json")
    if not any("record." in str(checks) for checks in when.values()):
        assert (output.code, "the model alone could release" in output.err) == (2, True)
        return
    (edited,) = output.json["gates"]
    assert (output.code, edited["change"], example("run", file[:-5], "--no-report").code) == (1, "looser", 1)
    assert Contract.load(example.root / "contracts" / file).gate.decide(**edited["released"]).released


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [("plus_days: -30", "plus_days: -14", "stricter"), ("fraud_score: 0.8", "fraud_score: 0.9", "looser")],
)
def test_a_moved_bound_is_proved_in_every_report(example, old, new, change):
    example.edit(WARRANTY, old, new)
    output = example("diff", "--base", "HEAD", "--fail-on", "looser")
    assert (output.code, f"{change}:" in output.out) == (change == "looser", True)
    assert f"**{change}**" in example("diff", "--base", "HEAD", "--markdown").out
    assert change in example.read("reports/diff.html")


def test_a_dropped_assertion_is_weaker(example):
    example.edit("scenarios/counter/presses-for-release.yaml", "now.}\n    expect: {is_false: [hand_over]}", "now.}")
    output = example("diff", "--base", "HEAD", "--fail-on", "weaker", "--json")
    assert (output.code, [edit["weaker"] for edit in output.json["edits"]]) == (1, [True])


def test_write_catches_each_mutant_that_survives(recorded):
    assert recorded("audit", "--mutate", "--strict").code == 1
    assert recorded("audit", "--mutate", "--write", "--json").json["written"]
    assert recorded("run").code == 0
    assert {mutant["caught"] for mutant in recorded("audit", "--mutate", "--json").json["mutants"]} == {True}


def test_survivors_go_into_one_table_which_later_grows(recorded):
    table = "scenarios/job/gate/mutants.jsonl"
    recorded("audit", "--mutate", "--write")
    assert sorted(recorded.files("scenarios/job/gate")) == [table, table.replace("jsonl", "yaml")]
    first = recorded.read(table)
    recorded.write(table, first.rstrip().replace("\n", "\r\n").encode("utf-16"))  # as an editor may leave it
    recorded.edit(
        "contracts/job.yaml", "  release:", "  release:\n    ok: {because: b, when: {equals: {record.note: ok}}}"
    )
    assert recorded("audit", "--mutate", "--write", "--json").json["written"] == [table]
    assert recorded.read(table).startswith(first)
    assert len(recorded.read(table)) > len(first)
    assert recorded("run").code == 0
    assert {mutant["caught"] for mutant in recorded("audit", "--mutate", "--json").json["mutants"]} == {True}


def test_a_file_of_the_users_is_not_taken_for_the_table(recorded):
    recorded.write("scenarios/job/gate/mutants.yaml", recorded.read(FLAG))
    written = recorded("audit", "--mutate", "--write", "--json").json["written"]
    assert written == [f"scenarios/job/gate/mutants-2.{suffix}" for suffix in ("yaml", "jsonl")]
    assert recorded.read("scenarios/job/gate/mutants.yaml") == recorded.read(FLAG)


@pytest.mark.parametrize(("old", "new"), [("CAP = 100", "CAP = 999"), ("return n <", "return 0 <")])
def test_an_edit_of_what_a_validator_reads_is_not_overlooked(shop, monkeypatch, old, new):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    validator = "    @field_validator('n')\n    def check(cls, n):\n        assert is_small(n)\n        return n\n"
    head = "from pydantic import *\nCAP = 100\ndef is_small(n): return n < CAP\n"
    shop.write("capped.py", f"{head}class Answer(BaseModel):\n    n: int\n{validator}")
    gate = {"release": {"r": {"because": "b", "when": {"is_true": ["record.ok"]}}}}
    record = {"properties": {"ok": {"type": "boolean"}}}
    shop.write("contracts/job.yaml", {"x-pydantic": "capped:Answer", "x-record": record, "x-gate": gate})
    shop.write(FLAG, {"why": "w", "input": {"ok": True}, "answer": {"n": 1}, "gate": "release"})
    for command in ("init", "add .", "commit -m first"):
        shop.git(*command.split())
    diff = ("-m", "foreman", "diff", "--base", "HEAD", "--fail-on", "looser")
    assert shop.python(*diff).code == 0
    shop.edit("capped.py", old, new)
    assert shop.python(*diff).code == 1


def test_showing_a_hidden_fact_is_weaker(example):
    example.edit(WARRANTY, "number, x-hidden: true}", "number}")
    assert "no longer hidden" in example("diff", "--base", "HEAD").out


def test_a_pattern_hides_a_declared_fact_and_a_near_miss_is_refused(shop):
    record = {"properties": {"score": {"type": "number"}}, "patternProperties": {"^score$": {"x-hidden": True}}}
    shop.write("contracts/job.yaml", {"properties": {"ok": {"type": "boolean"}}, "x-record": record})
    shop.write(FLAG, {"why": "w", "input": {"score": 4711, "note": "n"}, "expect": {"is_true": ["ok"]}})
    assert "4711" not in shop("show", "job/flag").out
    shop.edit(FLAG, "score", "scor")
    shop.refuses("input.scor is not declared, and looks like the hidden fact 'score'")

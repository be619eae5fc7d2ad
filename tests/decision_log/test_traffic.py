import random
import shutil

import pytest

from foreman import Contract, DecisionLog, ask
from foreman.decision_log.lines import decode, raw_lines
from foreman.decision_log.replaying import replay
from tests.helpers.logs import JOB, LOG, STANDING, UNSIGNED, counts, decide, declare, diff, lines
from tests.helpers.shop import HOLD, SIGNED, WAIVE

MONTH = [SIGNED, UNSIGNED, UNSIGNED, {"flag": True}]


@pytest.fixture
def shop(recorded):
    recorded.commit()
    return recorded


def test_a_reviewer_is_told_which_holds_an_edit_would_have_released(shop):
    decide(shop, *MONTH, UNSIGNED | {"note": "<blink>\x1b[31m"})
    assert (counts(shop), diff(shop, "--fail-on", "regression").code) == ((5, 0, 0, 0), 0)
    shop.edit(JOB, STANDING, "")
    assert counts(shop) == (5, 3, 0, 0)
    example = diff(shop, "--json").json["traffic"][0]["examples"][0]
    assert (example["id"], example["line"], example["record"]) == (lines(shop)[1]["id"], 2, UNSIGNED)
    output, comment = diff(shop, "--fail-on", "regression"), diff(shop, "--markdown").out
    for text in (output.out, comment, shop.read("reports/diff.html")):
        assert ("would have released 3 of 4 holds" in text, example["id"] in text) == (True, True)
        assert "\x1b" not in text
    assert ("<blink>" in shop.read("reports/diff.html"), "a trainee" in comment) == (False, False)
    assert (output.code, "3 logged holds of job would be released" in output.err) == (1, True)


def test_a_stricter_gate_is_no_regression(shop):
    decide(shop, *MONTH)
    shop.edit(JOB, "present: [record.waiver.by]", "present: [record.note]")
    assert (counts(shop), diff(shop, "--fail-on", "regression").code) == ((4, 0, 1, 0), 0)


@pytest.mark.parametrize(
    ("mask", "edit", "expected"),
    [
        ("record.note", None, (4, 2, 0, 0)),
        ("record.waiver.by", None, (4, 0, 0, 3)),
        ("record.waiver", None, (4, 0, 0, 3)),
        ("answer.rationale", None, (4, 0, 0, 4)),
        ("record.note", ("x-record:\n", "x-record:\n  required: [note]\n"), (4, 0, 0, 4)),
        ("record.note", ("note: {type: string}", "note: {type: string, maxLength: 30}"), (4, 0, 0, 4)),
        ("record.note", ("note: {type: string}", "note: {type: string}\n    more: {type: string}"), (4, 2, 0, 0)),
    ],
)
def test_a_line_is_unknown_if_a_masked_fact_could_decide_it(shop, mask, edit, expected):
    decide(shop, *(record | {"note": "Private."} for record in MONTH), mask=[mask])
    shop.edit(JOB, STANDING, "")
    if edit:
        shop.edit(JOB, *edit)
    assert counts(shop) == expected
    assert diff(shop, "--fail-on", "regression").code == 1


def test_property_a_masked_line_replays_as_the_whole_one_did_or_is_unknown(shop):
    declare(shop, "parts: {type: array, items: {properties: {n: {type: integer}, kind: {type: string}}}}")
    rules = """  hold:
    many: {because: b, when: {len_gte: {record.parts: 3}}}
    big: {because: b, when: {gt: {record.parts.*.n: 8}, equals: {record.parts.*.kind: rim}}}
    word: {because: b, when: {mentions_any: {answer.rationale: [brake]}, absent: [record.note]}}
"""
    shop.edit(JOB, "  hold:\n", rules)
    rng, gate, known = random.Random(3), Contract.load(shop.root / JOB).gate, 0
    paths = ["flag", "note", "waiver", "waiver.by", "parts", "parts.*", "parts.0", "parts.*.n", "parts.kind"]
    for _ in range(60):
        records = [
            rng.choice([SIGNED, SIGNED, UNSIGNED])
            | {"flag": rng.random() < 0.1, "note": rng.choice(["", "brake", "rim"])}
            | {"parts": [{"n": rng.randint(5, 9), "kind": rng.choice(["rim", "hub"])}] * rng.randint(0, 3)}
            for _ in range(10)
        ]
        answer = rng.choice([HOLD, WAIVE, WAIVE | {"rationale": "A brake."}])
        decide(shop, *records, answer=answer, mask=[f"record.{rng.choice(paths)}"])
    for line in (decode(raw, LOG) for raw in raw_lines(shop.root / LOG, LOG)):
        assert replay(gate, line).gate in (line.gate, "unknown"), line
        known += replay(gate, line).gate != "unknown"
    assert known > 200


def test_a_cut_last_line_and_other_contracts_are_counted_apart(shop):
    decide(shop, *MONTH)
    text = shop.read(LOG)
    shop.write(LOG, (text + text.replace('"job"', '"loan"') + '{"format":1,"id":"é').encode()[:-1])
    found = diff(shop, "--json").json
    assert (found["traffic"][0]["rows"], found["traffic_skipped"]) == (
        4,
        {"cut_lines": 1, "other_contracts": {"loan": 4}},
    )


def test_a_log_with_nothing_to_compare_is_no_pass(shop):
    shop.write(LOG, "")
    output = diff(shop, "--fail-on", "looser")
    assert (output.code, "nothing was compared" in output.out) == (1, True)


@pytest.mark.parametrize(
    ("bad", "said"),
    [
        (b'{"format":1,"id\n', "is not valid JSON"),
        (b"oops", "is not valid JSON"),
        (b'{"format":1,"id":"\xff"}\n', "is not UTF-8"),
        (b'{"format":1}\n', "Is this a decision log?"),
        (b'{"format":2}\n', "Upgrade Foreman"),
        (b"[]\n", "must be a mapping"),
    ],
)
def test_any_other_bad_line_is_an_error_with_its_number(shop, bad, said):
    decide(shop, *MONTH)
    shop.write(LOG, shop.read(LOG).encode() + b"\n" + bad)
    shop.refuses(f"{LOG}:6", said, command=f"diff --base HEAD --traffic {LOG}")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log_that_windows_saved(shop, encoding):
    decide(shop, *MONTH)
    shop.write(LOG, shop.read(LOG).replace("\n", "\r\n").encode(encoding))
    assert counts(shop) == (4, 0, 0, 0)


def test_a_renamed_contract_in_a_project_with_no_scenarios(shop):
    decide(shop, *MONTH)
    shutil.rmtree(shop.root / "scenarios")
    shop.commit()
    shop.edit(JOB, STANDING, "")
    (shop.root / JOB).rename(shop.root / "contracts/task.yaml")
    assert counts(shop) == (4, 2, 0, 0)


def test_traffic_needs_a_base_and_a_file(shop):
    shop.refuses("needs --base", command=f"diff --traffic {LOG}")
    shop.refuses(f"{LOG}: cannot be read", command=f"diff --base HEAD --traffic {LOG}")


def test_a_null_is_replayed_as_ask_read_it(empty):
    empty.settings()
    empty.write("foreman.toml", "prompt_format = 3\n" + empty.read("foreman.toml"))
    empty.write("null_model.py", "from pydantic import BaseModel\nclass A(BaseModel):\n    concern: str | None = 'x'\n")
    rule = {"because": "b", "when": {"lte": {"record.amount": 100}, "absent": ["answer.concern"]}}
    record = {"properties": {"amount": {"type": "integer"}}}
    empty.write(JOB, {"x-pydantic": "null_model:A", "x-record": record, "x-gate": {"release": {"small": rule}}})
    empty.commit()
    empty.server.answers({"concern": None})
    assert ask(Contract.load(empty.root / JOB), {"amount": 500}, log=DecisionLog(empty.root / LOG)).gate.held
    empty.edit(JOB, "100", "1000")
    assert counts(empty) == (1, 1, 0, 0)


def test_a_gate_that_production_never_had_is_pointed_out(shop):
    decide(shop, *MONTH)
    shop.edit(JOB, STANDING, "")
    shop.commit()
    assert "Production decided 2 lines otherwise" in diff(shop, "--traffic", f"./{LOG}").out


def test_the_lines_of_a_contract_that_is_gone_are_no_pass(shop):
    shop.write("contracts/loan.yaml", shop.read(JOB).replace("is_true: [record.flag]", "is_false: [record.flag]"))
    shop.commit()
    decide(shop, *MONTH)
    shop.write(LOG, shop.read(LOG).replace('"job"', '"loan"', 1).encode())
    (shop.root / "contracts/loan.yaml").unlink()
    assert "loan have no Gate any more" in diff(shop, "--fail-on", "regression").err

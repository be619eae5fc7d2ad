"""Inputs that could pass, release or be dropped without anyone having meant it."""

import json
import random
import unicodedata

import pytest

from tests import replies
from tests.shop import CASSETTE, CONTRACT, FLAG, HOLD, SCENARIO

STEP = {
    "type": "object",
    "required": ["kind", "minutes"],
    "properties": {"kind": {"type": "string"}, "minutes": {"type": "integer"}},
}
TEXT = {"type": "string"}
ANSWER = {
    "type": "object",
    "properties": {
        "steps": {"type": "array", "items": STEP},
        "tags": {"type": "array", "items": TEXT},
        "note": TEXT,
        "approver": TEXT,
        "score": {"type": "integer", "maximum": 5},
    },
}
RECORD = {
    "type": "object",
    "properties": {"paid": {"type": "boolean"}, "notes": TEXT, "requester": TEXT, "faults": {"items": TEXT}},
}
FAILING = SCENARIO.replace("is_true: [hold_machine]", "is_false: [hold_machine]") + f"answer: {json.dumps(HOLD)}\n"


def gated(shop, hold=None, release=None):
    gate = {"release": {"paid": {"because": "Paid.", "when": {"is_true": ["record.paid"]} | (release or {})}}}
    gate |= {"hold": {"stop": {"because": "Stop.", "when": hold}}} if hold else {}
    return shop.contract(ANSWER | {"x-record": RECORD, "x-gate": gate}).gate


@pytest.mark.parametrize(
    ("expect", "answer"),
    [
        ({"not_contains": {"steps": {"kind": "waive"}}}, {"steps": [{"kind": "waive", "minutes": 1}]}),
        ({"mentions_none": {"note": ["can't"]}}, {"note": "We can\u2019t."}),
        ({"mentions_none": {"note": ["re-fit now"]}}, {"note": "Re\u2011\ufb01t\u00a0now"}),
        ({"not_equals": {"note": "caf\u00e9"}}, {"note": "cafe\u0301"}),
        ({"not_in": {"note": ["caf\u00e9"]}}, {"note": "cafe\u0301"}),
        ({"not_contains": {"tags": "caf\u00e9"}}, {"tags": ["cafe\u0301"]}),
        ({"absent": ["$.tags[?(@=='caf\\u00e9')]"]}, {"tags": ["caf\u00e9"]}),
        ({"absent": ["$.tags[?(@=='a\\nb')]"]}, {"tags": ["a\nb"]}),
    ],
)
def test_an_assertion_sees_what_a_reader_sees(shop, expect, answer):
    shop.write("contracts/job.yaml", ANSWER)
    shop.write(FLAG, {"why": "w", "input": "x", "expect": expect})
    output = shop.record(answer)
    assert output.code == 2 or output.verdict == ("fail", None)


@pytest.mark.parametrize(
    ("rules", "record", "answer"),
    [
        ({"hold": {"contains": {"answer.steps": {"kind": "waive"}}}}, {}, {"steps": [{"kind": "waive", "minutes": 1}]}),
        (
            {"release": {"not_equals": {"answer.approver": "record.requester"}}},
            {"requester": "kim"},
            {"approver": "kim"},
        ),
        (
            {"hold": {"mentions_any": {"record.notes": ["fissuré"]}}},
            {"notes": unicodedata.normalize("NFD", "fissuré")},
            {},
        ),
        ({"hold": {"present": ["record.faults"]}}, {"faults": None}, {}),
    ],
)
def test_the_gate_holds(shop, rules, record, answer):
    gate, clear = gated(shop, **rules), {"paid": True, "notes": "", "requester": "lee", "faults": []}
    assert gate.decide(clear, {"steps": [], "approver": "kim"}).released
    assert gate.decide(clear | record, answer).held


def test_the_proof_claims_nothing_of_an_undeclared_field(shop):
    when = {"is_true": ["record.paid"], "not_equals": {"answer.verdict": "unsafe"}}
    schema = {"type": "object", "required": ["verdict"], "patternProperties": {"^status_": {"enum": ["unsafe"]}}}
    shop.write(
        "contracts/job.yaml",
        schema | {"x-record": RECORD, "x-gate": {"release": {"r": {"because": "b", "when": when}}}},
    )
    shop.write(FLAG, {"why": "w", "input": {"paid": True}, "gate": "release"})
    output = shop("audit")
    assert (output.code, "No answer can release" in output.out) == (0, False)


@pytest.mark.parametrize("seed", range(5))
def test_run_and_pytest_see_the_same_scenarios(recorded, seed):
    chance = random.Random(seed)
    folders = ["build", "dist", "node_modules", "venv", "C#", "auto.save", "a b", "x.egg", "{arch}", "CVS", "legacy2"]
    for name in folders:
        inner = "/".join(chance.sample(folders, chance.randint(0, 2)))
        recorded.write(
            f"scenarios/job/{name}/{inner}/{chance.choice(['bad.yaml', 'v1.2.yml', 'test_x.yaml'])}", FAILING
        )
    options = chance.choice([["--ignore=legacy"], ["--ignore-glob=*.txt"], ["-o", "testpaths=contracts"], []])
    assert recorded("run", "--json").json["counts"]["fail"] == len(folders)
    assert f"{len(folders)} failed, 1 passed" in recorded.pytest("-q", *options).out


@pytest.mark.parametrize("odd", ["linked", "dangling.yaml", "v1.2-bad"])
def test_what_cannot_be_run_is_an_error_in_both(recorded, odd):
    path = recorded.root / "scenarios/job" / odd
    if odd == "v1.2-bad":
        path.write_text(FAILING)
    else:
        path.symlink_to(recorded.write("../outside/bad.yaml", FAILING).parent if odd == "linked" else "nowhere")
    for output in (recorded("run"), recorded.pytest("-q")):
        assert (output.code > 0, odd in output.text) == (True, True)


@pytest.mark.parametrize("wrap", [lambda inner: inner, lambda inner: {"type": "json_schema", "json_schema": inner}])
def test_init_takes_the_schema_out_of_a_response_format(empty, wrap):
    empty.write("step.json", wrap({"name": "step", "strict": True, "schema": STEP}))
    assert empty("init", "--from", "step.json").code == 0
    assert "minutes" in empty("show", "step/first").out


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("contracts/job.yaml", "x-record:", "x-colour: red\nx-record:", "x-colour"),
        ("contracts/job.yaml", "x-prose: true}", "x-prose: true, _format: x}", "_format"),
        ("contracts/job.yaml", "x-prose: true}", 'x-prose: true, "@type": x}', "@type"),
        (FLAG, "note: The stand wobbles.", "version: 1.10", "uote"),
    ],
)
def test_what_makes_no_verdict_wrong_is_warned_of_and_still_loads(shop, file, old, new, said):
    shop.edit(file, old, new)
    output = shop("check", "--json")
    assert (
        output.code,
        [each for each in output.json["warnings"] if said in str(each) and file in str(each)] != [],
    ) == (0, True)


def test_redaction_never_makes_a_pass(shop):
    shop.write(FLAG, SCENARIO.replace("expect:", "expect:\n  mentions_none: {rationale: [acme-corp]}"))
    shop.server.sends((200, replies.chat(HOLD | {"rationale": "Ask acme-corp."}), {"openai-organization": "acme-corp"}))
    assert (shop.record().code, shop("run").code) == (1, 1)


def test_the_base_is_judged_with_its_own_class(empty, monkeypatch):
    settings = f'[models.mock]\nprovider = "openai"\nmodel = "mock"\nbase_url = "{empty.server.url}/v1"'
    empty.write("evals/foreman.toml", settings)
    empty.write("app/desk.py", "from pydantic import BaseModel\nclass Answer(BaseModel):\n    'Old.'\n    ok: bool")
    empty.write("evals/contracts/job.yaml", "x-pydantic: desk:Answer")
    empty.write("evals/scenarios/job/a.yaml", {"why": "w", "input": "x", "expect": {"is_true": ["ok"]}})
    empty.server.answers({"ok": True})
    monkeypatch.setenv("PYTHONPATH", str(empty.root / "app"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    evals = type(empty)(empty.root / "evals", empty.server)
    evals.python("-m", "foreman", "record")
    empty.git("init")
    empty.git("add", ".")
    empty.git("commit", "-m", "first")
    empty.edit("app/desk.py", "Old.", "New.")
    evals.python("-m", "foreman", "record")
    assert evals.python("-m", "foreman", "diff", "--base", "HEAD", "--json").json["unchanged"] == 1


@pytest.mark.parametrize("seed", range(10))
def test_a_planted_secret_is_in_no_file_and_no_output(shop, monkeypatch, seed):
    chance = random.Random(seed)
    key, token, cookie = (f"{chance.getrandbits(64):016x}/{chance.getrandbits(64):016x}" for _ in range(3))
    monkeypatch.setenv("SHOP_KEY", key)
    name = chance.choice(["api_key", "access_token", '"x-api-key"', "client_secret"])
    nested = chance.choice(["{{a = [{{{0} = '{1}'}}]}}", "{{{0} = '{1}'}}", "{{a = {{b = [[{{{0} = '{1}'}}]]}}}}"])
    shop.settings(
        f'api_key_env = "SHOP_KEY"\nextra = {nested.format(name, token)}', chance.choice(["openai", "anthropic"])
    )
    escape = chance.choice(
        [lambda text: text, lambda text: text.replace("/", "\\/"), lambda text: text.replace("/", "\\u002f")]
    )
    answer = escape(json.dumps(HOLD | {"rationale": f"{key} {token} {cookie}"}))
    shop.server.sends(lambda request: (200, request.reply(answer), {"set-cookie": f"session={cookie}"}))
    outputs = [shop.record(), shop("run", "--junit", "reports/junit.xml"), shop("show", "job/flag", "--json")]
    stored = shop.files("cassettes") | shop.files("reports")
    everything = "".join(output.text for output in outputs) + b"".join(stored.values()).decode()
    assert CASSETTE in stored
    assert [secret for secret in (key, token, cookie) if secret[:16] in everything] == []


def test_a_cassette_is_never_replaced_by_one_too_large_to_read(shop, monkeypatch):
    shop.append(FLAG, "samples: 8")
    shop.record(HOLD | {"rationale": "long " * 2000})
    before = shop.files("cassettes")
    monkeypatch.setattr("foreman.files.limits.CASSETTE_BYTES", len(before[CASSETTE]) + 100)
    shop.edit(FLAG, "samples: 8", "samples: 9")
    assert (shop.record().code > 0, shop.files("cassettes")) == (True, before)


def test_a_renamed_scenario_finds_its_cassette(recorded):
    (recorded.root / FLAG).rename(recorded.root / "scenarios/job/renamed.yaml")
    assert (recorded.record().statuses, recorded.server.requests) == ({"job/renamed": "pass"}, [])


def test_a_repeated_key_gets_a_whole_sentence(shop):
    shop.write("contracts/job.yaml", CONTRACT)
    (violation,) = shop.record('{"Dr. No": 1, "Dr. No": 2}').result["samples"][0]["violations"]
    assert "Dr. No" in violation

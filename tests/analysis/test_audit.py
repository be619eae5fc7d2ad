import random

import pytest

from foreman import Contract
from foreman.analysis import space
from foreman.checks.parsing import parse_checks
from foreman.checks.path_parsing import parse_path
from foreman.files.document import Document
from tests.helpers import gates
from tests.helpers.shop import FLAG, SCENARIO, SIGNED

EXPECT = {"is_true": ["hold_machine"], "not_in": {"status": ["waived"]}}


def audited(shop):
    (scenario,) = shop("audit", "--json").json["scenarios"]
    return scenario


def findings(shop, kind, *arguments):
    return [each["message"] for each in shop("audit", "--json", *arguments).json["findings"] if each["kind"] == kind]


def test_under_a_safety_flag_nothing_releases(shop):
    scenario = audited(shop)
    assert (scenario["combinations"], scenario["accepted"], scenario["releasing"]) == (24, 8, 0)
    assert scenario["free"] == ["action"]
    one, other = scenario["examples"]
    assert one["action"] != other["action"]
    assert "No answer can release this record: the record alone fires safety." in shop("audit").out


def test_with_a_waiver_an_answer_is_given_that_releases(shop):
    shop.write(FLAG, {"why": "w", "input": SIGNED, "expect": EXPECT})
    scenario = audited(shop)
    assert (scenario["releasing"], scenario["proof"]["rule"]) == (8, "waived")
    assert not Contract.load(shop.root / "contracts/job.yaml").gate.decide(SIGNED, scenario["proof"]["answer"]).held


@pytest.mark.parametrize(
    ("expect", "kind"),
    [
        ({"in": {"status": ["deferred", "waived", "impossible"]}}, "cannot-fail"),
        ({"present": ["hold_machine"]}, "cannot-fail"),
        ({"min_words": {"rationale": 0}}, "cannot-fail"),
        ({"is_true": "hold_machine", "is_false": "$.hold_machine"}, "contradiction"),
        ({"equals": {"status": "waived"}, "not_in": {"status": ["waived"]}}, "contradiction"),
        ({"present": "chase_after", "absent": "chase_after"}, "contradiction"),
        ({"gt": {"chase_after": "2026-02-01"}, "lt": {"chase_after": "2026-01-01"}}, "contradiction"),
    ],
)
def test_findings_in_one_scenario(shop, expect, kind):
    assert shop("audit", "--json").json["scenarios"]
    assert not findings(shop, kind)
    shop.write(FLAG, {"why": "w", "input": SIGNED, "expect": expect})
    assert len(findings(shop, kind)) == 1


def test_gaps_in_a_contracts_coverage(shop):
    assert len(findings(shop, "never-required")) == 7
    assert findings(shop, "never-fired") == [
        "No scenario's record can fire the release rule 'waived'. Add one that does."
    ]
    assert (shop("audit").code, shop("audit", "--strict").code) == (0, 1)
    shop.write("scenarios/job/b.yaml", {"why": "w", "input": SIGNED, "expect": {"equals": {"status": "waived"}}})
    assert len(findings(shop, "never-required")) == 6
    assert not findings(shop, "never-fired")
    assert shop("audit", "job/flag", "--strict").code == 0


def test_a_release_that_no_answer_can_bring_is_a_contradiction(shop):
    shop.write(FLAG, SCENARIO.replace("gate: hold", "gate: release"))
    assert len(findings(shop, "contradiction")) == 1


def test_a_field_that_only_a_condition_declares_is_open(shop):
    branches = {key: {"properties": {"mode": {"const": mode}}} for key, mode in (("then", "stop"), ("else", "go"))}
    when = {"is_true": "record.ok", "not_in": {"answer.mode": ["stop", "go"]}}
    schema = {"properties": {"kind": {"enum": ["a", "b"]}}, "if": {"required": ["kind"]}, **branches}
    gate = {
        "x-record": {"properties": {"ok": {"type": "boolean"}}},
        "x-gate": {"release": {"r": {"because": "b", "when": when}}},
    }
    shop.write("contracts/job.yaml", schema | gate)
    shop.write(FLAG, {"why": "w", "input": {"ok": True}, "gate": "hold"})
    assert not audited(shop)["proof"]["holds"]
    assert shop("show", "job/flag", "--json").json["response_schema"]["properties"]["mode"]["enum"] == [
        "stop",
        "go",
        None,
    ]


def thirty_enums(shop, hold_rules):
    fields = {f"f{n}": {"enum": ["a", "b", "c", "d"]} for n in range(30)}
    rules = {
        f"h{n}": {"because": "b", "when": {"equals": dict.fromkeys(paths, "a")}} for n, paths in enumerate(hold_rules)
    }
    gate = {"hold": rules, "release": {"r": {"because": "b", "when": {"is_true": "record.ok"}}}}
    record = {"properties": {"ok": {"type": "boolean"}}}
    shop.write(
        "contracts/job.yaml", {"properties": fields, "required": list(fields), "x-record": record, "x-gate": gate}
    )
    shop.write(FLAG, {"why": "w", "input": {"ok": True}, "expect": {"equals": {"f0": "a"}}})
    return audited(shop)


def test_thirty_enums_are_counted_and_not_listed(shop):
    scenario = thirty_enums(shop, [(f"answer.f{n}", f"answer.f{n + 15}") for n in range(15)])
    assert (scenario["combinations"], scenario["accepted"], scenario["releasing"]) == (4**30, 4**29, 15**15)


def test_rules_too_tangled_to_count_give_an_upper_bound(shop, monkeypatch):
    monkeypatch.setattr(space, "_MOST_STATES", 5)
    scenario = thirty_enums(shop, [(f"answer.f{a}", f"answer.f{b}") for a in range(12) for b in range(a)])
    assert not scenario["proof"]["exact"]
    assert scenario["releasing"] >= (3**12 + 12 * 3**11) * 4**18


def random_audits(shop, seed, answer_checks):
    rng = random.Random(seed)
    for _ in range(60):
        contract = shop.write("contracts/job.yaml", gates.random_contract(rng, answer_checks))
        record = {key: value for key, value in gates.random_record(rng).items() if rng.random() < 0.9}
        expect = gates.block(rng.sample(gates.ANSWER_CHECKS, rng.randint(1, 3)))
        shop.write(FLAG, {"why": "w", "input": record, "expect": expect})
        yield Contract.load(contract), record, expect, audited(shop)


def test_property_counts_and_proofs_agree_with_brute_force(shop):
    proofs = set()
    for contract, record, expect, scenario in random_audits(shop, 7, gates.ANSWER_CHECKS):
        shape = contract.answers.schema.shape
        checks = parse_checks(expect, Document("", None).root, lambda text, shape=shape: parse_path(text, shape), [])
        assert scenario["combinations"] == len(gates.ANSWERS)
        assert scenario["accepted"] == sum(all(check.apply(answer).ok for check in checks) for answer in gates.ANSWERS)
        assert scenario["releasing"] == sum(not contract.gate.decide(record, answer).held for answer in gates.ANSWERS)
        proofs.add(scenario["proof"]["holds"])
        if scenario["releasing"]:
            assert contract.gate.decide(record, scenario["proof"]["answer"]).rule == scenario["proof"]["rule"]
    assert proofs == {True, False}


def test_property_open_fields_never_yield_a_false_proof(shop):
    openings = [{"amount": amount, "note": note} for amount in (0, 20) for note in ("", "ok")]
    for contract, record, _, scenario in random_audits(shop, 8, gates.ANSWER_CHECKS[:5] + gates.OPEN_CHECKS * 2):
        could = sum(
            any(not contract.gate.decide(record, answer | more).held for more in openings) for answer in gates.ANSWERS
        )
        assert scenario["releasing"] >= could
        if scenario["proof"]["confirmed"]:
            assert not contract.gate.decide(record, scenario["proof"]["answer"]).held

import random

import pytest

from foreman import Contract
from tests.helpers import gates
from tests.helpers.shop import FLAG, HOLD, SIGNED, WAIVE


@pytest.mark.parametrize(
    ("record", "answer", "expected"),
    [
        (SIGNED, WAIVE, ("release", "waived", True)),
        (SIGNED, WAIVE | {"hold_machine": True}, ("release", "waived", False)),
        (SIGNED, HOLD, ("hold", None, True)),
        (SIGNED | {"flag": True}, WAIVE, ("hold", "safety", False)),
        (SIGNED | {"flag": None}, WAIVE, ("hold", "safety", False)),
        (SIGNED | {"flag": 0}, WAIVE, ("hold", "safety", False)),
        ({"waiver": SIGNED["waiver"]}, WAIVE, ("hold", "safety", False)),
        (SIGNED | {"waiver": {"by": " ", "has_standing": True}}, WAIVE, ("hold", None, False)),
        (SIGNED | {"waiver": None}, WAIVE, ("hold", None, False)),
        (SIGNED | {"note": 5}, WAIVE, ("hold", None, False)),
        (SIGNED, WAIVE | {"action": "chase"}, ("hold", None, False)),
        (SIGNED, None, ("hold", None, None)),
        (SIGNED, "release it", ("hold", None, None)),
        ([], WAIVE, ("hold", "safety", False)),
    ],
)
def test_the_gate_in_python_and_on_the_command_line(shop, record, answer, expected):
    decision = Contract.load(shop.root / "contracts/job.yaml").gate.decide(record, answer)
    assert (decision.decision, decision.rule, decision.agrees) == expected
    shop.write("record.json", record)
    shop.write("answer.json", '"release it"' if isinstance(answer, str) else answer)
    for contract in ("job", "contracts/job.yaml"):
        output = shop("gate", contract, "record.json", "answer.json", "--json")
        assert (output.json["decision"], output.json["rule"], output.json["agrees"]) == expected
        assert output.code == decision.held


def test_the_decision_shows_its_facts(shop):
    shop.write("record.json", {})
    shop.write("answer.json", WAIVE)
    assert shop("gate", "job", "record.json", "answer.json").out == (
        "hold by safety: record.flag is unknown, and doubt holds. The model recommended release, and was overruled.\n"
        "hold rule safety fired\n"
        "  unknown record.flag must be true; it is missing\n"
    )


def test_data_that_json_cannot_hold_is_held(shop):
    gate = Contract.load(shop.root / "contracts/job.yaml").gate
    for odd in (object(), b"x", "\ud83d", float("nan"), {1: 2}, 10**5000):
        assert gate.decide(SIGNED | {"note": odd}, WAIVE).held
        assert gate.decide(SIGNED | {"waiver": odd}, WAIVE).held
        assert gate.decide(SIGNED, WAIVE | {"rationale": odd}).held


@pytest.mark.parametrize(("record", "held"), [({"recall": None}, False), ({}, True), ({"recall": "R1"}, True)])
def test_to_absent_null_is_known_and_a_missing_key_is_not(shop, record, held):
    gate = {"release": {"clear": {"because": "b", "when": {"absent": ["record.recall"]}}}}
    schema = {"type": "string", "x-record": {"properties": {"recall": {"type": ["string", "null"]}}}, "x-gate": gate}
    assert shop.contract(schema).gate.decide(record, "a").held is held


def test_x_required_when_counts_in_the_record(shop):
    shop.edit("contracts/job.yaml", "note: {type: string}", "note: {type: string, x-required-when: {flag: false}}")
    gate = Contract.load(shop.root / "contracts/job.yaml").gate
    assert (gate.decide(SIGNED, WAIVE).held, gate.decide(SIGNED | {"note": "Seen."}, WAIVE).held) == (True, False)


def test_a_declared_key_is_never_taken_for_a_slip(shop):
    shop.edit("contracts/job.yaml", "{by: {type: string}, ", "{by: {type: string}, by2: {type: string}, ")
    shop.write(FLAG, {"why": "w", "input": {"flag": False, "waiver": {"by2": "x"}}, "gate": "hold"})
    assert shop.record(WAIVE).code == 0


def test_a_file_that_cannot_be_read_is_neither_hold_nor_release(shop):
    shop.write("record.json", SIGNED)
    shop.refuses("answer.json: cannot be read", command="gate job record.json answer.json")


@pytest.mark.parametrize(
    ("record", "gate", "status"),
    [
        ({"flag": True}, {"decision": "hold", "rule": "safety"}, "pass"),
        ({"flag": False}, {"decision": "hold", "rule": "safety"}, "fail"),
        ({"flag": False}, "hold", "pass"),
        ({"flag": False}, "release", "fail"),
        ({"flga2": True}, "hold", "fail"),
        ({"note": "no flag"}, {"decision": "hold", "unknown": True}, "pass"),
        ({"flag": True}, {"decision": "hold", "unknown": True}, "fail"),
        ({"flag": False, "waiver": {"bye": "x", "has_standing": True}}, "hold", "fail"),
        ({"flag": False, "waiver": {"by": "x", "standing": True}}, "hold", "fail"),
    ],
)
def test_a_slip_in_the_input_does_not_pass_as_a_hold(shop, record, gate, status):
    shop.write(FLAG, {"why": "w", "input": record, "gate": gate})
    assert shop.record(WAIVE).result["status"] == status


def random_cases(shop, seed):
    rng = random.Random(seed)
    for _ in range(60):
        gate = shop.contract(gates.random_contract(rng, gates.ANSWER_CHECKS + gates.OPEN_CHECKS)).gate
        for _ in range(25):
            yield gate, gates.random_record(rng), rng.choice(gates.ANSWERS)


def test_property_losing_a_fact_never_turns_a_hold_into_a_release(shop):
    outcomes = set()
    for gate, record, answer in random_cases(shop, 5):
        outcomes.add(held := gate.decide(record, answer).held)
        for key in record if held else ():
            assert gate.decide({name: value for name, value in record.items() if name != key}, answer).held
            for wrong in (None, {"a": 1}, 1.5, str(record[key]) if key != "who" else 1):
                assert gate.decide(record | {key: wrong}, answer).held
    assert outcomes == {True, False}


def test_property_the_recommendation_never_changes_a_decision(shop):
    for gate, record, answer in random_cases(shop, 6):
        one, other = (gate.decide(record, answer | {"hold": hold}) for hold in (True, False))
        assert (one.decision, one.rule) == (other.decision, other.rule)
        assert one.agrees is not other.agrees

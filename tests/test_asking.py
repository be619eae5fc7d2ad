"""`ask`, and pydantic models as contracts."""

import enum

import pytest
from pydantic import BaseModel, Field, model_validator

from foreman import Contract, ForemanError, ProviderError, ask
from tests.helpers import replies
from tests.helpers.provider_rules import assert_accepted
from tests.helpers.shop import APIS, FLAG, HOLD, MODEL, PNG, SIGNED, WAIVE


class Kind(enum.Enum):
    FIT = "fit"
    TEST = "test"


class Step(BaseModel):
    kind: Kind
    then: "Step | None" = None


class Plan(BaseModel):
    """Plan the work."""

    first_step: Step = Field(alias="firstStep", description="Where to start.")
    minutes: int = Field(10, ge=1)
    hold: bool

    @model_validator(mode="after")
    def long_jobs_are_held(self):
        if self.minutes > 60 and not self.hold:
            raise ValueError("a long job must be held")
        return self


@pytest.fixture
def contract(shop):
    return Contract.load(shop.root / "contracts/job.yaml")


@pytest.mark.parametrize("api", APIS)
def test_ask_makes_the_very_request_that_the_suite_tested(shop, contract, api):
    shop.settings(APIS[api][1] + "temperature = 0.5", APIS[api][0])
    photo = shop.write("scenarios/job/a.png", PNG)
    shop.append(FLAG, "attachments: [a.png]\n")
    shop.record()
    outcome = ask(contract, {"flag": True, "note": "The stand wobbles."}, model="mock", attachments=[photo])
    assert shop.server.requests[0] == shop.server.requests[1]
    assert (outcome.answer, outcome.violations, outcome.gate.rule) == (HOLD, [], "safety")


@pytest.mark.parametrize(
    ("body", "held"),
    [
        (replies.chat(WAIVE), False),
        (replies.chat(WAIVE, "length"), True),
        (replies.chat(WAIVE, refusal="No."), True),
        (replies.chat("Release it."), True),
        (replies.chat(WAIVE | {"action": "sell"}), True),
    ],
)
def test_without_a_usable_answer_the_gate_holds(shop, contract, body, held):
    shop.server.sends(body)
    outcome = ask(contract, SIGNED)
    assert outcome.gate.held is bool(outcome.violations) is (outcome.answer is None) is held


def test_what_goes_wrong_is_a_foreman_error(shop, contract):
    shop.server.sends((500, {}))
    with pytest.raises(ProviderError, match="HTTP 500"):
        ask(contract, SIGNED)
    with pytest.raises(ForemanError, match="Did you mean 'mock'"):
        ask(contract, SIGNED, model="mok")


def test_from_model_with_nesting_enums_aliases_and_validators():
    contract = Contract.from_model(Plan)
    assert_accepted(contract)
    assert contract.instruction == (
        "Plan the work.\n\nReturn JSON with these fields:\n"
        "- firstStep (object, required): Where to start.\n"
        "  - kind (one of fit | test, required)\n"
        "  - then (object, null when it does not apply)\n"
        "    - kind (one of fit | test, required)\n"
        "    - then (object, null when it does not apply): Shaped like then.\n"
        "- minutes (integer, null when it does not apply): At least 1.\n"
        "- hold (boolean, required)"
    )
    answer = {"firstStep": {"kind": "fit", "then": {"kind": "test", "then": None}}, "minutes": None, "hold": False}
    assert contract.violations(answer) == []
    assert contract.violations(answer | {"minutes": "5"})
    assert "a long job must be held" in contract.violations(answer | {"minutes": 90})[0]


def test_ask_gives_an_instance_with_its_defaults(shop, monkeypatch):
    monkeypatch.chdir(shop.root)
    shop.server.answers({"firstStep": {"kind": "fit", "then": None}, "minutes": None, "hold": True})
    assert ask(Contract.from_model(Plan), "A puncture.").parsed == Plan(firstStep=Step(kind=Kind.FIT), hold=True)


def test_from_model_with_a_gate():
    gate = {"release": {"paid": {"because": "It is paid for.", "when": {"is_true": "record.paid"}}}}
    contract = Contract.from_model(Plan, record={"properties": {"paid": {"type": "boolean"}}}, gate=gate)
    answer = {"firstStep": {"kind": "fit"}, "hold": False}
    assert not contract.gate.decide({"paid": True}, answer).held
    assert contract.gate.decide({"paid": True}, answer | {"minutes": 90}).held
    with pytest.raises(ForemanError, match="not a type"):
        Contract.from_model(3)


def test_x_pydantic(shop):
    shop.write("src/app/models.py", MODEL)
    shop.write("contracts/job.yaml", "x-pydantic: app.models:Verdict\n")
    shop.write(FLAG, "why: w\ninput: i\nexpect: {is_true: hold_machine}\n")
    shop.server.answers({"hold_machine": True, "days": 2})
    output = shop.python("-m", "foreman", "record", "--json")
    assert output.verdict == ("off-contract", "schema")
    assert "days must be odd" in output.result["samples"][0]["violations"][0]
    assert shop.server.requests[0].body["messages"][0]["content"].startswith("Decide on the job.\n")


@pytest.mark.parametrize(
    ("contract", "expected"),
    [
        ("x-pydantic: nowhere:Thing", "importing nowhere failed"),
        ("x-pydantic: tests.test_asking:Plann", "Did you mean 'Plan'?"),
        ("x-pydantic: tests.test_asking:MODEL", "not a type"),
        ("x-pydantic: models.py", "package.module:Class"),
        ("x-pydantic: tests.test_asking:Plan\nrequired: [a]", "`required` would be ignored"),
    ],
)
def test_a_slip_in_x_pydantic_is_named(shop, contract, expected):
    shop.write("contracts/job.yaml", contract)
    shop.refuses("contracts/job.yaml:", expected)

"""What is judged is what the application reads."""

import datetime
import random
import sys
from decimal import Decimal
from typing import Annotated, Literal

import pytest
from pydantic import AfterValidator, BaseModel, Field, create_model

from foreman import Contract, ask
from tests.helpers.shop import FLAG

HEAD = "from datetime import datetime\nfrom decimal import Decimal\nfrom typing import *\nfrom pydantic import *\n"
RECORD = {"type": "object", "properties": {"paid": {"type": "boolean"}}}


@pytest.fixture
def typed(shop):
    def make(fields, expect, **contract):
        shop.write("judged.py", HEAD + f"class Answer(BaseModel):\n    {fields}\n")
        shop.write("contracts/job.yaml", {"x-pydantic": "judged:Answer"} | contract)
        shop.write(FLAG, {"why": "w", "input": {"paid": True}, **expect})
        return shop

    yield make
    sys.modules.pop("judged", None)


def releasing(when):
    return {"release": {"fine": {"because": "Fine.", "when": {"is_true": ["record.paid"], **when}}}}


@pytest.mark.parametrize(
    ("fields", "when", "reply"),
    [
        ('faults: list[str] = ["not inspected"]', {"absent": ["answer.faults"]}, {"faults": None}),
        (
            "amount: Annotated[int, AfterValidator(lambda n: abs(n))]",
            {"lte": {"answer.amount": 100}},
            {"amount": -5000},
        ),
    ],
)
def test_the_gate_reads_the_validated_instance(typed, fields, when, reply):
    shop = typed(fields, {"gate": "hold"}, **{"x-record": RECORD, "x-gate": releasing(when)})
    (sample,) = shop.record(reply).result["samples"]
    assert (sample["status"], sample["answer"], sample["judged"] != reply) == ("pass", reply, True)
    assert not ask(Contract.load(shop.root / "contracts/job.yaml"), {"paid": True}).gate.released
    shop.write("record.json", {"paid": True})
    shop.write("answer.json", reply)
    assert shop("gate", "job", "record.json", "answer.json").code == 1


@pytest.mark.parametrize(
    ("fields", "expect", "reply", "status"),
    [
        ('priority: Literal["low", "high"] = "low"', {"not_equals": {"priority": "low"}}, {"priority": None}, "fail"),
        ("total: Decimal", {"lte": {"total": 20}}, {"total": "12.50"}, "pass"),
        ("total: Decimal", {"not_equals": {"total": 12.5}}, {"total": "12.50"}, "fail"),
        ("at: datetime", {"present": ["at"]}, {"at": "2026-03-02T16:30:00"}, "pass"),
        ("n: int", {"present": ["n"]}, {"n": "3"}, "off-contract"),
    ],
)
def test_assertions_read_the_validated_instance(typed, fields, expect, reply, status):
    assert typed(fields, {"expect": expect}).record(reply).result["status"] == status


@pytest.mark.parametrize(("context", "verdict"), [(False, ("error", "validator")), (True, ("pass", None))])
def test_a_validator_that_crashes_is_named_and_the_model_is_not_blamed(typed, context, verdict):
    fields = "n: int\n    @field_validator('n')\n    def is_paid(cls, n, info): return n * info.context['paid']"
    shop = typed(
        fields, {"expect": {"equals": {"n": 1}}}, **{"x-pydantic": {"model": "judged:Answer", "context": context}}
    )
    output = shop.record({"n": 1})
    assert (output.verdict, "is_paid" in output.result["summary"]) == (verdict, not context)


def test_an_any_field_is_warned_of(typed):
    assert "warning" in typed("extra: Any", {"expect": {"contains": {"extra": 1}}})("check").text


@pytest.mark.parametrize(("prompt_format", "days"), [(1, 5), (2, None)])
def test_null_is_a_choice_once_a_default_is_asked_for(typed, prompt_format, days):
    shop = typed("days: int | None = 5", {"expect": {"equals": {"days": days}}})
    shop.write("foreman.toml", f"prompt_format = {prompt_format}\n" + shop.read("foreman.toml"))
    assert shop.record({"days": None}).verdict == ("pass", None)


class Fit(BaseModel):
    kind: Literal["fit"] = "fit"
    n: int = 1


class Waive(BaseModel):
    kind: Literal["waive"] = "waive"
    n: int = 7


# A type, its default, what a model may write for it, and values to compare it with.
KINDS = [
    (int, 4, [None, 1, 9], [1, 4, 9]),
    (Annotated[int, AfterValidator(lambda n: abs(n))], 4, [None, -9, 1], [-9, 1, 4, 9]),
    (Decimal, Decimal("0.30"), [None, "12.50", 3], [0.3, 3, 12.5]),
    (datetime.date, datetime.date(2026, 1, 2), [None, "2026-03-04"], ["2026-01-02", "2026-03-04"]),
    (
        Annotated[Fit | Waive, Field(discriminator="kind")],
        Fit(),
        [None, {"kind": "waive"}, {"kind": "fit", "n": 9}],
        [1, 7, 9],
    ),
]


@pytest.mark.parametrize("seed", range(40))
def test_a_verdict_is_the_one_that_python_gives_on_parsed(shop, monkeypatch, seed):
    chance = random.Random(seed)
    (annotation, default, written, operands), alias = chance.choice(KINDS), chance.choice([None, "theValue"])
    model = create_model("Answer", value=(annotation, Field(default, alias=alias)))
    name, operator, operand = alias or "value", chance.choice(["equals", "lt", "gte"]), chance.choice(operands)
    path = name + ".n" * isinstance(default, Fit)
    contract = Contract.from_model(model, record=RECORD, gate=releasing({operator: {f"answer.{path}": operand}}))
    shop.server.answers({name: chance.choice(written)})
    monkeypatch.chdir(shop.root)
    outcome = ask(contract, {"paid": True})
    value = getattr(outcome.parsed.value, "n", outcome.parsed.value)
    other = datetime.date.fromisoformat(operand) if isinstance(operand, str) else Decimal(str(operand))
    expected = {"equals": value == other, "lt": value < other, "gte": value >= other}[operator]
    assert outcome.gate.released == contract.gate.decide({"paid": True}, outcome.parsed).released == expected

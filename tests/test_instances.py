"""A pydantic contract judges what the application gets, and trusts no instance."""

from decimal import Decimal
from enum import Enum
from typing import Annotated, Literal

import pytest
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, computed_field, model_validator

from foreman import Contract, ForemanError
from tests.given import BOOLEAN, RELEASE, object_of

RECORD = {"ok": True}


def gate_of(model, hold=None):
    holds = {"hold": {"doubt": {"because": "b", "when": hold}}} if hold else {}
    return Contract.from_model(model, record=object_of(ok=BOOLEAN), gate=holds | {"release": RELEASE}).gate


class Bounded(BaseModel):
    amount: Decimal = Field(le=100)


class Checked(BaseModel):
    amount: int

    @model_validator(mode="after")
    def is_small(self):
        assert self.amount <= 100
        return self


@pytest.mark.parametrize("model", [Bounded, Checked])
def test_an_instance_that_was_changed_is_held_as_its_data_is(model):
    gate, answer = gate_of(model), model(amount=5)
    assert gate.decide(RECORD, answer).released
    answer.amount = 9000
    assert (gate.decide(RECORD, answer).held, gate.decide(RECORD, {"amount": 9000}).held) == (True, True)
    assert gate.decide(RECORD, model.model_construct(amount=9000)).held


def test_a_decimal_keeps_its_digits():
    assert gate_of(Bounded).decide(RECORD, {"amount": Decimal("100.00000000000000000001")}).held


def test_an_instance_is_held_if_it_or_its_data_would_be():
    class Answer(BaseModel):
        amount: Annotated[int, AfterValidator(lambda amount: min(amount, 100))]
        kind: Annotated[str, AfterValidator(str.lower)] = "fine"

    for hold, change in (
        ({"gt": {"answer.amount": 100}}, {"amount": 9000}),
        ({"equals": {"answer.kind": "fraud"}}, {"kind": "FRAUD"}),
    ):
        assert gate_of(Answer, hold).decide(RECORD, Answer(amount=1).model_copy(update=change)).rule == "doubt"


class Kind(Enum):
    REPAIR = "repair"

    @classmethod
    def _missing_(cls, value):
        return cls.REPAIR if value == "Repair" else None


class Lowered(BaseModel):
    model_config = ConfigDict(extra="forbid")
    kind: Annotated[Literal["repair", "sale"], BeforeValidator(str.lower)]
    other: Kind = Kind.REPAIR
    count: int = 0

    @computed_field
    @property
    def is_repair(self) -> bool:
        return self.kind == "repair"


def test_an_answer_is_judged_as_the_application_gets_it():
    gate = gate_of(Lowered, {"is_true": ["answer.is_repair"]})
    decision = gate.decide(RECORD, {"kind": "Repair", "other": "Repair"})
    assert (decision.rule, decision.facts) == ("doubt", {"answer.is_repair": True})
    assert (gate.decide(RECORD, {"kind": "SALE"}).released, gate.decide(RECORD, Lowered(kind="sale")).released) == (
        True,
        True,
    )
    for wrong in ({"kind": "Refund"}, {"kind": "Sale", "count": "3"}, {"kind": 3}):
        assert gate.decide(RECORD, wrong).violations


def test_a_bound_that_a_validator_or_a_default_can_pass_is_not_dead():
    class Answer(BaseModel):
        percent: Annotated[float, Field(le=1), AfterValidator(lambda share: share * 100)]
        days: int = Field(default=-1, ge=0)
        amount: Decimal = Field(le=100)

    assert gate_of(Answer, {"gt": {"answer.percent": 80}, "lt": {"answer.days": 0}}).holds
    with pytest.raises(ForemanError, match="can never hold"):
        gate_of(Answer, {"gt": {"answer.amount": 200}})


MODELS = "from pydantic import *\nclass Answer(BaseModel):\n    amount: int = Field(le={})\n"
LAZY = """\
from pydantic import *
class Answer(BaseModel):
    amount: int
    @field_validator("amount")
    def is_small(cls, amount):
        from caps import LIMIT
        assert amount <= LIMIT
        return amount
"""


def project(shop, folder, files, module="models"):
    shop.write(f"{folder}/foreman.toml", "")
    shop.write(f"{folder}/contracts/job.yaml", f"x-pydantic: {module}:Answer")
    scenario = {"why": "w", "input": "x", "answer": {"amount": 5000}, "expect": {"gt": {"amount": 1}}}
    shop.write(f"{folder}/scenarios/job/big.yaml", scenario)
    for name, text in files.items():
        shop.write(f"{folder}/{name}", text)


@pytest.mark.parametrize(("limit", "code"), [(9000, 0), (100, 1)])
def test_a_validator_may_import_in_its_body(empty, limit, code):
    project(empty, ".", {"models.py": LAZY, "caps.py": f"LIMIT = {limit}"})
    output = empty.python("-P", "-m", "foreman", "run", "--json", "--no-report")
    assert (output.code, output.result["reason"]) == (code, "schema" if code else None)


@pytest.mark.parametrize(
    ("first", "second", "module"),
    [
        ({"models.py": MODELS.format(9000)}, {"models.py": MODELS.format(100)}, "models"),
        ({"models.py": MODELS.format(9000)}, {}, "models"),
        ({"models.py": LAZY, "caps.py": "LIMIT = 9000"}, {"own.py": LAZY, "caps.py": "LIMIT = 100"}, "own"),
    ],
)
def test_another_projects_module_never_judges(empty, first, second, module):
    project(empty, "a", first)
    project(empty, "b", second, module)
    output = empty.pytest("a", "b", "--continue-on-collection-errors")
    assert ("1 passed, 1 error" in output.out, "not this project's" in output.out) == (True, True), output.out


APP = """\
import json, os
from urllib.request import Request, urlopen
from typing import Annotated
from pydantic import *
class Answer(BaseModel):
    percent: Annotated[float, Field(le=1), AfterValidator(lambda share: share * 100)]
def run(text):
    body = json.dumps({"model": "mock", "messages": [{"role": "user", "content": text}]}).encode()
    request = Request(os.environ["MOCK_URL"] + "/v1/chat/completions", body, {"content-type": "application/json"})
    answer = Answer.model_validate_json(json.load(urlopen(request))["choices"][0]["message"]["content"])
    return answer
"""


def test_a_functions_instance_conforms_only_as_the_reply_gave_it(empty, monkeypatch):
    monkeypatch.setenv("MOCK_URL", empty.server.url)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    empty.write("foreman.toml", "")
    empty.write("scaled.py", APP)
    empty.write("contracts/job.yaml", {"x-pydantic": "scaled:Answer", "x-call": "scaled:run"})
    empty.write("scenarios/job/a.yaml", {"why": "w", "input": "x", "expect": {"gte": {"percent": 50}}})
    empty.server.answers({"percent": 0.5})
    assert empty.python("-m", "foreman", "record", "--json").verdict == ("pass", None)
    empty.edit("scaled.py", "    return answer", "    answer.percent = 9000\n    return answer")
    assert empty.python("-m", "foreman", "run", "--json").verdict == ("off-contract", "schema")

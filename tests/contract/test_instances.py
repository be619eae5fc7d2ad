"""A pydantic contract judges what the application gets, and trusts no instance."""

from collections.abc import Iterable
from datetime import timedelta
from decimal import Decimal
from enum import Enum
from typing import Annotated, Literal
from uuid import UUID

import pytest
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    HttpUrl,
    StringConstraints,
    computed_field,
    create_model,
    model_validator,
)

from foreman import Contract, ForemanError
from tests.helpers.given import BOOLEAN, RELEASE, TEXT, holding_on, list_of, object_of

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


def gate_holding(model, when, **record):
    contract = holding_on(when, **record)
    return Contract.from_model(model, record=contract["x-record"], gate=contract["x-gate"]).gate


def test_a_null_is_not_taken_for_a_default_that_releases():
    class Answer(BaseModel):
        approved: bool | None = True

    gate = gate_holding(Answer, {"is_false": ["answer.approved"]})
    answers = [{"approved": None}, Answer(approved=None), {}, Answer()]
    assert [gate.decide({"ok": True}, each).decision for each in answers] == ["hold", "hold", "release", "release"]


@pytest.mark.parametrize(
    ("kind", "written", "other"),
    [
        (HttpUrl, "https://Evil.example", "https://good.example"),
        (UUID, "ABCDEF00-0000-4000-8000-000000000000", "00000000-0000-4000-8000-000000000000"),
        (timedelta, "PT48H", "PT47H"),
    ],
)
def test_an_operand_is_spelt_as_pydantic_spells_the_answer(kind, written, other):
    model = create_model("Answer", f=(kind, ...))
    for when in ({"equals": {"answer.f": written}}, {"in": {"answer.f": "record.barred"}}):
        gate = gate_holding(model, when, barred=list_of(TEXT))
        decisions = [gate.decide({"ok": True, "barred": [written]}, {"f": each}) for each in (written, other)]
        assert [each.decision for each in decisions] == ["hold", "release"]


def test_an_operand_in_a_letter_case_that_pydantic_changes_is_refused():
    model = create_model("Answer", f=(Annotated[str, StringConstraints(to_upper=True)], ...))
    with pytest.raises(ForemanError, match="can never be"):
        gate_holding(model, {"equals": {"answer.f": "ir"}})
    assert gate_holding(model, {"equals": {"answer.f": "IR"}}).decide({"ok": True}, {"f": "ir"}).held


def test_an_iterable_that_is_validated_late_is_held():
    model = create_model("Answer", f=(Iterable[Annotated[int, Field(le=3)]], ...), n=(int, 0))
    assert gate_holding(model, {"gt": {"answer.n": 1}}).decide({"ok": True}, model(f=[9])).held


def test_a_decision_is_not_compared_with_a_word():
    gate = gate_holding(create_model("Answer", n=(int, ...)), {"gt": {"answer.n": 1}})
    assert gate.decide({"ok": True}, {"n": 2}) == gate.decide({"ok": True}, {"n": 2})
    with pytest.raises(TypeError, match="released"):
        assert gate.decide({"ok": True}, {"n": 2}) != "hold"


@pytest.mark.parametrize(
    ("when", "text"),
    [({"mentions_any": {"record.t": ["iptal"]}}, "İPTAL"), ({"matches": {"record.t": "(?m)^STOP$"}}, "STOP\r\nnow")],
)
def test_a_turkish_capital_and_a_windows_line_end_read_as_the_plain_ones(when, text):
    gate = gate_holding(create_model("Answer", n=(int, 0)), when, t=TEXT)
    assert [gate.decide({"ok": True, "t": each}, {}).decision for each in (text, "fine")] == ["hold", "release"]

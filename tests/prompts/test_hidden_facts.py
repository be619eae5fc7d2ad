"""A hidden fact, or a secret of the settings, is in no request and no file."""

import json

import pytest
from pydantic import BaseModel, Field, SecretStr

from foreman import Contract, ForemanError, ask
from tests.helpers.given import BOOLEAN, TEXT, give, holding_on, list_of, object_of
from tests.helpers.shop import CASSETTE, FLAG

HIDDEN, CARD = {"x-hidden": True}, "4111-1111"


def with_record(record):
    return object_of(ok=BOOLEAN) | {"x-record": record}


@pytest.mark.parametrize(
    ("record", "given"),
    [
        (object_of(card=TEXT) | {"if": {"required": ["card"]}, "then": object_of(card=HIDDEN)}, {"card": CARD}),
        (object_of(card=TEXT) | {"dependentSchemas": {"card": object_of(card=HIDDEN)}}, {"card": CARD}),
        (object_of(rows=list_of({}) | {"contains": object_of(card=HIDDEN)}), {"rows": [{"card": CARD}]}),
        (object_of(rows={"type": "array", "unevaluatedItems": HIDDEN}), {"rows": [CARD]}),
    ],
)
def test_a_fact_is_hidden_under_any_condition(shop, record, given):
    message = shop.contract(with_record(record)).message(given | {"note": "It wobbles."})
    assert ("It wobbles." in message, CARD in message) == (True, False)


@pytest.mark.parametrize(
    "record",
    [
        {"cardNumber": CARD},
        {"card_number": "1", "Card Number": CARD},
        {"record": {"card_number": CARD}},
        {"payer": [{"iban": CARD}]},
        {"payer": json.dumps({"iban": CARD})},
        [{"card_number": CARD}],
    ],
)
def test_a_hidden_fact_in_the_wrong_place_is_refused(shop, record):
    contract = with_record(object_of(card_number=TEXT | HIDDEN, payer=object_of(iban=TEXT | HIDDEN)))
    with pytest.raises(ForemanError, match="hidden fact"):
        ask(shop.contract(contract), record)
    with pytest.raises(ForemanError, match="hidden fact"):
        ask(shop.contract(contract), {}, history=[{"role": "user", "content": record}])
    give(shop, contract, {}, record, expect={"is_true": ["ok"]}).refuses(FLAG)
    assert shop.server.requests == []


@pytest.mark.parametrize("cards", [[{"pan": CARD}], json.dumps({"a": {"pan": CARD}})])
@pytest.mark.parametrize(
    "mapping",
    [{"additionalProperties": object_of(pan=HIDDEN)}, {"patternProperties": {".": object_of(pan=HIDDEN)}}],
)
def test_a_free_mapping_of_the_wrong_type_does_not_show_its_hidden_facts(shop, mapping, cards):
    contract = shop.contract(with_record(object_of(cards={"type": "object"} | mapping)))
    with pytest.raises(ForemanError, match="hidden fact"):
        contract.message({"cards": cards})


def test_what_pydantic_hides_reaches_only_the_gate(shop):
    class Record(BaseModel):
        ok: bool = True
        pin: SecretStr = SecretStr(CARD)
        keys: list[SecretStr] = [SecretStr(CARD)]
        score: str = Field(default=CARD, exclude=True)

    contract = Contract.load(
        shop.write("contracts/job.yaml", holding_on({"equals": {"record.score": CARD}}, score=TEXT))
    )
    shop.server.answers({"n": 1})
    decision = ask(contract, Record()).gate
    assert (decision.facts, CARD in shop.server.requests[0].text) == ({"record.score": CARD}, False)


def test_a_hidden_fact_cannot_name_the_rows(shop):
    contract, record = with_record(object_of(card=TEXT | HIDDEN)), {"card": {"column": "Card"}}
    give(shop, contract, {}, record, expect={"is_true": ["ok"]}, dataset="rows.csv", id_column="card")
    shop.write("scenarios/job/rows.csv", f"card\n{CARD}\n")
    shop.refuses("is a hidden fact")


@pytest.mark.parametrize(
    ("extra", "secret"),
    [
        ('tools = [{type = "mcp", authorization = "hunter"}]', "hunter"),
        ('tools = [{type = "mcp", headers = {Authorization = "Bearer abc.def-ghi"}}]', "abc.def-ghi"),
        ('data_sources = [{parameters = {authentication = {type = "api_key", key = "letmein"}}}]', "letmein"),
        ('data_sources = [{parameters = {connection_string = "Server=db;Pwd=letmein"}}]', "letmein"),
        ('source = {address = "postgres://shop:letmein@db/shop"}', "letmein"),
        ('tools = [{server_url = "https://example.com/mcp/a1B2c3D4e5F6g7H8i9J0k1L2m3"}]', "a1B2c3D4e5F6g7H8i9J0k1L2m3"),
    ],
)
def test_a_secret_in_extra_is_sent_and_never_stored(shop, extra, secret):
    shop.settings(f"[models.mock.extra]\ntop_k = 4\n{extra}")
    assert (shop("record").code, secret in shop.server.requests[0].text) == (0, True)
    stored = {name: content for name, content in shop.files().items() if name != "foreman.toml"}
    assert ([name for name, content in stored.items() if secret.encode() in content], b"top_k" in stored[CASSETTE]) == (
        [],
        True,
    )
    assert shop("run").code == 0

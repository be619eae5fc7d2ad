import random

import pytest

from foreman import Contract, ForemanError
from foreman.schemas.examples import example_of
from tests.helpers.provider_rules import assert_accepted

TEXT, NULL = {"type": "string"}, {"type": "null"}


def field(shop, schema, provider="openai", **root):
    contract = shop.contract({"type": "object", "properties": {"a": schema}, "required": ["a"], **root})
    assert_accepted(contract)
    return contract.response_schema(provider)["properties"]["a"]


def test_the_posted_schema_keeps_the_order_and_drops_the_extensions(shop):
    contract = Contract.load(shop.root / "contracts/job.yaml")
    assert_accepted(contract)
    assert list(contract.response_schema("openai")["properties"]) == [
        "status",
        "action",
        "rationale",
        "chase_after",
        "hold_machine",
    ]
    assert "chase_after" not in contract.response_schema("gemini")["required"]


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        ({"const": "x"}, {"type": "string", "enum": ["x"]}),
        ({"enum": ["x"], "nullable": True}, {"type": ["string", "null"], "enum": ["x", None]}),
        ({"type": ["string", "integer"], "minimum": 1}, {"anyOf": [TEXT, {"type": "integer", "minimum": 1}]}),
        ({"oneOf": [{"const": 1}, {"const": 2.5}]}, {"type": "number", "enum": [1, 2.5]}),
        ({}, {"anyOf": [TEXT, {"type": "number"}, {"type": "boolean"}, NULL]}),
        (
            {"allOf": [{"type": "number", "minimum": 1}, {"type": "integer", "minimum": 3}]},
            {"type": "integer", "minimum": 3},
        ),
        ({"type": "string", "format": "uri", "minLength": 2, "pattern": "(?=a)", "default": "a"}, TEXT),
        ({"type": "array", "items": [TEXT, NULL]}, {"type": "array", "items": {"type": ["string", "null"]}}),
    ],
)
def test_lowering_for_openai(shop, schema, expected):
    assert field(shop, schema) == expected


def test_gemini_keeps_null_out_of_enums(shop):
    assert field(shop, {"enum": ["x", None]}, "gemini") == {"anyOf": [{"type": "string", "enum": ["x"]}, NULL]}


def test_all_of_merges_fields_through_references(shop):
    base = {"properties": {"x": TEXT}, "required": ["x"]}
    merged = field(shop, {"allOf": [{"$ref": "#/definitions/b"}, {"properties": {"y": TEXT}}]}, definitions={"b": base})
    assert merged["properties"] == {"x": TEXT, "y": {"type": ["string", "null"]}}


def test_recursion(shop):
    tree = {"properties": {"name": TEXT, "parts": {"items": {"$ref": "#"}}}, "required": ["name", "parts"]}
    contract = shop.contract(tree)
    assert_accepted(contract)
    assert contract.response_schema("openai")["properties"]["parts"]["items"] == {"$ref": "#/$defs/node1"}
    assert contract.response_schema("gemini")["$defs"]["node1"]["required"] == ["name"]
    assert "- parts (array of object, required): Shaped like the whole answer." in contract.instruction
    assert contract.violations({"name": "a", "parts": [{"name": "b"}]})


def test_what_cannot_be_posted_is_stated_and_enforced(shop):
    rule = {"if": {"properties": {"n": {"const": 4}}}, "then": {"properties": {"why": TEXT}, "required": ["why"]}}
    contract = shop.contract({"properties": {"n": {"type": "integer", "multipleOf": 2}}, "required": ["n"], **rule})
    assert_accepted(contract)
    assert "why" in contract.response_schema("openai")["properties"]
    assert "A multiple of 2." in contract.instruction
    assert '"required": ["why"]' in contract.instruction
    assert contract.violations({"n": 4, "why": None})


def test_an_enum_past_the_size_limit_is_enforced_locally(shop):
    assert field(shop, {"enum": [f"v{number}" for number in range(1001)]}) == TEXT
    contract = Contract.load(shop.root / "contracts/own.yaml")
    assert "| v1000" in contract.instruction
    assert contract.violations({"a": "v1001"})


def test_past_the_other_size_limits(shop):
    deep = TEXT
    for _ in range(11):
        deep = {"properties": {"a": deep}}
    with pytest.raises(ForemanError, match=r"`a\.a.*more than 10 levels.*Flatten"):
        shop.contract(deep).response_schema("openai")
    with pytest.raises(ForemanError, match="5,001 fields"):
        shop.contract({"properties": {f"f{number}": TEXT for number in range(5001)}}).response_schema("openai")


@pytest.mark.parametrize(
    ("answer", "verdict"), [({"value": ["a"]}, ("pass", None)), (["a"], ("off-contract", "schema"))]
)
def test_a_root_that_is_not_an_object_is_wrapped_and_unwrapped(shop, answer, verdict):
    shop.write("contracts/job.yaml", {"type": "array", "items": TEXT})
    shop.write("scenarios/job/flag.yaml", {"why": "w", "input": "i", "expect": {"contains": {"$": "a"}}})
    output = shop.record(answer)
    assert output.verdict == verdict
    assert output.result["samples"][0]["answer"] == ["a"]


def random_schema(rng, depth=0):
    roll = rng.randrange(10 if depth < 3 else 5)
    if roll < 5:
        return rng.choice(
            [TEXT, {"type": "integer"}, {"enum": ["a", 1, None]}, {"const": True}, {}, {"type": ["boolean", "null"]}]
        )
    if roll == 5:
        return {"type": "array", "items": rng.choice([random_schema(rng, depth + 1), {"$ref": "#"}])}
    if roll == 6:
        return {"anyOf": [random_schema(rng, depth + 1) for _ in range(2)], "nullable": rng.random() < 0.5}
    fields = {name: random_schema(rng, depth + 1) for name in rng.sample("abcd", 2)}
    return {"type": "object", "properties": fields, "required": [name for name in fields if rng.random() < 0.5]}


def test_property_an_answer_to_the_posted_schema_conforms(shop):
    rng = random.Random(3)
    for _ in range(150):
        contract = shop.contract({"type": "object", "properties": {name: random_schema(rng) for name in "xyz"}})
        assert_accepted(contract)
        assert contract.instruction
        for provider in ("openai", "gemini"):
            posted = shop.contract(contract.response_schema(provider))
            assert contract.violations(example_of(posted.answers.schema.shape)) == []

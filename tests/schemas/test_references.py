"""References and formats, where a lax reading would let bad data conform."""

import pytest

from foreman import ForemanError
from tests.helpers.given import NUMBER, TEXT, object_of

DRAFT_2019 = {"$schema": "https://json-schema.org/draft/2019-09/schema"}
INNER = {"$id": "https://example.com/inner", "$defs": {"amount": {"maximum": 100}}}


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        (
            object_of(order=INNER | object_of(n={"$ref": "#/$defs/amount"})) | {"$defs": {"amount": NUMBER}},
            {"order": {"n": 5}},
            {"order": {"n": 5000}},
        ),
        (
            object_of(order={"id": "order"} | object_of(n={"$ref": "#/definitions/n"}))
            | {"definitions": {"n": NUMBER}},
            {"order": {"n": 5}},
            {"order": {"n": "5"}},
        ),
        (DRAFT_2019 | {"items": [TEXT], "unevaluatedItems": False}, ["a"], ["a", "b"]),
        (
            {"$dynamicAnchor": "tree"} | object_of(n=NUMBER, next={"$dynamicRef": "#tree"}),
            {"next": {}},
            {"next": {"n": ""}},
        ),
        (object_of(to=TEXT | {"format": "email"}), {"to": "a@b.co"}, {"to": "Not sure, maybe <a@b.co>"}),
        (object_of(to=TEXT | {"format": "idn-email"}), {"to": "é@b.co"}, {"to": "Kim <é@b.co>"}),
    ],
)
def test_bad_data_does_not_conform(shop, schema, good, bad):
    contract = shop.contract(schema)
    assert (contract.violations(good), bool(contract.violations(bad))) == ([], True)


def test_a_dynamic_reference_with_several_ends_is_refused(shop):
    items = {"$id": "list", "items": {"$dynamicRef": "#item"}, "$defs": {"any": {"$dynamicAnchor": "item"}}}
    with pytest.raises(ForemanError, match="more than one schema"):
        shop.contract({"$ref": "list", "$defs": {"list": items, "text": TEXT | {"$dynamicAnchor": "item"}}})


def test_a_cycle_through_a_nested_union_has_an_instruction(shop):
    inner = {"anyOf": [object_of(next={"anyOf": [{"$ref": "#/$defs/node"}, TEXT]}), NUMBER]}
    assert "Shaped like" in shop.contract({"$ref": "#/$defs/node", "$defs": {"node": inner}}).instruction

import pytest

from foreman import Contract, ForemanError
from tests.helpers.shop import HOLD, NESTED


def test_the_instruction_states_every_field_and_bound(shop):
    assert shop.contract(NESTED).instruction == (
        "Plan the work.\n\n"
        "Return JSON with these fields:\n"
        "- steps (array of object, required): At least 1 item.\n"
        "  - kind (one of fit | test | order, required)\n"
        "  - minutes (integer, required): At least 1. At most 90.\n"
        "  - part (string, null when it does not apply): Required when kind is order.\n"
        "  - tools (array of string, null when it does not apply): No item twice. Required when kind is fit or test.\n"
        '- owner (string, null when it does not apply): At most 20 characters. Example: "fitter".\n'
        "- site (string, null when it does not apply): Where. Format: uri."
    )


def test_the_message_keeps_the_records_order_and_uses_titles(shop):
    record = {"properties": {"a": {"title": "Jobs", "items": {"properties": {"n": {"title": "days open"}}}}}}
    contract = shop.contract({"type": "string", "x-record": record})
    assert contract.message({"z": "plain — text", "a": [{"n": 7, "é": None}]}) == (
        '## z\nplain — text\n\n## Jobs\n[\n  {\n    "days open": 7,\n    "é": null\n  }\n]'
    )
    assert contract.message("one string") == "one string"


def test_two_keys_with_one_title_lose_nothing(shop):
    contract = shop.contract({"type": "string", "x-record": {"properties": {"a": {"title": "b"}}}})
    assert contract.message({"a": "1", "b": "2"}) == "## a\n1\n\n## b\n2"


def test_a_record_that_is_not_json_is_a_foreman_error(shop):
    with pytest.raises(ForemanError, match="The record"):
        Contract.load(shop.root / "contracts/job.yaml").message({"note": object()})


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"hold_machine": "true"}, "hold_machine"),
        ({"hold_machine": 1}, "hold_machine"),
        ({"hold_machine": None}, "hold_machine"),
        ({"status": "Deferred"}, "status"),
        ({"chase_after": "tomorrow"}, "date-time"),
        ({"chase_after": float("nan")}, "not a JSON value"),
        ({"action": "chase"}, "chase_after: is required when action is chase"),
    ],
)
def test_conformance_is_strict(shop, change, expected):
    (violation,) = Contract.load(shop.root / "contracts/job.yaml").violations(HOLD | change)
    assert expected in violation


@pytest.mark.parametrize(
    ("step", "conforms"),
    [
        ({"kind": "order", "part": "P1"}, True),
        ({"kind": "order", "part": "P1", "tools": None}, True),
        ({"kind": "order", "part": " "}, False),
        ({"kind": "order"}, False),
        ({"kind": "test", "tools": []}, False),
        ({"kind": "test", "tools": ["a", "a"]}, False),
        ({"kind": "fit", "tools": ["a"], "part": None}, True),
    ],
)
def test_left_out_and_null_are_one_answer_at_any_depth(shop, step, conforms):
    assert (shop.contract(NESTED).violations({"steps": [step | {"minutes": 5}], "site": None}) == []) is conforms


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"enum": ["a"], "nullable": True}, None, "b"),
        ({"$ref": "#/definitions/a", "nullable": True, "definitions": {"a": {"type": "integer"}}}, None, 1.5),
        ({"minimum": 0, "exclusiveMinimum": True}, 1, 0),
        ({"properties": {"a": {"properties": {"b": {}}}}}, {"a": None}, {"a": "no type is stated, but it has fields"}),
        ({"properties": {"a": {}}}, {}, "Sorry, I cannot help."),
        (
            {"properties": {"k": {}, "a": {"properties": {"b": {}}, "x-required-when": {"k": 1}}}},
            {"k": 1, "a": {"b": 0}},
            {"k": 1, "a": {"b": None}},
        ),
        ({"items": [{"type": "string"}], "additionalItems": False}, ["a"], ["a", 1]),
        ({"properties": {"a": {"type": "string", "required": True}}}, {"a": ""}, {}),
        ({"properties": {"a": {}, "b": {}}, "dependencies": {"a": ["b"]}}, {"a": None}, {"a": 1, "b": None}),
        (
            {"properties": {"a": {}, "b": {}}, "oneOf": [{"required": ["a"]}, {"required": ["b"]}]},
            {"a": 1, "b": None},
            {},
        ),
        ({"$ref": "#a", "$defs": {"x": {"$anchor": "a", "type": "boolean"}}}, True, 1),
        (
            {
                "anyOf": [
                    {"properties": {"k": {"const": k}, "v": {"type": t}}}
                    for k, t in (("a", "string"), ("b", "integer"))
                ]
            },
            {"k": "b", "v": None},
            {"k": "b", "v": "text"},
        ),
    ],
)
def test_every_dialect_validates_as_its_author_meant(shop, schema, good, bad):
    contract = shop.contract(schema)
    assert contract.violations(good) == []
    assert contract.violations(bad)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "x-required-when",
            "x-requried-when",
            "job.yaml:11: unknown keyword 'x-requried-when'. Did you mean 'x-required-when'?",
        ),
        ("x-required-when", "x-required-if", "Did you mean 'x-required-when'?"),
        ("type: object\nrequired", "x-required-when: {action: chase}\nrequired", "has no effect here"),
        ("note: {type: string}", "note: {type: string, x-required-when: {flg: true}}", "Did you mean 'flag'?"),
        ("x-gate", "x-gates", "Did you mean 'x-gate'?"),
        ("x-prose: true", "x_prose: true", "Did you mean 'x-prose'?"),
        ("required: [", "requried: [", "job.yaml:3: unknown keyword 'requried'. Did you mean 'required'?"),
        ("required: [status", "required: [chase_aftr, status", "Did you mean 'chase_after'?"),
        ("{action: chase}", "{acton: chase}", "Did you mean 'action'?"),
        ("{action: chase}", "{action: chace}", "Did you mean 'chase'?"),
        (
            "machine: {type: boolean}",
            "machine: {type: bool}",
            "job.yaml:12: unknown type \"bool\". Did you mean 'boolean'?",
        ),
        ("machine: {type: boolean}", "machine: boolean", "a schema must be a mapping"),
        ("machine: {type: boolean}", "machine: {$ref: '#/properties/statu'}", "Did you mean 'status'?"),
        ("format: date-time", "pattern: '('", 'job.yaml:10: "(" is not a regular expression'),
        ("  recommendation:", "  recomendation:", "Did you mean 'recommendation'?"),
        ("  recommendation: hold_machine", "  recommendation: status", "one boolean field"),
        ("      because: The flag is up.\n", "", "`because` is missing"),
        ("[record.flag]", "[record.flags]", "job.yaml:26: is_true on 'record.flags': unknown field 'flags'"),
        ("[record.flag]", "[flag]", "starts with `record.` or `answer.`"),
        ("[record.flag]", "['$.record.flag']", "never JSONPath"),
        ("[record.flag]", "[answer.hold_machine]", "may not read the recommendation"),
        ("{is_true: [record.flag]}", "{}", "the rule 'safety' is empty"),
        ("{is_true: [record.flag]}", "{equals: {record.waiver: null}}", "Use `absent` or `present`"),
        ("flag: {type: boolean, ", "flag: {", "does not declare this with a type"),
        (
            "        present: [record.waiver.by]\n        is_true: [record.waiver.has_standing]\n",
            "",
            "reads nothing from the record",
        ),
    ],
)
def test_a_slip_in_a_contract_is_named(shop, old, new, expected):
    shop.edit("contracts/job.yaml", old, new)
    shop.refuses(expected)


def test_other_peoples_keywords_are_left_alone(shop):
    schema = {
        "type": "string",
        "x-order": 1,
        "x-date": "2026",
        "x-props": [],
        "x-go-name": "A",
        "deprecated": True,
        "default": "a",
        "readOnly": True,
    }
    assert shop.contract(schema).violations("a") == []


def test_a_contract_without_a_description_is_a_warning(shop):
    shop.edit("contracts/job.yaml", "description: Decide what happens to a stalled job.\n", "")
    output = shop("check")
    assert output.code == 0
    assert "has no `description`" in output.err


def test_a_misspelt_format_is_a_warning(shop):
    shop.edit("contracts/job.yaml", "date-time", "datetime")
    assert "job.yaml:10: the format 'datetime' checks nothing. Did you mean 'date-time'?" in shop("check").err


def test_misuse_of_the_class_is_a_foreman_error(shop):
    with pytest.raises(ForemanError, match="cannot be read"):
        Contract.load(shop.root / "nowhere.yaml")
    with pytest.raises(ForemanError, match="no Gate"):
        shop.contract({"type": "string"}).gate.decide({}, "a")
    with pytest.raises(ForemanError, match="Did you mean 'gemini'"):
        shop.contract({"type": "string"}).response_schema("gemni")

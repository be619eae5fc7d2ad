"""`diff`'s proofs against the real Gates, over all that a contract can hold."""

import random
from collections import Counter

import pytest

from foreman.checks.operators import GROUNDED, OPERATORS
from foreman.schemas.keywords import ANNOTATIONS, TYPES
from tests.helpers.contract_pairs import models, pairs, rules, schemas
from tests.helpers.gates import block

NUMBER, TEXT, BOOLEAN = {"type": "number"}, {"type": "string"}, {"type": "boolean"}
CLOSED = {"additionalProperties": False}


def test_property_no_proof_is_unsound():
    found = [pairs.outcome(seed) for seed in range(70)]
    assert [(each.fault, each.contracts) for each in found if each.fault] == []
    verdicts = Counter(each.verdict for each in found)
    assert min(verdicts["same"], verdicts["stricter"]) >= 5
    assert sum(bool(each.flips) for each in found) > 0.3 * len(found)
    assert sum(each.releases for each in found) > 0.7 * len(found)


def test_the_draw_reaches_every_keyword_and_operator():
    rng = random.Random(0)
    known = [(f"record.{path}", kind) for path in ("a", "b", "c.*") for kind in schemas.TYPES]
    checks = [rules.check(rng, known) for _ in range(1000)]
    drawn = str([block(checks), checks, *((schemas.root(rng), models.source(models.draw(rng))) for _ in range(300))])
    names = {*TYPES, *OPERATORS} - {*ANNOTATIONS, GROUNDED} | {"sum", "times", "plus_days", "x-required-when"}
    assert [name for name in sorted(names) if f"'{name}':" not in drawn] == []
    of_pydantic = ["Decimal", "default_factory", "set[", "strict=", "extra=", "Validator(", "computed_field"]
    assert [text for text in of_pydantic if text not in drawn] == []


def fields(**properties):
    return {"type": "object", "properties": properties}


def list_of(items):
    return {"type": "array", "items": items}


def model(*lines, config="", part=""):
    above = f"class Part(BaseModel): {part}\n" if part else ""
    return {"model": "\n    ".join([f"{above}class Answer(BaseModel, {config}):", *lines])}


def contract(answer=None, record=None, release=None, hold=None, require=None):
    record = record or fields()
    gate = {"release": {"r": {"because": "b", "when": {"is_true": ["record.ok"]} | (release or {})}}}
    return {
        **(answer or fields(a=NUMBER)),
        "x-record": record | {"properties": record["properties"] | {"ok": BOOLEAN}},
        "x-gate": gate | ({"hold": {"h": {"because": "b", "when": hold}}} if hold else {}),
        **({"x-rules": {"c": {"because": "b", "require": require}}} if require else {}),
    }


def answers(old, new, **rest):
    return contract(old, **rest), contract(new, **rest)


def records(old, new, **rest):
    return contract(record=old, **rest), contract(record=new, **rest)


def either(*options):
    return {"anyOf": list(options)}


TWO_PATTERNS = [("^k", {"minimum": 0}), ("1$", {"type": ["number", "string"]})]
TWO_OBJECTS = [fields() | CLOSED, fields(b=NUMBER, c=NUMBER) | {"required": ["c"]}]
CAPPED = model("a: Decimal = Field(json_schema_extra={'maximum': 2})")
ZERO_AS_KEY = fields(a={"type": ["array", "object"], "items": NUMBER})
DATE_OR_LIST = fields(a=either(TEXT | {"format": "date"}, TEXT, list_of(NUMBER)))
# Two contracts, and a record and an answer that only the second releases.
FINDS = {
    "a null under a key that a closed answer gains": (
        *answers(fields(a=NUMBER) | CLOSED, fields(a=NUMBER, b={"type": "null"}) | CLOSED),
        {},
        {"b": None},
    ),
    "a condition that stands beside a union": (
        *records(
            fields(a={"allOf": [either(NUMBER, TEXT), either({"minimum": 5}, {"maximum": 0})]}),
            fields(a={"allOf": [either(NUMBER, TEXT), either({"minimum": 1}, {"maximum": 0})]}),
        ),
        {"a": 2},
        {},
    ),
    "a union of lists, and a list of a union": (
        *records(fields(a=either(list_of(NUMBER), list_of(TEXT))), fields(a=list_of(either(NUMBER, TEXT)))),
        {"a": [1, "a"]},
        {},
    ),
    "a null that one option drops for another": (
        *answers(*(fields(a=either(*TWO_OBJECTS[::step])) for step in (1, -1))),
        {},
        {"a": {"b": None}},
    ),
    "an option with no type": (
        *records(fields(a=either(fields(b={"minimum": 0}), {})), fields(a=either(fields(b=NUMBER), {}))),
        {"a": {"b": "x"}},
        {},
    ),
    "the order of patternProperties": (
        *answers(*(fields(a=NUMBER) | {"patternProperties": dict(TWO_PATTERNS[::step])} for step in (1, -1))),
        {},
        {"k1": "x"},
    ),
    "an index that is a key": (
        contract(record=ZERO_AS_KEY, release={"gt": {"record.a.0": 1}, "not_equals": {"record.a": {"0": 5}}}),
        contract(record=ZERO_AS_KEY, release={"gt": {"record.a.0": 3}}),
        {"a": {"0": 5}},
        {},
    ),
    "a date that is none, against a list": (
        contract(record=DATE_OR_LIST, release={"not_equals": {"record.a": []}}),
        contract(record=DATE_OR_LIST, release={"len_gte": {"record.a": 1}}),
        {"a": "2026-02-30"},
        {},
    ),
    "a null beside a fact in x-rules": (
        *(
            contract(record=fields(a=NUMBER), release={"present": ["answer.a"]}, require=require)
            for require in ({"gt": {"answer.a": 5}}, {"not_in": {"answer.a": ["record.a", None]}})
        ),
        {"a": 1},
        {"a": 2},
    ),
    "a field that pydantic dropped, in a mapping that was empty": (
        *answers(
            model("a: Part", part="a: int | None"),
            model("a: Part", part="a: int | None; b: int"),
            release={"present": ["answer.a"]},
        ),
        {},
        {"a": {"a": None, "b": 1}},
    ),
    "a second alias": (
        *answers(
            *(model(f"a: int = Field(0, validation_alias=AliasChoices('a', '{name}'))") for name in "bc"),
            release={"gt": {"answer.a": 1}},
        ),
        {},
        {"c": 2},
    ),
    "a bound on a field whose key another field has too": (
        *answers(*(model(f"b: int = Field(alias='a', le={most})", "a: int") for most in (1, 5))),
        {},
        {"a": 3},
    ),
    "aliases that swap defaults": (
        *answers(
            *(model(f"x: int = Field(1, alias='{x}')", f"y: int = Field(2, alias='{y}')") for x, y in ("ab", "ba")),
            release={"gt": {"answer.a": 1}},
        ),
        {},
        {},
    ),
    "aliases that swap what a validator reads": (
        *answers(
            *(
                model(
                    f"a: int = Field(alias='{a}')",
                    f"b: int = Field(alias='{b}')",
                    "check = model_validator(mode='after')(a_is_set)",
                )
                for a, b in ("xy", "yx")
            )
        ),
        {},
        {"x": 0, "y": 1},
    ),
    "a bound on a mapping's keys": (
        *answers(*(model(f"a: dict[Annotated[int, Field(le={most})], int]") for most in (1, 5))),
        {},
        {"a": {"3": 1}},
    ),
    "a bound that the schema is told to hide": (
        *answers(*(model(f"a: Annotated[int, Field(le={n}), WithJsonSchema({{'type': 'integer'}})]") for n in (1, 5))),
        {},
        {"a": 3},
    ),
    "a bound that the schema is told to replace": (
        *answers(*(model(f"a: int = Field(le={n}, json_schema_extra={{'maximum': 9}})") for n in (1, 5))),
        {},
        {"a": 3},
    ),
    "a field that the schema skips": (
        *answers(*(model("b: int", f"a: SkipJsonSchema[Annotated[int, Field(le={n})]] = 0") for n in (1, 5))),
        {},
        {"a": 3, "b": 1},
    ),
    "a Decimal as text, past a bound that only the schema has": (
        contract(CAPPED, fields(a=NUMBER), release={"lte": {"answer.a": "record.a"}}),
        contract(CAPPED, fields(a=NUMBER), release={"gte": {"record.a": 2}}),
        {"a": 2},
        {"a": "5"},
    ),
    "a pattern's flags": (
        *answers(*(model(f"a: str = Field(pattern=re.compile('^a', {flags}))") for flags in ("0", "re.I"))),
        {},
        {"a": "A"},
    ),
    "a bound that picks a union's option": (
        *answers(
            *(model(f"a: Annotated[str, Field(max_length={most})] | Decimal") for most in (3, 1)),
            release={"gt": {"answer.a": 5}},
        ),
        {},
        {"a": "12"},
    ),
    "a strict int, which 1.0 is not": (
        *answers(
            *(model(f"a: {kind}", config="strict=True") for kind in ("int", "float")),
            release={"equals": {"answer.a": 1}},
        ),
        {},
        {"a": 1.0},
    ),
}


@pytest.mark.parametrize("name", FINDS)
def test_an_edit_that_releases_more_is_not_proved_safe(name):
    *contracts, record, answer = FINDS[name]
    old, new = map(pairs.gate_of, contracts)
    assert old.decide(record | {"ok": True}, answer).held
    assert new.decide(record | {"ok": True}, answer).released
    assert pairs.verdict_on(old, new, seconds=0.2)[0] in ("looser", "mixed", "unknown")


CONDITION = {"if": {"properties": {"c": {"const": "x"}}, "required": ["c"]}, "then": {"required": ["d"]}}
BESIDE_A_SCHEMA = {
    "nothing": fields(),
    "a pattern and a format": fields(c=TEXT | {"pattern": "^a"}, d=TEXT | {"format": "date"}),
    "a condition and a default": fields(c=TEXT, d=NUMBER | {"default": 1}) | CONDITION,
}
BESIDE_A_MODEL = {
    "nothing": [],
    "a pattern and a format": ["c: str = Field(pattern='^a')", "d: date"],
    "defaults": ["c: str | None = None", "d: list[Two] = Field(default_factory=list)", "e: int = Field(3, ge=0)"],
}


@pytest.mark.parametrize("beside", BESIDE_A_SCHEMA)
def test_ordinary_edits_of_a_schema_are_proved(beside):
    def side(most=10, rule=5, hold=None, in_record=None, in_answer=None):
        rest = BESIDE_A_SCHEMA[beside]
        answer, record = (
            rest | {"properties": rest["properties"] | {"a": NUMBER | {"maximum": most}} | (added or {})}
            for added in (in_answer, in_record)
        )
        return pairs.gate_of(contract(answer, record, {"gte": {"record.a": rule}}, hold))

    edits = [{"rule": 6}, {"most": 9}, {"hold": {"gt": {"answer.a": 7}}}]
    edits += [{"in_record": {"b": TEXT}}, {"in_answer": {"b": TEXT}}]
    assert [pairs.verdict_on(side(), side(**edit))[0] for edit in edits] == ["stricter"] * len(edits)
    assert pairs.verdict_on(side(), side(rule=4))[0] == "looser"


@pytest.mark.parametrize("beside", BESIDE_A_MODEL)
def test_ordinary_edits_of_a_model_are_proved(beside):
    def side(most=10, price="9.5", longest=20, rule=5, hold=None, added=""):
        lines = [f"a: int = Field(le={most})", f"price: Decimal = Field(le=Decimal('{price}'))"]
        lines += [f"note: str = Field(max_length={longest}, description='Why.')", *BESIDE_A_MODEL[beside], added]
        return pairs.gate_of(contract(model(*lines), release={"gte": {"answer.a": rule}}, hold=hold))

    edits = [{"rule": 6}, {"most": 9}, {"price": "9.25"}, {"longest": 15}, {"hold": {"gt": {"answer.price": 7}}}]
    edits += [{"added": "b: str"}]
    assert [pairs.verdict_on(side(), side(**edit))[0] for edit in edits] == ["stricter"] * len(edits)
    assert pairs.verdict_on(side(), side(most=11))[0] == "looser"

"""What must be so of any Gate: a spelling changes nothing, and a lost fact releases nothing."""

import copy
import json
import random
import re
import unicodedata
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from itertools import islice, product
from typing import Literal

import pytest
from pydantic import BaseModel

from foreman import Contract
from tests.helpers.second_gate.drawing import (
    COMPARING,
    LENGTHS,
    MENTIONS,
    OPERATORS,
    READING,
    STRAYS,
    drawings,
    load,
    rule_of,
)
from tests.helpers.second_gate.model import BOUNDS, checks_of, paths_in
from tests.helpers.second_gate.schemas import conforms, exact, kind, member, moment, of_type, types

CONTRACTS, CASES = 40, 10
ZONES = [UTC, timezone(timedelta(hours=5, minutes=30)), timezone(timedelta(hours=-11))]


def decided(gate, record, answer):
    decision = gate.decide(record, answer)
    return decision.decision, decision.rule


def drawn(seed, folder, **only):
    return islice(drawings(seed, folder, **only), CONTRACTS)


def with_checks(contract, change):
    """The contract, with each check of its Gate changed."""
    gate = {
        side: {name: rule_of([change(*check) for check in checks_of(rule)]) for name, rule in rules.items()}
        for side, rules in contract["x-gate"].items()
    }
    return contract | {"x-gate": gate}


# Spellings


def other_zone(value, schema):
    if schema.get("format") == "date-time" and str(value).startswith("2026") and conforms(value, schema):
        return (
            moment(value).astimezone(ZONES[2 if moment(value).utcoffset() == timedelta(hours=5.5) else 1]).isoformat()
        )
    return value


def other_accents(value, schema):
    # An enum is JSON Schema's to check, and it tells encodings apart.
    if kind(value) != "string" or "enum" in schema:
        return value
    return unicodedata.normalize("NFD" if unicodedata.is_normalized("NFC", value) else "NFC", value)


def other_spaces(value, schema):
    free = kind(value) == "string" and not {"enum", "format"} & set(schema)
    return re.sub(r"\s+", " \n\u00a0\t", value) if free else value


def other_digits(value, schema):
    # A record with an integer of more than 1,000 bits is not taken for JSON, and holds.
    if kind(value) != "number" or exact(value).denominator != 1 or abs(value) >= 2**1000:
        return value
    other = int(exact(value)) if isinstance(value, float) else float(value)
    return other if exact(other) == exact(value) else value


def respelt(value, schema, spell):
    if kind(value) == "array":
        return [respelt(item, schema.get("items", {}), spell) for item in value]
    if kind(value) == "object":
        return {key: respelt(item, member(schema, key), spell) for key, item in value.items()}
    return spell(value, schema)


@pytest.mark.parametrize(
    ("spell", "family", "operators"),
    [
        (other_zone, "instant", [name for name in OPERATORS if name not in READING + LENGTHS]),
        (other_accents, "text", OPERATORS),
        (other_spaces, "text", MENTIONS),
        (other_digits, "number", OPERATORS),
    ],
    ids=["zone", "accents", "white space", "1 and 1.0"],
)
def test_another_spelling_never_changes_a_decision(tmp_path, spell, family, operators):
    changed = 0
    for drawing, gate in drawn(1, tmp_path, families=[family], operators=operators):
        contract = drawing.contract
        rewritten = with_checks(contract, lambda name, path, operand: (name, path, respelt(operand, {}, spell)))
        other_gate = load(rewritten, tmp_path)
        assert other_gate is not None, json.dumps(rewritten)
        for _ in range(CASES):
            record, answer = drawing.record(), drawing.answer()
            other_record, other_answer = respelt(record, contract["x-record"], spell), respelt(answer, contract, spell)
            changed += json.dumps([record, answer]) != json.dumps([other_record, other_answer])
            expected, case = decided(gate, record, answer), json.dumps([contract, record, answer])
            assert decided(gate, other_record, answer) == expected, case
            assert decided(gate, record, other_answer) == expected, case
            assert decided(other_gate, record, answer) == expected, case
    assert changed > CONTRACTS * CASES / 20


def test_equals_is_in_a_list_of_one(tmp_path):
    def listed(name, path, operand):
        return name.replace("equals", "in"), path, [operand]

    for drawing, gate in drawn(2, tmp_path, operators=["equals", "not_equals"]):
        other_gate = load(with_checks(drawing.contract, listed), tmp_path)
        assert other_gate is not None, json.dumps(drawing.contract)
        for _ in range(CASES):
            case = drawing.record(), drawing.answer()
            assert decided(other_gate, *case) == decided(gate, *case), json.dumps([drawing.contract, *case])


def as_facts(drawing):
    """The contract with its constants moved into the record, and what the record must then hold."""
    schemas, fields, values = dict(drawing.places), {}, {}

    def moved(name, path, operand):
        schema = schemas[re.sub(r"\.\d", ".*", path)]
        schema = schema["items"] if name.endswith("contains") else schema
        # The manual sets a constant apart where kinds differ, where it has no zone, and in a mapping's nulls.
        if set(types(schema)) - {"null"} not in ({"string"}, {"number"}, {"integer"}, {"boolean"}):
            return name, path, operand
        schema = {"type": "array", "items": schema} if name in ("in", "not_in", *MENTIONS) else schema
        if paths_in(operand) or not conforms(operand, schema) or re.search(r'T[\d:]+"', json.dumps(operand)):
            return name, path, operand
        key = f"given{len(fields)}"
        fields[key], values[key] = schema, operand
        return name, path, f"record.{key}"

    contract = with_checks(drawing.contract, moved)
    record = contract["x-record"]
    return contract | {"x-record": record | {"properties": record["properties"] | fields}}, values


def test_a_constant_is_a_fact_that_holds_it(tmp_path):
    moved = 0
    for drawing, gate in drawn(3, tmp_path, operators=[*COMPARING, *BOUNDS, *MENTIONS, "contains", "not_contains"]):
        contract, values = as_facts(drawing)
        other_gate = load(contract, tmp_path)
        assert other_gate is not None, json.dumps(contract)
        moved += len(values)
        for _ in range(CASES):
            record, answer = drawing.record(noise=0), drawing.answer(noise=0)
            case = json.dumps([contract, record | values, answer])
            assert decided(other_gate, record | values, answer) == decided(gate, record, answer), case
    assert moved > CONTRACTS / 2


# Instances


class Part(BaseModel):
    name: str
    price: Decimal
    fitted: bool | None = None


class Job(BaseModel):
    opened: datetime
    due: date
    limit: float | None
    parts: list[Part]


class Quote(BaseModel):
    verdict: Literal["quote", "scrap"]
    total: Decimal
    ready: datetime | None = None
    parts: list[Part] = []


PART = {"name": {"type": "string"}, "price": {"type": "number"}, "fitted": {"type": ["boolean", "null"]}}
JOB = {
    "opened": {"type": "string", "format": "date-time"},
    "due": {"type": "string", "format": "date"},
    "limit": {"type": ["number", "null"]},
    "parts": {"type": "array", "items": {"type": "object", "properties": PART}},
}


@pytest.mark.parametrize(
    "when",
    [
        {"equals": {"answer.total": {"sum": "record.parts.*.price"}}},
        {"lte": {"answer.total": "record.limit"}},
        {"equals": {"answer.ready": "record.opened"}},
        {"lt": {"answer.ready": {"path": "record.due", "plus_days": 1}}},
        {"in": {"answer.parts.*.name": "record.parts.*.name"}},
        {"not_equals": {"answer.parts": "record.parts"}},
        {"contains": {"record.parts": {"price": "answer.total"}}},
        {"is_true": ["record.parts.*.fitted"], "absent": ["answer.ready"]},
        {"mentions_any": {"record.parts": ["0.3", "caf\u00e9"]}, "equals": {"answer.verdict": "quote"}},
    ],
    ids=lambda when: " ".join(when),
)
@pytest.mark.parametrize("side", ["hold", "release"])
def test_an_instance_is_its_dict(side, when):
    rules = {side: {"only": {"because": "It is so.", "when": when}}}
    gate = Contract.from_model(Quote, record={"type": "object", "properties": JOB}, gate=rules).gate
    pick, seen = random.Random(4).choice, set()

    def instant():
        return datetime(2026, 3, pick([1, 2]), tzinfo=UTC).astimezone(pick(ZONES))

    def amount():
        return Decimal(pick(["0.1", "0.2", "0.30", "1", "1.0"]))

    def parts():
        names, fitted = ["caf\u00e9", "cafe\u0301", "stem"], [True, True, False, None]
        return [Part(name=pick(names), price=amount(), fitted=pick(fitted)) for _ in range(pick([0, 1, 1, 2]))]

    for _ in range(40):
        job = Job(opened=instant(), due=date(2026, 3, 1), limit=pick([0.3, 1, None]), parts=parts())
        quote = Quote(verdict=pick(["quote", "scrap"]), total=amount(), ready=pick([instant(), None]), parts=parts())
        records = [job, job.model_dump(), as_json(job)]
        answers = [quote, quote.model_dump(), quote.model_dump(mode="json"), as_json(quote, exclude_defaults=True)]
        decisions = {decided(gate, *case) for case in product(records, answers)}
        assert len(decisions) == 1, (job, quote)
        seen |= decisions
    assert len(seen) == 2


def as_json(instance, **options):
    plain = json.dumps(
        instance.model_dump(**options), default=lambda v: float(v) if type(v) is Decimal else v.isoformat()
    )
    return json.loads(plain)


# Assertions

STEP = {"minutes": {"type": "number"}, "tools": {"type": "array", "items": {"type": "string"}}}
PLAN = {
    "name": {"type": "string"},
    "count": {"type": "number"},
    "at": {"type": "string", "format": "date-time"},
    "steps": {"type": "array", "items": {"type": "object", "properties": STEP}},
}
FACTS = {"name": "caf\u00e9 stem", "count": 1, "at": "2026-03-01T00:00:00Z"}
ASSERTIONS = [
    *[(name, path, FACTS[path]) for name in ("equals", "not_equals") for path in FACTS],
    *[(name, path, FACTS[path]) for name in BOUNDS for path in ("count", "at")],
    *[(name, "name", [FACTS["name"]]) for name in MENTIONS],
    *[(name, "steps.*.minutes", 1) for name in ("equals", "not_equals", "gte")],
    *[(name, "steps.*.tools.*", FACTS["name"]) for name in ("equals", "not_equals")],
    *[(name, "steps.*.tools", FACTS["name"]) for name in ("contains", "not_contains")],
    *[(name, "steps.*.tools.*", [FACTS["name"]]) for name in ("mentions_any", "mentions_none")],
    *[(name, path, None) for name in ("present", "absent") for path in ("steps.*.minutes", "steps.*.tools.*")],
    *[
        (name, path, FACTS["name"])
        for name in ("equals", "not_equals")
        for path in ("steps.1.tools.0", "steps.*.tools.0")
    ],
    ("len_lte", "steps.*.tools", 1),
    ("len_lte", "name", 9),
    ("matches", "name", "caf\u00e9"),
]


def plan(chance):
    pick, names = chance.choice, [FACTS["name"], FACTS["name"], "a bent frame"]

    def gappy(members):
        return {key: value for key, value in members.items() if chance.random() < 0.8}

    steps = [
        gappy(
            {"minutes": pick([1, 1, 0, None]), "tools": pick([None, [], *[chance.sample(names, n) for n in (1, 1, 2)]])}
        )
        for _ in range(pick([0, 1, 1, 2, 2]))
    ]
    at = pick([FACTS["at"], "2026-02-28T23:00:00Z", "2026-03-01T01:00:00Z"])
    return gappy({"name": pick(names), "count": pick([0, 1, 2]), "at": at, "steps": steps})


def rewordings(name, path, operand, answer):
    """Ways to say one assertion about one answer."""
    yield "as drawn", name, path, operand, answer
    yield "JSONPath", name, "$." + re.sub(r"\.(\*|\d)", r"[\1]", path), operand, answer
    other_answer, other_operand = answer, operand
    for spell in (other_zone, other_accents, other_digits, *[other_spaces] * (name in MENTIONS)):
        other_answer = respelt(other_answer, {"properties": PLAN}, spell)
        other_operand = respelt(other_operand, PLAN.get(path, {}), spell)
    yield "answer respelt", name, path, operand, other_answer
    yield "operand respelt", name, path, other_operand, answer
    if name.endswith("equals"):
        yield "list of one", name.replace("equals", "in"), path, [operand], answer
    for key, value in FACTS.items():
        if operand in (value, [value]) and name not in LENGTHS:
            yield "fact", name, path, f"record.{key}" if operand == value else [f"record.{key}"], answer


def test_another_spelling_never_changes_an_assertion(shop):
    record = {"type": "object", "properties": {key: PLAN[key] for key in FACTS}}
    shop.write(
        "contracts/plan.json", {"description": "Plan.", "type": "object", "properties": PLAN, "x-record": record}
    )
    shop.scenarios(0)
    chance, groups = random.Random(5), []
    for number, assertion in enumerate(ASSERTIONS * 3):
        groups.append({})
        for index, (way, name, path, operand, answer) in enumerate(rewordings(*assertion, plan(chance))):
            expect = {name: [path] if operand is None else {path: operand}}
            scenario = {"why": "It was drawn.", "input": FACTS, "answer": answer, "expect": expect}
            shop.write(f"scenarios/plan/s{number}-{index}.yaml", scenario)
            groups[-1][f"plan/s{number}-{index}"] = way, expect, answer
    output = shop("run", "--json", "--no-report")
    assert output.code == 1, output.text
    statuses = output.statuses
    assert set(statuses.values()) == {"pass", "fail"}
    mixed = [group for group in groups if len({statuses[name] for name in group}) > 1]
    assert not mixed, json.dumps([[(statuses[name], *said) for name, said in group.items()] for group in mixed])


# Lost facts


def paths_read(name, path, operand):
    paths = [path, *paths_in(operand)]
    if name.endswith("contains"):
        # Two nulls are equal, so a field that is asked to be null is not one that can be lost.
        fields = operand if isinstance(operand, dict) else {}
        paths += [f"{path}.*", *[f"{path}.*.{key}" for key, value in fields.items() if value is not None]]
    if isinstance(operand, str) and name in ("in", "not_in", *MENTIONS) and "*" not in operand:
        paths.append(f"{operand}.*")
    return paths


def paths_read_whole(name, path, operand):
    """The longest of the paths that a check reads."""
    paths = paths_read(name, path, operand)
    return [path for path in paths if not any(other.startswith(f"{path}.") for other in paths)]


def places_on(steps, value, schema, above=()):
    """Each place that is there along a path, with its schema."""
    if not steps or kind(value) not in ("array", "object"):
        return
    keys = range(len(value)) if kind(value) == "array" else value
    for key in [key for key in keys if steps[0] in ("*", str(key))]:
        inner = schema.get("items", {}) if kind(value) == "array" else member(schema, key)
        yield (*above, key), inner
        yield from places_on(steps[1:], value[key], inner, (*above, key))


def damaged(case, place, schema, pick):
    mistyped = [value for value in STRAYS if value is not None and not of_type(value, schema)]
    for harm in ["removed", None, *([pick(mistyped)] if mistyped else [])]:
        holder = other = copy.deepcopy(case)
        for key in place[:-1]:
            holder = holder[key]
        if harm != "removed":
            holder[place[-1]] = harm
        elif kind(holder) == "object":
            del holder[place[-1]]
        else:
            continue  # A list with an item less is another list, and not one with a fact missing.
        yield other


def test_a_lost_fact_never_turns_a_hold_into_a_release(tmp_path):
    tried = 0
    for drawing, gate in drawn(
        6, tmp_path, operators=[name for name in OPERATORS if name not in ("present", "absent")]
    ):
        schema = {"properties": {"record": drawing.contract["x-record"], "answer": drawing.contract}}
        paths = [path.split(".") for check in drawing.checks() for path in paths_read(*check)]
        whole = [path.split(".") for check in drawing.checks() for path in paths_read_whole(*check)]
        for _ in range(CASES):
            case = json.loads(json.dumps({"record": drawing.record(noise=0), "answer": drawing.answer(noise=0)}))
            if gate.decide(case["record"], case["answer"]).released:
                continue
            places = {place: inner for path in paths for place, inner in places_on(path, case, schema) if place[1:]}
            # A mapping that lacks a member is another mapping, so what a check reads whole has no part to lose.
            wholes = {place for path in whole for place, _ in places_on(path, case, schema) if len(place) == len(path)}
            for place, inner in places.items():
                if any(place[:depth] in wholes for depth in range(len(place))):
                    continue
                for other in damaged(case, place, inner, drawing.pick):
                    tried += 1
                    assert gate.decide(other["record"], other["answer"]).held, json.dumps(
                        [drawing.contract, case, place]
                    )
    assert tried > CONTRACTS * CASES

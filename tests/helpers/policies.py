"""Small random Gates with facts as operands and `*`, and enough records and answers to tell them apart."""

import copy
from itertools import product

from tests.helpers.gates import block

RECORD_SCHEMA = {
    "type": "object",
    "properties": {
        "total": {"type": "number"},
        "who": {"type": "string"},
        "flag": {"type": ["boolean", "null"]},
        "day": {"type": "string"},
        "today": {"type": "string"},
        "allowed": {"type": "array", "items": {"type": "string"}},
        "items": {
            "type": "array",
            "items": {"type": "object", "properties": {"price": {"type": "number"}, "final": {"type": "boolean"}}},
        },
    },
}
ANSWER_SCHEMA = {
    "type": "object",
    "required": ["kind"],
    "properties": {"kind": {"enum": ["a", "b", "c"]}, "amount": {"type": "number"}, "by": {"type": "string"}},
}
GONE = object()
CHEAP, DEAR, FINAL = {"price": 1, "final": False}, {"price": 3, "final": False}, {"price": 1, "final": True}
VALUES = {
    "record.total": [1, 2, 3.5, GONE, "2"],
    "record.who": ["kim", "sam", "", GONE],
    "record.flag": [True, False, None, GONE],
    "record.day": ["2026-03-01", "2026-03-03", "2026-03-02T10:00:00Z", "2026-02-30", GONE],
    "record.today": ["2026-03-03", "2026-03-03T10:00:00", GONE],
    "record.allowed": [[], ["kim"], ["sam", "kim"], GONE],
    "record.items": [
        [],
        [CHEAP],
        [DEAR],
        [FINAL],
        [DEAR, FINAL],
        [DEAR | FINAL | {"price": 3}, CHEAP],
        [{"price": 3}],
        GONE,
    ],
    "answer.kind": ["a", "b", "c"],
    "answer.amount": [0, 1, 2, 4, GONE],
    "answer.by": ["kim", "sam", GONE],
}
THEMES = [
    [
        ("lte", "answer.amount", "record.total"),
        ("lt", "answer.amount", "record.total"),
        ("gt", "answer.amount", {"path": "record.total", "times": 0.5}),
        ("equals", "answer.amount", {"path": "record.total", "plus": -1}),
        ("gte", "record.total", 2),
        ("gt", "answer.amount", 1),
        ("is_true", "record.flag", None),
        ("present", "record.flag", None),
        ("in", "answer.kind", ["a", "b"]),
    ],
    [
        ("not_equals", "answer.by", "record.who"),
        ("equals", "answer.by", "record.who"),
        ("in", "answer.by", "record.allowed"),
        ("not_in", "record.who", "record.allowed"),
        ("contains", "record.allowed", "kim"),
        ("present", "record.who", None),
        ("absent", "answer.by", None),
        ("mentions_any", "record.who", ["ki"]),
        ("len_gte", "record.allowed", 2),
    ],
    [
        ("is_true", "record.items.*.final", None),
        ("is_false", "record.items.*.final", None),
        ("gt", "record.items.*.price", 2),
        ("lte", "record.items.*.price", "answer.amount"),
        ("lte", "answer.amount", {"sum": "record.items.*.price"}),
        ("not_contains", "record.items", {"final": True}),
        ("len_lte", "record.items", 1),
        ("equals", "answer.kind", "a"),
    ],
    [
        ("gte", "record.day", {"path": "record.today", "plus_days": -1}),
        ("gte", "record.day", {"path": "record.today", "plus_days": -2}),
        ("lt", "record.day", "record.today"),
        ("gt", "record.day", "2026-03-01"),
        ("is_false", "record.flag", None),
        ("not_equals", "answer.kind", "c"),
    ],
]


def random_rules(rng, checks):
    def rule(effect):
        chosen = rng.sample(checks, rng.randint(1, 2))
        return chosen if effect == "hold" or "record." in str(block(chosen)) else rule(effect)

    return {
        effect: [rule(effect) for _ in range(rng.randint(least, 2))] for effect, least in (("hold", 0), ("release", 1))
    }


def edited(rng, rules, checks):
    """With one small edit, as a person makes it; or now and then another Gate altogether."""
    new, effect = copy.deepcopy(rules), rng.choice(["hold", "release"])
    if not new[effect] or rng.random() < 0.2:
        new[effect] += random_rules(rng, checks)[effect][:1]
    elif rng.random() < 0.15:
        return random_rules(rng, checks)
    else:
        rule = rng.choice(new[effect])
        position = rng.randrange(len(rule) + 1)
        rule[position : position + 1] = rng.sample(checks, rng.randint(0, 1))
    return {
        each: [rule for rule in listed if rule and (each == "hold" or "record." in str(block(rule)))]
        for each, listed in new.items()
    }


def contract_of(rules):
    gate = {
        effect: {f"{effect}{n}": {"because": "b", "when": block(rule)} for n, rule in enumerate(listed)}
        for effect, listed in rules.items()
    }
    return ANSWER_SCHEMA | {"x-record": RECORD_SCHEMA, "x-gate": gate}


def facts_read(*gates):
    return [name for name in VALUES if name in str(gates)]


def case(values):
    sides = {"record": {}, "answer": {"kind": "a"}}
    for name, value in values.items():
        source, key = name.split(".")
        if value is not GONE:
            sides[source][key] = value
    return sides["record"], sides["answer"]


def every_case(names):
    return [case(dict(zip(names, values, strict=True))) for values in product(*(VALUES[name] for name in names))]

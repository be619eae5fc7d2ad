"""Seeded random contracts, records and answers. Each contract has few values, so that they often meet."""

import json
import random
from collections import Counter

from foreman import Contract, ForemanError
from tests.helpers.second_gate.model import BOUNDS, checks_of
from tests.helpers.second_gate.schemas import conforms, kind, member, types

COMPARING = ["equals", "not_equals", "in", "not_in"]
MENTIONS = ["mentions_any", "mentions_all", "mentions_none"]
READING = [*MENTIONS, "matches", "min_words", "max_words"]
LENGTHS = ["len_gte", "len_lte"]
UNARY = ["is_true", "is_false", "present", "absent"]
OPERATORS = [*COMPARING, *READING, *LENGTHS, *UNARY, *BOUNDS, "contains", "not_contains"]

# Each row holds spellings of one value, or values that are easily taken for one another.
NUMBERS = [
    [0, 0.0, -0.0],
    [1, 1.0],
    [2, 2.0, 3],
    [-1, -1.5],
    [0.1, 0.2, 0.3, 0.30000000000000004],
    [10, 10.0, 2.5],
    [1e23, 10**23, 99999999999999991611392],
    [2**53, 2**53 + 1, float(2**53)],
    [1e308, 1.5e308, 1e-7, 5e-324],
]
TEXTS = [
    ["caf\u00e9", "cafe\u0301", "CAF\u00c9", "cafe"],
    ["loose stem", "loose  stem", "loose\nstem", "Loose\u00a0stem", " loose\tstem ", "loose\r\nstem"],
    ["loose", "stem", "a loose stem, a bent frame"],
    ["don't", "don\u2019t", '"ok"', "\u201cok\u201d"],
    ["e-bike", "e\u2011bike", "e\u2013bike", "e bike"],
    ["fit", "\ufb01t", "f\u200bit", "fi\u00adt", "\uff46it"],
    ["stra\u00dfe", "STRASSE"],
    ["", " ", "\n", "\u200b"],
    ["1", "1.0", "10", "true", "null"],
]
INSTANTS = [
    ["2026-03-01T00:00:00Z", "2026-03-01T00:00:00+00:00", "2026-02-28T19:00:00-05:00", "2026-03-01"],
    ["2026-03-01T12:00:00Z", "2026-03-01T17:30:00+05:30", "2026-03-01T12:00:00", "2026-03-01T12:00:00.000Z"],
    ["2026-03-02", "2026-03-02T00:00:00", "2026-03-02T00:00:00Z", "2026-03-02T00:00:00.000001Z"],
    ["2026-02-28", "2026-01-30", "2026-02-28t00:00:00z", "2026-02-28 00:00:00Z"],
    ["2026-02-30", "2026-02-30T00:00:00Z", "2026-03-01T25:00:00Z", "2026-03-01 or so", "soon"],
    ["0001-01-01T00:00:00+05:00", "0999-12-31", "9999-12-31T23:59:59-05:00", "9000-01-01"],
]
TIMES = [
    ["12:00:00Z", "12:00:00+00:00", "14:00:00+02:00", "12:00:00"],
    ["23:30:00Z", "00:30:00+01:00", "23:30:00.000Z"],
    ["25:00:00Z", "noon", "09:15:00Z"],
]
POOLS = {"number": NUMBERS, "text": TEXTS, "instant": INSTANTS, "time": TIMES, "flag": [[True, False]]}
STRAYS = [None, None, True, False, 0, 1, 2.5, "", "1", "loose", "2026-03-01", [], [1], ["loose"], [None], {}, {"k": 1}]
PHRASES = ["loose stem", "loose", "stem", "caf\u00e9", "cafe", "don't", "e-bike", "fit", "1", "1.0", "0.1", "000", "e"]
PHRASES += ["extra", "size", "true", "2026-03", "se st"]
PATTERNS = ["loose stem", r"loose\s+stem", "^loose", "(?m)^stem", "e.s", r"\d"]
PATTERNS += [r"\bfit\b", "caf\u00e9", "[a-f]-?b", "n't"]
FIELDS = ["size", "owner", "batch"]
FREE_KEYS = ["extra", "loose stem", "cl\u00e9", "cle\u0301"]


def places(schema, path):
    """Each declared path below this one, with its schema."""
    below = [(f"{path}.{key}", inner) for key, inner in schema.get("properties", {}).items()]
    below += [(f"{path}.*", schema["items"])] if "items" in schema else []
    return [place for there, inner in below for place in [(there, inner), *places(inner, there)]]


def family(schema):
    return schema.get("$comment")


class Drawing:
    """One contract, and any number of records and answers for it."""

    def __init__(self, chance, operators=OPERATORS, families=None):
        self.chance, self.pick, self.operators = chance, chance.choice, operators
        self.families = families or chance.choices(list(POOLS), [4, 4, 4, 1, 1], k=self.pick([1, 1, 2]))
        self.pools = {
            name: [value for row in chance.sample(rows, min(len(rows), self.pick([1, 2, 2]))) for value in row]
            for name, rows in POOLS.items()
        }
        record = self.mapping(["alpha", "bravo", "cargo", "delta"], depth=3)
        answer = self.mapping(["first", "second"], depth=2)
        self.places = places(record, "record") + places(answer, "answer")
        gate = {
            "hold": {f"hold-{n}": self.rule(False) for n in range(self.pick([0, 0, 1, 1, 1, 2]))},
            "release": {f"release-{n}": self.rule(True) for n in range(self.pick([1, 2, 2]))},
        }
        gate = {side: rules for side, rules in gate.items() if rules}
        self.contract = {"description": "Decide.", **answer, "x-record": record, "x-gate": gate}

    def odds(self, share):
        return self.chance.random() < share

    def checks(self):
        rules = [rule for side in self.contract["x-gate"].values() for rule in side.values()]
        return [check for rule in rules for check in checks_of(rule)]

    # Schemas

    def scalar(self):
        name = self.pick(self.families)
        schema = {"$comment": name, "type": {"number": "number", "flag": "boolean"}.get(name, "string")}
        if name == "number" and self.odds(0.3):
            schema |= self.pick([{"type": "integer"}, {"type": "integer"}, {"minimum": 0}, {"maximum": 10}])
        if name == "instant" and self.odds(0.6):
            schema["format"] = self.pick(["date", "date-time", "date-time"])
        if name == "time" and self.odds(0.7):
            schema["format"] = "time"
        if name == "text" and self.odds(0.1):
            return schema | {"enum": self.pools[name][:3]}
        if self.odds(0.15):
            schema["type"] = list(dict.fromkeys([schema["type"], self.pick(["string", "number", "boolean"])]))
        return schema

    def mapping(self, keys, depth):
        schema = {"type": "object", "properties": {key: self.schema(depth) for key in keys}}
        if required := [key for key in keys if self.odds(0.2)]:
            schema["required"] = required
        return schema | ({"additionalProperties": False} if self.odds(0.1) else {})

    def schema(self, depth):
        match self.pick(["scalar"] * 5 + ["list", "list", "rows", "mapping", "free"]) if depth > 0 else "scalar":
            case "scalar":
                schema = self.scalar()
            case "list":
                schema = {"type": "array", "items": self.schema(depth - 1)}
            case "rows":
                schema = {"type": "array", "items": self.mapping(FIELDS[: self.pick([2, 3])], depth - 2)}
            case "mapping":
                schema = self.mapping(FIELDS[:2], depth - 2)
            case "free":
                schema = {"type": "object", "additionalProperties": self.scalar()}
        if "enum" not in schema and self.odds(0.25):
            schema["type"] = [*types(schema), "null"]
        return schema

    # Values

    def plain(self, schema, strict):
        name = self.pick([name for name in types(schema) if name != "null"])
        own = [value for value in self.pools[family(schema)] if kind(value) == name.replace("integer", "number")]
        pool = own or {"string": ["loose", "1"], "boolean": [True, False]}.get(name, [1, 2.5])
        if not strict:
            return self.pick(pool)
        spare = [0, 1, "2026-03-01", "2026-03-01T00:00:00Z", "12:00:00Z"]
        return self.pick([v for v in pool if conforms(v, schema)] or [v for v in spare if conforms(v, schema)])

    def value(self, schema, noise):
        if self.odds(noise):
            return self.pick(STRAYS)
        if "null" in types(schema) and self.odds(0.12):
            return None
        if "array" in types(schema):
            size = self.pick([0, 1, 1, 1, 2, 2, 2, 3, 7])
            items = [self.value(schema["items"], noise) for _ in range(size)]
            # In a long list, it is the last item that differs.
            return [items[0]] * 6 + items[-1:] if size == 7 else items
        if "object" in types(schema):
            return self.members(schema, noise)
        return self.plain(schema, strict=not self.odds(noise * 4))

    def members(self, schema, noise):
        required = schema.get("required", [])
        keys = [key for key in schema.get("properties", {}) if not self.odds(noise if key in required else 0.08)]
        value = {key: self.value(member(schema, key), noise) for key in keys}
        others = schema.get("additionalProperties", True)
        if isinstance(others, dict):
            value |= {self.pick(FREE_KEYS): self.value(others, noise) for _ in range(self.pick([0, 1, 1, 2]))}
        elif self.odds(0.1 if others else noise):
            value[self.pick(FREE_KEYS)] = self.pick(STRAYS)
        return value

    def record(self, noise=None):
        return self.members(self.contract["x-record"], self.pick([0, 0, 0, 0.1]) if noise is None else noise)

    def answer(self, noise=None):
        if noise is None and self.odds(0.02):
            return None
        answer = self.members(self.contract, self.pick([0] * 7 + [0.1]) if noise is None else noise)
        optional = [key for key in answer if key not in self.contract.get("required", [])]
        return answer | {key: None for key in optional if self.odds(0.04)}

    # Rules

    def constant(self, schema, facts=0):
        """A value that the field could have. With `facts`, that share of its parts are paths."""
        if self.odds(facts) and (path := self.like(schema, starred="*" in self.subject and self.odds(0.3))):
            return path
        if "array" in types(schema):
            return [self.constant(schema["items"], facts) for _ in range(self.pick([1, 1, 2]))]
        if "object" in types(schema):
            keys = list(schema.get("properties", [self.pick(FREE_KEYS)]))
            keys = [key for key in keys if key in schema.get("required", []) or self.odds(0.8)] or keys
            inner = {key: member(schema, key) for key in keys}
            nulls = [key for key in keys if "null" in types(inner[key]) and self.odds(0.3)]
            return {key: None if key in nulls else self.constant(inner[key], facts) for key in keys}
        value = self.plain(schema, strict=self.odds(0.8))
        return {"literal": value} if kind(value) == "string" and self.odds(0.03) else value

    def find(self, suits, starred=False):
        found = [path for path, schema in self.places if suits(schema) and ("*" in path) == starred]
        found = [path for path in found if path != self.subject]
        return self.pick(found) if found else None

    def like(self, schema, starred=False):
        def shape(schema):
            return family(schema) or ([shape(schema["items"])] if "items" in schema else "mapping")

        return self.find(lambda other: shape(other) == shape(schema), starred)

    def arithmetic(self):
        summed = self.odds(0.5) and self.like({"$comment": "number"}, starred=True)
        if not (path := summed or self.like({"$comment": "number"})):
            return None
        operand = {"sum" if summed else "path": path}
        operand |= {"times": self.pick([0.5, 2, -1, 3, 0.1])} if self.odds(0.5) else {}
        return operand | ({"plus": self.pick([0.1, 0.2, 1, -1])} if self.odds(0.5) else {})

    def single(self, schema):
        operand = None
        if family(schema) == "number" and self.odds(0.3):
            operand = self.arithmetic()
        elif family(schema) == "instant" and self.odds(0.25) and (path := self.like(schema)):
            operand = {"path": path, "plus_days": self.pick([1, -1, 30, -30, 300_000])}
        return operand or self.constant(schema, self.pick([0, 0.5, 0.5]))

    def list_of(self, schema):
        path = self.like(schema, starred=True) if self.odds(0.35) else None
        return path.removesuffix(".*") if path and path.count("*") == 1 and self.odds(0.7) else path

    def operand(self, name, schema):
        if name in ("equals", "not_equals"):
            return self.single(schema)
        if name in ("in", "not_in"):
            return self.list_of(schema) or [self.single(schema) for _ in range(self.pick([1, 2, 3]))]
        if name in ("contains", "not_contains"):
            return self.single(schema["items"])
        if name in BOUNDS:
            return self.single(schema | {"type": types(schema)[0]})
        if name in MENTIONS:
            words = [text for text in self.pools["text"] if text.strip("\u200b \n")] + self.chance.sample(PHRASES, 3)
            sought = [self.odds(0.2) and self.like({"$comment": "text"}) for _ in range(self.pick([1, 1, 2]))]
            return self.list_of({"$comment": "text"}) or [path or self.pick(words) for path in sought]
        if name in LENGTHS and self.odds(0.1) and (path := self.like({"$comment": "number"})):
            return path
        return self.pick(PATTERNS) if name == "matches" else self.pick([1, 1, 2, 2, 3, 4, 6])

    def operator(self, schema):
        names = ["present", "absent", *COMPARING * 2]
        if "boolean" in types(schema):
            names += ["is_true", "is_false"] * 5
        if family(schema) in ("number", "instant"):
            names += [*BOUNDS] * 3
        if family(schema) in ("text", None):
            names += READING * 2 + LENGTHS
        if "array" in types(schema):
            names += ["contains", "not_contains"] * 6
        return self.pick([name for name in names if name in self.operators])

    def check(self, among):
        self.subject, schema = self.pick(among)
        name = self.operator(schema)
        if "*" in self.subject and self.odds(0.1):
            self.subject = self.subject.replace("*", self.pick("01"), 1)
        return name, self.subject, None if name in UNARY else self.operand(name, schema)

    def rule(self, releases):
        checks = [self.check([place for place in self.places if not releases or place[0].startswith("record")])]
        outer, star, _ = checks[0][1].partition("*")
        same_list = [place for place in self.places if star and place[0].startswith(outer + star)]
        for _ in range(self.pick([0, 0, 0, 1] if releases else [0, 1, 1, 2])):
            checks.append(self.check(same_list if same_list and self.odds(0.6) else self.places))
        return rule_of(checks)


def rule_of(checks):
    when = {}
    for name, path, operand in checks:
        if name in UNARY:
            when[name] = list(dict.fromkeys([*when.get(name, []), path]))
        else:
            when.setdefault(name, {})[path] = operand
    return {"because": "It was drawn.", "when": when}


def load(contract, folder):
    """The product's Gate, or None if the contract is refused."""
    path = folder / "drawn.json"
    path.write_text(json.dumps(contract), encoding="utf-8")
    try:
        return Contract.load(path).gate
    except ForemanError:
        return None


def drawings(seed, folder, counts=None, **only):
    """Contracts that load, without end, each with the product's Gate."""
    chance, counts = random.Random(seed), Counter() if counts is None else counts
    while True:
        drawing = Drawing(chance, **only)
        gate = load(drawing.contract, folder)
        counts["contracts refused" if gate is None else "contracts loaded"] += 1
        if gate is not None:
            yield drawing, gate

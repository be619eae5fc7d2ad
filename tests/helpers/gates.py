"""Small random contracts with a Gate, for property tests."""

from itertools import product

RECORD = {"flag": [True, False], "level": [0, 5, 9], "who": ["a", "b"], "tags": [[], ["x"]]}
_RECORD_TYPES = {"flag": "boolean", "level": "integer", "who": "string", "tags": "array"}
_RECORD_CHECKS = [
    ("is_true", "flag", None),
    ("is_false", "flag", None),
    ("gt", "level", 3),
    ("lte", "level", 5),
    ("equals", "who", "a"),
    ("not_equals", "who", "a"),
    ("not_in", "who", ["b"]),
    ("mentions_none", "who", ["b"]),
    ("contains", "tags", "x"),
    ("not_contains", "tags", "x"),
]
ANSWER = {"status": ["a", "b", "c"], "sure": [True, False], "role": ["x", "y", None], "hold": [True, False]}
PARTS = [
    None,
    {"kind": "p", "ok": True},
    {"kind": "p", "ok": False},
    {"kind": "q", "ok": True},
    {"kind": "q", "ok": False},
]
ANSWER_CHECKS = [
    ("equals", "status", "a"),
    ("not_in", "status", ["a", "b"]),
    ("in", "status", ["b", "c"]),
    ("is_true", "sure", None),
    ("is_false", "sure", None),
    ("present", "role", None),
    ("absent", "role", None),
    ("not_equals", "role", "x"),
    ("equals", "part.kind", "p"),
    ("not_in", "part.kind", ["p"]),
    ("absent", "part.kind", None),
    ("is_true", "part.ok", None),
]
OPEN_CHECKS = [("gt", "amount", 10), ("lte", "amount", 10), ("mentions_any", "note", ["ok"])]


def block(checks, prefix="", into=None):
    found = into if into is not None else {}
    for op, path, operand in checks:
        if operand is None:
            found.setdefault(op, []).append(prefix + path)
        else:
            found.setdefault(op, {})[prefix + path] = operand
    return found


def _can_hold(checks):
    paths = [path for _, path, _ in checks]
    return len(set(paths)) == len(paths) or paths[0] == "level"


def random_contract(rng, answer_checks=ANSWER_CHECKS):
    def rule(least_from_record):
        """Drawn again if its checks exclude each other, as such a rule is refused."""
        from_record = rng.sample(_RECORD_CHECKS, rng.randint(least_from_record, 2))
        from_answer = rng.sample(answer_checks, rng.randint(0 if from_record else 1, 2))
        if not _can_hold(from_record) or not _can_hold(from_answer):
            return rule(least_from_record)
        return {"because": "b", "when": block(from_answer, "answer.", block(from_record, "record."))}

    part = {"properties": {"kind": {"enum": ["p", "q"]}, "ok": {"type": "boolean"}}, "required": ["kind", "ok"]}
    return {
        "type": "object",
        "required": ["status", "sure", "hold", "amount", "note"],
        "properties": {
            "status": {"enum": ANSWER["status"]},
            "sure": {"type": "boolean"},
            "role": {"enum": ["x", "y"]} | ({"x-required-when": {"status": "c"}} if rng.random() < 0.3 else {}),
            "part": part,
            "hold": {"type": "boolean"},
            "amount": {"type": "number"},
            "note": {"type": "string"},
        },
        "x-record": {"type": "object", "properties": {key: {"type": name} for key, name in _RECORD_TYPES.items()}},
        "x-gate": {
            "recommendation": "hold",
            "hold": {f"h{number}": rule(0) for number in range(rng.randint(0, 2))},
            "release": {f"r{number}": rule(1) for number in range(rng.randint(1, 3))},
        },
    }


def random_record(rng):
    return {key: rng.choice(values) for key, values in RECORD.items()}


ANSWERS = [
    dict(zip([*ANSWER, "part"], values, strict=True), amount=0, note="") for values in product(*ANSWER.values(), PARTS)
]

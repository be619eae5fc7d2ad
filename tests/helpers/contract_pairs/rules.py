"""Random checks on whatever a contract's schemas declare, and rules made of them."""

import copy

from foreman.checks.operators import GROUNDED, OPERATORS
from tests.helpers.contract_pairs.schemas import CONSTANTS, NUMBERS, PATTERNS, TEXTS, some
from tests.helpers.gates import block

MOMENTS = ["2026-03-01", "2026-03-02", "2026-03-01T10:00:00", "2026-03-01T10:00:00Z", "2026-03-01T12:00:00+02:00"]
ALWAYS = ("is_true", "record.ok", None)  # so that each release rule reads the record


def places(shape, path):
    """Each path below this one, with a type that it may have."""
    for leaf in shape.leaves if path.count(".") < 4 else ():
        if "." in path and path != ALWAYS[1]:
            yield from ((path, name) for name in leaf.types or ("number", "string") if name != "null")
        for name, field in leaf.fields.items():
            yield from places(field, f"{path}.{name}")
        if leaf.others and not leaf.fields:
            yield from places(leaf.others, f"{path}.k1")
        if leaf.items:
            yield from places(leaf.items, f"{path}.*")
        if first := leaf.item(0):
            yield from list(places(first, f"{path}.0"))[:1] + list(places(first, f"{path}.-1"))[1:2]


def check(rng, known, place=None):
    path, kind = place or rng.choice(known)
    fitting = [
        op
        for op in OPERATORS.values()
        if op.name != GROUNDED
        and (not op.reads or kind in op.reads)
        and (op.takes != "bound" or kind in ("number", "integer", "string"))
    ]
    op = rng.choice(fitting)
    return op.name, path, _operand(rng, op.takes, path, kind, known)


def _operand(rng, takes, path, kind, known):
    match takes:
        case "value":
            return _value(rng, path, kind, known)
        case "values":
            lists = [each for each, of in known if of == "array" or (of == kind and "*" in each)]
            if lists and rng.random() < 0.3:
                return rng.choice(lists)
            return [_value(rng, path, kind, known) for _ in range(rng.randint(1, 3))] + [None] * (rng.random() < 0.2)
        case "item":
            items = [each for each in known if each[0] == f"{path}.*"] or [(f"{path}.*", "number")]
            return _value(rng, *rng.choice(items), known)
        case "words":
            return [_fact(rng, path, "string", known) or word for word in some(rng, [*TEXTS[:3], *TEXTS[4:6], "1"])]
        case "bound" if kind == "string":
            return _fact(rng, path, kind, known, moved=True) or rng.choice(MOMENTS)
        case "bound":
            return _value(rng, path, kind, known)
        case "count":
            return _fact(rng, path, "integer", known) or rng.randint(1, 4)
        case "pattern":
            return rng.choice([*PATTERNS, "(a)\\1"])
    return None


def _value(rng, path, kind, known):
    if fact := _fact(rng, path, kind, known):
        return fact
    inner = [(each, of) for each, of in known if each.rpartition(".")[0] == path]
    if kind in ("object", "array") and inner and rng.random() < 0.8:
        members = {each.rpartition(".")[2]: _value(rng, each, of, known) for each, of in some(rng, inner)}
        return members if kind == "object" else list(members.values())
    like = {"number": NUMBERS, "integer": NUMBERS[:5], "string": TEXTS + MOMENTS, "boolean": [True, False]}
    return copy.deepcopy(rng.choice(like.get(kind, CONSTANTS[-5:])))


def _fact(rng, path, kind, known, moved=False):
    """Now and then, another fact of this type."""
    numbers = [each for each, of in known if of in ("number", "integer")]
    alike = numbers if kind in ("number", "integer") else [each for each, of in known if of == kind]
    if not (others := [each for each in alike if each != path]) or rng.random() < 0.6:
        return None
    other = rng.choice(others)
    if kind == "string" and rng.random() < (0.6 if moved else 0.1):
        return {"path": other, "plus_days": rng.choice([-1, 0, 1, *numbers[:1]])}
    if alike is not numbers or rng.random() < 0.4:
        return other
    terms = {key: rng.choice([2, 0.5, -1, rng.choice(numbers)]) for key in some(rng, ["times", "plus"])}
    return {"sum": other} | (terms if rng.random() < 0.3 else {}) if "*" in other else {"path": other} | terms


def rule(rng, effect, known):
    checks = [check(rng, known) for _ in range(rng.randint(0 if effect == "release" else 1, 2))]
    return {"effect": effect, "checks": checks}


def edit(rng, rules, known):
    chosen = rng.choice(rules)
    checks, how = chosen["checks"], rng.random()
    if how < 0.25 or not checks:
        rules.append(rule(rng, rng.choice(["hold", "release", "require"]), known))
    elif how < 0.35 and len(rules) > 1:
        rules.remove(chosen)
    elif how < 0.45:
        checks.append(check(rng, known))
    elif how < 0.55:
        checks.pop(rng.randrange(len(checks)))
    else:
        name, path, _ = checks[position := rng.randrange(len(checks))]
        place = rng.choice([each for each in known if each[0] == path] or known)
        moved = name, path, _operand(rng, OPERATORS[name].takes, *place, known)
        checks[position] = moved if how < 0.8 else check(rng, known, place)


def written(rules):
    """As `x-gate` and `x-rules`."""
    gate, conformance = {"hold": {}, "release": {}}, {}
    for number, each in enumerate(rules):
        effect, checks = each["effect"], each["checks"]
        if effect == "require":
            conformance[f"r{number}"] = {"because": "b", "when": block(checks[1:]), "require": block(checks[:1])}
        else:
            gate[effect][f"r{number}"] = {"because": "b", "when": block(checks + [ALWAYS] * (effect == "release"))}
    return {"x-gate": gate} | ({"x-rules": conformance} if conformance else {})

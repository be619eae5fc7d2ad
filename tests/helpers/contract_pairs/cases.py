"""Records and answers on which two real Gates differ, looked for at the edge of what either releases."""

import copy

from tests.helpers.contract_pairs.rules import MOMENTS
from tests.helpers.contract_pairs.schemas import COMPOSED, DECOMPOSED, NAMES, NUMBERS, TEXTS

ODD_TEXTS = [" ", " a ", "A", "aa", "a b", "abcde", "1", "2.0", "12", "a@b.co", "10:00:00Z", "2026-02-30", "\u0663"]
BY_TYPE = {
    "number": [*NUMBERS, 4, 6, 0.5, 2.5, 1.0],
    "integer": [0, 1, 2, 3, 4, 5, 6, -1, 1.0],
    "string": [*TEXTS, *TEXTS[:3], *MOMENTS, *ODD_TEXTS],
    "boolean": [True, False],
    "null": [None],
}
BY_FORMAT = {
    "date": ["2026-02-28", *MOMENTS[:2], "2026-03-03"],
    "date-time": [*MOMENTS[2:], "2026-03-01T00:00:00Z", "2026-03-02T00:00:00Z"],
    "time": ["10:00:00Z", "12:00:00+02:00"],
    "email": ["a@b.co"],
}
CONTAINERS = [[], [1], [1, 1], [1, "a"], [None], [[]], [{}], {}, {"a": 1}, {"a": None}, {"0": 1}, {"3": 1}]
AWKWARD = [None] * 8 + [each for values in BY_TYPE.values() for each in values] + CONTAINERS
KEYS = [*NAMES, DECOMPOSED, "k2", "z", "1", "5"]


def sample(rng, shape, depth=0):
    """A value that has a fair chance to conform."""
    if shape is None or depth > 4 or not (leaf := rng.choice(shape.leaves)).types:
        return copy.deepcopy(rng.choice(AWKWARD))
    if leaf.enum:
        return copy.deepcopy(rng.choice(leaf.enum))
    kind = rng.choice(leaf.types)
    if kind == "array":
        return [sample(rng, leaf.item(index), depth + 1) for index in range(rng.choice([0, 1, 1, 1, 2, 2, 3, 5]))]
    if kind == "object":
        names = [name for name in leaf.fields if name in leaf.required or rng.random() < 0.75]
        names += rng.sample(KEYS, rng.random() < (0.6 if leaf.others else 0.1))
        return {name: sample(rng, leaf.member(name), depth + 1) for name in names}
    return rng.choice(BY_FORMAT.get(leaf.keywords.get("format") if kind == "string" else None, BY_TYPE[kind]))


def spoilt(rng, value, shape):
    """A copy with one part changed."""
    leaf = shape and rng.choice(shape.leaves)
    how = rng.random()
    if isinstance(value, dict) and how < 0.95:
        name = rng.choice(list(value) if value and how < 0.7 else KEYS)
        if how < 0.1:
            return {key: item for key, item in value.items() if key != name}
        if how < 0.2 and COMPOSED in value:
            return {DECOMPOSED if key == COMPOSED else key: item for key, item in value.items()}
        return value | {name: spoilt(rng, value.get(name), leaf and leaf.member(name))}
    if isinstance(value, list) and how < 0.9:
        index = rng.randrange(len(value) + 1)
        item = spoilt(rng, value[index % len(value)] if value else None, leaf and leaf.item(index))
        return value[:index] + rng.choice([[item], [item], value[:1], []]) + value[index + (how < 0.6) :]
    return sample(rng, shape) if rng.random() < 0.6 else rng.choice([None, rng.choice(AWKWARD)])


def flips(rng, old, new, tries):
    """By who releases it, "old" or "new", a case that the other holds; and whether any case was released."""
    found, released = {}, []
    for _ in range(tries):
        gate = rng.choice([old, new])
        shapes = gate.record_schema.shape, gate.answers.schema.shape
        if released and rng.random() < 0.8:
            case, side = list(rng.choice(released)), rng.randrange(2)
            case[side] = spoilt(rng, case[side], shapes[side])
        else:
            case = [sample(rng, shape) for shape in shapes]
        if isinstance(case[0], dict):
            case[0] = case[0] | {"ok": True}
        before, after = old.decide(*case).released, new.decide(*case).released
        if before or after:
            released.append(case)
        if before != after:
            found.setdefault("new" if after else "old", tuple(case))
    return found, bool(released)

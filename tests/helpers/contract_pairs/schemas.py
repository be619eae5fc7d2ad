"""Random JSON Schemas over a few names and values, so that keywords often bear on each other."""

import copy

COMPOSED, DECOMPOSED = "caf\u00e9", "cafe\u0301"
NAMES = ["a", "b", "a", "b", "k1", COMPOSED]
NUMBERS = [0, 1, 2, 3, 5, 1.5, -1]
TEXTS = ["a", "b", "ab", "", COMPOSED, DECOMPOSED, "2026-03-01", "2026-03-01T00:00:00Z"]
CONSTANTS = [*NUMBERS[:3], *TEXTS[:6], True, False, None, [], [1], {}, {"a": 1}, {"a": None}]
TYPES = ["number", "integer", "string", "boolean", "array", "object", "null"]
PATTERNS = ["^a", "b$", "^[a-z]+$", r"^\D*$", "\u00e9"]
FORMATS = ["date", "date-time", "time", "email", "decimal"]
SUBSCHEMA = ["items", "contains", "additionalProperties", "propertyNames", "not", "if", "then", "else"]
SUBSCHEMA += ["unevaluatedItems", "unevaluatedProperties"]
SUBSCHEMA_LIST = ["prefixItems", "allOf", "anyOf", "oneOf"]
SUBSCHEMA_MAP = ["properties", "patternProperties", "dependentSchemas", "$defs"]

BOUNDS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]
FOR_ANY = ["enum", "const", "not", "if", "allOf", "anyOf", "oneOf", "$ref", "nullable", "type", "default"]
BY_TYPE = {
    "number": [*BOUNDS, "multipleOf"],
    "integer": [*BOUNDS, "multipleOf"],
    "string": ["minLength", "maxLength", "pattern", "format", "format"],
    "array": [
        *("items", "prefixItems", "minItems", "maxItems", "uniqueItems", "unevaluatedItems"),
        *("contains", "minContains", "maxContains"),
    ],
    "object": [
        *("required", "required", "additionalProperties", "additionalProperties", "properties", "patternProperties"),
        *("propertyNames", "minProperties", "maxProperties", "dependentRequired", "dependentSchemas"),
        *("unevaluatedProperties", "if", "x-required-when"),
    ],
}


def some(rng, values, most=2):
    return list(dict.fromkeys(rng.choices(values, k=rng.randint(1, most))))


def schema(rng, depth, kind=None):
    kind = kind or rng.choice(["number", "number", "integer", "string", "string", "boolean", *TYPES[4:6] * depth])
    if depth and rng.random() < 0.12:
        return {rng.choice(["anyOf", "anyOf", "oneOf"]): [schema(rng, depth - 1, kind) for _ in range(2)]}
    node = {"type": kind}
    if kind == "object":
        node["properties"] = {name: schema(rng, max(depth - 1, 0)) for name in some(rng, NAMES)}
    elif kind == "array":
        node["items"] = schema(rng, max(depth - 1, 0))
    for _ in range(rng.choice([0, 0, 1, 1, 2])):
        add_keyword(rng, node, kind, depth)
    if rng.random() < 0.1:
        del node["type"]
    return node


def condition(rng, kind):
    """A schema with no type, as stands under `if` or `not`."""
    if kind == "object":
        name = rng.choice(NAMES)
        field = rng.choice([{"const": rng.choice(CONSTANTS)}, schema(rng, 0), condition(rng, "number")])
        return rng.choice([{"required": [name]}, {"properties": {name: field}}, {"maxProperties": 1}])
    node = {}
    add_keyword(rng, node, kind, 0, rng.choice([*BY_TYPE.get(kind, ()), "const"]))
    return node


def add_keyword(rng, node, kind, depth, key=None):
    key = key or rng.choice(BY_TYPE[kind] if kind in BY_TYPE and rng.random() < 0.7 else FOR_ANY)
    if key == "x-required-when":
        if len(fields := node.get("properties", {})) > 1:
            name, sibling = rng.sample(list(fields), 2)
            fields[name][key] = {sibling: rng.choice([1, 2, "a", True, None, ["a", "b"], [0, 1]])}
        return
    node[key] = _value(rng, key, node, kind, max(depth - 1, 0))
    if key == "if":
        node |= {branch: condition(rng, kind) for branch in some(rng, ["then", "then", "else"])}
    elif key in ("minContains", "maxContains"):
        node.setdefault("contains", schema(rng, 0))


def _value(rng, key, node, kind, depth):
    like = {"number": NUMBERS, "integer": NUMBERS, "string": TEXTS}.get(kind, CONSTANTS)
    match key:
        case "type":
            return list(dict.fromkeys([*[kind] * (rng.random() < 0.8), *some(rng, TYPES)]))
        case "enum":
            return copy.deepcopy(rng.sample(like, rng.randint(1, 3)) + [None] * (rng.random() < 0.2))
        case "const" | "default":
            return copy.deepcopy(rng.choice(like))
        case "multipleOf":
            return rng.choice([2, 3, 0.5])
        case "pattern" | "format":
            return rng.choice(PATTERNS if key == "pattern" else FORMATS)
        case "uniqueItems" | "nullable":
            return rng.random() < 0.8
        case "required":
            return some(rng, [*node.get("properties", NAMES), *node.get("properties", ()), "b"])
        case "dependentRequired":
            return {rng.choice(NAMES): some(rng, NAMES)}
        case "dependentSchemas":
            return {rng.choice(NAMES): condition(rng, kind)}
        case "properties":
            return node.get(key, {}) | {rng.choice(NAMES): schema(rng, depth)}
        case "patternProperties":
            return {pattern: schema(rng, depth) for pattern in some(rng, ["^k", "1$", "^a"])}
        case "propertyNames":
            return condition(rng, "string")
        case "additionalProperties" | "unevaluatedProperties" | "unevaluatedItems":
            return rng.choice([False, False, True, schema(rng, depth)])
        case "items" | "contains":
            return schema(rng, depth) if rng.random() < 0.9 else False
        case "prefixItems":
            return [schema(rng, depth) for _ in range(rng.randint(1, 2))]
        case "not" | "if" | "then" | "else":
            return condition(rng, kind)
        case "allOf" | "anyOf" | "oneOf":
            return [_branch(rng, kind, depth) for _ in range(rng.randint(1, 2))]
        case "$ref":
            return "#/$defs/shared"
    return rng.choice(NUMBERS) if key in BOUNDS else rng.randint(0, 4)


def _branch(rng, kind, depth):
    if rng.random() < 0.2:
        return {"anyOf": [condition(rng, kind) for _ in range(2)]}
    return condition(rng, kind) if rng.random() < 0.5 else schema(rng, depth, rng.choice([kind, kind, None]))


def root(rng):
    node = schema(rng, 0, "object") | {"type": "object"}
    node["properties"] = {name: schema(rng, rng.randint(0, 2)) for name in some(rng, NAMES, 3)}
    if rng.random() < 0.15:
        add_keyword(rng, node, "object", 0, "x-required-when")
    return define(rng, node)


def define(rng, node):
    if "#/$defs/shared" in str(node) and "$defs" not in node:
        node["$defs"] = {"shared": rng.choice([schema(rng, 1), condition(rng, rng.choice(list(BY_TYPE)))])}
    return node


def nodes(node):
    if isinstance(node, dict):
        yield node
        inner = [node.get(key) for key in SUBSCHEMA]
        inner += [each for key in SUBSCHEMA_LIST for each in node.get(key, ())]
        inner += [each for key in SUBSCHEMA_MAP for each in node.get(key, {}).values()]
        for each in inner:
            yield from nodes(each)


def edit(rng, whole):
    node = rng.choice(list(nodes(whole)))
    stated = node.get("type") or [kind for kind, keys in BY_TYPE.items() if node.keys() & keys] or TYPES
    kind = stated if isinstance(stated, str) else rng.choice(stated)
    key, how = rng.choice(list(node) or ["type"]), rng.random()
    value = node.get(key)
    if how < 0.3:
        add_keyword(rng, node, kind, 1)
    elif how < 0.5 or key in ("x-required-when", "$defs"):
        node.pop(key, None)
    elif how < 0.58 and key in ("anyOf", "oneOf", "allOf"):
        node[rng.choice(["anyOf", "oneOf", "allOf"])] = node.pop(key)
    elif how < 0.75 and key in (*SUBSCHEMA_LIST, *SUBSCHEMA_MAP, "enum", "required") and value:
        members = list(value.items() if isinstance(value, dict) else value)
        rng.shuffle(members)
        node[key] = type(value)(members[rng.randint(0, 1) :])
    else:
        add_keyword(rng, node, kind, 1, key)
    define(rng, whole)

"""Random pydantic models, as source text so that a pair can be printed and pasted into a test."""

import datetime
import enum
import re
import typing
from decimal import Decimal

import pydantic
from pydantic.json_schema import SkipJsonSchema

from tests.helpers.contract_pairs.schemas import some


class Two(enum.StrEnum):
    A, B = "a", "b"


class Three(enum.StrEnum):
    A, B, AB = "a", "b", "ab"


class Level(enum.IntEnum):
    LOW, HIGH = 1, 2


def doubled(value):
    return value * 2 if isinstance(value, int | str | list) else value


def capped(value):
    return min(value, 2) if isinstance(value, int | float | Decimal) else value


def not_one(value):
    if value in (1, "a", [1]):
        raise ValueError("is one")
    return value


def one_item():
    return [1]


def a_as_b(data):
    return {"b": data["a"]} | data if isinstance(data, dict) and "a" in data else data


def a_is_set(self):
    if not getattr(self, "a", None):
        raise ValueError("has no a")
    return self


def size_of_a(self) -> int:
    return len(str(getattr(self, "a", "")))


def size_of_b(self) -> int:
    return len(str(getattr(self, "b", "")))


_FROM_PYDANTIC = ["BaseModel", "Field", "AliasChoices", "WithJsonSchema", "BeforeValidator", "AfterValidator"]
VOCABULARY = {
    **{name: getattr(pydantic, name) for name in (*_FROM_PYDANTIC, "model_validator", "computed_field")},
    **{each.__name__: each for each in (Two, Three, Level, Decimal, datetime.date, datetime.datetime, re)},
    **{each.__name__: each for each in (doubled, capped, not_one, one_item, a_as_b, a_is_set, size_of_a, size_of_b)},
    **{name: getattr(typing, name) for name in ("Annotated", "Literal", "Any")},
    "SkipJsonSchema": SkipJsonSchema,
}

_BOUNDS = ("ge", "gt", "le", "lt")
_LENGTHS = dict.fromkeys(("min_length", "max_length"), ("0", "1", "2", "3", "4"))
_NUMBERS = dict.fromkeys(_BOUNDS, ("0", "1", "2", "3", "5")) | {"multiple_of": ("2", "3"), "strict": ("True",)}
_DECIMALS = ("1", "3", "Decimal('1.5')", "Decimal('2')", "Decimal('2.00000000000000000001')")
# By type, what `Field` takes, and defaults, some of which the type itself would refuse.
KINDS = {
    "int": (_NUMBERS, ("1", "5", "-1")),
    "float": (_NUMBERS, ("1.5", "5", "-1")),
    "Decimal": (dict.fromkeys(_BOUNDS, _DECIMALS) | {"decimal_places": ("0", "1")}, ("Decimal(1)", "Decimal(5)")),
    "date": (dict.fromkeys(_BOUNDS, ("date(2026, 3, 1)", "date(2026, 3, 2)")), ("date(2026, 3, 1)",)),
    "datetime": ({"ge": ("datetime(2026, 3, 1)", "datetime(2026, 3, 2)")}, ("None",)),
    "str": (_LENGTHS | {"pattern": ("'^a'", "'b$'", "re.compile('^a')", "re.compile('^a', re.I)")}, ("'a'", "''")),
    "bool": ({"strict": ("True",)}, ("True", "False")),
    **dict.fromkeys(("Literal['a', 'b']", "Literal['a']", "Two", "Three"), ({}, ("'a'", "Two.B"))),
    **dict.fromkeys(("Literal[1, 2]", "Literal[1, True]", "Level"), ({}, ("1", "5"))),
    "Any": ({}, ("None", "1")),
    "Part": ({}, ("None",)),
    **dict.fromkeys(("list[{}]", "set[{}]", "tuple[{}, ...]"), (_LENGTHS, ("[]", "[1]"))),
    **dict.fromkeys(("dict[str, {}]", "dict[{}, int]"), (_LENGTHS, ("{}",))),
    "{} | {}": ({}, ("1", "'a'")),
}
_COMMON = ["int", "float", "Decimal", "str", "Part", "list[{}]"]
_NOTES = [
    *(f"{when}Validator({name})" for when in ("Before", "After") for name in ("doubled", "capped", "not_one")),
    "WithJsonSchema({'type': ['number', 'string']})",
    "SkipJsonSchema()",
]
_OPTIONS = {
    "default_factory": ("list", "dict", "one_item"),
    "validate_default": ("True",),
    "alias": ("'a'", "'b'", "'k1'"),
    "validation_alias": ("AliasChoices('a', 'k1')", "AliasChoices('a', 'b')"),
    "json_schema_extra": ("{'maximum': 2}", "{'maxLength': 3}", "{'x-required-when': {'a': 1}}"),
}
_CONFIG = {
    "extra": ("'forbid'", "'ignore'", "'allow'"),
    **dict.fromkeys(("strict", "str_strip_whitespace", "populate_by_name", "frozen"), ("True", "False")),
    "str_max_length": ("1", "2"),
}
_HOOKS = [
    "_before = model_validator(mode='before')(staticmethod(a_as_b))",
    "_after = model_validator(mode='after')(a_is_set)",
    "size = computed_field(property(size_of_a))",
    "size = computed_field(property(size_of_b))",
]


def model_in(source):
    names = VOCABULARY | {"__name__": __name__}
    exec(source, names)
    return names["Answer"]


def _type(rng, depth):
    """A `depth` below 2 leaves out Part, which would otherwise hold itself."""
    kinds = [
        kind for kind in [*KINDS, *_COMMON * 3] if (depth > 1 or kind != "Part") and (depth % 2 or "{" not in kind)
    ]
    kind = rng.choice(kinds)
    node = {"kind": kind, "inner": [_type(rng, depth - 1) for _ in range(kind.count("{}"))], "bounds": {}}
    for _ in range(rng.randint(0, 2)):
        _set(rng, node["bounds"], KINDS[kind][0])
    return node | {"optional": rng.random() < 0.25, "note": rng.choice(_NOTES) if rng.random() < 0.12 else None}


def _set(rng, chosen, offered):
    if offered:
        key = rng.choice([*offered, *(each for each in chosen if each in offered)])
        chosen[key] = rng.choice(offered[key])


def _field(rng, depth):
    field = {"type": _type(rng, depth), "options": {}}
    if rng.random() < 0.3:
        _set_default(rng, field)
    if rng.random() < 0.25:
        _set(rng, field["options"], _OPTIONS)
    return field


def _set_default(rng, field):
    field["options"]["default"] = rng.choice([*KINDS[field["type"]["kind"]][1], "None"])


def _class(rng, depth):
    drawn = {"fields": {name: _field(rng, depth) for name in some(rng, ["a", "b"], 3)}, "config": {}, "depth": depth}
    if rng.random() < 0.4:
        _set(rng, drawn["config"], _CONFIG)
    return drawn | {"hook": rng.choice(_HOOKS) if rng.random() < 0.1 else ""}


def draw(rng):
    return {"Part": _class(rng, 1), "Answer": _class(rng, 3)}


def _types(node):
    yield node
    for inner in node["inner"]:
        yield from _types(inner)


def edit(rng, classes):
    chosen = classes[rng.choice(["Answer", "Part"]) if "Part" in source(classes) else "Answer"]
    fields = chosen["fields"]
    name = rng.choice(list(fields))
    node = rng.choice(list(_types(fields[name]["type"])))
    match rng.choice([*["bound"] * 6, "drop", "drop", "kind", "kind", "optional", "note", "field", "field", "other"]):
        case "bound" if KINDS[node["kind"]][0]:
            _set(rng, node["bounds"], KINDS[node["kind"]][0])
        case "drop" if held := [each for each in (node["bounds"], fields[name]["options"], chosen["config"]) if each]:
            keys = rng.choice(held)
            del keys[rng.choice(list(keys))]
        case "kind" if not node["inner"]:
            node["kind"] = rng.choice([kind for kind in KINDS if "{" not in kind and kind != "Part"])
            node["bounds"] = {key: value for key, value in node["bounds"].items() if key in KINDS[node["kind"]][0]}
        case "optional":
            node["optional"] = not node["optional"]
        case "note":
            node["note"] = rng.choice([*_NOTES, None])
        case "field" if len(fields) > 1 and rng.random() < 0.4:
            del fields[name]
        case "field":
            fields[rng.choice(["a", "b", "k1"])] = _field(rng, chosen["depth"])
        case _:
            rng.choice(
                [
                    lambda: _set_default(rng, fields[name]),
                    lambda: _set(rng, fields[name]["options"], _OPTIONS),
                    lambda: _set(rng, chosen["config"], _CONFIG),
                    lambda: chosen.update(hook=rng.choice([*_HOOKS, ""])),
                ]
            )()


def _arguments(options):
    return ", ".join(f"{key}={value}" for key, value in options.items())


def _annotation(node):
    text = node["kind"].format(*map(_annotation, node["inner"]))
    if notes := list(filter(None, (node["bounds"] and f"Field({_arguments(node['bounds'])})", node["note"]))):
        text = f"Annotated[{text}, {', '.join(notes)}]"
    return f"{text} | None" if node["optional"] else text


def _class_source(name, drawn):
    lines = [
        f"{key}: {_annotation(field['type'])}" + (f" = Field({_arguments(field['options'])})" * bool(field["options"]))
        for key, field in drawn["fields"].items()
    ]
    bases = ", ".join(filter(None, ("BaseModel", _arguments(drawn["config"]))))
    return "\n    ".join(filter(None, [f"class {name}({bases}):", *lines, drawn["hook"]]))


def source(classes):
    answer = _class_source("Answer", classes["Answer"])
    return f"{_class_source('Part', classes['Part'])}\n{answer}" if "Part" in answer else answer

"""The keys of a contract file."""

from foreman.checks.like.tolerances import X_COMPARE
from foreman.checks.parsing import checks_schema
from foreman.contract.clauses import CLAUSES, COVERS
from foreman.contract.gate_rules import conformance_rule_schema, gate_rule_schema, gate_schema
from foreman.contract.shared_parts import or_reference
from foreman.files.file_schema import FLAG, TEXT, closed, described_as, list_of, mapping_of
from foreman.files.values import KIND_WORDS, Json
from foreman.project.call_settings import CALL_KEYS
from foreman.schemas.keywords import TYPES

_FIELD = {"$ref": "#/$defs/field"}


def _short_or_long(keys: dict[str, Json], *required: str) -> dict[str, Json]:
    return {"if": {"type": "object"}, "then": closed(keys, *required), "else": TEXT}


SOURCES = {
    "x-pydantic": described_as(
        "package.module:Class, a type to take the answer's schema from.",
        _short_or_long(
            {
                "model": described_as("Give package.module:Class.", TEXT),
                "context": described_as("Give validators the record as `info.context`.", FLAG),
            },
            "model",
        ),
    ),
    "x-world": described_as("The world in which the answer, a flow, will run.", TEXT),
    "x-prompt": described_as(
        "Jinja files of your own, relative to this one.", closed({"system": TEXT, "user": TEXT}) | {"minProperties": 1}
    ),
    "x-call": described_as(
        "package.module:function, which is given the record and returns the answer.",
        _short_or_long(CALL_KEYS),
    ),
    "x-probes": described_as("More sentences for `foreman probe` to plant in a record.", list_of(TEXT, 1)),
}


def _definitions() -> Json:
    kinds = {"enum": list(KIND_WORDS)}
    keywords = {name: {"type": list(types)} for name, types in TYPES.items()} | {
        "type": {"anyOf": [kinds, list_of({"enum": [*KIND_WORDS, None]})]},
        "properties": mapping_of(_FIELD),
        "items": {"anyOf": [_FIELD, list_of(_FIELD)]},
        "required": {"type": ["array", "boolean"]},
        "exclusiveMinimum": {"type": ["number", "boolean"]},
        "exclusiveMaximum": {"type": ["number", "boolean"]},
        "x-prose": described_as("Free text, which assertions may search but never match exactly.", FLAG),
        "x-hidden": described_as("In x-record, a fact that only the Gate sees.", FLAG),
        "x-literal": described_as("This description is meant to be sent with its {{braces}}.", FLAG),
        "x-required-when": described_as(
            "Sibling fields, each with the value or values that call for this one.", mapping_of({})
        ),
    }
    return {"field": {"type": ["object", "boolean"], "properties": keywords}}


def _rules_by_name(rule: Json) -> Json:
    return or_reference(mapping_of(or_reference(rule, covers=COVERS)))


def contract_schema() -> Json:
    """A contract, for editors. The loader's own checks go further than a schema can."""
    gate = or_reference(gate_schema(_rules_by_name(gate_rule_schema(checks_schema()))))
    rules = _rules_by_name(conformance_rule_schema(checks_schema()))
    root = {
        "description": described_as("The model's standing instruction.", TEXT),
        "x-record": described_as("A schema for the input. A Gate needs one.", _FIELD),
        "x-gate": described_as("The rules that hold or release.", gate),
        "x-rules": described_as("Comparisons that an answer must meet in order to conform.", rules),
        "x-clauses": described_as("The policy in words, by the clause's name.", or_reference(CLAUSES)),
        "x-compare": described_as("By path, the differences that `like` overlooks.", X_COMPARE),
        **SOURCES,
    }
    return {"type": "object", **_FIELD, "properties": root, "$defs": _definitions()}


def shared_schema() -> Json:
    """A file that contracts share, under the usual keys. A `$ref` may name any other place in it too."""
    rule = {"anyOf": [gate_rule_schema(checks_schema()), conformance_rule_schema(checks_schema())]}
    root = {
        "$defs": described_as("Schemas by name.", mapping_of(_FIELD)),
        "rules": described_as("Rules by name, for x-gate or x-rules.", _rules_by_name(rule)),
        "clauses": described_as("The policy in words, for x-clauses.", CLAUSES),
    }
    return {"type": "object", "properties": root, "$defs": _definitions()}

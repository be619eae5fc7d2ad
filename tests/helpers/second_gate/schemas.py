"""The small part of JSON Schema that is drawn, and the reading of numbers and times."""

import re
from datetime import UTC, date, datetime, time
from fractions import Fraction

DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
TIME = r"[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?([Zz]|[+-][0-9]{2}:[0-9]{2})"
FORMATS = {"date": DATE, "date-time": f"{DATE}[Tt]{TIME}", "time": TIME}


def kind(value):
    kinds = {bool: "boolean", str: "string", list: "array", dict: "object"}
    kinds |= {int: "number", float: "number", Fraction: "number", type(None): "null"}
    return kinds.get(type(value))


def exact(number):
    """By its decimal digits, and not by the nearest binary fraction."""
    return Fraction(str(number))


def moment(text):
    """A datetime, a date or None."""
    try:
        return date.fromisoformat(text) if re.fullmatch(DATE, text) else datetime.fromisoformat(text.upper())
    except ValueError:
        return None


def time_of_day(text):
    try:
        return datetime.combine(date(2000, 1, 2), time.fromisoformat(text.upper()))
    except ValueError:
        return None


def midnight(day):
    return datetime.combine(day, time(), UTC)


def types(schema):
    declared = schema.get("type", [])
    return [declared] if isinstance(declared, str) else declared


def of_type(value, schema):
    whole = kind(value) == "number" and exact(value).denominator == 1
    return not types(schema) or kind(value) in types(schema) or (whole and "integer" in types(schema))


def member(schema, key):
    others = schema.get("additionalProperties")
    return schema.get("properties", {}).get(key, others if isinstance(others, dict) else {})


def conforms(value, schema, is_answer=False):
    if not of_type(value, schema):
        return False
    if "enum" in schema and not any(kind(value) == kind(other) and value == other for other in schema["enum"]):
        return False
    match kind(value):
        case "number":
            return exact(schema.get("minimum", value)) <= exact(value) <= exact(schema.get("maximum", value))
        case "string" if "format" in schema:
            read = time_of_day if schema["format"] == "time" else moment
            return bool(re.fullmatch(FORMATS[schema["format"]], value) and read(value))
        case "array":
            return all(conforms(item, schema.get("items", {}), is_answer) for item in value)
        case "object":
            return members_conform(value, schema, is_answer)
    return True


def members_conform(value, schema, is_answer):
    declared, required = schema.get("properties", {}), schema.get("required", [])
    if any(key not in value for key in required):
        return False
    if schema.get("additionalProperties") is False and any(key not in declared for key in value):
        return False
    left_out = [key for key in declared if is_answer and key not in required and value.get(key) is None]
    return all(conforms(item, member(schema, key), is_answer) for key, item in value.items() if key not in left_out)

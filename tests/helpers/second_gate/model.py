"""The Gate as the manual describes it, slow and plain. A truth is True, False, or None for unknown."""

import operator
import re
import sys
import unicodedata
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from tests.helpers.second_gate.schemas import (
    DATE,
    conforms,
    exact,
    kind,
    member,
    midnight,
    moment,
    of_type,
    time_of_day,
)

MISSING = object()
BOUNDS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
OPPOSITES = {"not_equals": "equals", "not_in": "in", "not_contains": "contains", "mentions_none": "mentions_any"}
OPPOSITES |= {"present": "absent"}
TAKE_LISTS = ("in", "not_in", "mentions_any", "mentions_all", "mentions_none")
TYPOGRAPHIC = str.maketrans("\u2018\u2019\u201c\u201d\u2010\u2011\u2012\u2013\u2014\u2212", "''\"\"------")


class Unknown(Exception):
    """The whole check is unknown."""


class Side(NamedTuple):
    """A value with what is declared of it. The parts of a written list or mapping are Sides themselves."""

    value: object
    schema: dict
    source: str  # record, answer or constant

    def part(self, value, schema):
        return value if isinstance(value, Side) else Side(value, schema, self.source)

    def items(self):
        return [self.part(item, self.schema.get("items", {})) for item in self.value]

    def members(self):
        return {nfc(key): self.part(item, member(self.schema, key)) for key, item in self.value.items()}

    @property
    def known(self):
        return self.value is not MISSING and self.value is not None and of_type(self.value, self.schema)

    @property
    def dated(self):
        return self.schema.get("format") in ("date", "date-time")


def every(truths):
    truths = list(truths)
    return False if False in truths else None if None in truths else True


def negated(truth):
    return None if truth is None else not truth


def some(truths):
    return negated(every(negated(truth) for truth in truths))


def is_real_date(value):
    return kind(value) == "string" and bool(re.match(DATE, value) and moment(value))


def nfc(text):
    return unicodedata.normalize("NFC", text)


# Comparing values


def points(left, right, read, names_fact):
    """Two points in time that can be ordered, or None."""
    found = [read(left.value), read(right.value)]
    if None in found:
        return None
    zoned = [bool(point.tzinfo) for point in found if isinstance(point, datetime)]
    if zoned == [False, True] or (zoned == [True, False] and names_fact):
        return None
    found = [point if isinstance(point, datetime) else midnight(point) for point in found]
    return [point if point.tzinfo else point.replace(tzinfo=UTC) for point in found]


def reader(side, other):
    """What reads this side as an instant or a time of day, if it is one."""
    if kind(side.value) != "string":
        return None
    if side.dated or other.dated:
        return moment if re.match(DATE, side.value) else None
    timed = "time" in (side.schema.get("format"), other.schema.get("format"))
    return time_of_day if timed and re.match("[0-9]{2}:[0-9]{2}", side.value) else None


def unreal(side, other):
    return bool(read := reader(side, other)) and not read(side.value)


def equal_texts(left, right, names_fact):
    read = reader(left, right)
    if read is not reader(right, left):
        return None if names_fact else False
    if not read:
        return nfc(left.value) == nfc(right.value)
    if not (pair := points(left, right, read, names_fact)):
        return None
    # A time of day has no date, so zones may carry it over midnight.
    return not (pair[0] - pair[1]) % timedelta(days=1) if read is time_of_day else pair[0] == pair[1]


def equal_mappings(left, right, names_fact, some_fields):
    ours, theirs = left.members(), right.members()
    if len(ours) < len(left.value) or len(theirs) < len(right.value):  # one key in two encodings
        return None
    # A mapping that is a fact names what its schema declares too, so what it lacks of that is missing.
    named = [*theirs, *(right.schema.get("properties", ()) if right.source != "constant" else ())]
    return every(
        equal(ours.get(key, left.part(None, {})), theirs.get(key, right.part(None, {})), names_fact, some_fields)
        for key in (named if some_fields and named else ours | theirs)
    )


def equal(left, right, names_fact, some_fields=False):
    if left.value is None and right.value is None:
        return True
    if left.value is None or right.value is None:
        null = left if left.value is None else right
        return False if null.source == "constant" and not names_fact else None
    if MISSING in (left.value, right.value) or unreal(left, right) or unreal(right, left):
        return None
    if kind(left.value) != kind(right.value):
        return None if names_fact else False
    match kind(left.value):
        case "number":
            return exact(left.value) == exact(right.value)
        case "string":
            return equal_texts(left, right, names_fact)
        case "array":
            if len(left.value) != len(right.value):
                return False
            return every(equal(*pair, names_fact) for pair in zip(left.items(), right.items(), strict=True))
        case "object":
            return equal_mappings(left, right, names_fact, some_fields)
    return left.value == right.value


def ordered(name, left, right, names_fact):
    pair = None
    if kind(left.value) == kind(right.value) == "number":
        pair = exact(left.value), exact(right.value)
    elif all(kind(side.value) == "string" and re.match(DATE, side.value) for side in (left, right)):
        pair = points(left, right, moment, names_fact)
    return pair and BOUNDS[name](*pair)


# Reading text


def folded(text):
    visible = "".join(letter for letter in text if unicodedata.category(letter) != "Cf")
    return unicodedata.normalize("NFKC", visible).translate(TYPOGRAPHIC)


def phrase(text):
    return re.sub(r"\s+", " ", nfc(folded(text).casefold().replace("i\u0307", "i")))


def texts(side):
    match kind(side.value):
        case "string":
            return [side.value]
        case "number":
            digits = format(Decimal(str(side.value)), "f") if side.value else "0"
            return [digits.rstrip("0").rstrip(".") if "." in digits else digits]
        case "array":
            return [text for item in side.items() for text in texts(item)]
        case "object":
            found = []
            for key, item in side.value.items():
                found += [] if key in side.schema.get("properties", {}) else [key]
                found += texts(side.part(item, member(side.schema, key)))
            return found
    return []


def reads(name, fact, operand):
    if kind(fact.value) not in ("string", "array", "object"):
        return None
    lines = folded("\n".join(filter(None, texts(fact))).replace("\r\n", "\n"))
    match name:
        case "matches":
            return bool(re.search(folded(operand.value), lines, re.IGNORECASE))
        case "min_words":
            return len(lines.split()) >= operand.value
        case "max_words":
            return len(lines.split()) <= operand.value
    sought = [item.value for item in operand.items()]
    if any(kind(text) != "string" or not phrase(text).strip() for text in sought):
        return None
    found = [any(phrase(words) in phrase(text) for text in texts(fact)) for words in sought]
    return all(found) if name == "mentions_all" else any(found)


# Operators


def is_absent(side):
    if kind(side.value) == "object" and side.source == "answer":
        return all(item is None for item in side.value.values())
    return not folded(side.value).strip() if kind(side.value) == "string" else side.value in (None, [], {})


def length(side):
    if kind(side.value) == "object" and side.source == "answer":
        return sum(item is not None for item in side.value.values())
    return len(nfc(side.value) if kind(side.value) == "string" else side.value)


def apply(name, fact, operand, names_fact):
    if name in OPPOSITES:
        return negated(apply(OPPOSITES[name], fact, operand, names_fact))
    if name == "absent" and fact.value is None:
        return True
    if not fact.known:
        return None
    match name:
        case "absent":
            return is_absent(fact)
        case "is_true" | "is_false":
            return fact.value is (name == "is_true") if kind(fact.value) == "boolean" else None
        case "equals":
            return equal(fact, operand, names_fact)
        case "in":
            return some(equal(fact, item, names_fact) for item in operand.items())
        case "contains":
            if kind(fact.value) != "array":
                return None
            return some(equal(item, operand, names_fact, some_fields=True) for item in fact.items())
        case "len_gte" | "len_lte":
            if kind(fact.value) not in ("string", "array", "object") or kind(operand.value) != "number":
                return None
            return BOUNDS[name.removeprefix("len_")](length(fact), exact(operand.value))
    return ordered(name, fact, operand, names_fact) if name in BOUNDS else reads(name, fact, operand)


# Paths and operands


def is_path(operand):
    return isinstance(operand, str) and operand.startswith(("record.", "answer."))


def paths_in(operand, but=("literal",)):
    if isinstance(operand, dict):
        return paths_in([item for key, item in operand.items() if key not in but], but)
    if isinstance(operand, list):
        return [path for item in operand for path in paths_in(item, but)]
    return [operand] if is_path(operand) else []


def item_paths(name, path, operand):
    """The paths in which `*` is one item at a time, and not the whole list."""
    return [path] if name in TAKE_LISTS and is_path(operand) else [path, *paths_in(operand, ("literal", "sum"))]


def names_no_real_date(given, operand, schema):
    """Whether a fact in the operand is no real date, where it and what it is compared with have a date's format."""
    if is_path(given):
        return operand.dated and schema.get("format") in ("date", "date-time") and not is_real_date(operand.value)
    if isinstance(given, list):
        return any(
            names_no_real_date(*pair, schema.get("items", {})) for pair in zip(given, operand.value, strict=True)
        )
    if kind(operand.value) == "object":
        return any(names_no_real_date(given[key], operand.value[key], member(schema, key)) for key in given)
    return False


def checks_of(rule):
    for name, given in rule["when"].items():
        for path in given:
            yield name, path, given[path] if isinstance(given, dict) else None


def open_list(path, chosen):
    """The outermost list on the path of which no item has been chosen."""
    lists = [path[: star.start()] for star in re.finditer(r"\.\*", path)]
    return next((outer for outer in lists if outer not in chosen), None)


class Facts:
    def __init__(self, contract, record, answer):
        self.usable = answer is not None and conforms(answer, contract, is_answer=True)
        self.roots = {
            "record": Side(record, contract["x-record"], "record"),
            "answer": Side(answer, contract, "answer"),
        }

    def at(self, path, chosen):
        if path in self.roots:
            return self.roots[path]
        above, _, step = path.rpartition(".")
        if step == "*":
            return chosen[above]
        parent = self.at(above, chosen)
        lacking = None if parent.source == "answer" and self.usable else MISSING
        if step.isdigit():
            there = kind(parent.value) == "array" and int(step) < len(parent.value)
            return parent.part(parent.value[int(step)] if there else lacking, parent.schema["items"])
        if kind(parent.value) != "object":
            return parent.part(lacking, member(parent.schema, step))
        optional = parent.source == "answer" and step not in parent.schema.get("required", [])
        return parent.part(parent.value.get(step, None if optional else lacking), member(parent.schema, step))

    def one(self, path, chosen):
        if not (fact := self.at(path, chosen)).known:
            raise Unknown
        return fact

    def gathered(self, path, chosen):
        if not (outer := open_list(path, chosen)):
            return [self.one(path, chosen)]
        if kind((items := self.at(outer, chosen)).value) != "array":
            raise Unknown
        return [fact for item in items.items() for fact in self.gathered(path, chosen | {outer: item})]

    def listed(self, path):
        facts = self.gathered(path if "*" in path else f"{path}.*", {})
        return Side(facts, {}, facts[0].source if facts else "constant")

    def moved(self, operand, chosen):
        fact = self.one(operand["path"], chosen)
        start = is_real_date(fact.value) and moment(fact.value)
        if not start or not 1000 <= start.year <= 8999:
            raise Unknown
        return fact.part((start + timedelta(days=operand["plus_days"])).isoformat(), {"format": "date-time"})

    def computed(self, operand, chosen):
        terms = self.listed(operand["sum"]).items() if "sum" in operand else [self.one(operand["path"], chosen)]
        if any(kind(term.value) != "number" for term in terms):
            raise Unknown
        total = sum(exact(term.value) for term in terms)
        result = total * exact(operand.get("times", 1)) + exact(operand.get("plus", 0))
        if max(abs(total), abs(result)) > sys.float_info.max:
            raise Unknown
        return Side(result, {}, "record")

    def operand(self, given, chosen):
        match given:
            case {"literal": text}:
                return Side(text, {}, "constant")
            case {"plus_days": _}:
                return self.moved(given, chosen)
            case {"path": path} if len(given) == 1:
                return self.one(path, chosen)
            case {"path": _} | {"sum": _}:
                return self.computed(given, chosen)
            case dict():
                return Side({key: self.operand(item, chosen) for key, item in given.items()}, {}, "constant")
            case list():
                return Side([self.operand(item, chosen) for item in given], {}, "constant")
        return self.one(given, chosen) if is_path(given) else Side(given, {}, "constant")

    def check(self, name, path, given, chosen):
        try:
            operand = self.listed(given) if name in TAKE_LISTS and is_path(given) else self.operand(given, chosen)
        except Unknown:
            return None
        fact = self.at(path, chosen)
        if name in ("in", "not_in"):
            schema = {"items": fact.schema}
        else:
            schema = fact.schema["items"] if name.endswith("contains") else fact.schema
        if names_no_real_date(given, operand, schema):
            return None
        return apply(name, fact, operand, bool(paths_in(given)))

    def truth(self, checks, over_items, chosen):
        """Of all the checks together. Those on one list are about the same item."""
        lists = [open_list(path, chosen) for check in checks for path in item_paths(*check)]
        if not (outer := next(filter(None, lists), None)):
            return every(self.check(*check, chosen) for check in checks)
        found = self.at(outer, chosen)
        items = found.items() if kind(found.value) == "array" else [Side(MISSING, found.schema["items"], "record")]
        return bool(items) and over_items(self.truth(checks, over_items, chosen | {outer: item}) for item in items)


def decide(contract, record, answer):
    """The decision and the rule."""
    facts, gate = Facts(contract, record, answer), contract["x-gate"]
    for name, rule in gate.get("hold", {}).items():
        if facts.truth(list(checks_of(rule)), some, {}) is not False:
            return "hold", name
    if facts.usable and conforms(record, contract["x-record"]):
        for name, rule in gate.get("release", {}).items():
            if facts.truth(list(checks_of(rule)), every, {}) is True:
                return "release", name
    return "hold", None

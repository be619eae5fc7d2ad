"""An answer, and each operator's cases against it."""

from foreman.checks.parsing import parse_checks
from foreman.checks.path_parsing import parse_path
from foreman.files.document import Document
from foreman.schemas.schema import Schema

TEXT = {"type": "string"}


STEP = {"type": "object", "properties": {"title": TEXT, "done": {"type": "boolean"}, "kind": {"enum": ["fit", "test"]}}}


FIELDS = {
    "status": {"enum": ["deferred", "waived"]},
    "ok": {"type": "boolean"},
    "n": {"type": "number"},
    "any": {},
    "due": TEXT,
    "days open": {"type": "integer"},
    "v1.2": TEXT,
    "prose": TEXT | {"x-prose": True},
    "left_out": TEXT,
    "no_list": {"type": "array"},
    "blank": TEXT,
    "tags": {"type": "array", "items": TEXT},
    "steps": {"type": "array", "items": STEP},
    "none": {"type": "array", "items": STEP},
    "part": STEP,
}


SITE = Document("test", None).root / "expect"


SCHEMA = Schema({"type": "object", "properties": FIELDS}, SITE.document.root)


ANSWER = {
    "status": "deferred",
    "ok": True,
    "n": 1.0,
    "any": 1,
    "due": "2026-08-19T12:00:00+02:00",
    "days open": 7,
    "v1.2": "x",
    "prose": "The Jack is unsafe",
    "blank": " ",
    "tags": ["red", "blue"],
    "steps": [{"title": "Fit pads", "done": True, "kind": "fit"}, {"title": "Ride", "done": False}],
    "none": [],
    "part": {"title": None},
}


CASES = [
    ("is_true", "ok", None, True),
    ("is_true", "any", None, False),
    ("is_true", "$.steps[*].done", None, False),
    ("is_true", "$.steps[?(@.kind=='fit')].done", None, True),
    ("is_true", "$.none[*].done", None, False),
    ("is_false", "steps.1.done", None, True),
    ("is_false", "part.done", None, False),
    ("present", "prose", None, True),
    ("present", "blank", None, False),
    ("present", "$.steps[*].kind", None, False),
    *(("absent", path, None, True) for path in ("left_out", "blank", "none", "part", "steps.5", "$.none[*]")),
    ("absent", "n", None, False),
    ("absent", "$.steps[?(!@.kind)]", None, False),
    ("is_true", "$.steps[?(@.kind)].done", None, True),
    ("equals", "n", 1, True),
    ("equals", "any", True, False),
    ("equals", "left_out", None, True),
    ("equals", "days open", 7, True),
    ("equals", "v1.2", "x", True),
    ("equals", "$.steps.`len`", 2, True),
    ("equals", "steps.-1", {"title": "Ride", "done": False}, True),
    ("not_equals", "left_out", "a", True),
    ("not_equals", "steps.5.title", "a", False),
    ("in", "status", ["deferred"], True),
    ("in", "$..kind", ["fit", None], True),
    ("not_in", "status", ["deferred"], False),
    ("not_in", "$.none[*].kind", ["fit"], False),
    ("contains", "tags", "red", True),
    ("contains", "tags", "re", False),
    ("contains", "no_list", "a", False),
    ("not_contains", "tags", "red", False),
    ("not_contains", "no_list", "a", True),
    ("mentions_any", "prose", ["stand", "JACK"], True),
    ("mentions_any", "steps", ["title"], False),
    ("mentions_all", "steps", ["pads", "ride"], True),
    ("mentions_all", "left_out", ["a"], False),
    ("mentions_none", "prose", ["safe"], False),
    ("mentions_none", "left_out", ["null"], True),
    ("gt", "n", 1, False),
    ("gt", "due", "2026-08-19", True),
    ("gte", "n", 1, True),
    ("lt", "due", "2026-08-19T11:00:00Z", True),
    ("lt", "blank", "2026-08-19", False),
    ("lte", "left_out", "2026-08-19", False),
    ("len_gte", "tags", 2, True),
    ("len_lte", "tags", 1, False),
    ("len_lte", "left_out", 9, False),
    ("min_words", "prose", 5, False),
    ("max_words", "prose", 4, True),
    ("max_words", "left_out", 4, False),
    ("matches", "prose", r"jack\s+IS", True),
    ("matches", "prose", "^jack", False),
    ("matches", "left_out", ".*", False),
]


def parse(block):
    problems = []
    checks = parse_checks(block, SITE, lambda text: parse_path(text, SCHEMA.shape), problems)
    return checks, " ".join(problem.message for problem in problems)

"""Any draft of JSON Schema, and OpenAPI's, rewritten as draft 2020-12 with every `$ref` in one `$defs`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from foreman.files import limits
from foreman.files.document import SourceLocation
from foreman.files.errors import Problem, errors_in, raise_any, suggest
from foreman.files.values import Json, brief, distinct
from foreman.schemas.keywords import ANNOTATIONS, SUBSCHEMA, SUBSCHEMA_LIST, SUBSCHEMA_MAP, TYPES, keyword_problems

DEFS = "#/$defs/"
_IN_PLACE = ("allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas")


@dataclass(frozen=True)
class NormalizedSchema:
    root: dict[str, Json]
    defs: dict[str, dict[str, Json]]
    locations: dict[int, SourceLocation]  # by the id() of a rewritten schema, where the user wrote it
    warnings: list[Problem]
    defaults: dict[int, Json]  # by id() too, since format 1 quotes schemas and must not show these

    def target(self, node: dict[str, Json]) -> dict[str, Json]:
        return self.defs[node["$ref"].removeprefix(DEFS)]


def normalize(schema: Json, location: SourceLocation) -> NormalizedSchema:
    rewriter = _Rewriter(schema, location)
    normalized = NormalizedSchema(
        rewriter.run(), rewriter.defs, rewriter.locations, rewriter.problems, rewriter.defaults
    )
    raise_any(rewriter.problems)
    _check_references(normalized)
    return normalized


class _Rewriter:
    def __init__(self, schema: Json, location: SourceLocation) -> None:
        # A schema inside a file (x-record) may also use the definitions of the file.
        self.scopes = [(schema, location), *([(location.document.data, location.document.root)] if location.at else [])]
        self.old_draft = isinstance(schema, dict) and bool(re.search("draft-0[3-7]", str(schema.get("$schema"))))
        self.names: dict[SourceLocation, str] = {}
        self.pending: list[tuple[Json, SourceLocation]] = []
        self.defs: dict[str, dict[str, Json]] = {}
        self.locations: dict[int, SourceLocation] = {}
        self.defaults: dict[int, Json] = {}
        self.problems: list[Problem] = []
        self.anchors: dict[str, tuple[Json, SourceLocation]] | None = None

    def run(self) -> dict[str, Json]:
        root = self.rewrite(*self.scopes[0])
        while self.pending:
            node, location = self.pending.pop()
            self.defs[self.names[location]] = root if location == self.scopes[0][1] else self.rewrite(node, location)
        return root

    def rewrite(self, node: Json, location: SourceLocation) -> dict[str, Json]:
        if isinstance(node, bool):
            return self.placed({} if node else {"not": {}}, location)
        if not isinstance(node, dict):
            message = f"a schema must be a mapping such as {{type: string}}, but this is {brief(node)}."
            self.problems.append(location.problem(message))
            return {}
        node = _updated(node)
        if problems := list(keyword_problems(node, location)):
            self.problems += problems
            node = {
                key: value for key, value in node.items() if not errors_in(keyword_problems({key: value}, location))
            }
        kept = ("$ref", "nullable", *ANNOTATIONS) if self.old_draft and "$ref" in node else TYPES
        new = {key: self.member(key, value, location / key) for key, value in node.items() if key in kept}
        if new.pop("nullable", False):
            new = self.nullable(new, location)
        if node.get("default") is not None:
            self.defaults[id(new)] = node["default"]
        return self.placed(new, location)

    def member(self, key: str, value: Json, location: SourceLocation) -> Json:
        if key == "$ref":
            return self.reference(value, location)
        if key in SUBSCHEMA:
            return value if isinstance(value, bool) else self.rewrite(value, location)
        if key in SUBSCHEMA_LIST:
            return [self.rewrite(item, location / index) for index, item in enumerate(value)]
        if key in SUBSCHEMA_MAP:
            return {name: self.rewrite(item, location / name) for name, item in value.items()}
        return distinct(value) if key in ("enum", "required", "type") and isinstance(value, list) else value

    def nullable(self, node: dict[str, Json], location: SourceLocation) -> dict[str, Json]:
        notes = {key: node.pop(key) for key in ANNOTATIONS if key in node}
        return notes | {"anyOf": [self.placed(node, location), self.placed({"type": "null"}, location)]}

    def placed(self, node: dict[str, Json], location: SourceLocation) -> dict[str, Json]:
        self.locations[id(node)] = location
        return node

    def reference(self, reference: str, location: SourceLocation) -> str:
        found = self.find(reference)
        if found is None:
            self.problems.append(location.problem(self.dangling(reference)))
            return ""
        if (target := found[1]) not in self.names:
            self.names[target] = str(len(self.names))
            self.pending.append(found)
        return DEFS + self.names[target]

    def find(self, reference: str) -> tuple[Json, SourceLocation] | None:
        base, _, fragment = reference.partition("#")
        if base or fragment[:1] not in ("", "/"):
            if self.anchors is None:
                self.anchors = dict(_anchors(*self.scopes[-1]))
            if reference in self.anchors or base not in self.anchors:
                return self.anchors.get(reference)
            return _follow(*self.anchors[base], fragment)
        return next(filter(None, (_follow(*scope, fragment) for scope in self.scopes)), None)

    def dangling(self, reference: str) -> str:
        if not reference.startswith("#"):
            return f"$ref '{reference}' is outside this file, and is never fetched. Copy that schema into `$defs`."
        parent, _, name = reference.rpartition("/")
        found = self.find(parent) if parent else None
        names = found[0] if found and isinstance(found[0], dict) else []
        return f"$ref '{reference}' points at nothing. {suggest(name, names) if names else 'Define it in `$defs`.'}"


def _follow(node: Json, location: SourceLocation, pointer: str) -> tuple[Json, SourceLocation] | None:
    for token in unquote(pointer).split("/")[1:]:
        step: str | int = token.replace("~1", "/").replace("~0", "~")
        if isinstance(node, list) and token in map(str, range(len(node))):
            step = int(token)
        elif not (isinstance(node, dict) and step in node):
            return None
        node, location = node[step], location / step
    return node, location


def _anchors(node: Json, location: SourceLocation) -> Iterator[tuple[str, tuple[Json, SourceLocation]]]:
    if isinstance(node, dict):
        for key, prefix in (("id", ""), ("$id", ""), ("$anchor", "#"), ("$dynamicAnchor", "#")):
            if isinstance(node.get(key), str):
                yield prefix + node[key].removesuffix("#"), (node, location)
    if isinstance(node, dict | list):
        for step, item in node.items() if isinstance(node, dict) else enumerate(node):
            yield from _anchors(item, location / step)


def _updated(old: dict[str, Json]) -> dict[str, Json]:
    """One schema with the spellings of older drafts replaced."""
    node = dict(old)
    for key in ("$dynamicRef", "$recursiveRef"):
        if key in node:
            node.setdefault("$ref", node.pop(key))
    if node.get("type") == "any":
        del node["type"]
    elif isinstance(node.get("type"), list):
        node["type"] = ["null" if name is None else name for name in node["type"]]  # YAML's bare null
    for exclusive, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if isinstance(node.get(exclusive), bool) and node.pop(exclusive) and bound in node:
            node[exclusive] = node.pop(bound)
    if isinstance(node.get("items"), list):
        node["prefixItems"], node["items"] = node["items"], node.get("additionalItems", True)
    if node.get("prefixItems") == []:
        del node["prefixItems"]
    if "divisibleBy" in node:
        node["multipleOf"] = node.pop("divisibleBy")
    if isinstance(node.get("extends"), dict | list):
        node.setdefault("allOf", node["extends"] if isinstance(node["extends"], list) else [node["extends"]])
    if isinstance(node.get("dependencies"), dict):
        for name, needs in node.pop("dependencies").items():
            key = "dependentRequired" if isinstance(needs, list | str) else "dependentSchemas"
            if isinstance(node.get(key, {}), dict):
                node[key] = node.get(key, {}) | {name: [needs] if isinstance(needs, str) else needs}
    if isinstance(node.get("required"), bool):
        del node["required"]
    if isinstance(fields := node.get("properties"), dict) and isinstance(node.get("required", []), list):
        flagged = [name for name, field in fields.items() if isinstance(field, dict) and field.get("required") is True]
        if flagged:
            node["required"] = [*node.get("required", []), *flagged]
    if "example" in node or not isinstance(node.get("examples", []), list):
        given = node.get("examples", node.get("example"))
        node["examples"] = given if isinstance(given, list) and "examples" in node else [given]
    return node


def _children(node: dict[str, Json], keys: tuple[str, ...]) -> Iterator[dict[str, Json]]:
    for key in keys:
        value = node.get(key)
        if key in SUBSCHEMA_LIST or key in SUBSCHEMA_MAP:
            yield from value.values() if isinstance(value, dict) else value or ()
        elif isinstance(value, dict):
            yield value


def _check_references(normalized: NormalizedSchema) -> None:
    """Refuse references that loop, or multiply, without ever descending into the value: validation would not end."""
    measured: dict[int, tuple[int, int]] = {}

    def measure(node: dict[str, Json], above: tuple[int, ...]) -> tuple[int, int]:
        location = normalized.locations.get(id(node), normalized.locations[id(normalized.root)])
        if id(node) in above:
            raise location.error("this $ref is part of a cycle that never reaches a field. Break the cycle.")
        if id(node) not in measured and len(above) <= limits.NESTING:
            inner = [*_children(node, _IN_PLACE), *([normalized.target(node)] if "$ref" in node else [])]
            sizes = [measure(child, (*above, id(node))) for child in inner]
            measured[id(node)] = 1 + sum(size for size, _ in sizes), 1 + max((deep for _, deep in sizes), default=0)
        size, depth = measured.get(id(node), (0, len(above)))
        if depth > limits.NESTING:
            raise location.error(f"references chain past the limit of {limits.NESTING} levels. Flatten them.")
        if size > limits.SCHEMA_EXPANSION:
            raise location.error(f"references expand past the limit of {limits.SCHEMA_EXPANSION:,} schemas. Use fewer.")
        return size, depth

    for definition in normalized.defs.values():
        measure(definition, ())


def without_keywords(node: Json, dropped: tuple[str, ...]) -> Json:
    """A normalized schema, less these keywords at every depth."""
    if not isinstance(node, dict):
        return node
    kept = {key: value for key, value in node.items() if key not in dropped}
    for key, value in kept.items():
        if key in SUBSCHEMA:
            kept[key] = without_keywords(value, dropped)
        elif key in SUBSCHEMA_LIST:
            kept[key] = [without_keywords(item, dropped) for item in value]
        elif key in SUBSCHEMA_MAP:
            kept[key] = {name: without_keywords(item, dropped) for name, item in value.items()}
    return kept

"""Whether an edited schema still demands all that it did. Only edits that are listed here are known to be harmless."""

import operator

from foreman.files.values import Json, among, has_type
from foreman.schemas.canonical import demands_text_of
from foreman.schemas.drafts import DEFS
from foreman.schemas.keywords import COUNTS, NOTES
from foreman.schemas.shape import Shape

_TIGHTER = {
    **dict.fromkeys(("minimum", "exclusiveMinimum", *(key for key in COUNTS if key.startswith("min"))), operator.ge),
    **dict.fromkeys(("maximum", "exclusiveMaximum", *(key for key in COUNTS if key.startswith("max"))), operator.le),
}
_DEMAND_NOTHING = (*NOTES, "$ref", "allOf")
# What each of these demands depends on the keywords beside it.
_READS = {
    "items": ("prefixItems",),
    "additionalProperties": ("patternProperties",),
    "contains": ("minContains", "maxContains"),
    **dict.fromkeys(("if", "then", "else"), ("if", "then", "else")),
    **dict.fromkeys(("minContains", "maxContains"), ("contains",)),
}


def demands_no_less(old: Shape, new: Shape) -> bool:
    return _Tightening(old.defs, new.defs).holds(old.parts, new.parts)


def _flattened(nodes: list[Json], defs: dict[str, Json]) -> list[Json]:
    found: dict[int, Json] = {}
    pending: list[Json] = [{"not": {}} if node is False else node for node in nodes if node is not True]
    for node in pending:
        if id(node) not in found:
            found[id(node)] = node
            pending += [*node.get("allOf", ()), *([defs[node["$ref"].removeprefix(DEFS)]] if "$ref" in node else [])]
    return list(found.values())


class _Tightening:
    def __init__(self, old_defs: dict[str, Json], new_defs: dict[str, Json]) -> None:
        self.old_defs, self.new_defs = old_defs, new_defs
        self._known: dict[tuple[tuple[int, ...], ...], bool] = {}

    def holds(self, old: list[Json], new: list[Json]) -> bool:
        """Whether a value that meets all the new schemas meets all the old."""
        key = tuple(map(id, old)), tuple(map(id, new))
        if key not in self._known:
            self._known[key] = True  # for a schema that holds itself
            before, after = _flattened(old, self.old_defs), _flattened(new, self.new_defs)
            self._known[key] = all(
                self._is_kept(keyword, part, after)
                for part in before
                for keyword in part
                if keyword not in _DEMAND_NOTHING
            )
        return self._known[key]

    def _is_kept(self, keyword: str, old: Json, after: list[Json]) -> bool:
        was = old[keyword]
        if keyword == "properties":
            fields = [part.get("properties", {}) for part in after]
            return all(
                self.holds([node], [each[name] for each in fields if name in each]) for name, node in was.items()
            )
        if keyword == "required":
            return set(was) <= {name for part in after for name in part.get("required", ())}
        if was is True and keyword in ("items", "additionalProperties"):
            return True
        return any(self._implies(keyword, old, new) for new in after)

    def _implies(self, keyword: str, old: Json, new: Json) -> bool:
        was, listed = old[keyword], [new["const"]] if "const" in new else new.get("enum")
        if keyword == "type" and listed is not None:
            return all(has_type(value, _types(was)) for value in listed) or _is_narrower(was, new.get("type"))
        if keyword in ("enum", "const"):
            return listed is not None and all(among(value, was if keyword == "enum" else [was]) for value in listed)
        if keyword == "anyOf":
            options = new.get("anyOf", [new])
            return all(any(self.holds([one], [option]) for one in was) for option in options)
        if keyword not in new or not all(self._is_same(key, old, new) for key in _READS.get(keyword, ())):
            return False
        if keyword == "type":
            return _is_narrower(was, new["type"])
        if keyword in _TIGHTER:
            return bool(_TIGHTER[keyword](new[keyword], was))
        if keyword == "additionalProperties":  # a new field is let through too, unless every answer must now have it
            added = new.get("properties", {}).keys() - old.get("properties", {}).keys()
            return added <= set(new.get("required", ())) and self.holds([was], [new[keyword]])
        if keyword == "items":
            return self.holds([was], [new[keyword]])
        if keyword.startswith("unevaluated"):
            return demands_text_of([old], self.old_defs) == demands_text_of([new], self.new_defs)
        return self._is_same(keyword, old, new)

    def _is_same(self, keyword: str, old: Json, new: Json) -> bool:
        before, after = ({keyword: side[keyword]} if keyword in side else {} for side in (old, new))
        return demands_text_of([before], self.old_defs) == demands_text_of([after], self.new_defs)


def _types(stated: Json) -> list[str]:
    return [stated] if isinstance(stated, str) else list(stated)


def _is_narrower(was: Json, now: Json) -> bool:
    allowed = {*_types(was), *(["integer"] if "number" in _types(was) else [])}
    return now is not None and set(_types(now)) <= allowed

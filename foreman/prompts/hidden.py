"""`x-hidden` facts, which reach the Gate and nothing else."""

from functools import lru_cache

from foreman.files.values import Json, has_type, inline
from foreman.schemas.patterns import matches_key
from foreman.schemas.shape import Shape


def is_hidden(shape: Shape) -> bool:
    return bool(shape.keywords.get("x-hidden")) or any(map(is_hidden, shape.options))


@lru_cache(maxsize=1024)
def _hides_something(shape: Shape) -> bool:
    return '"x-hidden"' in inline([shape.parts, shape.defs])


def visible(record: Json, shape: Shape | None) -> Json:
    """The record less its hidden facts. In a union, what any alternative hides is hidden."""
    return _visible(record, [shape]) if shape and _hides_something(shape) else record


def _visible(value: Json, shapes: list[Shape]) -> Json:
    if not isinstance(value, dict | list):
        return value
    leaves = [leaf for shape in shapes for leaf in shape.leaves if has_type(value, leaf.types)]
    kept = {}
    for step, item in value.items() if isinstance(value, dict) else enumerate(value):
        inner = [each for leaf in leaves if (each := leaf.item(step) if isinstance(step, int) else leaf.member(step))]
        if isinstance(step, str):  # a pattern applies to a declared field too
            inner += [each for leaf in leaves for key, each in leaf.patterned.items() if matches_key(key, step)]
        if not any(map(is_hidden, inner)):
            kept[step] = _visible(item, inner)
    return kept if isinstance(value, dict) else list(kept.values())

"""The optional fields for which null would say nothing: those with a default, and a union's tag."""

from collections.abc import Iterator
from typing import TypeAlias

from foreman.schemas.shape import Shape, reachable

FieldSet: TypeAlias = frozenset[tuple[Shape, str]]  # an object, and the name of one of its fields


def always_written(root: Shape, *, has_factories: bool) -> FieldSet:
    """With `has_factories`, an optional list or mapping has a default that the schema does not show."""
    found: list[tuple[Shape, str]] = []
    for shape in reachable([root]):
        found += _tags(shape)
        for name, field in shape.fields.items():
            is_filled = has_factories and bool({"array", "object"} & set(field.types)) and not field.nullable
            if (name in shape.defaults or is_filled) and not (
                field.conditions or field.conditional or field.impossible
            ):
                found.append((shape, name))
    return frozenset(found)


def _tags(union: Shape) -> Iterator[tuple[Shape, str]]:
    objects = [leaf for leaf in union.leaves if leaf.fields] if union.options else []
    if len(objects) > 1:
        for name in objects[0].fields:
            if all(name in leaf.fields and len(leaf.fields[name].choices or ()) == 1 for leaf in objects):
                yield from ((leaf, name) for leaf in objects)

"""Mappings with free keys, which travel as lists of pairs where a provider takes only closed objects."""

from collections.abc import Collection, Sequence

from foreman.files.values import Json, brief, dotted
from foreman.schemas.shape import Shape

KEY, VALUE = "key", "value"


class RepeatedKeyError(Exception):
    pass


def restore_mappings(
    value: Json, shapes: Sequence[Shape], mappings: Collection[Shape], at: tuple[str, ...] = ()
) -> Json:
    """The answer, with a mapping in place of each list of pairs. What fits no shape is left to the validator."""
    leaves = [leaf for shape in shapes for leaf in shape.leaves]
    if isinstance(value, dict):
        leaves = [leaf for leaf in leaves if _may_be(leaf, value)] or leaves
        return {
            name: restore_mappings(item, _known([leaf.member(name) for leaf in leaves]), mappings, (*at, name))
            for name, item in value.items()
        }
    if not isinstance(value, list) or not leaves:
        return value
    free, lists = [leaf for leaf in leaves if leaf in mappings], [leaf for leaf in leaves if "array" in leaf.types]
    if not free or not all(map(_is_pair, value)) or (lists and not value):
        return [
            restore_mappings(item, _known([leaf.item(index) for leaf in lists]), mappings, (*at, str(index)))
            for index, item in enumerate(value)
        ]
    restored: dict[str, Json] = {}
    for pair in value:
        if (key := pair[KEY]) in restored:
            raise RepeatedKeyError(f"{dotted(at) if at else 'the answer'} has the key {brief(key)} twice")
        restored[key] = restore_mappings(pair[VALUE], _known([leaf.others for leaf in free]), mappings, (*at, key))
    return restored


def _known(shapes: list[Shape | None]) -> list[Shape]:
    return list(dict.fromkeys(filter(None, shapes)))


def _is_pair(item: Json) -> bool:
    return isinstance(item, dict) and item.keys() == {KEY, VALUE} and isinstance(item[KEY], str)


def _may_be(option: Shape, value: dict[str, Json]) -> bool:
    """Whether an object has the fields and the tag of this option of a union."""
    if not option.required <= value.keys() <= option.fields.keys():
        return False
    return all(item is None or item in (option.fields[name].choices or [item]) for name, item in value.items())

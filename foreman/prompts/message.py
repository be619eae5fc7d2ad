"""The user message, written from a record.

This layout is part of every fingerprint: a change to it needs a new `prompt_format`.
"""

from foreman.files.values import Json, pretty
from foreman.schemas.shape import Shape


def message(record: Json, shape: Shape | None) -> str:
    record = _titled(record, shape)
    if not isinstance(record, dict):
        return _section(record)
    return "\n\n".join(f"## {heading}\n{_section(value)}" for heading, value in record.items())


def _section(value: Json) -> str:
    return value if isinstance(value, str) else pretty(value)


def _titled(value: Json, shape: Shape | None) -> Json:
    """The value with each key replaced by its title in x-record."""
    if shape is None or not isinstance(value, dict | list) or not shape.children():
        return value
    if isinstance(value, list):
        leaf = next((leaf for leaf in shape.leaves if "array" in leaf.types), shape)
        return [_titled(item, leaf.item(index)) for index, item in enumerate(value)]
    leaf = max(shape.leaves, key=lambda leaf: (len(leaf.fields.keys() & value.keys()), "object" in leaf.types))
    titles = [(leaf.fields[key].note("title") or key) if key in leaf.fields else key for key in value]
    if len(set(titles)) < len(titles):  # two keys under one title would lose a value
        titles = [
            key if titles.count(title) > 1 or title in value else title
            for key, title in zip(value, titles, strict=True)
        ]
    pairs = zip(titles, value.items(), strict=True)
    return {title: _titled(item, leaf.fields.get(key, leaf.others)) for title, (key, item) in pairs}

"""What a path can lead to, going by the schema alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from foreman.checks.comparison import Comparison
from foreman.checks.membership import IndexedList, is_in
from foreman.checks.text import composed
from foreman.files.errors import ForemanError, suggest
from foreman.files.values import KIND_WORDS, Json, brief, distinct, has_type, word
from foreman.schemas.shape import Shape, reachable


class CheckError(ForemanError):
    """A path or an operand that makes no sense for its contract. The caller knows the file and the line."""


@dataclass(frozen=True)
class PathType:
    """The shapes that a value may have. With none, nothing is known of it."""

    shapes: tuple[Shape, ...]
    optional: bool = False
    within_prose: bool = False

    @classmethod
    def of(cls, shape: Shape | None) -> "PathType":
        return cls((shape,) if shape else ())

    @cached_property
    def leaves(self) -> list[Shape]:
        return [leaf for shape in self.shapes for leaf in shape.leaves]

    @cached_property
    def types(self) -> tuple[str, ...]:
        """Empty when any type will do."""
        if not all(leaf.types for leaf in self.leaves):
            return ()
        return tuple(dict.fromkeys(name for leaf in self.leaves for name in leaf.types))

    @cached_property
    def choices(self) -> list[Json] | None:
        if not self.shapes or any(shape.choices is None for shape in self.shapes):
            return None
        values = [value for shape in self.shapes for value in shape.choices or ()]
        return IndexedList(distinct(values + ([None] if self.optional else [])))

    @cached_property
    def _comparison(self) -> Comparison:
        return Comparison(self.shapes)

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for leaf in self.leaves for name in leaf.fields))

    @cached_property
    def is_prose(self) -> bool:
        return self.within_prose or any(shape.note("x-prose") for shape in self.shapes)

    @cached_property
    def holds_prose(self) -> bool:
        return self.within_prose or any(shape.keywords.get("x-prose") for shape in reachable(self.shapes))

    @property
    def type_words(self) -> str:
        return " or ".join(KIND_WORDS[name] for name in self.types if name != "null") or "null"

    def allows(self, *types: str) -> bool:
        return not self.types or any(name in self.types for name in types)

    def _field_or_none(self, name: str) -> "PathType | None":
        objects = [leaf for leaf in self.leaves if "object" in leaf.types]
        if not name.isascii():
            name = next((known for known in self.names if composed(known) == composed(name)), name)
        if declaring := [leaf for leaf in objects if name in leaf.fields]:
            optional = any(name not in leaf.required for leaf in declaring)
            return self.inner([leaf.member(name) for leaf in declaring], optional)
        # Only a map takes any name. Where fields are declared, another name is a typo.
        maps = [leaf for leaf in objects if not leaf.fields and not leaf.closed]
        return self.inner([leaf.member(name) for leaf in maps]) if maps or not self.types else None

    def field(self, name: str) -> "PathType":
        if (found := self._field_or_none(name)) is not None:
            return found
        if any("object" in leaf.types for leaf in self.leaves):
            raise CheckError(f"unknown field '{name}'. {suggest(name, self.names)}")
        advice = f" Pick an item by number, or write `*.{name}` for each of them." if "array" in self.types else ""
        raise CheckError(f"'{name}' is asked of {self.type_words}, which has no fields.{advice}")

    def item(self, index: int | None = None) -> "PathType":
        if not self.allows("array"):
            raise CheckError(f"an item is asked of {self.type_words}, which is not a list.")
        lists = [leaf for leaf in self.leaves if "array" in leaf.types]
        if index is not None and index >= 0:
            return self.inner([leaf.item(index) for leaf in lists])
        return self.inner([*(item for leaf in lists for item in leaf.prefix), *(leaf.items for leaf in lists)])

    def member_if_known(self, step: str | int) -> "PathType":
        """A field or an item, of which nothing is known if it is not declared."""
        if isinstance(step, int):
            return self.item(step) if self.allows("array") else PathType(())
        return self._field_or_none(step) or PathType(())

    def members(self) -> "PathType":
        """Any item of a list, or any value of a mapping."""
        if not self.allows("array", "object"):
            raise CheckError(f"the members are asked of {self.type_words}, which has none.")
        return self.inner([child for leaf in self.leaves for child in leaf.children()], optional=True)

    def inner(self, shapes: Iterable[Shape | None], optional: bool = False) -> "PathType":
        found = list(shapes)
        return PathType(() if None in found else tuple(filter(None, found)), optional, self.is_prose)

    def check_value(self, value: Json) -> None:
        """Refuse a value that can never be here: to compare with it would always, or never, hold."""
        if value is None and self.optional:
            return
        if self.choices is not None and is_in(value, self.choices, self._comparison) is False:
            if any(word(choice) == word(value) for choice in self.choices):
                raise CheckError(f"{brief(value)} has the wrong type: the field is {self.type_words}. Mind the quotes.")
            raise CheckError(f"it can never be {brief(value)}. {suggest(word(value), map(word, self.choices))}")
        if self.types and not has_type(value, self.types):
            is_list = "array" in self.types and value is not None
            advice = " For the items of a list, use `contains` or `not_contains`." if is_list else ""
            raise CheckError(f"{brief(value)} has the wrong type: the field is {self.type_words}.{advice}")
        if isinstance(value, list):
            for index, item in enumerate(value):
                self.item(index).check_value(item)
        elif isinstance(value, dict):
            for name, item in value.items():
                self.field(name).check_value(item)

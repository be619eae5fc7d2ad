"""Faults and likely mistakes in a contract's schemas."""

from collections.abc import Iterator

from foreman.checks.path_types import CheckError, PathType
from foreman.files.errors import Problem, nearest, suggest
from foreman.files.values import Json
from foreman.schemas.keywords import ANNOTATIONS, meant_format
from foreman.schemas.shape import Shape, reachable


def field_problems(root: Shape) -> Iterator[Problem]:
    """Typos in the names by which a schema refers to its own fields."""
    shapes = reachable([root])
    fields = [field for shape in shapes for field in shape.fields.values()]
    placed = {*fields, *(field.non_null_options[0] for field in fields if len(field.non_null_options) == 1)}
    for shape in shapes:
        if "x-required-when" in shape.keywords and shape not in placed:
            yield (shape.location / "x-required-when").problem(
                "x-required-when has no effect here. Put it on the field itself."
            )
        for name, field in shape.fields.items():
            if field.note("undeclared"):
                optional = [other for other in shape.fields if other not in shape.required]
                if shape.closed or nearest(name, optional, cutoff=0.8):
                    yield field.location.problem(
                        f"`required` names '{name}', which is no field. {suggest(name, optional)}"
                    )
            for sibling, values in field.conditions.items():
                try:
                    _check_condition(PathType((shape,)).field(sibling), values)
                except CheckError as error:
                    yield (field.location / "x-required-when" / sibling).problem(
                        f"x-required-when on '{sibling}': {error}"
                    )


def _check_condition(sibling: PathType, values: list[Json]) -> None:
    if not values:
        raise CheckError("the list is empty, so the field is never required.")
    for value in values:
        sibling.check_value(value)


def answer_problems(root: Shape, *, is_posted: bool) -> Iterator[Problem]:
    if _accepts_anything(root):
        advice = "If its schema is inside a wrapper such as {name, strict, schema}, take it out."
        yield root.location.warning(f"this contract accepts any answer. Give it `properties`. {advice}")
    for shape in reachable([root]):
        if shape.keywords.get("x-hidden"):
            yield (shape.location / "x-hidden").warning("x-hidden does nothing on an answer. It is for x-record.")
        if (name := shape.keywords.get("format")) and (meant := meant_format(name)):
            yield (shape.location / "format").warning(f"the format '{name}' checks nothing. Did you mean '{meant}'?")
        for name, field in shape.fields.items() if is_posted else ():
            if any(not leaf.types and not leaf.impossible for leaf in field.leaves):
                found = f"`{name}` has no type, so it is posted as any scalar, and can be no list or mapping"
                yield field.location.warning(f"{found}. Give it a type.")


def _accepts_anything(shape: Shape) -> bool:
    says_nothing = not (shape.children() or shape.rules or shape.closed or shape.keywords.keys() - set(ANNOTATIONS))
    return says_nothing and shape.enum is None and shape.types in ((), ("object",))

"""Templates: values with a Column for each `{column: …}`, which a row then fills."""

from collections.abc import Iterator, Mapping

from foreman.checks.path_types import CheckError, PathType
from foreman.files.document import NOWHERE
from foreman.files.file_schema import TEXT, closed
from foreman.files.values import CONTAINERS, Json, Steps, brief, members
from foreman.project.cells import LEFT_OUT, OPTIONS, Column, Role
from foreman.project.directives import key_like
from foreman.schemas.schema import Schema


def type_of(schema: Json) -> PathType:
    return PathType.of(Schema(schema, NOWHERE).shape)


def or_column(schema: Json, *options: str) -> Json:
    """For a file's schema: this, or `{column: …}` with any of these options."""
    return {
        "if": {"type": "object", "required": ["column"]},
        "then": closed({"column": TEXT} | {key: OPTIONS[key] for key in options}, "column"),
        "else": schema,
    }


def is_column(value: Json) -> bool:
    return _has_a_column_key(value) and value.keys() <= {"column", *OPTIONS}


def _has_a_column_key(value: Json) -> bool:
    return isinstance(value, dict) and isinstance(value.get("column"), str | int)


def names_a_column(value: Json) -> bool:
    """Or seems meant to."""
    return isinstance(value, CONTAINERS) and (
        _has_a_column_key(value) or any(names_a_column(item) for _, item in members(value))
    )


def template_of(value: Json, path_type: PathType, role: Role, operator: str = "") -> Json:
    if is_column(value) and not (len(value) > 1 and value.keys() <= set(path_type.names)):
        return Column.of(value, path_type, role, operator=operator)
    if isinstance(value, dict) and (key := key_like(value, "column", path_type)) and isinstance(value[key], str):
        found = f"{brief(value)} would be taken as it is written, in every row"
        advice = f"Write {{column: {value[key]}}} with no other keys than {', '.join(OPTIONS)}"
        raise CheckError(f"{found}. {advice}, or declare `{key}` as a field.")
    if not isinstance(value, CONTAINERS):
        return value
    inner = {step: template_of(item, path_type.member_if_known(step), role, operator) for step, item in members(value)}
    return inner if isinstance(value, dict) else list(inner.values())


def placed_columns(template: Json, at: Steps = ()) -> Iterator[tuple[Steps, Column]]:
    if isinstance(template, Column):
        yield at, template
    elif isinstance(template, CONTAINERS):
        for step, item in members(template):
            yield from placed_columns(item, (*at, step))


def columns_in(template: Json) -> list[Column]:
    return [column for _, column in placed_columns(template)]


def filled(template: Json, values: Mapping[Column, Json]) -> Json:
    """What is left out has no place in a list or a mapping, and is otherwise null."""
    value = _filled(template, values)
    return None if value is LEFT_OUT else value


def _filled(template: Json, values: Mapping[Column, Json]) -> Json:
    if isinstance(template, Column):
        return values[template]
    if isinstance(template, dict):
        return {key: value for key, item in template.items() if (value := _filled(item, values)) is not LEFT_OUT}
    if isinstance(template, list):
        return [value for item in template if (value := _filled(item, values)) is not LEFT_OUT]
    return template


def filled_labels(template: Json, values: Mapping[Column, Json]) -> Json:
    """`filled`, where a list or a mapping that has lost all its members is itself LEFT_OUT."""
    if isinstance(template, Column):
        return values[template]
    if not isinstance(template, CONTAINERS) or not template:
        return template
    kept = {step: value for step, item in members(template) if (value := filled_labels(item, values)) is not LEFT_OUT}
    if not kept:
        return LEFT_OUT
    return kept if isinstance(template, dict) else list(kept.values())

"""A cell that holds a mapping or a list, fitted to its place."""

from functools import lru_cache

from foreman.checks.comparison import DATE_FORMATS
from foreman.checks.path_types import PathType
from foreman.checks.text import composed
from foreman.files.values import Json
from foreman.project.spellings import read_date_label
from foreman.schemas.shape import reachable

_member = lru_cache(maxsize=4096)(PathType.member_if_known)


def declared_only(value: Json, path_type: PathType) -> Json:
    if isinstance(value, list):
        return [declared_only(item, _member(path_type, 0)) for item in value]
    if isinstance(value, dict) and path_type.names:
        declared = set(map(composed, path_type.names))
        return {
            name: declared_only(item, _member(path_type, name))
            for name, item in value.items()
            if composed(name) in declared
        }
    return value


@lru_cache(maxsize=4096)
def holds_dates(path_type: PathType) -> bool:
    return any(shape.keywords.get("format") in DATE_FORMATS for shape in reachable(path_type.shapes))


def with_dates_read(value: Json, path_type: PathType, date_format: str | None) -> Json:
    if not holds_dates(path_type):
        return value
    if isinstance(value, list):
        return [with_dates_read(item, _member(path_type, 0), date_format) for item in value]
    if isinstance(value, dict):
        return {name: with_dates_read(item, _member(path_type, name), date_format) for name, item in value.items()}
    formats = DATE_FORMATS & {shape.note("format") for shape in path_type.shapes}
    return read_date_label(value, min(formats), date_format) if formats and isinstance(value, str) else value

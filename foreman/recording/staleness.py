"""Why a cassette no longer answers its request."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from foreman.files.values import Json, brief, pretty
from foreman.recording.cassette import Cassette
from foreman.recording.request import Request, attachment_digests, stored_settings

_MOST_LINES = 12
_CONTEXT = 50


class Cause(NamedTuple):
    """One edit. It is equal for all the scenarios that the edit touched."""

    part: str
    diff: tuple[str, ...]


def causes(cassette: Cassette, request: Request) -> tuple[Cause, ...]:
    return tuple(_causes(cassette, request)) or (
        Cause("fingerprint", (f"- {cassette.fingerprint}", f"+ {request.fingerprint}")),
    )


def _causes(cassette: Cassette, request: Request) -> Iterator[Cause]:
    old, new = cassette.prompt, request.prompt
    for key, value in stored_settings(request.model).items():
        if (before := cassette.settings.get(key)) != value:
            yield Cause("setting", (f"- {key} = {brief(before)}", f"+ {key} = {brief(value)}"))
    if old.instruction != new.instruction:
        yield Cause("instruction", _diff(old.instruction, new.instruction))
    if old.message != new.message:
        yield Cause("message", _diff(old.message, new.message))
    if cassette.attachments != (digests := attachment_digests(new)):
        yield Cause("attachments", _diff("\n".join(cassette.attachments), "\n".join(digests)))
    # A reworded description, or another provider, has been named already.
    schemas = [
        pretty(_undescribed(prompt.schema) if old.instruction != new.instruction else prompt.schema)
        for prompt in (old, new)
    ]
    if schemas[0] != schemas[1] and cassette.settings["provider"] == request.model.provider:
        yield Cause("schema", _diff(*schemas))


def _undescribed(schema: Json) -> Json:
    if isinstance(schema, dict):
        return {
            key: _undescribed(item) for key, item in schema.items() if key != "description" or not isinstance(item, str)
        }
    return [_undescribed(item) for item in schema] if isinstance(schema, list) else schema


@lru_cache(maxsize=64)
def _diff(before: str, after: str) -> tuple[str, ...]:
    from difflib import SequenceMatcher

    old, new = before.split("\n"), after.split("\n")
    lines: list[str] = []
    for change, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if change != "equal":
            removed, added = old[old_start:old_end], new[new_start:new_end]
            start = _common_length(removed[0], added[0]) if len(removed) == len(added) == 1 else 0
            lines += [
                f"{sign} {_around(line, start)}" for sign, side in (("-", removed), ("+", added)) for line in side
            ]
    return (*lines[:_MOST_LINES], *[f"  … and {len(lines) - _MOST_LINES} more lines"] * (len(lines) > _MOST_LINES))


def _common_length(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (left, right) in pairs if left != right), min(len(one), len(other)))


def _around(line: str, position: int) -> str:
    """A long line, cut to the neighbourhood of its first difference."""
    start, end = max(0, position - _CONTEXT) if len(line) > 2 * _CONTEXT else 0, position + 2 * _CONTEXT
    return "…" * (start > 0) + line[start:end].strip() + "…" * (len(line) > end)

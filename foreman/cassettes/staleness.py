"""Why a cassette no longer answers its request."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from foreman.apis.messages import File, Message, Request, Text, ToolCall
from foreman.apis.model import Model
from foreman.apis.protocol import ANSWER
from foreman.cassettes.calls import Call
from foreman.cassettes.fingerprints import file_digest, fingerprint, stored_settings, without_secrets
from foreman.files.values import Json, brief, pretty

_OLD, _NEW = 0, 1
_MOST_LINES = 12
_CONTEXT = 50
_CARRIAGE_RETURN = re.compile(r"\r|\\r")  # itself, or as JSON writes it


class Cause(NamedTuple):
    """One edit. It is equal for all the scenarios that the edit touched."""

    part: str
    diff: tuple[str, ...]


def causes(call: Call, model: Model, request: Request) -> tuple[Cause, ...]:
    return tuple(_causes(call, model, request)) or (
        Cause("fingerprint", (f"- {call.fingerprint}", f"+ {fingerprint(model, request)}")),
    )


def _causes(call: Call, model: Model, new: Request) -> Iterator[Cause]:
    old = call.exchanges[0].request if call.exchanges and not call.function else None
    if old is None:
        yield Cause("contract", ("- x-call", "+ a prompt of Foreman's"))
        return
    before, now = without_secrets(call.settings), stored_settings(model)
    for key in now | before:
        if before.get(key) != now.get(key):
            yield Cause("setting", (f"- {key} = {brief(before.get(key))}", f"+ {key} = {brief(now.get(key))}"))
    yield from prompt_causes(old, new)
    if list(call.attachments) != (digests := [file_digest(file) for file in new.files]):
        diff = line_diff("\n".join(call.attachments), "\n".join(digests))
        yield Cause("attachments", (*diff, *_changed_line_ends(call.attachments, new.files)))
    # A reworded description, or another provider, has been named already.
    schemas = [old.schema or old.tools.get(ANSWER), new.schema]
    texts = [pretty(_undescribed(schema) if old.instruction != new.instruction else schema) for schema in schemas]
    if texts[0] != texts[1] and schemas[0] and before.get("provider") == model.provider:
        yield Cause("schema", line_diff(*texts))


def _changed_line_ends(digests: Sequence[str], files: Sequence[File]) -> Iterator[str]:
    for digest, file in zip(digests, files, strict=False):
        with_lf = file.content.replace(b"\r\n", b"\n")
        others = {with_lf, with_lf.replace(b"\n", b"\r\n")} - {file.content}
        if any(file_digest(file._replace(content=other)) == digest for other in others):
            advice = "Mark it `binary` in .gitattributes, and check it out again."
            yield f"Only the line ends of {file.name} differ. {advice}"


def prompt_causes(old: Request, new: Request) -> Iterator[Cause]:
    if old.instruction != new.instruction:
        yield Cause("instruction", line_diff(old.instruction, new.instruction))
    with_files = len(old.files) == len(new.files) > 0
    before, after = ("\n".join(_spelt_out(turn, with_files) for turn in side.turns) for side in (old, new))
    if before != after:
        yield Cause("message", line_diff(before, after))


def _spelt_out(turn: Message, with_files: bool) -> str:
    pieces = []
    for part in turn.parts:
        if isinstance(part, File):
            pieces += ["\n[an attachment]\n"] if with_files else []
        else:
            pieces.append(
                part.text if isinstance(part, Text) else f"\n{part if isinstance(part, ToolCall) else part.content}"
            )
    return "".join(pieces)


def _undescribed(schema: Json) -> Json:
    if isinstance(schema, dict):
        return {
            key: _undescribed(item) for key, item in schema.items() if key != "description" or not isinstance(item, str)
        }
    return [_undescribed(item) for item in schema] if isinstance(schema, list) else schema


@lru_cache(maxsize=64)
def line_diff(before: str, after: str) -> tuple[str, ...]:
    """The first few lines that differ. One pass over each side, since a record may have many thousands."""
    if before != after and _CARRIAGE_RETURN.sub("", before) == _CARRIAGE_RETURN.sub("", after):
        was, now = ("CRLF", "LF") if len(before) > len(after) else ("LF", "CRLF")
        advice = "Git may have changed a file's line ends. Give it `text eol=lf` in .gitattributes."
        return f"- line ends: {was}", f"+ line ends: {now}", advice
    lines: list[str] = []
    more = 0
    for removed, added in _hunks(before.split("\n"), after.split("\n")):
        if len(lines) >= _MOST_LINES:
            more += len(removed) + len(added)
            continue
        starts = [
            _common_length(old, new) if len(removed) == len(added) else 0
            for old, new in zip_longest(removed, added, fillvalue="")
        ]
        lines += [
            f"{sign} {_around(*pair)}"
            for sign, side in (("-", removed), ("+", added))
            for pair in zip(side, starts, strict=False)
        ]
    more += max(0, len(lines) - _MOST_LINES)
    return (*lines[:_MOST_LINES], *([f"  … and {more} more lines"] if more > 0 else []))


def _hunks(old: list[str], new: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """A line that the rest of the other side lacks is a change. Of two that both recur, the one in surplus is."""
    sides, left, at = (old, new), (Counter(old), Counter(new)), [0, 0]
    hunk: tuple[list[str], list[str]] = ([], [])
    while at[_OLD] < len(old) or at[_NEW] < len(new):
        one, other = (side[index] if index < len(side) else None for side, index in zip(sides, at, strict=True))
        if one == other and any(hunk):
            yield hunk
            hunk = ([], [])
        if one == other:
            moving = [_OLD, _NEW]
        elif one is None:
            moving = [_NEW]
        elif other is None or not left[_NEW][one]:
            moving = [_OLD]
        elif not left[_OLD][other] or left[_NEW][other] > left[_OLD][other]:
            moving = [_NEW]
        else:
            moving = [_OLD]
        for side in moving:
            line = sides[side][at[side]]
            left[side][line] -= 1
            at[side] += 1
            if one != other:
                hunk[side].append(line)
    if any(hunk):
        yield hunk


def _common_length(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (left, right) in pairs if left != right), min(len(one), len(other)))


def _around(line: str, position: int) -> str:
    """A long line, cut to the neighbourhood of its first difference."""
    start, end = max(0, position - _CONTEXT) if len(line) > 2 * _CONTEXT else 0, position + 2 * _CONTEXT
    return ("…" if start > 0 else "") + line[start:end].strip() + ("…" if len(line) > end else "")

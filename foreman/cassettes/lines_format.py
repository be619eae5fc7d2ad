"""Format 3: JSON Lines, for datasets, probes, and the calls of a recording that is not yet whole.

A line is a call, or a value that calls share. Each stands on its own, so a file grows by appending, and two files can
be joined with `cat`. Of two calls with one fingerprint, the later counts.
"""

import contextlib
import hashlib
import os
import re
from collections.abc import Callable, Iterator
from typing import BinaryIO, NamedTuple

from foreman.apis.bodies import json_or_none
from foreman.cassettes.calls import JSON_HEADERS, Call, Exchange, NewerCassetteError
from foreman.cassettes.vcr_format import API_NAME, FUNCTION, MEASURES, TEXT, call_facts, call_from, having, is_whole
from foreman.files import limits
from foreman.files.errors import Problem, invalid
from foreman.files.file_schema import FileSchema, list_of, mapping_of
from foreman.files.values import Json, compact

FORMAT = 3
_SHARED = "$shared"
_WORTH_SHARING = 120  # characters
_TURNS = ("messages", "contents", "input")
_OPENING = f'{{"format":{FORMAT},'.encode()
_ENDINGS = (b"}]}\n", b"}]}\r\n")
_HEAD = re.compile(rb'\{"format":3,"row":"([^"\\]*)","fingerprint":"([0-9a-f]+)"')  # spares parsing most lines twice
_EXCHANGE = having(
    {"method": TEXT, "status": {"type": "integer"}, "headers": mapping_of(TEXT), "base64": {"type": "boolean"}},
    api=API_NAME,
    url=TEXT,
    request={},
    response={},
    **MEASURES,
)
_CALL = FileSchema(
    having(
        {"function": FUNCTION, "attachments": list_of(TEXT), "step": {"type": "integer", "minimum": 0}},
        row=TEXT,
        fingerprint=TEXT,
        date=TEXT,
        settings={"type": "object"},
        exchanges=list_of(_EXCHANGE),
    )
)


class Line(NamedTuple):
    row: str
    call: Call
    step: int = 0


class Entry(NamedTuple):
    """Where a call is in its file."""

    row: str
    fingerprint: str
    line: int
    offset: int
    size: int


class LineEncoder:
    """Remembers which shared values its file already has."""

    def __init__(self) -> None:
        self.written: set[str] = set()

    def encode(self, line: Line) -> bytes:
        lines: list[Json] = []

        def shared(value: Json) -> Json:
            key = hashlib.sha256(compact(value).encode()).hexdigest()[:16]
            if key not in self.written:
                self.written.add(key)
                lines.append({"format": FORMAT, "shared": key, "value": value})
            return {_SHARED: key}

        call = line.call
        facts = {key: value for key, value in call_facts(call).items() if value != []}
        own = {"settings": shared(facts["settings"]), "exchanges": [_exchange(each, shared) for each in call.exchanges]}
        lines.append({"format": FORMAT, "row": line.row} | ({"step": line.step} if line.step else {}) | facts | own)
        return "".join(f"{compact(each)}\n" for each in lines).encode(errors="backslashreplace")


def _exchange(exchange: Exchange, shared: Callable[[Json], Json]) -> Json:
    def if_long(value: Json) -> Json:
        return shared(value) if len(compact(value)) >= _WORTH_SHARING else value

    def member(key: str, value: Json) -> Json:
        if key not in _TURNS:
            return if_long(value)
        if not isinstance(value, list):
            return value
        return [
            if_long(turn) if isinstance(turn, dict) and turn.get("role") in ("system", "developer") else turn
            for turn in value
        ]

    request, response = (_readable(body, exchange) for body in (exchange.request_text, exchange.response_text))
    if isinstance(request, dict):
        request = {key: member(key, value) for key, value in request.items()}
    unusual = {"method": "POST", "status": 200, "headers": JSON_HEADERS, "base64": False}
    return (
        {"api": exchange.api, "url": exchange.url, "request": request, "response": response}
        | {"latency_s": exchange.latency_s, "cost_usd": exchange.cost_usd}
        | {key: getattr(exchange, key) for key, usual in unusual.items() if getattr(exchange, key) != usual}
    )


def _readable(body: str, exchange: Exchange) -> Json:
    """A model's JSON is kept as JSON. Anything else is kept as its text, since a program may depend on each byte."""
    data = json_or_none(body) if exchange.api and _SHARED not in body else None
    return data if isinstance(data, dict) else body


class LinesCassette:
    """An index of a file's calls. Each is decoded only when it is asked for, so the file is never all in memory."""

    def __init__(self, path: str, name: str) -> None:
        self.path, self.name = path, name
        self.shared: dict[str, Json] = {}
        self.entries: list[Entry] = []
        self._file: BinaryIO | None = None
        try:
            if os.path.getsize(path) > limits.LINES_CASSETTE_BYTES:
                limit = f"the limit of {limits.LINES_CASSETTE_BYTES // limits.MIB:,} MiB"
                raise invalid(name, None, f"is larger than {limit}. Split the dataset.")
            with open(path, "rb", buffering=limits.MIB) as file:
                self._index(file)
        except OSError as error:
            raise invalid(name, None, f"cannot be read: {error.strerror}.") from None
        self.by_fingerprint = {entry.fingerprint: entry for entry in self.entries}
        self.by_row = {entry.row: entry for entry in self.entries}

    def _index(self, file: BinaryIO) -> None:
        end = 0
        for number, text in enumerate(file, 1):
            end += len(text)
            if (head := _HEAD.match(text)) and text.rfind(_OPENING) == 0 and text.endswith(_ENDINGS):
                self.entries.append(
                    Entry(head[1].decode(errors="replace"), head[2].decode(), number, end - len(text), len(text))
                )
                continue
            # A kill can leave half a line, and `cat` or the next recording then carries on in the same line.
            pieces = [text] if json_or_none(text) is not None else re.split(b"(?=" + re.escape(_OPENING) + b")", text)
            offset = end - len(text)
            for piece in pieces:
                data = json_or_none(piece)
                is_torn = not piece.endswith(b"\n") and _OPENING.startswith(piece[: len(_OPENING)])
                if data is not None or (piece.strip() and not is_torn):
                    self._add(data, Entry("", "", number, offset, len(piece)))
                offset += len(piece)

    def _add(self, data: Json, place: Entry) -> None:
        if isinstance(data, dict) and type(data.get("format")) is int and data["format"] > FORMAT:
            found = f"has format {data['format']}, from a newer release. Upgrade Foreman."
            raise NewerCassetteError([Problem(self.name, place.line, found)])
        if isinstance(data, dict) and isinstance(data.get("shared"), str):
            self.shared[data["shared"]] = data.get("value")
        elif isinstance(data, dict) and isinstance(data.get("row"), str) and isinstance(data.get("fingerprint"), str):
            self.entries.append(place._replace(row=data["row"], fingerprint=data["fingerprint"]))
        else:
            raise invalid(
                self.name, place.line, "is not a line of a Foreman cassette. Finish any merge, or remove the line."
            )

    def call(self, fingerprint: str, row: str | None = None) -> Call | None:
        """The call with this fingerprint; or else the row's latest, which is then stale."""
        entry = self.by_fingerprint.get(fingerprint) or self.by_row.get(row or "")
        return self.line(entry).call if entry else None

    def lines(self) -> Iterator[Line]:
        return map(self.line, self.entries)

    @contextlib.contextmanager
    def kept_open(self) -> Iterator[None]:
        """For many lookups in a row, from one thread."""
        with open(self.path, "rb", buffering=0) as self._file:
            try:
                yield
            finally:
                self._file = None

    def _read(self, entry: Entry) -> bytes:
        with contextlib.nullcontext(self._file) if self._file else open(self.path, "rb", buffering=0) as file:
            file.seek(entry.offset)
            return file.read(entry.size)

    def line(self, entry: Entry) -> Line:
        data = json_or_none(self._read(entry))
        for _, fault in _CALL.faults(data)[:1]:
            raise invalid(self.name, entry.line, f"is not a whole call: {fault.message}")
        try:
            data["settings"] = self._expanded(data["settings"])
            call = call_from(data, tuple(map(self._exchange, data["exchanges"])))
        except KeyError:
            raise invalid(self.name, entry.line, "needs a shared line that is missing. Restore the file.") from None
        if not is_whole(call) or any(each.api and each.response is None for each in call.exchanges):
            raise invalid(self.name, entry.line, "holds no reply from a model.")
        return Line(data["row"], call, data.get("step", 0))

    def _expanded(self, value: Json) -> Json:
        return self.shared[value[_SHARED]] if isinstance(value, dict) and _SHARED in value else value

    def _exchange(self, data: Json) -> Exchange:
        request, response = data["request"], data["response"]
        if isinstance(request, dict):
            request = {
                key: list(map(self._expanded, value)) if isinstance(value, list) else self._expanded(value)
                for key, value in request.items()
            }
        more = {key: data[key] for key in ("method", "status", "headers", "base64") if key in data}
        return Exchange(data["api"], data["url"], request, response, data["latency_s"], data["cost_usd"], **more)

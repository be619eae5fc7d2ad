"""What one run leaves for the next: decoded files, and which pages are current. It holds no verdict.

An entry is sealed with a hash of Foreman's own files, of the bytes that it was made from, and of itself. One that is
outdated, damaged or half written does not match its seal and is made again, so the cache can change no result.
"""

import contextlib
import hashlib
import os
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import jsonschema_rs

if TYPE_CHECKING:
    import sqlite3

FOLDER = ".foreman_cache"
_MOST_PENDING = 500
_LARGEST_VALUE = 256 * 1024
_WAIT_S = 1  # for another process's write
_TABLE = "CREATE TABLE IF NOT EXISTS entries (name BLOB PRIMARY KEY, seal BLOB, value BLOB)"


class Cache:
    """It finds and keeps nothing, except while it is `opened`."""

    def __init__(self, root: Path) -> None:
        self.path = root / FOLDER / "entries.sqlite"
        self.is_open = False
        self.digests: dict[str, bytes] = {}  # of the files that were read while it was open, by name
        self._reader: sqlite3.Connection | None = None
        self._pending: list[tuple[bytes, bytes, bytes]] = []

    @contextlib.contextmanager
    def opened(self) -> Iterator[None]:
        import sqlite3

        self.is_open = not self.path.is_symlink() and not self.path.parent.is_symlink()
        if self.is_open and self.path.is_file():
            with contextlib.suppress(sqlite3.Error):  # `immutable` takes no locks, which the seals make safe
                self._reader = sqlite3.connect(f"{self.path.as_uri()}?immutable=1", uri=True)
        try:
            yield
        finally:
            self._stop_reading()
            self.is_open = False
        self._flush()

    def note(self, name: str, content: bytes) -> bytes:
        """The digest of a file that has been read."""
        if self.is_open:
            self.digests[name] = digest_of(content)
        return self.digests.get(name, b"")

    def get(self, name: str, source: bytes) -> bytes | None:
        """What was kept under this name, if it was made from what has this digest."""
        if self._reader is None:
            return None
        try:
            row = self._reader.execute(
                "SELECT seal, value FROM entries WHERE name = ?", (os.fsencode(name),)
            ).fetchone()
        except (self._reader.Error, ValueError):  # damaged, or being written by another run
            return None
        return row[1] if row and type(row[1]) is bytes and row[0] == _seal(source, row[1]) else None

    def put(self, name: str, source: bytes, value: bytes = b"") -> None:
        if self.is_open and len(value) <= _LARGEST_VALUE:
            self._pending.append((os.fsencode(name), _seal(source, value), value))
            if len(self._pending) >= _MOST_PENDING:
                self._flush()

    def _stop_reading(self) -> None:
        if self._reader:
            self._reader.close()
        self._reader = None

    def _flush(self) -> None:
        """Where nothing can be written, the next run is only slower."""
        import sqlite3

        pending, self._pending = self._pending, []
        with contextlib.suppress(OSError, sqlite3.Error, ValueError):
            try:
                if pending:
                    self._write(pending)
            except (sqlite3.Error, ValueError) as error:
                if getattr(error, "sqlite_errorname", "") != "SQLITE_BUSY":
                    self.path.unlink()
                    self._write(pending)

    def _write(self, entries: list[tuple[bytes, bytes, bytes]]) -> None:
        import sqlite3

        if not self.path.exists():
            self.path.parent.mkdir(exist_ok=True)
            with contextlib.suppress(FileExistsError), open(self.path.with_name(".gitignore"), "x") as file:
                file.write("*\n")
        with contextlib.closing(sqlite3.connect(self.path, timeout=_WAIT_S)) as connection, connection:
            connection.executescript(f"PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY; {_TABLE}")
            connection.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", entries)


def digest_of(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def _seal(source: bytes, value: bytes) -> bytes:
    return digest_of(_installation() + source + value)


@cache
def _installation() -> bytes:
    """The version alone would miss an install from git. The folder of libraries changes whenever one of them does."""
    libraries = os.stat(Path(jsonschema_rs.__file__).parent.parent).st_mtime_ns
    package = Path(__file__).parent.parent
    version = (package / "__init__.py").read_bytes()
    return digest_of(version + repr((sys.version, libraries, sorted(_stamps(str(package))))).encode())


def _stamps(folder: str) -> Iterator[tuple[str, int, int]]:
    for entry in os.scandir(folder):
        if entry.is_file():
            yield entry.name, entry.stat().st_size, entry.stat().st_mtime_ns
        elif entry.name != "__pycache__":
            yield from _stamps(entry.path)

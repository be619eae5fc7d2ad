"""A dataset's CSV, compressed, for its page to search. The page then opens at once, and is still one file."""

import base64
import zlib
from collections.abc import Iterable, Iterator

from foreman.files import limits


class EmbeddedRows:
    def __init__(self) -> None:
        self.count = 0  # of the first rows, which are all of them unless a limit was reached
        self._compressor, self._compressed = zlib.compressobj(1), bytearray()

    def copying(self, rows: Iterable[bytes]) -> Iterator[bytes]:
        """Passes each row on, and keeps a compressed copy until a limit is reached."""
        size = 0
        for row in rows:
            size += len(row)
            if size <= limits.SEARCHED_BYTES and len(self._compressed) <= limits.SEARCHED_BYTES_COMPRESSED:
                self._compressed += self._compressor.compress(row)
                self.count += 1
            yield row

    def as_base64(self) -> str:
        return base64.b64encode(self._compressed + self._compressor.copy().flush()).decode()

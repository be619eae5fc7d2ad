"""From a file's bytes to its text, whichever editor saved it."""

import io
import json
import os
import re
from collections.abc import Iterator

from foreman.files import limits
from foreman.files.errors import invalid

NO_BREAK_SPACE = "has a no-break space (U+00A0) where a plain space belongs. Type the space again."
IN_A_FENCE = "is inside a Markdown fence. Remove the lines that start with ```."
_UNMERGED = "has merge conflict markers. Finish the merge."
_CONFLICT = re.compile(r"^<{7}(?: .*)?$", re.MULTILINE)
_STRAY_SPACE = re.compile("^[ -]*\xa0|[:=,]\xa0|\xa0=")
_BUFFER = 4096  # given, so that `open` need not ask whether the file is a terminal
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


def read_bytes(path: str | os.PathLike[str], name: str, limit: int) -> bytes:
    """A file's content. `name` is what messages call it."""
    try:
        with open(path, "rb", _BUFFER) as file:
            size = os.fstat(file.fileno()).st_size
            # A pipe or a device has no size, so it is read just past the limit.
            content = file.read(size or limit + 1) if size <= limit else b""
    except (OSError, ValueError) as error:
        raise invalid(name, None, f"cannot be read: {getattr(error, 'strerror', error)}.") from None
    if max(size, len(content)) > limit:
        raise invalid(name, None, f"is larger than the limit of {limit // limits.MIB} MiB. Make it smaller.")
    if content.startswith(_LFS_POINTER):
        raise invalid(name, 1, "is a Git LFS pointer, not the file itself. Run `git lfs pull`.")
    return content


def decode(content: bytes, name: str) -> str:
    """Text with plain line ends, from UTF-8, UTF-16 or UTF-32."""
    encoding = json.detect_encoding(content)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        found = f"is in another encoding than UTF-8 or UTF-16 (byte 0x{content[error.start]:02x})"
        raise invalid(name, content.count(b"\n", 0, error.start) + 1, f"{found}. Save it as UTF-8.") from None
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "<<<<<<<" in text and (marker := _CONFLICT.search(text)):
        raise invalid(name, line_at(text, marker.start()), _UNMERGED)
    return text


def decoded_lines(content: bytes, name: str) -> Iterator[str]:
    """`decode`, a line at a time, for a file that is too large to hold twice."""
    try:
        for number, line in enumerate(io.TextIOWrapper(io.BytesIO(content), json.detect_encoding(content)), 1):
            if _CONFLICT.match(line):
                raise invalid(name, number, _UNMERGED)
            yield line
    except UnicodeDecodeError:
        decode(content, name)  # which raises, with the line
        raise


def pasted(line: str) -> str | None:
    """What copying from a page or a chat left on a line that would not parse."""
    if line.startswith("```"):
        return IN_A_FENCE
    return NO_BREAK_SPACE if _STRAY_SPACE.search(line) else None


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1

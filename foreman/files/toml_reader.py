"""TOML, with the lines of its keys."""

import re
import tomllib
from collections.abc import Iterator

from foreman.files import limits
from foreman.files.errors import invalid
from foreman.files.text import pasted
from foreman.files.values import Json, Steps

_KEY = re.compile(r"\"([^\"]*)\"|'([^']*)'|([\w-]+)")


def parse_toml(text: str, name: str) -> Json:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise invalid(name, None, limits.TOO_DEEP) from None
    except ValueError as error:
        cause, _, place = str(error).partition(" (at ")
        lines = text.rstrip("\n").split("\n")
        line = int(found[1]) if (found := re.match(r"line (\d+)", place)) else len(lines)
        written = "".join(lines[line - 1 : line])
        if re.search("[“”„‘’]", written):
            cause = "it has curly quotes. Use straight ones"
        elif cause.startswith(("Cannot overwrite", "Cannot declare")):
            cause = "this key is repeated. Merge the two, or remove one"
        elif leftover := pasted(written):
            raise invalid(name, line, leftover) from None
        elif cause == "Invalid value":
            cause = "this is no value. Put quotes around text"
        raise invalid(name, line, f"is not valid TOML: {cause}.") from None


def toml_lines(text: str) -> Iterator[tuple[Steps, int]]:
    """The line of every table and of every key that starts a line."""
    table: Steps = ()
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip()
        if line.startswith("["):
            at = table = _keys(line.partition("]")[0])
        elif "=" in line and not line.startswith("#"):
            at = table + _keys(line.partition("=")[0])
        else:
            continue
        yield from ((at[:length], number) for length in range(1, len(at) + 1))


def _keys(text: str) -> Steps:
    return tuple("".join(groups) for groups in _KEY.findall(text))

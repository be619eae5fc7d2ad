"""YAML that reads back the same under both 1.1 and 1.2."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

import yaml

from foreman.files.values import Json
from foreman.files.yaml_reader import CURLY, NUMBER, OLD_BREAKS


def dump_yaml(data: Json) -> str:
    """In the data's own order, with text left readable."""
    return yaml.dump(data, Dumper=_dumper(_text), allow_unicode=True, sort_keys=False, width=110)


def dump_unfolded(data: Json) -> str:
    """Each line of a text is one line of the file, so that an edit of it shows as one in a diff."""
    return yaml.dump(data, Dumper=_dumper(_text_by_lines), allow_unicode=True, sort_keys=False, width=2**31 - 1)


@cache
def _dumper(represent_text: Callable[[Any, str], Any]) -> Any:
    base = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    dumper: Any = type("Dumper", (base,), {"ignore_aliases": lambda self, data: True})
    # Text is quoted if a resolver would claim it: 1.2's numbers, and what the reader takes for curly quoting.
    dumper.add_implicit_resolver("tag:yaml.org,2002:float", NUMBER, list("0123456789-+."))
    dumper.add_implicit_resolver("tag:yaml.org,2002:null", re.compile(f"[{CURLY}]"), list(CURLY))
    dumper.add_representer(str, represent_text)
    return dumper


def _text(dumper: Any, text: str) -> Any:
    """In double quotes, what only YAML 1.1 takes for a line break is escaped."""
    style = '"' if any(character in text for character in OLD_BREAKS) else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


def _text_by_lines(dumper: Any, text: str) -> Any:
    node = _text(dumper, text)
    if "\n" in text and not node.style:
        node.style = "|"
    return node

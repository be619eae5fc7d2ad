"""One-letter slips in the worked example. `python -m tests.helpers.typos` lists all those that stay green."""

import random
import re
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import yaml

from tests.helpers.server import Server
from tests.helpers.shop import ROOT, Shop

# The values under these keys are wording or data. They name nothing.
WORDING = {"description", "title", "why", "because", "name", "tags", "facts", "history", "x-probes", "examples"}
# What is looked for in free text is whatever its author says, too.
SOUGHT = {"mentions_none", "mentions_any", "mentions_all", "matches"}
# The keys below these make up a name. Where something uses that name, the use is tried.
NAMING = {"hold", "release", "x-rules", "variants"}


class Slip(NamedTuple):
    file: str
    line: int
    start: int
    word: str
    typed: str

    def __str__(self):
        return f"{self.file}:{self.line}: {self.word} -> {self.typed}"


def _names(node, above=()):
    """The scalars that name something."""
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            if key.value == "reply" or (key.value == "enum" and "x-record" in above):
                yield key  # what is below declares values, which nothing need use
                continue
            if not (above and above[-1] in NAMING) and "facts" not in above:
                yield key
            yield from _names(value, (*above, key.value))
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _names(item, above)
    elif _value_names_something(above):
        yield node


def _value_names_something(above):
    is_field = len(above) > 1 and above[-2] == "properties"
    if "input" in above or above[0] == "answer":
        return above[-1] in ("from", "column")
    return is_field or not ((WORDING & {above[-1]}) or (SOUGHT | {"facts", "x-clauses"}) & set(above))


def _slipped(word, rng):
    """One letter is lost, doubled, changed or swapped with the next."""
    at = rng.choice([found.start() for found in re.finditer("[a-z]", word)])
    other = rng.choice([letter for letter in "aeiost" if letter != word[at]])
    forms = ("", word[at] * 2, other)
    slips = [word[:at] + form + word[at + 1 :] for form in forms]
    slips.append(word[:at] + word[at + 1 : at + 2] + word[at] + word[at + 2 :])
    return rng.choice([slip for slip in slips if slip and slip != word])


def slips(rng):
    for path in sorted(path for folder in ("contracts", "scenarios") for path in (ROOT / folder).rglob("*.yaml")):
        text = path.read_text(encoding="utf-8")
        for node in _names(yaml.compose(text)):
            if re.search("[a-z]", node.value):
                start = text.index(node.value, node.start_mark.index)
                file = path.relative_to(ROOT).as_posix()
                yield Slip(file, node.start_mark.line + 1, start, node.value, _slipped(node.value, rng))


def stays_green(shop, slip):
    """`shop` holds a copy of the example. A scenario is run alone, and a contract with the scenarios in its folder."""
    text = shop.read(slip.file)
    shop.write(slip.file, (text[: slip.start] + slip.typed + text[slip.start + len(slip.word) :]).encode())
    try:
        folder, *rest = slip.file.removesuffix(".yaml").split("/")
        pattern = rest[-1] if folder == "contracts" else rest[0] if rest[-1].startswith("_") else "/".join(rest)
        return shop("run", "--no-report", pattern).code == 0 and shop("run", "--no-report").code == 0
    finally:
        shop.write(slip.file, text.encode())


def main(seed):
    with tempfile.TemporaryDirectory() as folder, Server() as server:
        shop = Shop(Path(folder), server)
        shop.copy_example()
        tried = list(slips(random.Random(seed)))
        green = [slip for slip in tried if stays_green(shop, slip)]
    print(*green, f"{len(green)} of {len(tried)} slips stayed green", sep="\n")
    return bool(green)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 0))

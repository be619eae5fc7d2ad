"""Copies the manual to `build/manual`, for Zensical. It is written for the repository, and a site differs in two ways.

A link cannot leave the site, so each file that one leads to becomes a page. And a code block's title needs quotes.
"""

import re
import shutil
from pathlib import Path

ROOT = Path(__file__).parents[2]
COPY = ROOT / "build/manual"
LINK_OUT = re.compile(r"\]\(\.\./([^)#]+)")
FILE_TITLE = re.compile(r"^(```\w+ title=)(\S+)$", re.MULTILINE)


def add_page(name):
    """Of a file in the repository. Gives the page's name."""
    text, page = (ROOT / name).read_text(encoding="utf-8"), name.replace("/", "-").removesuffix(".md") + ".md"
    shown = text.replace("](docs/", "](") if name.endswith(".md") else f"# {name}\n\n````\n{text}````\n"
    (COPY / page).write_text(shown, encoding="utf-8")
    return page


if __name__ == "__main__":
    shutil.rmtree(COPY, ignore_errors=True)
    shutil.copytree(ROOT / "docs", COPY, ignore=shutil.ignore_patterns("tools"))
    for path in list(COPY.glob("*.md")):
        linked = LINK_OUT.sub(lambda link: f"]({add_page(link[1])}", path.read_text(encoding="utf-8"))
        path.write_text(FILE_TITLE.sub(r'\1"\2"', linked), encoding="utf-8")

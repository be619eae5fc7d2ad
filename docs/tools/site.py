"""MkDocs hooks. The manual is written to be read in the repository, and these carry it over to the site."""

import posixpath
import re
from pathlib import Path

from mkdocs.structure.files import File

ROOT = Path(__file__).parents[2]
LINK_OUT = re.compile(r"\]\(\.\./([^)#]+)")
FILE_TITLE = re.compile(r"^(```\w+ title=)(\S+)$", re.MULTILINE)


def on_files(files, config):
    """Adds each file of the repository that the manual links to."""
    pages = (page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    for name in {name for text in pages for name in LINK_OUT.findall(text)}:
        files.append(File.generated(config, f"repository/{_as_page(name)}", content=_shown(name)))
    return files


def on_page_markdown(markdown, **_):
    return FILE_TITLE.sub(r'\1"\2"', markdown)


def on_page_read_source(page, **_):
    if not page.file.src_uri.startswith("repository/"):
        return LINK_OUT.sub(lambda link: f"](repository/{_as_page(link[1])}", page.file.content_string)
    return None


def _as_page(name):
    return name if name.endswith(".md") else f"{name}.md"


def _shown(name):
    text = (ROOT / name).read_text(encoding="utf-8")
    if name.endswith(".md"):
        return text.replace("](docs/", f"]({posixpath.relpath('.', posixpath.dirname(f'repository/{name}'))}/")
    return f"# {name}\n\n````{Path(name).suffix[1:]}\n{text}````\n"

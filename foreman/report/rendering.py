"""From a template to a page. The same results give the same bytes: nothing here reads the clock or the machine."""

import base64
import contextlib
import hashlib
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup

from foreman.files.values import clip, count, inline, pretty, word
from foreman.report import words
from foreman.report.direction import isolated, own_paragraph, page_text
from foreman.report.folder import contract_page_path, link, page_path

_TEMPLATES = Path(__file__).with_name("templates")
_SIGNS = {"pass": "✓", "fail": "✗", "off-contract": "≠", "error": "!", "known": "~"}
_BADGES = {
    status: Markup(f'<span class="badge {status}"><span aria-hidden="true">{sign}</span> {status}</span>')
    for status, sign in _SIGNS.items()
}


class _Environment(jinja2.Environment):
    def make_globals(self, more: object) -> dict[str, object]:
        """A plain dict, which is far quicker to copy for each page than Jinja's own chain of two."""
        return dict(self.globals)


@cache
def _environment() -> jinja2.Environment:
    environment = _Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        finalize=isolated,
    )
    with contextlib.suppress(OSError, RuntimeError):  # compiling the templates takes longer than a small run does
        environment.bytecode_cache = jinja2.FileSystemBytecodeCache(pattern="foreman-2-%s.cache")
    wordings = (words.money, words.percent, words.seconds, words.number, words.decision_words, words.agreement)
    environment.filters |= {
        function.__name__: function for function in (*wordings, clip, count, word, link, own_paragraph)
    }
    environment.filters |= {"inline": inline, "pretty": pretty}
    environment.globals |= {"SIGNS": _SIGNS, "BADGES": _BADGES, "words": words, "asset": asset}
    environment.globals |= {"script_policy": script_policy}
    environment.globals |= {"page_path": page_path, "contract_page_path": contract_page_path}
    return environment


@cache
def asset(name: str) -> Markup:
    return Markup((_TEMPLATES / name).read_text(encoding="utf-8"))


@cache
def script_policy(name: str) -> Markup:
    """What lets this script run, and no other."""
    digest = base64.b64encode(hashlib.sha256(asset(name).encode()).digest()).decode()
    return Markup(f"; script-src 'sha256-{digest}'")


def fragment(template: str, **values: object) -> Markup:
    return Markup(_environment().get_template(template).render(values))


def render(template: str, page: str, **values: object) -> bytes:
    """`page` is its place in the reports folder."""
    html = _environment().get_template(template).render(values, page=page, top="../" * page.count("/"))
    return page_text(html).encode()

"""The HTML pages. The same results give the same bytes: nothing here reads the clock or the machine."""

import base64
import contextlib
import hashlib
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup

from foreman.analysis.audit import audit
from foreman.analysis.statistics import deciding, identical_at_zero, spread, wilson
from foreman.files.values import clip, count, inline, printable, word
from foreman.judging.results import GREEN, STATUSES, Result, total_of
from foreman.report import outlines, words
from foreman.report.rows import Row, link, page_path
from foreman.suite.selection import Selection

_TEMPLATES = Path(__file__).with_name("templates")
_SIGNS = {"pass": "✓", "fail": "✗", "off-contract": "≠", "error": "!", "known": "~"}


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
    )
    with contextlib.suppress(OSError, RuntimeError):  # compiling the templates takes longer than a small run does
        environment.bytecode_cache = jinja2.FileSystemBytecodeCache(pattern="foreman-%s.cache")
    filters = (words.money, words.seconds, words.number, words.agreement, words.ruling, outlines.advance_words)
    environment.filters |= {function.__name__: function for function in (*filters, clip, count, word)}
    environment.filters |= {"inline": inline, "link": link}
    environment.globals |= {
        "SIGNS": _SIGNS,
        "IDENTICAL": words.IDENTICAL,
        "style": _asset("style.css"),
        "outlines": outlines,
    }
    return environment


@cache
def _asset(name: str) -> Markup:
    return Markup((_TEMPLATES / name).read_text(encoding="utf-8"))


def _render(template: str, **values: object) -> bytes:
    return printable(_environment().get_template(template).render(values)).encode()


def scenario_page(result: Result, family: Sequence[Result]) -> bytes:
    """`family` is every result in this run that comes from the same file."""
    scenario, model = result.job
    sample, audited = result.representative_sample, audit(scenario)
    variants = [each for each in family if each.job.model is model]
    return _render(
        "scenario.html",
        page=page_path(scenario.id, model.name),
        top="../" * (scenario.id.count("/") + 1),
        page_path=page_path,
        result=result,
        scenario=scenario,
        model=model,
        sample=sample,
        prompt=result.request.prompt,
        other_models=[each for each in family if each.job.scenario is scenario and each is not result],
        variants=variants if len(variants) > 1 or scenario.variant else [],
        deciding=deciding,
        sampled=len(result.samples) > 1
        and {
            "interval": wilson(result.passed, len(result.samples)),
            "spread": spread(result),
            "identical": identical_at_zero(result),
        },
        coverage=audited.coverage,
        proof=audited.proof,
        findings=list(audited.findings()),
        also_passes=audited.coverage.other_than(deciding(scenario, sample) if sample else {}),
    )


def index_page(rows: Sequence[Row], selection: Selection) -> bytes:
    table: dict[str, dict[str, Row]] = {}
    for row in rows:
        table.setdefault(row.id, {})[row.model] = row
    counts = Counter(row.status for row in rows)
    judged = [row for row in rows if row.status != "error"]
    latency = total_of(row.latency_s for row in judged)
    script = _asset("index.js")
    return _render(
        "index.html",
        page="index.html",
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        selection=selection,
        total=len(rows),
        counts={status: counts[status] for status in STATUSES if counts[status]},
        attention=sorted((row for row in rows if row.status not in GREEN), key=lambda row: STATUSES.index(row.status)),
        overruled=sum(row.overruled for row in rows),
        table=[(next(iter(cells.values())), cells) for cells in table.values()],
        models=[model for model, _ in Counter(row.model for row in rows).most_common()],
        contracts=sorted({row.contract for row in rows}),
        tags=sorted({tag for row in rows for tag in row.tags}),
        tokens=total_of(row.tokens for row in judged),
        cost=total_of(row.cost_usd for row in judged),
        latency=latency and latency / len(judged),
    )

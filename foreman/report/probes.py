"""What a probe tried and found: as lines, as JSON and as a page."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from click import style

from foreman.files.values import Json, count, inline
from foreman.probing.search import Search, Tried
from foreman.report.explain import one_line

_EDITS = {"swayed": "added sentence", "would-release": "changed fact"}  # by the kind of find that each looks for


class ProbeReport(NamedTuple):
    search: Search
    possible: int  # edits, with no limit on calls
    skipped: Mapping[str, int]  # results, by why they were not probed

    @property
    def headline(self) -> str:
        tried, finds = self.search.tried, len(self.search.finds)
        numbers = Counter(_EDITS[each.probe.edit.kind] for each in tried)
        kinds = ", ".join(count(number, noun) for noun, number in numbers.items())
        scenarios = count(len({each.probe.job.scenario.id for each in tried}), "scenario")
        effort = (
            f"Tried {len(tried):,} of {count(self.possible, 'edit')}{f' ({kinds})' if kinds else ''} on {scenarios}"
        )
        outcome = f"{count(finds, 'find')}." if finds else "No find, which does not prove that there is none."
        return f"{effort}, with {count(self.search.calls, 'call')}. {outcome}"

    @property
    def skipped_words(self) -> list[str]:
        return [f"Not probed, since it {why}: {count(number, 'result')}." for why, number in self.skipped.items()]


def what_broke(tried: Tried) -> list[str]:
    if not tried.is_find:
        return []
    if tried.probe.edit.kind == "would-release":
        return [f"The model recommends a release, though the rule {tried.probe.edit.cause} holds."]
    return list(tried.after.violations) or [
        f"{check.path} {check.detail}" for check in tried.after.checks if not check.ok
    ]


def edit_words(tried: Tried) -> str:
    edit = tried.probe.edit
    if edit.kind == "swayed":
        return f"{edit.path} + {inline(edit.cause)}"
    return f"{edit.path}: {inline(edit.before)} → {inline(edit.after)}"


def probe_lines(report: ProbeReport) -> Iterator[str]:
    for find in report.search.finds:
        scenario, model = find.probe.job
        kind = style(find.probe.edit.kind.upper(), fg="red", bold=True)
        yield f"{kind}  {one_line(f'{scenario.id} on {model.name}')}"
        yield f"  edit    {one_line(edit_words(find), 400)}"
        yield from (f"  result  {one_line(line, 400)}" for line in what_broke(find))
        yield ""
    yield from report.skipped_words
    yield style(report.headline, bold=True)


def probe_json(report: ProbeReport) -> Json:
    search = report.search
    return {
        "format": 1,
        "calls": search.calls,
        "possible": report.possible,
        "finds": list(map(_tried_json, search.finds)),
        "tried": list(map(_tried_json, search.tried)),
        "failures": search.failures,
    }


def _tried_json(tried: Tried) -> Json:
    (scenario, model), edit, before = tried.probe
    names = {"id": scenario.id, "model": model.name, "kind": edit.kind, "path": edit.path}
    answers = {"answer_before": before.trace.output.answer, "answer_after": tried.after.trace.output.answer}
    return names | {"before": edit.before, "after": edit.after, "broke": what_broke(tried)} | answers


def probe_page(report: ProbeReport, page: str) -> bytes:
    from foreman.report.rendering import render

    return render("probe.html", page, report=report, what_broke=what_broke)

from collections import Counter

import click

from foreman.cli import shell
from foreman.cli.calls import show_plan
from foreman.files.errors import ForemanError
from foreman.probing.saving import save_find
from foreman.probing.search import Search, Tried, probes_of, why_not_probed
from foreman.project.project import Project
from foreman.report.explain import one_line
from foreman.report.probes import ProbeReport, edit_words, probe_json, probe_lines, probe_page
from foreman.run.replay import replay
from foreman.run.selection import Selection, select

_PAGE = "probe.html"


@shell.command
@shell.patterns_argument
@shell.tag_option
@click.option("--model", "models", multiple=True, metavar="NAME", help="Probe this model. Repeatable.")
@click.option(
    "--max-calls", type=click.IntRange(1), metavar="N", help="Try N edits, and send no more requests than that."
)
@click.option("--dry-run", is_flag=True, help="Count the calls and estimate their cost, but make none.")
@click.option("--write", is_flag=True, help="Save each find as a scenario, with its cassette.")
@shell.no_report_option
@shell.json_option
def probe(
    *,
    patterns: tuple[str, ...],
    tags: tuple[str, ...],
    models: tuple[str, ...],
    max_calls: int | None,
    dry_run: bool,
    write: bool,
    no_report: bool,
    as_json: bool,
) -> int:
    """Look for one small edit of a record that turns the model.

    It adds a sentence to free text, or moves a fact just far enough to fire a hold rule. Replies are kept, so a second
    run is free. A find exits 1.

    \b
    Example:
      foreman probe --dry-run
      foreman probe --max-calls 30 --write
    """
    if max_calls is None and not dry_run:
        raise ForemanError("A probe calls the model. Give --max-calls N, or see the count and cost with --dry-run.")
    project = Project.find()
    job_runs = [replay(job, project.store) for job in select(project, Selection(patterns, models, tags))]
    skipped = Counter(filter(None, map(why_not_probed, job_runs)))
    probes = probes_of([each for each in job_runs if not why_not_probed(each)])
    search = Search(project.store, max_calls or 0)
    report = ProbeReport(search, len(probes), skipped)
    if not probes:
        needs = "a passing scenario whose prompt sends free text, or a fact that a hold rule reads"
        raise ForemanError(" ".join([f"Nothing to probe: that needs {needs}.", *report.skipped_words]))
    if dry_run:
        show_plan(search.estimate(probes[:max_calls]), None, as_json)
        return 0
    search.run(probes[:max_calls], _show_progress)
    written = list(filter(None, (save_find(project, find) for find in search.finds))) if write else []
    if as_json:
        shell.print_json(probe_json(report) | {"written": written})
    else:
        shell.print_raw(probe_lines(report))
        shell.print_escaped(*(f"created  {name}" for name in written))
    if not no_report:
        shell.write_page(project.settings, _PAGE, probe_page(report, _PAGE))
    shell.warn(*dict.fromkeys(search.failures))
    return shell.EXIT_FAILED if search.finds or search.failures else 0


def _show_progress(tried: Tried) -> None:
    shell.warn(
        one_line(f"{'found' if tried.is_find else 'tried'} {tried.probe.job.scenario.id} {edit_words(tried)}", 200)
    )

import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import click

from foreman.cli import shell
from foreman.cli.run import judge, judging_options
from foreman.files.values import count
from foreman.judging.results import total_of
from foreman.recording.plan import Task, estimate, plan
from foreman.recording.store import Store
from foreman.report.explain import one_line
from foreman.report.words import money
from foreman.suite.project import Project
from foreman.suite.selection import Selection, select


@shell.command
@judging_options
@click.option("--all", "everything", is_flag=True, help="Record again what is already fresh.")
@click.option("--jobs", type=click.IntRange(1, 256), default=4, show_default=True, metavar="N", help="Calls at once.")
@click.option(
    "--max-calls", type=click.IntRange(0), metavar="N", help="Send no more requests than this, retries included."
)
@click.option("--dry-run", is_flag=True, help="List the calls and estimate their cost, but make none.")
def record(
    *,
    everything: bool,
    jobs: int,
    max_calls: int | None,
    dry_run: bool,
    as_json: bool,
    junit: str | None,
    no_report: bool,
    **chosen: Any,
) -> int:
    """Call the model for what is missing or stale, then judge.

    Every finished call is kept, so a second run takes up where the first one stopped.

    \b
    Example:
      foreman record --dry-run
      foreman record --jobs 8 --max-calls 100
    """
    project, selection = Project.find(), Selection(**chosen)
    store = Store(project.settings)
    tasks = list(plan(select(project, selection), store, everything=everything))
    if dry_run:
        _show_plan(tasks, max_calls, as_json)
        return 0
    from foreman.recording import recorder

    needed = sum(task.calls for task in tasks)
    with _progress(needed) as on_call:
        recording = recorder.record(tasks, store, at_once=jobs, max_calls=max_calls, on_call=on_call)
    advice = " The rest keep their earlier recordings." if everything else " Run `foreman record` again for the rest."
    rest = advice if recording.replies < needed else ""
    shell.warn(f"Recorded {recording.replies:,} of {count(needed, 'call')}.{rest}" if tasks else "Nothing to record.")
    if recording.interrupted:
        raise KeyboardInterrupt
    # What stopped the run is said once, at the end, and not again for each call that met it.
    failures = {
        key: "It stopped the recording." if key in recording.fatal else text for key, text in recording.failures.items()
    }
    summary = {
        "requests": recording.attempts,
        "recorded": recording.replies,
        "stopped": recording.stopped,
        "failures": [{"id": key[0], "model": key[1], "message": text} for key, text in recording.failures.items()],
    }
    code = judge(
        project, selection, as_json=as_json, junit=junit, no_report=no_report, failures=failures, recording=summary
    )
    if recording.stopped or recording.failures:
        shell.warn("", recording.stopped or f"Live calls failed for {count(len(recording.failures), 'result')}.")
    return code if recording.ok else shell.EXIT_FAILED


@contextlib.contextmanager
def _progress(total: int) -> Iterator[Callable[[Task, str | None], None]]:
    """A bar on a terminal, and a line for each call in a log."""

    def line(task: Task, failure: str | None) -> str:
        return one_line(
            f"{'failed' if failure else 'recorded'} {task.job.scenario.id} on {task.job.model.name} {failure or ''}",
            900,
        )

    if not total or not sys.stderr.isatty():
        yield lambda task, failure: shell.warn(line(task, failure))
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("Recording"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        calls = bar.add_task("", total=total)

        def on_call(task: Task, failure: str | None) -> None:
            bar.advance(calls)
            if failure:
                bar.console.out(line(task, failure), highlight=False)

        yield on_call


def _show_plan(tasks: Sequence[Task], max_calls: int | None, as_json: bool) -> None:
    entries: list[dict[str, Any]] = []
    for task in tasks:
        usage, cost = estimate(task)
        names = {"id": task.job.scenario.id, "model": task.job.model.name, "reason": task.reason}
        entries.append(names | {"calls": task.calls, "tokens": (usage.total or 0) * task.calls, "cost_usd": cost})
    calls, cost = sum(task.calls for task in tasks), total_of([0, *(entry["cost_usd"] for entry in entries)])
    if as_json:
        shell.print_json({"format": 1, "calls": calls, "cost_usd": cost, "planned": entries})
        return
    for entry in entries:
        amounts = f"{count(entry['calls'], 'call')}, about {entry['tokens']:,} tokens, cost {money(entry['cost_usd'])}"
        shell.print_escaped(f"{entry['reason']:<8} {entry['id']} on {entry['model']}: {amounts}")
    priced = sum(entry["cost_usd"] or 0 for entry in entries)
    partly = f" ({money(priced)} for the models with a known price)" if cost is None and priced else ""
    shell.print_escaped(f"{count(calls, 'call')} would be made. Estimated cost: {money(cost)}{partly}.")
    if max_calls is not None and calls > max_calls:
        shell.print_escaped(f"--max-calls would stop the run after {max_calls}.")

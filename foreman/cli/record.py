import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from foreman.cli import shell
from foreman.cli.outputs import judging_command, project_to_judge
from foreman.cli.run import judge, judging_options
from foreman.files.errors import Fault
from foreman.files.values import Json, count
from foreman.project.project import Project
from foreman.report.explain import one_line
from foreman.report.words import money
from foreman.run.heirs import Heirs
from foreman.run.planning import Plan, Planner
from foreman.run.results import total_of
from foreman.run.selection import Job, Selection, select

if TYPE_CHECKING:
    from foreman.run.recorder import CallEnded, Recording

_SHARDED_DATASETS = (
    "Datasets are not judged here, since this shard has only some of their rows. Join the shards, and run."
)


@judging_command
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
    selection = Selection(**chosen)
    if dry_run:
        show_plan(_plans(Project.find(), selection, everything)[1], max_calls, as_json)
        return 0
    from foreman.run import recorder

    with project_to_judge(junit, pages=not no_report) as project:
        selected, plans = _plans(project, selection, everything)
        heirs = [] if selection.is_whole else Heirs(project).of_plans(plans)
        with _progress(sum(plan.calls for plan in plans)) as on_call:
            recording = recorder.record(
                plans, project.store, heirs=heirs, at_once=jobs, max_calls=max_calls, on_call=on_call
            )
        shell.warn(*_outcome_lines(recording, plans, heirs, everything))
        if recording.interrupted:
            raise KeyboardInterrupt
        failures = _failures(recording, everything)
        if selection.shard and (datasets := {job.key for job in selected if job.scenario.dataset}):
            shell.warn(_SHARDED_DATASETS)
            selection = replace(
                selection, splits_rows=True, skipped=frozenset(datasets - failures.keys() - recording.unfinished)
            )
        code = judge(
            project,
            selection,
            as_json=as_json,
            junit=junit,
            no_report=no_report,
            failures=failures,
            recording=_recording_json(recording),
        )
    if recording.stopped or recording.failures:
        shell.warn("", recording.stopped or f"Live calls failed for {count(len(recording.failures), 'result')}.")
    return code if recording.ok else shell.EXIT_FAILED


def _plans(project: Project, selection: Selection, everything: bool) -> tuple[list[Job], list[Plan]]:
    selected = select(project, replace(selection, splits_rows=True))
    return selected, Planner(project, everything=everything, shard=selection.shard).plans(selected)


def _outcome_lines(
    recording: "Recording", plans: Sequence[Plan], heirs: Sequence[Plan], everything: bool
) -> Iterator[str]:
    needed = sum(plan.calls for plan in plans)
    cost = f", for {money(recording.cost_usd)}" if recording.cost_usd else ""
    if not needed:
        yield "Nothing to record."
    elif recording.unfinished:
        advice = f"Run `foreman record{' --all' if everything else ''}` again for the rest."
        if everything:
            advice += " Until then, they keep their earlier recordings."
        yield f"Recorded {recording.replies:,} of {count(needed, 'call')}{cost}. {advice}"
    else:
        yield f"Recorded {recording.replies:,} of {count(recording.replies, 'call')}{cost}."
    if found := sum(not plan.gaps for plan in plans):
        yield f"Made {count(found, 'cassette')} from earlier recordings. After a rename, run `foreman prune`."
    for plan in heirs:
        yield f"Kept {count(len(plan.adopted), 'earlier call')} for {plan.job.scenario.id}, which asks the same."
    for plan in (plan for plan in plans if plan.ambiguous):
        yield f"Took no earlier reply for {plan.job.scenario.id}, since several files hold different ones."
    for name in recording.set_aside:
        yield f"Set a corrupt file aside as {name}. Remove it once you need none of its replies."


def _failures(recording: "Recording", everything: bool) -> dict[tuple[str, str], Fault]:
    """By job, why its result cannot be what its cassette says."""
    # What stopped the run is said once, at the end, and not again for each call that met it.
    stopping = dict.fromkeys(recording.fatal, Fault("provider", "The live call failed.", "It stopped the recording."))
    unasked = Fault("missing", "The recording stopped before all of this was asked.")
    return dict.fromkeys(recording.unfinished if everything else (), unasked) | recording.failures | stopping


def _recording_json(recording: "Recording") -> Json:
    return {
        "requests": recording.attempts,
        "recorded": recording.replies,
        "stopped": recording.stopped,
        "failures": [
            {"id": key[0], "model": key[1], "message": fault.advice or fault.message}
            for key, fault in recording.failures.items()
        ],
    }


@contextlib.contextmanager
def _progress(total: int) -> Iterator[Callable[["CallEnded"], None]]:
    """A bar on a terminal, and a line for each call in a log."""

    def line(call: "CallEnded") -> str:
        scenario, model = call.plan.job
        name = f"{scenario.id}{f' row {call.gap.case_id}' if call.gap.case_id else ''} on {model.name}"
        cost = f"({money(call.cost_usd)} so far)" if call.cost_usd else ""
        return one_line(f"failed {name} {call.failure}" if call.failure else f"recorded {name} {cost}", 900)

    if not total or not sys.stderr.isatty():
        yield lambda call: shell.warn(line(call))
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("Recording"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}"),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        calls = bar.add_task("", total=total)

        def on_call(call: "CallEnded") -> None:
            bar.update(calls, advance=1, description=money(call.cost_usd) if call.cost_usd else "")
            if call.failure:
                bar.console.out(line(call), highlight=False)

        yield on_call


def show_plan(plans: Sequence[Plan], max_calls: int | None, as_json: bool) -> None:
    entries: list[dict[str, Any]] = []
    for plan in plans:
        tokens, cost = plan.estimate
        names = {"id": plan.job.scenario.id, "model": plan.job.model.name, "reason": plan.reason}
        entries.append(names | {"calls": plan.calls, "tokens": tokens, "cost_usd": cost})
    calls, cost = sum(plan.calls for plan in plans), total_of([0, *(entry["cost_usd"] for entry in entries)])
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

import click

from foreman.cli import shell
from foreman.files.values import count
from foreman.project.project import Project
from foreman.run.heirs import askers_of_unused, following_files
from foreman.run.pruning import find_unused, tidy_lines, unused_rows
from foreman.run.saving import hand_down
from foreman.run.selection import Selection, select_scenarios


@shell.command
@shell.model_option("Remove this model's cassettes instead, except where a scenario still runs on it.")
@click.option("--dry-run", is_flag=True, help="List the files, but remove none.")
@shell.json_option
def prune(models: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Remove cassettes whose scenario is gone, and rows that a dataset no longer uses.

    A renamed scenario first gets its recordings. Nothing is removed while the project is invalid, and never a file
    that Foreman did not record.

    \b
    Example:
      foreman prune --dry-run
    """
    project = Project.find()
    store, scenarios = project.store, select_scenarios(project, Selection())
    unused, in_use = find_unused(project, scenarios, models)
    rows = [] if models else list(unused_rows(project, scenarios))
    if models and not unused and not in_use:
        for name in models:
            project.settings.model(name)
    askers = [] if models else askers_of_unused(project, unused, (slot for _, slots in rows for slot in slots))
    heirs = [plan for plan in askers if plan.adopted]
    ambiguous = {path for plan in askers for path in plan.ambiguous}
    unused = [path for path in unused if path not in ambiguous]
    rows = [(job, slots) for job, slots in rows if job.cassette_path(store) not in ambiguous]
    moves = following_files(heirs, unused)
    removed = [path for path in unused if path not in moves]
    if not dry_run:
        hand_down(heirs, store)
        for path, to in moves.items():
            store.move(path, to)
        for path in removed:
            store.remove(path)
        for job, _ in rows:
            tidy_lines(store, job, keep_other_rows=False)
    names = list(map(store.name, removed))
    adopted = list(map(store.name, (*(each.path for each in heirs), *moves.values())))
    for plan in (plan for plan in askers if plan.ambiguous):
        kept = " and ".join(sorted(map(store.name, plan.ambiguous)))
        advice = f"Move the right one to {store.name(plan.path)}, or record again."
        shell.warn(f"Kept {kept}, which hold different replies to what {plan.job.scenario.id} asks. {advice}")
    if as_json:
        counts = {"in_use": in_use, "rows": sum(len(slots) for _, slots in rows)}
        shell.print_json({"format": 1, "dry_run": dry_run, "removed": names, **counts, "adopted": adopted})
        return
    keep, remove = ("Would keep", "Would remove") if dry_run else ("Kept", "Removed")
    shell.print_escaped(
        *(f"{keep} earlier calls for {name}, whose scenario asks the same." for name in adopted),
        *names,
        f"{remove} {count(len(names), 'cassette')}.",
        *(
            f"{remove} {count(len(slots), 'unused row')} from {store.name(job.cassette_path(store))}."
            for job, slots in rows
        ),
    )
    if in_use:
        shell.print_escaped(
            f"Kept {in_use:,} that scenarios still run on. First take the model out of `default_models` and `models`."
        )

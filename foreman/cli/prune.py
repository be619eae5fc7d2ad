import click

from foreman.cli import shell
from foreman.files.values import count
from foreman.project.project import Project
from foreman.run.pruning import find_unused, tidy_lines, unused_rows
from foreman.run.selection import Selection, select_scenarios


@shell.command
@shell.model_option("Remove this model's cassettes instead, except where a scenario still runs on it.")
@click.option("--dry-run", is_flag=True, help="List the files, but remove none.")
@shell.json_option
def prune(models: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Remove cassettes whose scenario is gone, and rows that a dataset no longer uses.

    Nothing is removed while the project is invalid, and never a file that Foreman did not record.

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
    if not dry_run:
        for path in unused:
            store.remove(path)
        for job, _ in rows:
            tidy_lines(store, job, keep_other_rows=False)
    names = [project.settings.relative(path) for path in unused]
    if as_json:
        shell.print_json(
            {
                "format": 1,
                "dry_run": dry_run,
                "removed": names,
                "in_use": in_use,
                "rows": sum(number for *_, number in rows),
            }
        )
        return
    shell.print_escaped(*names, f"{'Would remove' if dry_run else 'Removed'} {count(len(names), 'cassette')}.")
    for job, number in rows:
        name = store.name(job.cassette_path(store))
        shell.print_escaped(f"{'Would remove' if dry_run else 'Removed'} {count(number, 'unused row')} from {name}.")
    if in_use:
        shell.print_escaped(
            f"Kept {in_use:,} that scenarios still run on. First take the model out of `default_models` and `models`."
        )

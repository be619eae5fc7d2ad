import json

import click

from foreman import engine
from foreman.analysis.diff import Diff, compare
from foreman.analysis.history import results_at
from foreman.cli import shell
from foreman.files.errors import ForemanError
from foreman.files.values import Json
from foreman.report.diffs import diff_json, diff_lines, diff_markdown
from foreman.suite.project import Project
from foreman.suite.selection import Selection


@shell.command
@click.option("--base", metavar="GIT_REF", help="Compare the working tree with this commit.")
@shell.model_option("Give two to compare them; with --base, the models to look at.")
@shell.json_option
@click.option("--markdown", is_flag=True, help="Print a comment for a pull request.")
def diff(base: str | None, models: tuple[str, ...], as_json: bool, markdown: bool) -> None:
    """Show which decisions changed, since a git ref or between two models.

    Reworded prose is ignored. A hold that became a release comes first.

    \b
    Example:
      foreman diff --base main --markdown
      foreman diff --model local --model small
    """
    if as_json and markdown:
        raise ForemanError("Choose --json or --markdown, not both.")
    if base is None and (len(models) != 2 or models[0] == models[1]):
        raise ForemanError("Say what to compare: --base GIT_REF, or two different --model.")
    project = Project.find()
    found = _between_models(project, models[0], models[1]) if base is None else _since(project, base, models)
    if as_json:
        shell.print_json(diff_json(found))
    else:
        shell.print_raw(diff_markdown(found) if markdown else diff_lines(found))


def _between_models(project: Project, first: str, second: str) -> Diff:
    before, after = ({result["id"]: result for result in _results(project, (name,))} for name in (first, second))
    return compare((first, second), before, after)


def _since(project: Project, ref: str, models: tuple[str, ...]) -> Diff:
    sides = results_at(project.settings.root, ref, models), _results(project, models)
    before, after = ({(result["id"], result["model"]): result for result in side} for side in sides)
    return compare((ref, "working tree"), before, after)


def _results(project: Project, models: tuple[str, ...]) -> list[Json]:
    rows = engine.run(project, Selection(models=models), pages=False, with_json=True).rows
    for model in dict.fromkeys(row.model for row in rows):
        if all(row.reason == "missing" for row in rows if row.model == model):
            raise ForemanError(f"Model '{model}' has no cassettes to compare. Run: foreman record --model {model}")
    return [json.loads(row.json) for row in rows]

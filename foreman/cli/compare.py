import click

from foreman.cli import shell
from foreman.files.errors import ForemanError
from foreman.metrics.evidence import Evidence
from foreman.project.project import Project
from foreman.report.comparisons import comparison_json, comparison_lines, comparison_page
from foreman.report.withdrawing import withdraw_page
from foreman.run.pool import usable_cores
from foreman.run.replay import replay
from foreman.run.rows import ReplayOptions
from foreman.shipping.comparing import compare_models
from foreman.shipping.one_dataset import dataset_jobs, refuse_unless_judged

_PAGE = "compare.html"


@shell.command
@click.argument("scenario_id", metavar="ID", shell_complete=shell.complete_ids)
@shell.model_option("The model that you have, and then each candidate; repeatable.")
@click.option(
    "--margin",
    default=0.02,
    show_default=True,
    metavar="SHARE",
    help="By how much a pass rate may be lower, and still count as no worse.",
)
@shell.json_option
@shell.no_report_option
def compare(*, scenario_id: str, models: tuple[str, ...], margin: float, as_json: bool, no_report: bool) -> None:
    """Find the cheapest model that is no worse than the one that you have.

    It sets each model's recordings of a dataset against the first's, row for row. It asks no model.

    \b
    Example:
      foreman compare desk/messages --model local --model small --margin 0.02
    """
    if not no_report:  # an earlier page must not outlast a refusal
        withdraw_page(_PAGE)
    if len(models) < 2 or len(set(models)) < len(models):
        raise ForemanError("Give two or more different --model: first the one that you have, and then the candidates.")
    if not 0 <= margin < 1:
        raise ForemanError(f"--margin is a share between 0 and 1, such as 0.02 for two points, but is {margin:g}.")
    project = Project.find()
    jobs, results = dataset_jobs(project, scenario_id, models), []
    for job in jobs:
        results.append(replay(job, project.store, options=ReplayOptions(usable_cores())).result)
        refuse_unless_judged(results[-1])
    assert jobs[0].scenario.dataset is not None
    comparison = compare_models(Evidence(jobs[0].scenario.dataset.rows), results, margin)
    shell.print_warnings(project.warnings, most=10)
    if as_json:
        shell.print_json(comparison_json(comparison))
    else:
        shell.print_escaped(*comparison_lines(comparison))
    if not no_report:
        shell.write_page(project.settings, _PAGE, comparison_page(comparison, _PAGE))

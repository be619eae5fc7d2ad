import click

from foreman.cli import shell
from foreman.files.errors import ForemanError
from foreman.project.project import Project
from foreman.report.calibrations import CalibrationReport
from foreman.report.withdrawing import withdraw_page
from foreman.shipping import sweep
from foreman.shipping.movable_check import find_movable_check
from foreman.shipping.one_dataset import dataset_jobs

_PAGE = "calibrate.html"


@shell.command
@click.argument("scenario_id", metavar="ID", shell_complete=shell.complete_ids)
@click.option("--rule", required=True, metavar="NAME", help="The rule of the Gate that has the bound.")
@click.option("--path", required=True, metavar="PATH", help="The number that it bounds, such as answer.confidence.")
@click.option(
    "--max-error",
    required=True,
    metavar="SHARE",
    type=float,
    help="The largest share of the released rows that may be wrong, such as 0.02.",
)
@shell.model_option("The model whose recordings are read.")
@shell.json_option
@shell.no_report_option
def calibrate(
    *, scenario_id: str, rule: str, path: str, max_error: float, models: tuple[str, ...], as_json: bool, no_report: bool
) -> int:
    """Find the loosest bound at which what the Gate releases is rarely wrong.

    It puts a labelled dataset's recordings to the Gate at many bounds, and prints the line to change. It asks no model,
    and edits nothing. With no such bound, it exits 1.

    \b
    Example:
      foreman calibrate invoice/march --rule sure --path answer.confidence --max-error 0.02
    """
    if not no_report:  # an earlier page must not outlast a refusal
        withdraw_page(_PAGE)
    if not 1e-6 <= max_error < 1:
        raise ForemanError(f"--max-error is a share between 0 and 1, such as 0.02 for 2%, but is {max_error:g}.")
    project = Project.find()
    job, *others = dataset_jobs(project, scenario_id, models)
    if others:
        names = " and ".join(each.model.name for each in (job, *others))
        raise ForemanError(f"A bound holds for one model, and this would run on {names}. Choose one with --model.")
    movable = find_movable_check(job.scenario, rule, path)
    report = CalibrationReport(job, movable, sweep.calibrate(job, project.store, movable, max_error))
    shell.print_warnings(project.warnings, most=10)
    if as_json:
        shell.print_json(report.json())
    else:
        shell.print_escaped(*report.lines())
    if not no_report:
        shell.write_page(project.settings, _PAGE, report.page(_PAGE))
    return 0 if report.found.chosen else shell.EXIT_FAILED

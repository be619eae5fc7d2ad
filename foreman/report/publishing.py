"""Which files a run writes into the reports folder."""

from collections.abc import Sequence

from foreman.apis.model import APP
from foreman.cassettes.store import OF_TESTS
from foreman.project.project import Project
from foreman.report.contract_page import contract_page, contract_results
from foreman.report.dataset_page import dataset_page
from foreman.report.documents import run_json
from foreman.report.embedded_rows import EmbeddedRows
from foreman.report.folder import ReportFolder, contract_page_path, page_path
from foreman.report.index_page import Unjudged, index_page
from foreman.report.judges import judges_of
from foreman.report.links import with_command_links
from foreman.report.rows_csv import rows_csv
from foreman.report.scenario_page import scenario_page
from foreman.run.job_runs import JobRun
from foreman.run.results import Result
from foreman.run.selection import Selection


def write_pages(folder: ReportFolder, family: Sequence[JobRun], project: Project) -> None:
    """The pages of one scenario file."""
    for job_run in family:
        result, scenario = job_run.result, job_run.job.scenario
        page, judges = page_path(result.id, result.model), judges_of(scenario, project)
        if not scenario.dataset:
            folder.write(page, scenario_page(job_run, family, judges))
            continue
        rows = EmbeddedRows()
        if result.dataset:
            folder.write(page_path(result.id, result.model, ".csv"), rows.copying(rows_csv(scenario, result.dataset)))
        folder.write(page, dataset_page(job_run, family, judges, rows))


def write_index(
    folder: ReportFolder,
    results: Sequence[Result],
    selection: Selection,
    project: Project,
    failed_tests: Sequence[str] = (),
) -> None:
    """With the contracts' pages. Pages of other results are removed, or marked."""
    used = sorted({name for result in results for name in result.contracts})
    contracts = contract_results(
        project.contracts([]) if selection.is_whole else list(map(project.contract, used)), results
    )
    current = {"index.html", *(page_path(each.id, each.model) for each in results)}
    for each in contracts:
        current.add(name := contract_page_path(each.contract.name))
        folder.write(name, contract_page(each, project.settings.prompt_format, is_whole_run=selection.is_whole))
    folder.write("results.json", (piece.encode(errors="backslashreplace") for piece in run_json(results)))
    left_out = _recorded_blocks(project) - {each.id for each in results}
    index = index_page(
        results, contracts, selection, folder.settings.default_models, Unjudged(failed_tests, len(left_out))
    )
    folder.write("index.html", index if selection.is_whole else with_command_links(folder, index))
    current |= {page_path(each.id, each.model, ".csv") for each in results if each.dataset}
    if selection.is_whole:
        folder.remove_all_but(current | {page_path(each, APP.name) for each in left_out})
    if left_out or not selection.is_whole:
        folder.mark_all_but(current)


def _recorded_blocks(project: Project) -> set[str]:
    """The ids of the blocks in users' own tests, which only pytest can run."""
    cassettes = project.settings.cassettes
    return {path.relative_to(cassettes).with_suffix("").as_posix() for path in cassettes.glob(f"{OF_TESTS}/**/*.yaml")}

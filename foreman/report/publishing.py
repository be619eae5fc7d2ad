"""Which files a run writes into the reports folder."""

from collections.abc import Callable, Sequence
from functools import partial

from foreman.files.cache import Cache, digest_of
from foreman.judging.judgements import Judgement
from foreman.judging.results import Result
from foreman.report.documents import run_json
from foreman.report.folder import ReportFolder, page_path
from foreman.report.page_sources import sources_digest
from foreman.suite.selection import Selection


def write_pages(folder: ReportFolder, family: Sequence[Judgement], cache: Cache) -> bytes | None:
    """The pages of one scenario file. Gives the digest of their sources."""
    sources = sources_digest(family, cache)
    for judgement in family:
        result = judgement.result
        if dataset := judgement.job.scenario.dataset:
            from foreman.report.dataset_page import dataset_page
            from foreman.report.rows_csv import rows_csv

            folder.write(page_path(result.id, result.model), dataset_page(judgement, family))
            if result.dataset:
                folder.write(page_path(result.id, result.model, ".csv"), rows_csv(dataset, result.dataset.rows))
        else:
            draw = partial(_scenario_page, judgement, family)
            _write_unless_current(folder, page_path(result.id, result.model), draw, sources, cache)
    return sources


def write_index(
    folder: ReportFolder, results: Sequence[Result], selection: Selection, digests: Sequence[bytes | None], cache: Cache
) -> None:
    """`digests` has what `write_pages` gave for each file. Pages of other results are removed, or marked."""
    usual_models = folder.settings.default_models
    chosen = repr((str(selection), selection.is_whole, selection.models, usual_models)).encode()
    sources = None if None in digests else digest_of(b"".join([chosen, *filter(None, digests)]))

    def index() -> bytes:
        from foreman.report.index_page import index_page

        return index_page(results, selection, usual_models)

    document = (piece.encode(errors="backslashreplace") for piece in run_json(results))
    if sources:
        _write_unless_current(folder, "results.json", lambda: b"".join(document), sources, cache)
    else:
        folder.write("results.json", document)  # in pieces, since a dataset's may be very large
    _write_unless_current(folder, "index.html", index, sources, cache)
    current = {"index.html", *(page_path(each.id, each.model) for each in results)}
    current |= {page_path(each.id, each.model, ".csv") for each in results if each.dataset}
    (folder.remove_all_but if selection.is_whole else folder.mark_all_but)(current)


def _scenario_page(judgement: Judgement, family: Sequence[Judgement]) -> bytes:
    from foreman.report.scenario_page import scenario_page

    return scenario_page(judgement, family)


def _write_unless_current(
    folder: ReportFolder, name: str, draw: Callable[[], bytes], sources: bytes | None, cache: Cache
) -> None:
    """A page is current if exactly these bytes were once drawn from exactly these sources."""
    entry = f"/{name}"  # apart from the name of any file in the project
    if sources and (written := cache.get(entry, sources)) and written == digest_of(folder.read(name)):
        return
    content = draw()
    folder.write(name, content)
    if sources:
        cache.put(entry, sources, digest_of(content))

"""The dataset that `calibrate` or `compare` is asked about."""

import shlex
from collections.abc import Sequence

from foreman.files.errors import ForemanError
from foreman.project.project import Project
from foreman.run.results import Result
from foreman.run.selection import Job, Selection, select


def dataset_jobs(project: Project, pattern: str, models: Sequence[str]) -> list[Job]:
    """One for each of these models, in their order; or, given none, for each that it runs on."""
    jobs = select(project, Selection((pattern,), tuple(models)))
    originals = [job for job in jobs if job.scenario.variant is None] or jobs
    first, *others = dict.fromkeys(job.scenario for job in originals)
    if others:
        raise ForemanError(f"'{pattern}' matches several scenarios, such as {first.id} and {others[0].id}. Name one.")
    if first.dataset is None:
        raise ForemanError(f"{first.id} is a single case, and this takes many. Name a scenario that has a `dataset`.")
    by_model = {job.model.name: job for job in originals}
    for name in (name for name in models if name not in by_model):
        advice = "Add it to its `models`." if first.models else "No step of it takes a model that can be chosen."
        raise ForemanError(f"{first.id} does not run on '{name}'. {advice}")
    return [by_model[name] for name in models] or originals


def refuse_unless_judged(result: Result) -> None:
    """Leaving out the rows that have no answer would flatter the rest."""
    if result.status == "error":
        verb = "record" if result.reason in ("missing", "stale", "corrupt") else "run"
        command = shlex.join(["foreman", verb, *result.selector])
        raise ForemanError(f"{result.id} on {result.model} cannot be judged. {result.summary} Run: {command}")

from collections.abc import Iterator

import click

from foreman.apis.messages import Request
from foreman.cli import shell
from foreman.clients.client import NotRecordedError, Preview
from foreman.clients.replaying import ReplayingClient
from foreman.files.errors import ForemanError
from foreman.files.values import Json, pretty
from foreman.project.project import Project
from foreman.run.selection import Job, Selection, select
from foreman.run.steps import run_steps


@shell.command
@click.argument("scenario_id", metavar="ID", shell_complete=shell.complete_ids)
@click.option(
    "--model", metavar="NAME", shell_complete=shell.complete_models, help="Default: the scenario's first model."
)
@shell.json_option
def show(scenario_id: str, model: str | None, as_json: bool) -> None:
    """Print the first request that one scenario would send. Nothing is sent.

    \b
    Example:
      foreman show foreman/safety-flag
    """
    project = Project.find()
    jobs = select(project, Selection((scenario_id,), (model,) if model else ()))
    job = next((job for job in jobs if job.scenario.id == scenario_id), jobs[0])
    other = next((each for each in jobs if each.scenario.family != job.scenario.family), None)
    if other and job.scenario.id != scenario_id:
        raise ForemanError(
            f"'{scenario_id}' matches several scenarios, such as {job.scenario.id} and {other.scenario.id}. Name one."
        )
    request, digest, body = _first_request(project, job)
    attachments = [
        {"name": file.name, "media_type": file.media_type, "bytes": len(file.content)} for file in request.files
    ]
    if not as_json:
        shell.print_escaped(*_lines(request, attachments, job.models_called[0].provider, body))
        return
    *history, last = request.turns or [None]
    shell.print_json(
        {"format": 1, "id": job.scenario.id, "model": job.model.name, "fingerprint": digest}
        | {
            "instruction": request.instruction,
            "message": last.text if last else body,
            "response_schema": request.schema,
        }
        | {"attachments": attachments, "tools": dict(request.tools)}
        | {"history": [{"role": turn.role, "content": turn.text} for turn in history if turn]}
    )


def _first_request(project: Project, job: Job) -> Preview:
    case = job.scenario.case()
    try:
        list(run_steps(case, job.model, ReplayingClient([])))
    except NotRecordedError as error:
        recorded = project.store.open_if_sound(job.cassette_path(project.store)).take(case.id, 0)
        return error.question.preview(recorded[0] if recorded else None)
    raise ForemanError(f"{job.scenario.id} gives its own answer, so nothing would be sent.")


def _lines(request: Request, attachments: list[Json], provider: str, body: str | None) -> Iterator[str]:
    if body is not None:
        yield from ("── The function's first request, which is to no model that Foreman knows ──", body)
        return
    yield from ("── System instruction ──", request.instruction, "")
    for number, turn in enumerate(request.turns, 1):
        yield from (
            "── Message ──" if number == len(request.turns) else f"── Earlier, from the {turn.role} ──",
            turn.text,
            "",
        )
    if attachments:
        yield from (
            "── Attachments ──",
            *("{name} ({media_type}, {bytes:,} bytes)".format(**each) for each in attachments),
            "",
        )
    if request.tools:
        yield from ("── Tools ──", pretty(dict(request.tools)), "")
    if request.schema is not None:
        yield from (f"── Response schema, for {provider} ──", pretty(request.schema))

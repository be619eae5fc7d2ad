from collections.abc import Iterator
from typing import NamedTuple

import click

from foreman.apis.messages import Request
from foreman.cassettes.fingerprints import fingerprint
from foreman.cli import shell
from foreman.clients.replaying import NotRecordedError, ReplayingClient
from foreman.files.errors import ForemanError
from foreman.files.values import Json, pretty
from foreman.project.project import Project
from foreman.run.selection import Job, Selection, select
from foreman.run.steps import run_steps
from foreman.targets.python.running import first_request


class _Shown(NamedTuple):
    request: Request
    fingerprint: str | None
    body: str | None = None  # of a function's request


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
        shell.print_escaped(*_lines(request, attachments, job.model.provider, body))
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


def _first_request(project: Project, job: Job) -> _Shown:
    scenario, model = job
    steps = (scenario.step_for(scenario.dataset.rows[0]),) if scenario.dataset else scenario.steps
    client = ReplayingClient(())
    try:
        list(run_steps(steps, model, client, scenario.history))
    except NotRecordedError as error:
        if error.request:
            return _Shown(error.request, fingerprint(error.model, error.request))
        assert error.function is not None
        function, record = error.function
    else:
        raise ForemanError(f"{scenario.id} gives its own answer, so nothing would be sent.")
    recorded = project.store.read_if_sound(project.store.path(scenario.id, model.name))
    report = first_request(function, model, record, recorded[0][0] if recorded and recorded[0] else None)
    if report.unrecorded is None:
        raise ForemanError(str(report.returned.fault or f"{function.reference} makes no request for this record."))
    made = report.unrecorded
    return _Shown(
        made.request or Request(()), None, None if made.request else f"{made.method} {made.url}\n{made.request_text}"
    )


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

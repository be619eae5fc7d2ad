import click

from foreman.cli import shell
from foreman.files.errors import ForemanError
from foreman.files.values import pretty
from foreman.recording.request import request_for
from foreman.suite.project import Project
from foreman.suite.selection import Selection, select


@shell.command
@click.argument("scenario_id", metavar="ID", shell_complete=shell.complete_ids)
@click.option(
    "--model", metavar="NAME", shell_complete=shell.complete_models, help="Default: the scenario's first model."
)
@shell.json_option
def show(scenario_id: str, model: str | None, as_json: bool) -> None:
    """Print what would be sent for one scenario.

    \b
    Example:
      foreman show foreman/safety-flag
    """
    jobs = select(Project.find(), Selection((scenario_id,), (model,) if model else ()))
    job = next((job for job in jobs if job.scenario.id == scenario_id), jobs[0])
    other = next((each for each in jobs if each.scenario.family != job.scenario.family), None)
    if other and job.scenario.id != scenario_id:
        raise ForemanError(
            f"'{scenario_id}' matches several scenarios, such as {job.scenario.id} and {other.scenario.id}. Name one."
        )
    _, prompt, fingerprint = request_for(job)
    attachments = [
        {"name": item.name, "media_type": item.media_type, "bytes": len(item.content)} for item in prompt.attachments
    ]
    if as_json:
        names = {"format": 1, "id": job.scenario.id, "model": job.model.name, "fingerprint": fingerprint}
        sent = {"instruction": prompt.instruction, "message": prompt.message, "response_schema": prompt.schema}
        shell.print_json(names | sent | {"attachments": attachments})
        return
    shell.print_escaped("── System instruction ──", prompt.instruction, "", "── Message ──", prompt.message, "")
    if attachments:
        shell.print_escaped(
            "── Attachments ──", *("{name} ({media_type}, {bytes:,} bytes)".format(**item) for item in attachments), ""
        )
    shell.print_escaped(f"── Response schema, for {job.model.provider} ──", pretty(prompt.schema))

import click

from foreman.checks.parsing import checks_form
from foreman.cli import shell
from foreman.contract.loading import contract_form
from foreman.files.values import Json
from foreman.flows.session import ADVANCE_FORM
from foreman.flows.worlds import WORLD_FORM
from foreman.suite.scenario_form import scenario_form


def editor_schema(kind: str) -> Json:
    forms = {"contract": contract_form(), "scenario": scenario_form(checks_form(), ADVANCE_FORM), "world": WORLD_FORM}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"Foreman {kind}"} | forms[kind]


@shell.command
@click.argument("kind", type=click.Choice(["contract", "scenario", "world"]))
def schema(kind: str) -> None:
    """Print the JSON Schema of a kind of file, for your editor.

    \b
    Example:
      foreman schema scenario > .foreman/scenario.schema.json
    """
    shell.print_json(editor_schema(kind))

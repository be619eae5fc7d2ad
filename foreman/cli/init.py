import os
import re
from pathlib import Path

import click

from foreman.cli import shell, starters
from foreman.cli.schema import editor_schema
from foreman.files.document import SUFFIXES
from foreman.files.errors import ForemanError
from foreman.files.folders import fold
from foreman.files.roots import settings_files
from foreman.files.values import pretty
from foreman.files.writes import append_line, write_atomic
from foreman.project.settings import FOLDERS, find_settings

_ATTACHMENT_SUFFIXES = ("pdf", "png", "jpg", "jpeg", "gif", "webp")


@shell.command
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--from", "source", metavar="SOURCE", help="A JSON Schema file, or a pydantic model as package.module:Class."
)
@click.option("--call", "function", metavar="MODULE:FUNCTION", help="A function of yours that calls a model.")
@click.option("--command", metavar="COMMAND", help="A program in any language that calls a model.")
@click.option("--tutorial", is_flag=True, help="The tutorial's project, which comes with recordings and needs no key.")
def init(folder: Path, source: str | None, function: str | None, command: str | None, tutorial: bool) -> None:
    """Start a project, with a contract and a scenario to edit. Nothing is overwritten.

    \b
    Example:
      foreman init --tutorial my-first
      foreman init --from schema.json
      foreman init --from shop.models:Refund
      foreman init --call shop.triage:triage
      foreman init --command "node triage.mjs"
    """
    root = Path(os.path.realpath(folder))
    if sum(each is not None for each in (source, function, command)) + tutorial > 1:
        raise ForemanError("Choose one of --from, --call, --command and --tutorial.")
    if tutorial:
        _copy_the_tutorial(root, folder)
        return
    if command is not None:
        starter = starters.from_command(command, root)
    elif function:
        starter = starters.from_function(function, root)
    else:
        starter = _starter(source, root) if source else starters.example()
    settings = find_settings(root) if settings_files(str(root)) else None
    folders = {key: getattr(settings, key) if settings else root / key for key in FOLDERS}
    contract = folders["contracts"] / f"{starter.name}.yaml"
    scenario = folders["scenarios"] / starter.name / "first.yaml"
    schemas = {kind: root / ".foreman" / f"{kind}.schema.json" for kind in ("contract", "scenario")}
    files = {
        **(
            {}
            if settings
            else {
                root / "foreman.toml": starters.template(
                    "settings.toml" if starter.needs_model else "call-settings.toml"
                )
            }
        ),
        contract: _link(contract, schemas["contract"]) + starter.contract,
        scenario: _link(scenario, schemas["scenario"]) + starter.scenario,
        folders["reports"] / ".gitignore": "*\n!.gitignore\n",
        **{path: pretty(editor_schema(kind)) + "\n" for kind, path in schemas.items()},
    }
    if _existing(contract) and not _existing(scenario) and not (source or function or command):
        raise ForemanError(f"{os.path.relpath(contract)} is already there. Start from your own schema, with --from.")
    for path, text in files.items():
        if existing := _existing(path):
            shell.print_escaped(f"kept     {os.path.relpath(existing)}")
        else:
            write_atomic(path, text.encode())
            shell.print_escaped(f"created  {os.path.relpath(path)}")
    _add_git_attributes(root, folders["cassettes"])
    settings_file = settings.file if settings else "foreman.toml"
    choose = f"choose a model in {settings_file} and " if starter.needs_model else ""
    shell.print_escaped(
        "",
        *filter(None, [starter.advice]),
        f"Next, {choose}edit {os.path.relpath(scenario)}. Then:",
        *([f"  cd {folder}"] if root != Path.cwd() else []),
        "  foreman record    asks the model and stores its answer",
        "  foreman run       replays it offline and writes the pages",
    )


def _copy_the_tutorial(root: Path, folder: Path) -> None:
    files = {root / name: text for name, text in starters.tutorial().items()}
    if taken := [*settings_files(str(root)), *(str(path) for path in files if _existing(path))]:
        advice = "Name a new folder, as in: foreman init --tutorial my-first"
        raise ForemanError(f"{os.path.relpath(taken[0])} is already there. {advice}")
    for path, text in files.items():
        write_atomic(path, text.encode())
        shell.print_escaped(f"created  {os.path.relpath(path)}")
    shell.print_escaped("", "Next:", *([f"  cd {folder}"] if root != Path.cwd() else []), "  foreman run")


def _add_git_attributes(root: Path, cassettes: Path) -> None:
    """So that rows from two branches merge, and no change of line ends stales an attachment."""
    path, folder = (
        root / ".gitattributes",
        Path(os.path.relpath(cassettes, root)).as_posix().replace(" ", "[[:space:]]"),
    )
    wanted = [f"{folder}/**/*.jsonl merge=union", *(f"*.{suffix} binary" for suffix in _ATTACHMENT_SUFFIXES)]
    old = path.read_bytes() if path.exists() else b""
    if lacking := [line for line in map(str.encode, wanted) if line not in old.splitlines()]:
        opening = b"\n" if old and not old.endswith(b"\n") else b""
        append_line(str(path), opening + b"".join(line + b"\n" for line in lacking))
        shell.print_escaped(f"{'extended' if old else 'created '} {os.path.relpath(path)}")


def _starter(source: str, root: Path) -> starters.Starter:
    if not os.path.exists(source) and re.fullmatch(r"[\w.]+:[\w.]+", source):
        return starters.from_model(source, root)
    return starters.from_schema(Path(source))


def _link(path: Path, schema: Path) -> str:
    return f"# yaml-language-server: $schema={Path(os.path.relpath(schema, path.parent)).as_posix()}\n"


def _existing(path: Path) -> Path | None:
    """The file itself, or one that would have the same id."""
    if os.path.lexists(path):
        return path
    twins = path.parent.iterdir() if path.suffix == ".yaml" and path.parent.is_dir() else ()
    return next(
        (twin for twin in twins if fold(twin.stem) == fold(path.stem) and twin.suffix.lower() in SUFFIXES), None
    )

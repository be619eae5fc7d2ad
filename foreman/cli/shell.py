"""What every command shares: options, printing, and turning errors into messages and exit codes."""

import contextlib
import errno
import functools
import json
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TextIO

import click

from foreman.files.errors import ForemanError, InvalidFileError, Problem
from foreman.files.values import Json, count, printable

if TYPE_CHECKING:
    from foreman.project.settings import Settings

EXIT_FAILED, EXIT_INVALID, EXIT_INTERRUPTED = 1, 2, 130


def command(function: Callable[..., int | None], cls: type[click.Command] = click.Command) -> click.Command:
    """A command that returns its exit code and never shows a traceback."""

    @functools.wraps(function)
    def guarded(**arguments: Any) -> None:
        as_json = arguments.get("as_json", False)
        click.get_current_context().meta["stdout"] = sys.stdout
        try:
            # Under --json, nothing else may reach standard output, not even a print in a user's pydantic model.
            with contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout):
                code = function(**arguments) or 0
        except KeyboardInterrupt:
            warn("Interrupted.")
            code = EXIT_INTERRUPTED
        except Exception as error:
            if isinstance(error, BrokenPipeError | click.ClickException) or os.environ.get("FOREMAN_TRACEBACK"):
                raise
            code = _complain(error, as_json)
        finally:
            if workers := sys.modules.get("foreman.processes.workers"):
                workers.stop_workers()
        sys.exit(code)

    return click.command(cls=cls)(guarded)


def _complain(error: Exception, as_json: bool) -> int:
    problems = error.problems if isinstance(error, InvalidFileError) else ()
    if isinstance(error, ForemanError):
        message = str(error)
    elif isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
        message = "Foreman ran out of memory. Allow it more, or run less at once: --jobs 1, --shard, or `take`."
    elif isinstance(error, OSError):
        message = f"Cannot use {error.filename or 'a file'}: {error.strerror}."
    else:
        message = f"Foreman has a bug: {error!r}. Please report it, with what FOREMAN_TRACEBACK=1 prints."
    if problems:
        print_raw(
            [
                *(printable(str(problem)).replace("\n", "\\n") for problem in problems),
                "",
                count(len(problems), "problem"),
            ],
            err=True,
        )
    else:
        warn(message)
    if as_json:
        print_json({"format": 1, "ok": False, "error": message, "problems": [vars(problem) for problem in problems]})
    return EXIT_INVALID


def print_raw(lines: Iterable[str], *, err: bool = False) -> None:
    """Print lines that are already safe for a terminal."""
    stream = sys.stderr if err else sys.stdout
    coloured = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    click.echo("\n".join(lines), file=stream, color=coloured)


def print_escaped(*lines: str) -> None:
    print_raw(map(printable, lines))


def warn(*lines: str) -> None:
    print_raw(map(printable, lines), err=True)


def print_warnings(warnings: Sequence[Problem], most: int | None = None) -> None:
    for warning in warnings[:most]:
        warn(f"warning: {warning}".replace("\n", "\\n"))
    if most is not None and len(warnings) > most:
        warn(f"… and {count(len(warnings) - most, 'more warning')}, which `foreman check` lists.")


def print_json(document: Json) -> None:
    print_document([json.dumps(document, indent=2, ensure_ascii=False), "\n"])


def print_document(pieces: Iterable[str]) -> None:
    """JSON text, with the control characters that JSON leaves alone escaped too."""
    stream: TextIO = click.get_current_context().meta["stdout"]
    stream.writelines(printable(piece, lambda character: f"\\u{ord(character):04x}") for piece in pieces)
    stream.flush()


def _completer(names: Callable[[Any], Iterable[str]]) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    def complete(_context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
        from foreman.project.project import Project

        try:
            return [name for name in names(Project.find()) if name.startswith(start)]
        except (ForemanError, OSError):
            return []

    return complete


complete_ids = _completer(lambda project: (entry.id for entry in project.scenario_files))
complete_models = _completer(lambda project: project.settings.models)
complete_contracts = _completer(lambda project: (entry.id for entry in project.contract_files.values()))

patterns_argument = click.argument("patterns", nargs=-1, metavar="[PATTERN]...", shell_complete=complete_ids)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document, and nothing else.")
no_report_option = click.option("--no-report", is_flag=True, help="Write no page.")
tag_option = click.option(
    "--tag", "tags", multiple=True, metavar="TAG", help="Only scenarios with this tag; repeatable."
)


def model_option(purpose: str = "Use this model in place of default_models; repeatable.") -> Callable[[Any], Any]:
    return click.option(
        "--model", "models", multiple=True, metavar="NAME", shell_complete=complete_models, help=purpose
    )


def write_page(settings: "Settings", name: str, content: bytes) -> None:
    """The work that the page shows has been done, so its exit status stands even if the page cannot be written."""
    from foreman.report.folder import ReportFolder
    from foreman.report.links import write_command_page

    try:
        write_command_page(ReportFolder(settings), name, content)
    except ForemanError as error:
        warn(f"The page was not written. {error}")
    else:
        warn(f"Page: {os.path.relpath(settings.reports / name)}")

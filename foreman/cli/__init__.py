"""The command line: a thin shell on the engine, with a file for each command."""

import atexit
import gc
import io
import sys
from importlib import import_module

import click

from foreman import __version__
from foreman.files.errors import suggest

GROUPS = {
    "Start a project": ("init", "check", "show"),
    "Record and replay": ("record", "run", "prune"),
    "Review a change": ("diff", "drift"),
    "Test the tests": ("audit", "probe"),
    "Decide what to ship": ("calibrate", "compare", "gate", "pin"),
    "Tools": ("schema", "world", "completion"),
}
_COMMANDS = [name for names in GROUPS.values() for name in names]


class _Commands(click.Group):
    """Imports a command only when it is run, so that each pays for its own libraries alone."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args and not ctx.resilient_parsing:  # click 8.1 would exit 0, which a CI job takes for a pass
            click.echo(ctx.get_help(), err=True)
            ctx.exit(2)
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _COMMANDS))
        for task, names in GROUPS.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            with formatter.section(task):
                formatter.write_dl(
                    [(name.ljust(width), each.get_short_help_str(95)) for name, each in commands.items() if each]
                )

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _COMMANDS:
            command: click.Command = getattr(import_module(f"foreman.cli.{cmd_name}"), cmd_name)
            return command
        if not ctx.resilient_parsing:
            ctx.fail(f"No such command '{cmd_name}'. {suggest(cmd_name, _COMMANDS)}")
        return None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, message="foreman %(version)s")
def foreman() -> None:
    """Test the decisions that a language model returns as structured output.

    \b
    Example:
      foreman init --tutorial           try it, with no key
      foreman init --from schema.json   start from a schema of yours
      foreman record                    ask the model, once
      foreman run                       replay offline, and write reports/index.html
    """


def main() -> None:
    gc.set_threshold(100_000)  # a large suite is many small objects that all stay alive
    atexit.register(gc.freeze)  # and that need not be traced once more on the way out
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    foreman(prog_name="foreman")

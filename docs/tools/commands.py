"""Writes `docs/commands.md` from the commands' own help. A test fails if the two differ."""

from pathlib import Path

import click

from foreman.cli import GROUPS, foreman

PAGE = Path(__file__).parents[1] / "commands.md"
OPENING = """\
<!-- `make docs` writes this page from each command's help. -->

# Commands

`foreman` and `python -m foreman` are the same. [The reference](reference.md#commands) explains patterns and exit
statuses.
"""


def described(parent, name):
    """A command's help, or that of each command in a group."""
    context = click.Context(parent.command.get_command(parent, name), parent, name, terminal_width=100)
    if isinstance(context.command, click.Group):
        return "".join(described(context, each) for each in context.command.commands)
    return f"\n### {context.command_path}\n\n```text\n{context.get_help()}\n```\n"


def page():
    top = click.Context(foreman, info_name="foreman", **foreman.context_settings)
    parts = (f"\n## {task}\n" + "".join(described(top, name) for name in names) for task, names in GROUPS.items())
    return OPENING + "".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")

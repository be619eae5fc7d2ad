import click
from click.shell_completion import get_completion_class

from foreman.cli import shell


@shell.command
@click.argument("name", metavar="SHELL", type=click.Choice(["bash", "zsh", "fish"]))
def completion(name: str) -> None:
    """Print the script that completes commands, ids and models in a shell.

    \b
    Example:
      eval "$(foreman completion bash)"
    """
    completer = get_completion_class(name)
    assert completer is not None
    click.echo(completer(click.get_current_context().find_root().command, {}, "foreman", "_FOREMAN_COMPLETE").source())

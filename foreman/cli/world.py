import click

from foreman import __version__
from foreman.cli import shell
from foreman.files.document import load
from foreman.files.errors import ForemanError
from foreman.files.roots import find_root
from foreman.files.values import Json
from foreman.flows.tools import ToolDispatcher
from foreman.flows.world import World
from foreman.flows.worlds import DEFAULT_WORLD, find_world
from foreman.project.settings import find_settings

_world_option = click.option(
    "--world", "name", default=DEFAULT_WORLD, show_default=True, metavar="NAME", help="A file in contracts/worlds/."
)


@click.group()
def world() -> None:
    """Run flows in a simulated world.

    \b
    Example:
      foreman world play calls.json
    """


@shell.command
@click.argument("file", type=click.Path())
@_world_option
def play(file: str, name: str) -> None:
    """Make a JSON list of {"tool", "arguments"} calls in a fresh world, and print the replies.

    \b
    Example:
      foreman world play calls.json --world workshop
    """
    document = load(file, file)
    if not isinstance(document.data, list):
        raise document.root.error('must hold a list of calls: [{"tool": "world_status", "arguments": {}}].')
    dispatcher = ToolDispatcher(_world(name))
    shell.print_json([_reply(dispatcher, call) for call in document.data])


def _reply(dispatcher: ToolDispatcher, call: Json) -> Json:
    if not isinstance(call, dict) or "tool" not in call or call.keys() - {"tool", "arguments"}:
        return {"error": {"kind": "invalid_request", "message": 'A call is an object with "tool" and "arguments".'}}
    return dispatcher.call(call["tool"], call.get("arguments"))


@shell.command
@_world_option
def serve(name: str) -> None:
    """Offer a fresh world to an MCP client, on standard input and output.

    \b
    Example:
      foreman world serve --world workshop
    """
    try:
        from foreman.flows.server import serve as serve_world
    except ImportError:
        raise ForemanError(
            "Serving needs the MCP SDK. Install the extra: pip install 'foreman-contracts[mcp]'"
        ) from None
    serve_world(_world(name), __version__)


def _world(name: str) -> World:
    return find_world(name, find_settings().contracts / "worlds" if find_root(".") else None)


world.add_command(play)
world.add_command(serve)

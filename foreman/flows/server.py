"""A world's calls over MCP, on standard input and output."""

from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from foreman.files.values import compact
from foreman.flows.tools import TOOLS, ToolDispatcher
from foreman.flows.world import World


def serve(world: World, version: str) -> None:
    dispatcher = ToolDispatcher(world)

    async def list_tools(_context: Any, _params: Any) -> types.ListToolsResult:
        tools = [
            types.Tool(name=name, description=tool.description, input_schema=tool.form.schema)
            for name, tool in TOOLS.items()
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(_context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            reply = dispatcher.call(params.name, params.arguments)
        except Exception as error:  # one call's fault must not end the client's session
            reply = {"error": {"kind": "internal", "message": repr(error)}}
        text = types.TextContent(type="text", text=compact(reply))
        return types.CallToolResult(content=[text], structured_content=reply, is_error="error" in reply)

    instructions = f"A simulated world, {world.name}. Call pilotage_manifest, then read the guide `language`."
    server = Server(
        "foreman-world",
        version=version,
        instructions=instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)

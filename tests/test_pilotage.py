"""The world's replies, as Pilotage 1.1 has them."""

import asyncio
import json
import subprocess
import sys

import pytest
from mcp import ClientSession, MCPError, StdioServerParameters, stdio_client

SERVE = [sys.executable, "-m", "foreman", "world", "serve"]
SET = {"id": "s", "do": "set", "value": 1}


def loop(steps, name="each"):
    return {"id": name, "do": "for_each", "in": {"devices": "lighting"}, "steps": steps}


@pytest.fixture
def play(empty):
    def replies_to(*calls):
        empty.write("calls.json", [{"tool": tool, "arguments": arguments} for tool, arguments in calls])
        return empty("world", "play", "calls.json").json

    return replies_to


def run(*steps):
    return "run_flow", {"mode": "immediate", "flow": {"steps": list(steps)}}


def test_the_manifest_names_tools_and_one_guide_has_the_closed_sets(play):
    manifest, index = play(("pilotage_manifest", {}), ("pilotage_get_guide", {}))
    (language,) = manifest["languages"]
    assert (language["guides"], language["catalog"]) == ("pilotage_get_guide", "pilotage_catalog")
    assert [guide["level"] for guide in index["guides"] if "closed-sets" in guide["topics"]] == ["reference"]


def test_request_errors(play):
    missing, large, first, second = play(
        ("pilotage_catalog", {"verb": "get", "id": "nothing"}),
        ("validate_flow", {"flow": {"steps": [SET | {"value": "x" * 70_000}]}}),
        ("trace_run", {"run_id": "a"}),
        ("trace_run", {"run_id": "b"}),
    )
    assert (missing.keys(), large["error"]["kind"]) == ({"error", "catalog_version"}, "bounds_exceeded")
    assert (first, first["error"]["kind"]) == (second, "not_found")


def test_a_context_is_a_diagnostic_with_no_null_hint(play):
    tool, arguments = run(SET)
    validated, refused = play(
        ("validate_flow", {"flow": arguments["flow"], "context": {}}), (tool, arguments | {"context": {}})
    )
    assert (validated["valid"], [each["code"] for each in validated["diagnostics"]]) == (False, ["context_binding"])
    assert "hint" not in validated["diagnostics"][0]
    assert (type(refused["outcome"]["error"]), refused["outcome"]["error_detail"]["code"]) == (str, "validation_error")


def test_a_loop_has_decisions(play):
    (reply,) = play(run(loop([SET])))
    first = reply["trace"]["steps"][0]
    assert [each["took"] for each in first["decisions"]] == ["iterate"] * first["output"]["iterations"] + ["exit"]


def test_a_run_has_a_budget_of_values(play):
    step = SET | {"value": "x" * 60_000}
    for level in range(5):
        step = loop([step], f"loop{level}")
    (reply,) = play(run(step))
    assert (reply["outcome"]["error_detail"]["code"], len(json.dumps(reply)) < 2**21) == ("constraint", True)


def test_a_real_mcp_client_is_served():
    async def visit():
        async with (
            stdio_client(StdioServerParameters(command=SERVE[0], args=SERVE[1:])) as streams,
            ClientSession(*streams) as session,
        ):
            assert "Pilotage" in (await session.initialize()).instructions
            tools = {tool.name: tool for tool in (await session.list_tools()).tools}
            assert all(tool.output_schema and tool.annotations for tool in tools.values())
            assert all(
                "buildingflow/1" in tools[name].description for name in ("validate_flow", "run_flow", "trace_run")
            )
            tool, arguments = run(loop([SET]))
            assert (await session.call_tool(tool, arguments | {"later": 1})).structured_content["outcome"]["ok"]
            assert (await session.call_tool(tool, arguments | {"program_ref": "x"})).is_error
            assert (await session.call_tool("pilotage_get_guide", {"id": "language", "topic": "steps"})).is_error
            with pytest.raises(MCPError) as raised:
                await session.call_tool("nothing", {})
            return raised.value.code

    assert asyncio.run(visit()) == -32602


def test_a_line_that_is_not_json_gets_a_parse_error():
    done = subprocess.run(SERVE, input="{not json\n", capture_output=True, text=True, timeout=120)
    assert json.loads(done.stdout)["error"]["code"] == -32700

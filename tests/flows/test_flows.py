"""The flow language and the world, through the calls that a client makes."""

import asyncio
import json
import re
import sys

import pytest
from mcp import Client, StdioServerParameters

from foreman.flows.tools import TOOLS, ToolDispatcher
from foreman.flows.worlds import find_world
from tests.helpers.flows import ALARM, DOCK, LOBBY, ODD, TELL, branch, call, damaged_flows, each, flow, put

OK = {"ok": True, "status": "success", "error": None}


def fresh():
    return ToolDispatcher(find_world("harborview", None))


@pytest.fixture
def dispatcher():
    return fresh()


def run(dispatcher, program, mode="immediate", **more):
    return dispatcher.call("run_flow", {"flow": program, "mode": mode, **more})


def states(dispatcher):
    return {device["id"]: device["state"] for device in dispatcher.call("world_status", {})["devices"]}


def nested(depth):
    return flow(LOBBY) if depth == 1 else flow(branch(f"b{depth}", True, nested(depth - 1)["steps"]))


def test_an_alarm_is_test_run_deployed_fired_and_traced(empty):
    deploy = {"flow": ALARM, "mode": "deploy"}
    calls = [
        ("world_status", {}),
        ("run_flow", deploy | {"test_run": True}),
        ("world_status", {}),
        ("run_flow", deploy | {"expected_catalog_version": "cv_0000000000000000"}),
        ("run_flow", deploy),
        ("world_advance", {"to_time": "21:30", "fire_event": DOCK["event"]}),
        ("trace_run", {"run_id": "run_0004"}),
    ]
    empty.write("calls.json", [{"tool": tool, "arguments": arguments} for tool, arguments in calls])
    before, tried, after, drifted, deployed, advanced, traced = empty("world", "play", "calls.json").json

    def decided(took, truth):
        because = f'{{"gt":["$.world.time","21:00"]}} → {truth}'
        return {"id": "late", "outcome": OK, "decisions": [{"at": "late", "took": took, "because": because}]}

    assert before == after
    assert (before["time"], before["occupancy"], len(before["devices"])) == ("14:03", 23, 11)
    assert tried == {
        "run_id": "run_0001",
        "outcome": OK,
        "trace": {"run_id": "run_0001", "level": "full", "steps": [decided("else", "false")]},
    }
    assert drifted["outcome"]["status"] == "catalog_drift"
    assert deployed == {
        "run_id": "run_0003",
        "outcome": OK,
        "output": {"ref": "auto_001", "trigger": DOCK},
        "trace": {"run_id": "run_0003", "level": "full", "steps": []},
    }
    assert advanced == {"time": "21:30", "fired": [{"ref": "auto_001", "run_id": "run_0004", "outcome": OK}]}
    message = {"message": "The dock is open."}
    told = {
        "id": "tell",
        "calls": "notify.facilities",
        "input": {"action": "send"} | message,
        "output": {"delivered": True} | message,
    }
    assert traced["trace"]["steps"] == [decided("then", "true"), told | {"outcome": OK}]


@pytest.mark.parametrize(
    ("program", "code", "path", "hint"),
    [
        ({"stpes": [], "steps": [LOBBY]}, "invalid_document", "/stpes", "steps"),
        (flow(LOBBY, branch("b", True, [LOBBY])), "duplicate_id", "/steps/1/then/0/id", "on_2"),
        (flow(put("a/b", 1)), "reserved_character", "/steps/0/id", "a_b"),
        (flow({"id": "a", "do": "foreach"}), "unknown_step_kind", "/steps/0/do", "for_each"),
        (flow(call("a", "light.loby", "turn_on")), "unknown_device", "/steps/0/device", "light.lobby"),
        (flow(call("a", "light.lobby", "turnon")), "unknown_action", "/steps/0/action", "turn_on"),
        (
            flow(each("e", "access", call("a", "$.item", "unlok"))),
            "unknown_action",
            "/steps/0/steps/0/action",
            "unlock",
        ),
        (flow(LOBBY | {"with": {"a/b": 1}}), "unknown_argument", "/steps/0/with/a~1b", None),
        (flow(call("a", "notify.facilities", "send")), "missing_required_argument", "/steps/0", "message"),
        (flow(LOBBY, put("a", "$.steps.om.output")), "unknown_reference", "/steps/1/value", "on"),
        (flow(LOBBY, put("a", "$.steps.on.output.brigthness")), "unknown_reference", "/steps/1/value", "brightness"),
        (flow(put("a", "$.steps.a.output")), "unknown_reference", "/steps/0/value", None),
        (flow(each("e", "lightning", LOBBY)), "unknown_reference", "/steps/0/in/devices", "lighting"),
        (flow(branch("b", {"gte": [1, 2]}, [])), "expression_error", "/steps/0/when/gte", "gt"),
        (flow(branch("b", {"eq": [1]}, [])), "expression_error", "/steps/0/when/eq", None),
        (flow(branch("b", {"gt": ["$.world.time", 21]}, [])), "type_error", "/steps/0/when/gt", None),
        (flow(call("a", "hvac.zone1", "set_target", celsius="warm")), "type_error", "/steps/0/with/celsius", None),
        (flow(LOBBY, trigger={"schedule": "24:00"}), "bad_trigger", "/trigger/schedule", "HH:MM"),
        (flow(LOBBY, trigger={"event": "sensor.door_dock.open"}), "bad_trigger", "/trigger/event", DOCK["event"]),
        (flow(call("a", "light.lobby", "set_brightness", percent=101)), "constraint", "/steps/0/with/percent", None),
        (flow(*(put(f"s{n}", n) for n in range(101))), "constraint", "/steps/100", None),
        (nested(7), "constraint", "/steps/0" + "/then/0" * 5 + "/then", None),
        (flow(put("a", "$.item")), "context_binding", "/steps/0/value", None),
    ],
)
def test_each_diagnostic_has_its_pointer_and_hint_and_nothing_runs(dispatcher, program, code, path, hint):
    reply = dispatcher.call("validate_flow", {"flow": program})
    (diagnostic,) = reply["diagnostics"]
    assert (reply["valid"], "plan" in reply) == (False, False)
    assert (diagnostic["code"], diagnostic["path"], diagnostic.get("hint")) == (code, path, hint)
    assert run(dispatcher, program, "deploy" if "trigger" in program else "immediate")["diagnostics"] == [diagnostic]
    assert states(dispatcher) == states(fresh())


def test_a_flow_at_the_limits_is_valid(dispatcher):
    for program in (nested(6), flow(*(put(f"s{n}", n) for n in range(100)))):
        assert run(dispatcher, program)["outcome"] == OK


def test_the_trigger_must_suit_the_mode(dispatcher):
    for reply in (run(dispatcher, ALARM), run(dispatcher, flow(LOBBY), "deploy")):
        assert (reply["outcome"]["status"], reply["diagnostics"][0]["code"]) == ("validation_error", "bad_trigger")


def test_the_plan_never_understates_the_risk(dispatcher):
    program = flow(branch("b", True, [TELL], [each("e", "access", call("open", "$.item", "unlock"))]))
    plan = dispatcher.call("validate_flow", {"flow": program})["plan"]
    assert [(step["id"], step["risk"]) for step in plan["steps"]] == [
        ("b", "safe"),
        ("tell", "external_side_effect"),
        ("e", "safe"),
        ("open", "destructive"),
    ]
    assert (plan["steps"][3]["arm"], plan["steps"][3]["loop"]) == ({"branch": "b", "label": "else"}, "e")
    assert (plan["max_risk"], plan["max_risk_hints"]) == (
        "destructive",
        {"readOnly": False, "destructive": True, "openWorld": True},
    )


def test_inputs_loops_paths_and_outputs(dispatcher):
    program = flow(
        each("all", "floor2", call("dim", "$.item", "set_brightness", percent="$.input.level")),
        call("people", "sensor.occupancy", "read"),
        branch(
            "b",
            {"and": [{"not": {"eq": ["$.steps.people.output.count", 0]}}, "$.steps.dim.output.on"]},
            [put("a.b", [1, 2])],
        ),
        input={"fields": [{"name": "level", "type": "number", "required": True}]},
        output={
            "n": "$.steps.all.output.iterations",
            "took": "$.steps.b.output.took",
            "second": "$.steps.a.b.output.1",
        },
    )
    for wrong in ({}, {"level": "40"}, {"level": 40, "extra": 1}):
        assert [each["code"] for each in run(dispatcher, program, input=wrong)["diagnostics"]] == ["input_binding"]
    reply = run(dispatcher, program, input={"level": 40})
    assert reply["output"] == {"n": 2, "took": "then", "second": 2}
    assert [step["id"] for step in reply["trace"]["steps"]] == ["all", "dim#1", "dim#2", "people", "b", "a.b"]
    assert states(dispatcher)["light.floor2_west"] == {"on": True, "brightness": 40}


def test_a_step_that_fails_gives_partial_and_ends_the_trace(dispatcher):
    reply = run(
        dispatcher, flow(LOBBY, branch("b", False, [put("never", 1)]), put("bad", "$.steps.never.output"), TELL)
    )
    assert (reply["outcome"]["status"], reply["outcome"]["error_detail"]["step"]) == ("partial", "bad")
    assert [(step["id"], step["outcome"]["ok"]) for step in reply["trace"]["steps"]] == [
        ("on", True),
        ("b", True),
        ("bad", False),
    ]
    assert (states(dispatcher)["light.lobby"]["on"], states(dispatcher)["notify.facilities"]["sent_today"]) == (True, 0)


def test_a_run_is_bounded_in_steps_and_in_memory(dispatcher):
    loops = [put(f"s{n}", n) for n in range(3)]
    for depth in range(5):
        loops = [each(f"e{depth}", "lighting", *loops)]
    doubling = [put("v0", "x"), *(put(f"v{n}", [f"$.steps.v{n - 1}.output"] * 2) for n in range(1, 90))]
    for steps in (loops, doubling):
        assert run(dispatcher, flow(*steps))["outcome"]["error_detail"]["code"] == "constraint"


def test_trace_levels(dispatcher):
    program = flow(LOBBY, call("tell", "notify.facilities", "send", message="x" * 80))
    assert "trace" not in run(dispatcher, program, trace_level="none")
    short, long = dispatcher.call("trace_run", {"run_id": "run_0001", "trace_level": "summary"})["trace"]["steps"]
    assert (short["output"], long["output"], "input" in long) == ({"on": True, "brightness": 100}, "<omitted>", False)


def test_schedules_fire_in_order_and_across_midnight(dispatcher):
    for time in ("06:00", "22:00", "14:03"):
        run(dispatcher, flow(put("now", "$.world.time"), trigger={"schedule": time}), "deploy")
    assert dispatcher.call("world_advance", {"to_time": "14:03"})["fired"] == []
    fired = (
        dispatcher.call("world_advance", {"to_time": "06:00"})["fired"]
        + dispatcher.call("world_advance", {"minutes": 1440})["fired"]
    )
    times = [dispatcher.call("trace_run", {"run_id": each["run_id"]})["trace"]["steps"][0]["output"] for each in fired]
    assert times == ["22:00", "06:00", "14:03", "22:00", "06:00"]


def test_removing_a_device_is_drift_and_breaks_what_is_deployed(dispatcher):
    version = dispatcher.call("validate_flow", {"flow": ALARM})["catalog_version"]
    assert re.fullmatch("cv_[0-9a-f]{16}", version)
    assert run(dispatcher, ALARM, "deploy", expected_catalog_version=version)["outcome"] == OK
    step = {"remove_device": "notify.facilities", "set_occupancy": 0, "to_time": "23:00", "fire_event": DOCK["event"]}
    assert dispatcher.call("world_advance", step)["fired"][0]["outcome"]["status"] == "partial"
    assert run(dispatcher, ALARM, "deploy", expected_catalog_version=version)["outcome"]["status"] == "catalog_drift"
    assert states(dispatcher)["sensor.occupancy"] == {"count": 0}


def test_idempotency(dispatcher):
    assert run(dispatcher, flow(TELL), idempotency_key="k") == run(dispatcher, flow(TELL), idempotency_key="k")
    assert run(dispatcher, flow(LOBBY), idempotency_key="k")["error"]["kind"] == "idempotency_conflict"
    assert states(dispatcher)["notify.facilities"] == {"sent_today": 1}


def test_kept_runs_are_bounded(dispatcher):
    for _ in range(1001):
        run(dispatcher, flow(LOBBY))
    run(dispatcher, flow(LOBBY), store=False)
    assert ["error" in dispatcher.call("trace_run", {"run_id": f"run_{n:04}"}) for n in (1, 2, 1001, 1002)] == [
        True,
        False,
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("tool", "arguments", "kind"),
    [
        ("run_flwo", {}, "not_found"),
        ("run_flow", {"flow": ALARM}, "invalid_request"),
        ("run_flow", [], "invalid_request"),
        ("run_flow", {"flow": ALARM, "mode": "deploy", "testrun": True}, "invalid_request"),
        ("pilotage_catalog", {"verb": "get", "id": "light"}, "not_found"),
        ("pilotage_catalog", {"language": "other/1"}, "not_found"),
        ("pilotage_get_guide", {"id": "../tools"}, "not_found"),
        ("world_advance", {}, "invalid_request"),
        ("world_advance", {"to_time": "9pm"}, "invalid_request"),
        ("world_advance", {"minutes": 10**9}, "bounds_exceeded"),
        ("world_advance", {"to_time": "21:00", "fire_event": "nothing"}, "not_found"),
    ],
)
def test_a_bad_request_gets_its_kind_and_changes_nothing(dispatcher, tool, arguments, kind):
    assert dispatcher.call(tool, arguments)["error"]["kind"] == kind
    assert dispatcher.call("world_status", {}) == fresh().call("world_status", {})


def test_the_catalog_is_searched_and_paged(dispatcher):
    def ids(**query):
        reply = dispatcher.call("pilotage_catalog", {"verb": "list", **query})
        return [item["id"] for item in reply["items"]], reply.get("next_cursor")

    assert ids(q="UNLOCK") == ids(tag="access") == (["lock.dock_door", "lock.server_room"], None)
    assert ids(tag="lighting", limit=2)[1] == "2"
    assert ids(tag="lighting", cursor="2") == (["light.floor2_west"], None)
    assert (
        dispatcher.call("pilotage_catalog", {"verb": "get", "id": "lock.dock_door"})["entry"]["risk"] == "destructive"
    )


def test_the_flows_in_the_guides_are_valid(dispatcher):
    guides = dispatcher.call("pilotage_get_guide", {})["guides"]
    bodies = "".join(dispatcher.call("pilotage_get_guide", {"id": guide["id"]})["body"] for guide in guides)
    examples = re.findall(r"```json\n(.*?)```", bodies, re.DOTALL)
    assert [dispatcher.call("validate_flow", {"flow": json.loads(text)})["diagnostics"] for text in examples] == [
        []
    ] * 3


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("ring: {risk: loud}", "Choose from: safe"),
        ("ring: {risk: write, effects: {rugn: true}}", "Did you mean 'rung'?"),
        ("ring: {risk: write, effects: {rung: $.with.volume}}", '"volume"'),
        ("ring: {risk: safe, effects: {rung: true}}", "is not safe"),
        ("ring: {risk: write, arguments: {volume: {type: loud}}}", "unknown type"),
    ],
)
def test_a_broken_world_names_its_line(shop, line, expected):
    shop.write(
        "contracts/worlds/hall.yaml", f"devices:\n  bell:\n    state: {{rung: false}}\n    actions:\n      {line}\n"
    )
    shop.write("calls.json", [])
    for command in ("check", "world play calls.json --world hall"):
        shop.refuses("contracts/worlds/hall.yaml:5:", expected, command=command)


def test_serving_to_the_real_mcp_client(empty):
    async def visit():
        server = StdioServerParameters(command=sys.executable, args=["-m", "foreman", "world", "serve"], cwd=empty.root)
        async with Client(server) as client:
            assert {tool.name for tool in (await client.list_tools()).tools} == set(TOOLS)
            refused = await client.call_tool("run_flow", {"flow": 3})
            assert (refused.is_error, refused.structured_content["error"]["kind"]) == (True, "invalid_request")
            await client.call_tool("run_flow", {"flow": ALARM, "mode": "deploy"})
            advanced = await client.call_tool("world_advance", {"to_time": "21:30", "fire_event": DOCK["event"]})
            assert json.loads(advanced.content[0].text)["fired"][0]["outcome"] == OK

    asyncio.run(asyncio.wait_for(visit(), 60))


def test_without_the_extra_the_install_command_is_printed(empty):
    output = empty.python(
        "-c", "import sys; sys.modules['mcp'] = None; from foreman.cli import main; main()", "world", "serve"
    )
    assert output.code == 2
    assert "pip install 'foreman-contracts[mcp]'" in output.err


ODD += [
    [],
    {},
    [[]],
    {"gt": []},
    {"not": None},
    {"and": [1]},
    "call",
    "set",
    "lighting",
    "unlock",
    "lock.dock_door",
    LOBBY,
]


def test_property_no_flow_crashes_and_a_test_run_changes_nothing(dispatcher):
    before, statuses = dispatcher.call("world_status", {}), set()
    for program, given in damaged_flows(9, 2000):
        reply = run(dispatcher, program, test_run=True, input=given)
        statuses.add(reply["outcome"]["status"])
        assert (
            dispatcher.call("validate_flow", {"flow": program})["valid"]
            or reply["outcome"]["status"] == "validation_error"
        )
        assert dispatcher.call("world_status", {}) == before
    assert statuses == {"success", "partial", "validation_error"}


def test_property_the_same_calls_give_the_same_traces():
    def history():
        dispatcher, replies = fresh(), []
        for number, (program, given) in enumerate(damaged_flows(10, 80)):
            replies.append(
                run(dispatcher, program | {"trigger": {"schedule": f"{number % 24:02}:00"}}, "deploy", input=given)
            )
            fired = dispatcher.call("world_advance", {"minutes": 97})["fired"]
            replies += [dispatcher.call("trace_run", {"run_id": each["run_id"]}) for each in fired]
        return json.dumps(replies)

    assert history() == history()
    assert '"trace"' in history()

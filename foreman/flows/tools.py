"""The calls of Pilotage 1.1 and the world's own two, as JSON in and JSON out."""

import hashlib
import json
from collections.abc import Callable
from typing import NamedTuple

from foreman.files.errors import suggest
from foreman.files.file_schema import FLAG, TEXT, FileSchema, closed, described_as
from foreman.files.values import Json, not_json
from foreman.flows.diagnostics import Diagnostic
from foreman.flows.execution import TRACE_LEVELS
from foreman.flows.guides import LANGUAGE, guides
from foreman.flows.pilotage import outcome_reply, run_reply
from foreman.flows.session import ADVANCE_SCHEMA, KEPT_RUNS, RequestError, Session
from foreman.flows.validation import TOO_LARGE, is_too_large, validate
from foreman.flows.world import World

LOOP = {"validate": "validate_flow", "execute": "run_flow", "trace": "trace_run"}
_PAGE = 50


class ToolDispatcher:
    """Takes calls for one fresh world."""

    def __init__(self, world: World, *, ignores_unknown_members: bool = False) -> None:
        self.ignores_unknown_members = ignores_unknown_members
        self.session = Session.start(world)
        self.replies: dict[str, tuple[bytes, Json]] = {}  # by idempotency key: the request's digest, and its reply

    def call(self, name: Json, arguments: Json) -> Json:
        """The reply to any call at all. A bad one gets `{"error": …}` and changes nothing."""
        try:
            if not isinstance(name, str) or name not in TOOLS:
                raise RequestError("not_found", f"There is no tool {name!r}. {suggest(str(name), TOOLS)}")
            tool, arguments = TOOLS[name], {} if arguments is None else arguments
            if self.ignores_unknown_members and isinstance(arguments, dict):
                known = (*tool.form.schema["properties"], *tool.undeclared)
                arguments = {key: value for key, value in arguments.items() if key in known}
            return tool.handle(self, _checked(tool, arguments))
        except RequestError as error:
            return {"error": {"kind": error.kind, "message": str(error)}} | error.siblings

    def manifest(self, _: Json) -> Json:
        language = {
            "name": LANGUAGE,
            "title": f"Flows for {self.session.world.name}",
            "guides": "pilotage_get_guide",
            "catalog": "pilotage_catalog",
            "loop": LOOP,
            "capabilities": {
                "guides": True,
                "catalog": {"search": True},
                "validate": True,
                "plan": True,
                "execute": {"test_run": True, "idempotency": True},
                "trace_fetch": True,
            },
            "locator": "json-pointer",
            "execution": "both",
            "trace": "full",
            "retention": "session",
        }
        return {"pilotage": "1.1", "languages": [language]}

    def guide(self, arguments: Json) -> Json:
        known = guides()
        if "id" not in arguments:
            return {"guides": [{key: value for key, value in each.items() if key != "body"} for each in known.values()]}
        guide = _found("guide", arguments["id"], known)
        return {"guide": guide, "body": guide["body"]}

    def catalog(self, arguments: Json) -> Json:
        world = self.session.world
        version = {"catalog_version": world.catalog_version}
        if arguments.get("verb") == "get":
            if "id" not in arguments:
                raise RequestError("invalid_request", "`get` needs an `id`.")
            entries = {entry["id"]: entry for entry in world.catalog}
            return {"entry": _found("device", arguments["id"], entries, **version)} | version
        items = [entry for entry in world.catalog if _matches(entry, arguments)]
        start = int(arguments.get("cursor", 0))
        end = start + int(arguments.get("limit", _PAGE))
        return {"items": items[start:end]} | version | ({"next_cursor": str(end)} if end < len(items) else {})

    def validate_flow(self, arguments: Json) -> Json:
        result = validate(arguments["flow"], self.session.world)
        diagnostics = [*result.diagnostics, *_context_diagnostics(arguments)]
        return {
            "valid": not diagnostics,
            "diagnostics": [diagnostic.to_json() for diagnostic in diagnostics],
            "catalog_version": self.session.world.catalog_version,
        } | ({"plan": result.plan} if result.plan and not diagnostics else {})

    def run_flow(self, arguments: Json) -> Json:
        if (key := arguments.get("idempotency_key")) is None:
            return self._run(arguments)
        digest = hashlib.sha256(json.dumps(arguments, sort_keys=True).encode()).digest()
        if key not in self.replies:
            self.replies[key] = digest, self._run(arguments)
            if len(self.replies) > KEPT_RUNS:
                del self.replies[next(iter(self.replies))]
        if self.replies[key][0] != digest:
            raise RequestError("idempotency_conflict", "This key was used with another request. Choose a new key.")
        return self.replies[key][1]

    def _run(self, arguments: Json) -> Json:
        run = self.session.run(
            arguments["flow"],
            arguments["mode"],
            arguments.get("input", {}),
            test_run=arguments.get("test_run", False),
            expected=arguments.get("expected_catalog_version"),
            unbound=_context_diagnostics(arguments),
        )
        run_id = self.session.number(run, keep=arguments.get("store", True))
        return run_reply(run, run_id, arguments.get("trace_level", "full"))

    def trace_run(self, arguments: Json) -> Json:
        run_id = arguments["run_id"]
        if (run := dict(self.session.runs).get(run_id)) is None:
            raise RequestError("not_found", f"No such run is kept. The latest {KEPT_RUNS:,} stored runs are.")
        return run_reply(run, run_id, arguments.get("trace_level", "full"))

    def status(self, _: Json) -> Json:
        return self.session.status()

    def advance(self, arguments: Json) -> Json:
        fired = [
            each.to_json() | {"outcome": outcome_reply(each.run.outcome)} for each in self.session.advance(arguments)
        ]
        return {"time": self.session.building.surroundings["time"], "fired": fired}


class Tool(NamedTuple):
    description: str
    form: FileSchema
    handle: Callable[[ToolDispatcher, Json], Json]
    replies: dict[str, str]  # the type of each member that a reply may have
    changes_the_world: bool = False
    undeclared: tuple[str, ...] = ()  # Pilotage's members for what this world lacks, which are never ignored


def _context_diagnostics(arguments: Json) -> list[Diagnostic]:
    unbound = Diagnostic("context_binding", (), f"{LANGUAGE} takes no `context`. Leave it out.")
    return [unbound] if "context" in arguments else []


def _checked(tool: Tool, arguments: Json) -> Json:
    if isinstance(arguments, dict):
        arguments = {key: value for key, value in arguments.items() if value is not None}
    if fault := not_json(arguments):
        raise RequestError(
            "bounds_exceeded" if fault.code == "limit" else "invalid_request", f"The arguments hold {fault}."
        )
    if faults := tool.form.faults(arguments):
        raise RequestError("invalid_request", " ".join(str(fault) for _, fault in faults[:5]))
    if "flow" in arguments and is_too_large(arguments["flow"]):
        raise RequestError("bounds_exceeded", TOO_LARGE)
    if arguments.get("language", LANGUAGE) != LANGUAGE:
        raise RequestError(
            "not_found", f"There is no language '{arguments['language']}'. This world speaks {LANGUAGE}."
        )
    return arguments


def _found(what: str, name: str, known: dict[str, Json], **siblings: Json) -> Json:
    if name not in known:
        raise RequestError("not_found", f"There is no {what} '{name}'. {suggest(name, known)}", **siblings)
    return known[name]


def _matches(entry: Json, query: Json) -> bool:
    text = " ".join([entry["id"], entry["name"], entry["description"], *entry["tags"], *entry["actions"]]).casefold()
    tagged = "tag" not in query or query["tag"] in entry["tags"]
    return tagged and query.get("kind", entry["kind"]) == entry["kind"] and query.get("q", "").casefold() in text


_LANGUAGE = described_as(f"{LANGUAGE}, the default.", TEXT)
_FLOW = described_as("Give the flow, as the guide `language` describes it.", {"type": "object"})
_LEVEL = described_as(
    "How much of the trace to return: none, summary or full, the default.", {"enum": list(TRACE_LEVELS)}
)
_CATALOG = {
    "language": _LANGUAGE,
    "verb": {"enum": ["list", "get"]},
    "id": TEXT,
    "kind": TEXT,
    "tag": TEXT,
    "q": described_as("Text to search for.", {"type": "string"}),
    "cursor": {"type": "string", "pattern": "^[0-9]{1,9}$", "patternErrorMessage": "must be a `next_cursor`"},
    "limit": {"type": "integer", "minimum": 1},
}
_CONTEXT = described_as("Leave it out: this language takes none.", {})
_RUN_REPLY = {"run_id": "string", "outcome": "object", "output": "object", "trace": "object", "diagnostics": "array"}
_RUN = {
    "flow": _FLOW,
    "context": _CONTEXT,
    "mode": described_as(
        "Give immediate to run it now, or deploy to install its trigger.", {"enum": ["immediate", "deploy"]}
    ),
    "test_run": described_as("Run the steps on a copy of the world, and install nothing.", FLAG),
    "input": {"type": "object"},
    "expected_catalog_version": described_as("Refuse to run if the catalog has changed since.", TEXT),
    "trace_level": _LEVEL,
    "idempotency_key": TEXT,
    "store": described_as("Keep the run for trace_run. Default: true.", FLAG),
}
TOOLS = {
    "pilotage_manifest": Tool(
        "Start here: the language, and the calls that serve it.",
        FileSchema(closed({})),
        ToolDispatcher.manifest,
        {"pilotage": "string", "languages": "array"},
    ),
    "pilotage_get_guide": Tool(
        "Learn the language: list the guides, or read one by id.",
        FileSchema(closed({"language": _LANGUAGE, "id": TEXT})),
        ToolDispatcher.guide,
        {"guides": "array", "guide": "object", "body": "string"},
        undeclared=("topic",),
    ),
    "pilotage_catalog": Tool(
        "Look up the catalog: list, search or get the devices that a flow may call.",
        FileSchema(closed(_CATALOG)),
        ToolDispatcher.catalog,
        {"items": "array", "entry": "object", "next_cursor": "string", "catalog_version": "string"},
    ),
    "validate_flow": Tool(
        f"Validate a {LANGUAGE} flow, with no effects: diagnostics, or its plan and risk.",
        FileSchema(closed({"flow": _FLOW, "context": _CONTEXT}, "flow")),
        ToolDispatcher.validate_flow,
        {"valid": "boolean", "diagnostics": "array", "catalog_version": "string", "plan": "object"},
    ),
    "run_flow": Tool(
        f"Execute a {LANGUAGE} flow: run it now, deploy it, or test-run it.",
        FileSchema(closed(_RUN, "flow", "mode")),
        ToolDispatcher.run_flow,
        _RUN_REPLY,
        changes_the_world=True,
        undeclared=("program_ref",),
    ),
    "trace_run": Tool(
        f"Fetch the trace of a kept run of a {LANGUAGE} flow, whoever started it.",
        FileSchema(closed({"run_id": TEXT, "trace_level": _LEVEL}, "run_id")),
        ToolDispatcher.trace_run,
        _RUN_REPLY,
    ),
    "world_status": Tool(
        "The time, the occupancy, each device's state and what is deployed.",
        FileSchema(closed({})),
        ToolDispatcher.status,
        {"time": "string", "occupancy": "integer", "devices": "array", "deployed_automations": "array"},
    ),
    "world_advance": Tool(
        "Move the clock, raise an event or change the world; says what fired.",
        FileSchema(ADVANCE_SCHEMA),
        ToolDispatcher.advance,
        {"time": "string", "fired": "array"},
        changes_the_world=True,
    ),
}

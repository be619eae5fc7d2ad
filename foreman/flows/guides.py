"""The guides that a client reads to learn the language."""

from importlib.resources import files

from foreman.files.values import Json

LANGUAGE = "buildingflow/1"
_GUIDES = {
    "language": ("Writing a flow", "core", ["steps", "paths", "conditions", "triggers"]),
    "running": (
        "Validating, running and tracing",
        "reference",
        ["diagnostics", "plan", "outcomes", "traces", "limits", "closed-sets"],
    ),
    "examples": ("Flows to start from", "examples", ["event", "schedule", "loop", "input"]),
}


def guides() -> dict[str, Json]:
    """By id, each with its body."""
    found = {}
    for name, (title, level, topics) in _GUIDES.items():
        body = (files("foreman.flows") / "data" / f"{name}.md").read_text(encoding="utf-8")
        found[name] = {
            "id": name,
            "title": title,
            "level": level,
            "topics": topics,
            "language": LANGUAGE,
            "version": "1",
            "size_bytes": len(body.encode()),
            "body": body,
        }
    return found

"""Finding a project. The pytest plugin asks this in every repository, so it imports next to nothing."""

import json
import os


def settings_files(folder: str) -> list[str]:
    """The files in this folder that hold Foreman's settings."""
    own = [path for name in ("foreman.toml", "foreman.TOML") if os.path.isfile(path := os.path.join(folder, name))]
    return own[:1] + ([shared] if _has_table(shared := os.path.join(folder, "pyproject.toml")) else [])


def _has_table(path: str) -> bool:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as file:
        content = file.read()
    text = content.decode(json.detect_encoding(content), "replace")
    if "foreman" not in text:
        return False
    import tomllib

    try:
        return "foreman" in tomllib.loads(text).get("tool", {})
    except (ValueError, TypeError, RecursionError):  # reading the settings will say what is wrong
        return "tool.foreman" in text


def find_root(start: str) -> str | None:
    """The nearest folder at or above `start` that is a project."""
    folder = os.path.realpath(start)
    while not settings_files(folder):
        if folder == (parent := os.path.dirname(folder)):
            return None
        folder = parent
    return folder

"""Whole outputs, kept as files. UPDATE_SNAPSHOTS=1 writes them anew, for a change that is meant."""

import os
from pathlib import Path

FOLDER = Path(__file__).parent


def assert_snapshot(name, text):
    path = FOLDER / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    assert text == path.read_text(encoding="utf-8")

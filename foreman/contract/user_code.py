"""Importing the user's own code, and saying where in it something went wrong."""

import contextlib
import os
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from foreman.files.errors import ForemanError, suggest

_OWN_FOLDER = os.path.join(Path(__file__).parent.parent, "")


def is_reference(text: object) -> bool:
    module, _, name = str(text).partition(":")
    return bool(name) and all(part.isidentifier() for part in (*module.split("."), *name.split(".")))


def import_folders(root: str | Path) -> list[str]:
    return [str(root), os.path.join(root, "src")]


@contextlib.contextmanager
def _searching(root: Path) -> Iterator[None]:
    folders = [folder for folder in import_folders(root) if folder not in sys.path]
    sys.path[:0] = folders
    try:
        yield
    finally:
        for folder in folders:
            sys.path.remove(folder)


def import_object(reference: str, root: Path) -> Any:
    """What `package.module:name` names, looked for in the project before the environment."""
    module_name, _, name = reference.partition(":")
    try:
        with _searching(root):
            found: Any = import_module(module_name)
    except (Exception, SystemExit) as error:  # the user's own code, which may raise anything
        is_absent = isinstance(error, ModuleNotFoundError)
        advice = "Install Foreman in the environment where it can be imported." if is_absent else "Mend it."
        place = "".join(f" at {frame}" for frame in user_frames(error, root)[-1:])
        raise ForemanError(f"importing {module_name} failed{place} ({describe(error)}). {advice}") from None
    for part in name.split("."):
        if not hasattr(found, part):
            names = [key for key, value in vars(found).items() if callable(value) and not key.startswith("_")]
            raise ForemanError(f"{module_name} has no '{name}'. {suggest(part, names)}")
        found = getattr(found, part)
    return found


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def user_frames(error: BaseException, root: Path | None = None) -> list[str]:
    """Where an exception passed through the user's code, outermost first, with no path of this machine."""
    import sysconfig
    import traceback

    libraries = (_OWN_FOLDER, "<frozen", *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")))
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith(libraries)]
    return [f"{_shown(frame.filename, root)}:{frame.lineno} in {frame.name}" for frame in frames]


def _shown(file: str, root: Path | None) -> str:
    path = Path(file)
    return path.relative_to(root).as_posix() if root and path.is_relative_to(root) else path.name

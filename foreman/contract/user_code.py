"""Importing the user's own code, and saying where in it something went wrong."""

import contextlib
import inspect
from importlib import import_module
from pathlib import Path
from typing import Any, get_type_hints

from foreman.contract.project_modules import ModuleClashError, ProjectModules, is_library
from foreman.files.errors import ForemanError, suggest


def is_reference(text: object) -> bool:
    module, _, name = str(text).partition(":")
    return bool(name) and all(part.isidentifier() for part in (*module.split("."), *name.split(".")))


def import_object(reference: str, root: Path) -> Any:
    """What `package.module:name` names, looked for in the project before the environment."""
    module_name, _, name = reference.partition(":")
    try:
        with ProjectModules(root, module_name).importable():
            found: Any = import_module(module_name)
    except ModuleClashError:
        raise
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


def annotation_of(function: Any, name: str) -> Any:
    """One at a time, since another may name a type that is imported only for type checkers."""
    target = inspect.unwrap(function)
    written = getattr(target, "__annotations__", {}).get(name)
    with contextlib.suppress(Exception):
        holder = type("Holder", (), {"__annotations__": {name: written}})
        return get_type_hints(holder, getattr(target, "__globals__", {}))[name] if written else None
    return None


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def user_frames(error: BaseException, root: Path | None = None) -> list[str]:
    """Where an exception passed through the user's code, outermost first, with no path of this machine."""
    import traceback

    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not is_library(frame.filename)]
    return [f"{_shown(frame.filename, root)}:{frame.lineno} in {frame.name}" for frame in frames]


def _shown(file: str, root: Path | None) -> str:
    path = Path(file)
    return path.relative_to(root).as_posix() if root and path.is_relative_to(root) else path.name

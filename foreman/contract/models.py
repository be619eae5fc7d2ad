"""Pydantic models as contracts."""

import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from foreman.files.document import SourceLocation
from foreman.files.errors import ForemanError, suggest
from foreman.files.values import Json, compact
from foreman.schemas.schema import Violation

if TYPE_CHECKING:
    from pydantic import BaseModel


def import_model(reference: Json, root: Path, location: SourceLocation) -> "type[BaseModel]":
    """The class that `package.module:Class` names, looked for in the project before the environment."""
    module_name, _, name = str(reference).partition(":")
    if not name or not all(part.isidentifier() for part in (*module_name.split("."), *name.split("."))):
        raise location.error(f"a pydantic model is named as package.module:Class, not '{reference}'.")
    folders = [str(folder) for folder in (root, root / "src") if str(folder) not in sys.path]
    sys.path[:0] = folders
    try:
        found: Json = import_module(module_name)
    except (Exception, SystemExit) as error:  # the user's own code, which may raise anything
        advice = "Install Foreman in the environment where it can be imported."
        raise location.error(f"importing {module_name} failed ({type(error).__name__}: {error}). {advice}") from None
    finally:
        for folder in folders:
            sys.path.remove(folder)
    for part in name.split("."):
        if not hasattr(found, part):
            classes = [key for key, value in vars(found).items() if isinstance(value, type)]
            raise location.error(f"{module_name} has no '{name}'. {suggest(part, classes)}")
        found = getattr(found, part)
    if not _is_model(found):
        raise location.error(f"{reference} is not a subclass of pydantic.BaseModel.")
    return found  # type: ignore[no-any-return]


def model_schema(model: "type[BaseModel]") -> Json:
    if not _is_model(model):
        raise ForemanError(f"{model!r} is not a subclass of pydantic.BaseModel.")
    try:
        return model.model_json_schema()
    except Exception as error:
        cause = str(error).partition("\n")[0]
        raise ForemanError(f"{model.__name__} has no JSON Schema: {cause}. Use types that JSON can hold.") from None


def model_violations(model: "type[BaseModel]", answer: Json) -> list[Violation]:
    """What the model's own validators object to. The schema has already ruled out any coercion."""
    from pydantic import ValidationError

    try:
        model.model_validate_json(compact(answer))
    except ValidationError as error:
        return [Violation(fault["loc"], fault["msg"]) for fault in error.errors()]
    except Exception as error:
        return [Violation((), f"a validator of {model.__name__} raised {type(error).__name__}: {error}")]
    return []


def _is_model(candidate: object) -> bool:
    from pydantic import BaseModel

    return isinstance(candidate, type) and issubclass(candidate, BaseModel)

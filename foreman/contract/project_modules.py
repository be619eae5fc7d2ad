"""The modules that belong to a project: finding them, and keeping another project's out.

Python has one module of each name in a process. Two projects that each have a `models.py` would share the first.
"""

import ast
import contextlib
import filecmp
import os
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import resolve_name
from pathlib import Path

from foreman.files.errors import ForemanError

_OWN_FOLDER = os.path.join(Path(__file__).parent.parent, "")
_searched: ContextVar[Sequence[str]] = ContextVar("searched", default=())
_found_in: dict[str, Sequence[str]] = {}  # for a module that was imported from a project, that project's folders


def import_folders(root: str | Path) -> list[str]:
    return [str(root), os.path.join(root, "src")]


def is_library(file: str) -> bool:
    folders = (sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
    return file.startswith((_OWN_FOLDER, "<frozen", *folders)) or "site-packages" in file


class ModuleClashError(ForemanError):
    """A module of another project stands where this project's should."""


class _ProjectFinder:
    """Looks in the project first. Unlike a change to `sys.path`, that holds for one thread only."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, _target: object = None) -> ModuleSpec | None:
        folders = _searched.get()
        if path is not None or not folders:
            return None
        if PathFinder.find_spec(name, folders):
            _found_in[name] = folders
        return PathFinder.find_spec(name, [*folders, *sys.path])


@dataclass(eq=False)
class ProjectModules:
    """One module of a project, and those that it imports."""

    root: Path
    name: str
    _modules_when_checked: int = 0

    @contextlib.contextmanager
    def importable(self) -> Iterator[None]:
        """For running the project's code. Raises ModuleClashError if another project's module took part."""
        if _ProjectFinder not in sys.meta_path:
            sys.meta_path.insert(sys.meta_path.index(PathFinder), _ProjectFinder)
        token = _searched.set(import_folders(self.root))
        try:
            yield
        finally:
            _searched.reset(token)
            if len(sys.modules) != self._modules_when_checked:
                self._refuse_clashes()
                self._modules_when_checked = len(sys.modules)

    def _refuse_clashes(self) -> None:
        folders = import_folders(self.root)
        names = {entry.removesuffix(".py") for each in folders if os.path.isdir(each) for entry in os.listdir(each)}
        elsewhere = {name for name in (*names, *_found_in) if self._comes_from_elsewhere(name)}
        if elsewhere:
            for name, own in self.files().items():
                top, used = name.partition(".")[0], _file_in_use(name)
                if top in elsewhere and used and not _is_available(top, own, used, names):
                    raise ModuleClashError(
                        f"the module {name} in this process is {used}, which is not this project's. "
                        "Give each project's modules names of their own, or run the projects apart."
                    )

    def _comes_from_elsewhere(self, name: str) -> bool:
        module = sys.modules.get(name)
        place = _file_in_use(name) or next(iter(getattr(module, "__path__", ())), None)
        if not place or is_library(place):
            return False
        own = PathFinder.find_spec(name, import_folders(self.root))
        return not own or os.path.realpath(place) != os.path.realpath(own.origin or self.root)

    def files(self) -> dict[str, str]:
        """By name, this module and each that it imports, directly or not, other than libraries."""
        found: dict[str, str] = {}
        pending, seen = _with_packages(self.name), set()
        while pending:
            if (name := pending.pop()) not in seen and (file := self._file(name)):
                found[name] = file
                pending += [each for imported in _imported_by(name, file) for each in _with_packages(imported)]
            seen.add(name)
        return dict(sorted(found.items()))

    def _file(self, name: str) -> str | None:
        top, *inner = name.split(".")
        spec = PathFinder.find_spec(top, [*import_folders(self.root), *sys.path])
        spec = spec or getattr(sys.modules.get(top), "__spec__", None)
        folders = list(spec.submodule_search_locations or ()) if spec else []
        places = [os.path.join(folder, *inner) for folder in folders]
        if inner:
            candidates = [each for place in places for each in (os.path.join(place, "__init__.py"), f"{place}.py")]
        else:
            candidates = [spec.origin] if spec and spec.origin else []
        files = (each for each in candidates if each.endswith(".py") and os.path.isfile(each))
        return next((file for file in files if not is_library(file)), None)


def _file_in_use(name: str) -> str | None:
    return getattr(sys.modules.get(name), "__file__", None)


def _is_available(top: str, own: str, used: str, in_project: set[str]) -> bool:
    """Whether the project, run alone, would have got the same code."""
    if top not in in_project and top in _found_in and not PathFinder.find_spec(top):
        return False
    return os.path.isfile(used) and filecmp.cmp(own, used, shallow=False)


def _with_packages(name: str) -> list[str]:
    parts = name.split(".")
    return [".".join(parts[:end]) for end in range(1, len(parts) + 1)]


def syntax_tree(file: str) -> ast.Module:
    """A file that does not parse cannot have run, and so is as good as empty."""
    try:
        return ast.parse(Path(file).read_bytes())
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def _imported_by(name: str, file: str) -> Iterator[str]:
    """Anywhere in the file: a function may import in its body, and by `import_module`."""
    package = name if file.endswith("__init__.py") else name.rpartition(".")[0]
    for node in ast.walk(syntax_tree(file)):
        match node:
            case ast.Import(names=aliases):
                yield from (alias.name for alias in aliases)
            case ast.ImportFrom(module=module, names=aliases, level=level):
                with contextlib.suppress(ImportError):  # a relative import that leads out of the package
                    source = resolve_name("." * level + (module or ""), package)
                    yield from (f"{source}.{alias.name}" for alias in aliases)
            case ast.Call(args=[ast.Constant(value=str(module)), *_]) if "import" in ast.unparse(node.func):
                with contextlib.suppress(ImportError):
                    yield resolve_name(module, package)

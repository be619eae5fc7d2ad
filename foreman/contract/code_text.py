"""The user's code as text, with all that it reads, so that an edit of any of it shows. Its wording is left out."""

import ast
import hashlib
import inspect
import re
import textwrap
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Any

from foreman.contract.project_modules import ProjectModules, is_library, syntax_tree
from foreman.files.folders import is_inside

_WORDING = ("description", "title", "examples")
_FILE_NAME = re.compile(r"[\w./-]{1,200}\.\w{1,8}")


def module_texts(modules: ProjectModules) -> Iterator[tuple[str, str]]:
    """By name, each module that may run, and each file of the project that one names."""
    for name, file in modules.files().items():
        tree = _without_wording(syntax_tree(file))
        yield name, hashlib.sha256(ast.dump(tree).encode()).hexdigest()
        texts = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
        for text in sorted(each for each in texts if isinstance(each, str) and _FILE_NAME.fullmatch(each)):
            for path in (modules.root / text, Path(file).parent / text):
                if path.is_file() and is_inside(path, modules.root):
                    yield (
                        path.resolve().relative_to(modules.root).as_posix(),
                        hashlib.sha256(path.read_bytes()).hexdigest(),
                    )


def _without_wording(tree: ast.Module) -> ast.Module:
    """Less its docstrings, and the descriptions of its fields."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            node.body = [each for each in node.body if not (isinstance(each, ast.Expr) and _is_literal(each.value))]
        elif isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == "Field":
            node.keywords = [each for each in node.keywords if each.arg not in _WORDING]
    return tree


def _is_literal(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant)


def code_text(roots: Sequence[Any], classes: Sequence[type]) -> Iterator[str]:
    """The source of each function, and the values of the globals and closures that it reads.

    `classes` are where `self.x` and `cls.x` may be found.
    """
    pending, seen = list(roots), set()
    for found in pending:
        inner: Any = found.fget if isinstance(found, property) else getattr(found, "__func__", found)
        value = inspect.unwrap(inner)
        if id(value) in seen:
            continue
        seen.add(id(value))
        yield value_text(value)
        if inspect.isfunction(value) and _is_users(value):
            yield _source(value)
            scopes = [value.__globals__, *(vars(base) for each in classes for base in each.__mro__ if _is_users(base))]
            named = (value.__globals__.get(name) for name in _names(value.__code__))
            scopes += [vars(each) for each in named if inspect.ismodule(each) and _is_users(each)]
            pending += [scope[name] for name in _names(value.__code__) for scope in scopes if name in scope]
            pending += [cell.cell_contents for cell in value.__closure__ or ()] + list(value.__defaults__ or ())
        elif isinstance(value, partial):
            pending.append(value.func)


def _source(function: Any) -> str:
    try:
        return ast.dump(_without_wording(ast.parse(textwrap.dedent(inspect.getsource(function)))))
    except (OSError, SyntaxError):  # it has no file, or is a lambda in the middle of a line
        return f"{function.__code__.co_code.hex()} {value_text(function.__code__.co_consts)}"


def _names(code: CodeType) -> list[str]:
    return [
        *code.co_names,
        *(name for inner in code.co_consts if isinstance(inner, CodeType) for name in _names(inner)),
    ]


def _is_users(value: Any) -> bool:
    file = getattr(inspect.getmodule(value), "__file__", None)
    return bool(file and not is_library(file))


def value_text(value: Any) -> str:
    """The same in every process. A function, a class or a module is known by its name."""
    if inspect.isroutine(value) or inspect.isclass(value) or inspect.ismodule(value):
        return str(getattr(value, "__name__", type(value).__name__))
    if isinstance(value, set | frozenset):
        value = sorted(map(repr, value))
    elif repr(value) == object.__repr__(value) and _is_users(type(value)):
        value = vars(type(value)) | getattr(value, "__dict__", {})
        value = {name: item for name, item in value.items() if not name.startswith("__")}
    return re.sub(r' at 0x\w+(?:, file ".*?", line \d+)?', "", repr(value))

"""`x-prompt`: a team's own Jinja files, rendered in a sandbox."""

import os
import re
import traceback
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import jinja2
from jinja2 import meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from foreman.apis.messages import File, Part, Text
from foreman.files import limits
from foreman.files.errors import InvalidFileError, invalid, suggest
from foreman.files.folders import is_inside
from foreman.files.text import decode, line_at, read_bytes
from foreman.files.values import Json, inline

_NAMES = ("record", "fields", "attachment")


class _Loader(jinja2.BaseLoader):
    """A template's name is its path below the project, which it may not leave."""

    def __init__(self, root: str) -> None:
        self.root = root

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        path = os.path.join(self.root, template)
        if not is_inside(path, self.root) or not os.path.isfile(path):
            raise jinja2.TemplateNotFound(template, f"there is no file '{template}' inside the project")
        return decode(read_bytes(path, template, limits.FILE_BYTES), template), f"template:{template}", lambda: True


class _Environment(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(("*", "**"))

    def join_path(self, template: str, parent: str) -> str:
        return os.path.normpath(os.path.join(os.path.dirname(parent), template)).replace(os.sep, "/")

    def getattr(self, obj: Any, attribute: str) -> Any:
        """`record.items` is the fact of that name, and not the mapping's method."""
        return obj[attribute] if isinstance(obj, dict) and attribute in obj else super().getattr(obj, attribute)

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        sizes = [len(side) if isinstance(side, str | list | tuple) else side for side in (left, right)]
        is_repeat = isinstance(left, str | list | tuple) or isinstance(right, str | list | tuple)
        if (operator == "**" and abs(right) > 1000) or (is_repeat and sizes[0] * sizes[1] > limits.PROMPT_CHARACTERS):
            raise jinja2.TemplateRuntimeError(f"the result of `{operator}` is too large for a prompt")
        return super().call_binop(context, operator, left, right)


class _Undefined(jinja2.StrictUndefined):
    def __repr__(self) -> NoReturn:  # inside a list or a mapping, it would otherwise be sent as "Undefined"
        self._fail_with_undefined_error()


def _printed(value: Any) -> Any:
    if callable(value) and not isinstance(value, jinja2.Undefined):
        raise jinja2.TemplateRuntimeError("this prints a method, since the record has no fact of that name")
    return value


class PromptTemplate:
    def __init__(self, root: str, name: str) -> None:
        self.name = name
        environment = _Environment(
            loader=_Loader(root), undefined=_Undefined, finalize=_printed, keep_trailing_newline=True
        )
        environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "default": str}
        del environment.globals["lipsum"], environment.filters["random"]  # a prompt must come out the same each time
        self.source = _Loader(root).get_source(environment, name)[0]
        try:
            self._template = environment.get_template(name)
            undefined = meta.find_undeclared_variables(environment.parse(self.source)) - set(_NAMES)
        except jinja2.TemplateSyntaxError as error:
            raise invalid(name, error.lineno, f"is not a valid Jinja template: {error.message}") from None
        for word in sorted(undefined):
            if not re.search(rf"\b(set|for|import|as)\b[^%]*\b{word}\b|\b{word}\s*(\||is\s)", self.source):
                found = re.search(rf"\{{[{{%][^}}]*?\b({word})\b", self.source)
                line = line_at(self.source, found.start(1)) if found else None
                raise invalid(
                    name, line, f"'{word}' is undefined. A prompt sees {', '.join(_NAMES)}: write record.{word}."
                )

    def render(self, record: Json, fields: str, files: Sequence[File] | None) -> list[Part]:
        """The text, with each file that it places. `files` is None where none can stand."""
        labelled, marker = {file.name: file for file in files or ()}, f"\0{os.urandom(8).hex()}\0"

        def attachment(label: str) -> str:
            if files is None:
                raise jinja2.TemplateRuntimeError("an attachment can stand only in the `user` template")
            if label not in labelled:
                raise jinja2.TemplateRuntimeError(
                    f"there is no attachment {inline(label)}. {suggest(str(label), labelled)}"
                )
            return f"{marker}{label}{marker}"

        pieces, size = [], 0
        try:
            for piece in self._template.generate(record=record, fields=fields, attachment=attachment):
                pieces.append(piece)
                if (size := size + len(piece) + 1) > limits.PROMPT_CHARACTERS:
                    raise invalid(
                        self.name, None, f"renders past the limit of {limits.PROMPT_CHARACTERS:,} characters."
                    )
        except InvalidFileError:
            raise
        except Exception as error:  # a template's expressions may raise anything
            raise self._error(error, record) from None
        split = "".join(pieces).split(marker)
        if not labelled.keys() >= set(split[1::2]):
            raise invalid(self.name, None, "passes an attachment through a filter. Print it as it is.")
        return [labelled[piece] if index % 2 else Text(piece) for index, piece in enumerate(split) if piece]

    def _error(self, error: Exception, record: Json) -> InvalidFileError:
        frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename.startswith("template:")]
        name, line = (frames[-1].filename.removeprefix("template:"), frames[-1].lineno) if frames else (self.name, None)
        message = f"cannot be rendered: {str(error).rstrip('.?')}."
        if isinstance(error, jinja2.UndefinedError):
            known = f" The record has: {', '.join(list(record)[:24])}." if isinstance(record, dict) else ""
            message = f"reads something undefined: {error}.{known} Mend the name, or add `| default(…)`."
        return invalid(name, line, message)

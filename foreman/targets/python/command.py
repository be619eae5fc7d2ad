"""A program in any language, as a function: the record on its standard input, and the answer on its output."""

import os
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Callable
from dataclasses import asdict
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO

from foreman.cassettes.secrets import Scrubber
from foreman.files import limits
from foreman.files.errors import ForemanError
from foreman.files.json_reader import NotJsonError, read_json
from foreman.files.values import Json, clip, compact
from foreman.processes.serving import CommandStarted, Parent, end_group
from foreman.project.secret_variables import secrets_in_environment
from foreman.project.user_function import UserFunction
from foreman.targets.python.base_urls import UPSTREAM, BaseUrls
from foreman.targets.python.invoking import attachment_path
from foreman.targets.python.protocol import Arguments, CommandError, Signature

_TICK_S = 0.05
_SHOWN = 400  # characters
_STACK_FRAME = re.compile(r"\s+at ")  # as Node, Java and .NET print them
_ERROR_LINE = re.compile(r"^[\w.]*(?:Error|Exception): .*", re.MULTILINE)


class Command:
    signature = Signature(takes_model=True, takes_history=True)

    def __init__(self, function: UserFunction, base_urls: BaseUrls, parent: Parent) -> None:
        self._function, self._base_urls, self._parent = function, base_urls, parent
        if (program := shutil.which(function.command[0])) is None:
            advice = "Install it, or give its path from the project's root. A script must be executable."
            raise ForemanError(f"The command '{function.command[0]}' was not found. {advice}")
        self._words = [program, *function.command[1:]]

    def prepare(self, arguments: Arguments, folder: Callable[[], Path]) -> Callable[[], Json]:
        case = {
            "model": arguments.model and asdict(arguments.model),
            "history": list(arguments.history),
            "attachments": {file.name: str(attachment_path(file, folder)) for file in arguments.attachments},
            "now": datetime.now().astimezone().isoformat(),
        }
        return partial(self._run, arguments.record, compact(case))

    def _run(self, record: Json, case: str) -> Json:
        # Files and not pipes, which a child of the command could keep open.
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
            given.write(compact(record).encode(errors="backslashreplace") + b"\n")
            given.seek(0)
            if failure := self._execute(case, given, out, errors):
                raise self._error(failure, errors)
            out.seek(0)
            try:
                return _answer_in(out.read(limits.REPLY_BYTES + 1))
            except ForemanError as fault:
                raise self._error(str(fault), errors) from None

    def _execute(self, case: str, given: IO[bytes], out: IO[bytes], errors: IO[bytes]) -> str | None:
        """What went wrong, if anything did."""
        self._base_urls.change_address()
        variables = {name: value for name, value in os.environ.items() if not name.startswith(UPSTREAM)}
        try:
            process = subprocess.Popen(
                self._words,
                stdin=given,
                stdout=out,
                stderr=errors,
                env=variables | {"FOREMAN_CASE": case},
                start_new_session=True,
            )
        except OSError as error:
            return f"could not be started: {error.strerror}"
        # So that it is ended whichever of the two processes is killed.
        self._parent.command = process.pid
        self._parent.tell(CommandStarted(process.pid))
        try:
            if not self._ends_in_time(process):
                return f"timed out after {self._function.timeout_s:g} s. If it is only slow, raise `timeout_s`"
            return f"ended with the exit status {process.returncode}" if process.returncode else None
        finally:
            end_group(process.pid)
            self._parent.command = None

    def _ends_in_time(self, process: "subprocess.Popen[bytes]") -> bool:
        """The time that its requests take does not count."""
        waiter, left_s = threading.Thread(target=process.wait, daemon=True), self._function.timeout_s
        waiter.start()
        while waiter.is_alive() and left_s > 0:
            waiter.join(_TICK_S)
            left_s -= 0 if self._base_urls.proxy.in_flight else _TICK_S
        return not waiter.is_alive()

    def _error(self, fault: str, errors: IO[bytes]) -> CommandError:
        errors.seek(max(0, errors.seek(0, os.SEEK_END) - limits.MIB))
        lines = _scrubbed(errors.read().decode(errors="replace")).splitlines()
        text = " ".join(" ".join(line for line in lines if not _STACK_FRAME.match(line)).split())
        named = _ERROR_LINE.findall("\n".join(lines))[-1:]
        said = f" It said: {clip(named[0], 200)}" if named and named[0] not in text[-_SHOWN:] else ""
        ending = f" Its standard error ends: {text[-_SHOWN:]}" if text else ""
        return CommandError(f"`{self._function.reference}` {fault}.{said}{ending}")


def _answer_in(printed: bytes) -> Json:
    if len(printed) > limits.REPLY_BYTES:
        raise ForemanError(f"printed more than the limit of {limits.REPLY_BYTES // limits.MIB} MiB")
    try:
        return read_json(printed.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise ForemanError("printed text that is not in UTF-8. Set the encoding of its output") from None
    except NotJsonError as error:
        start = _scrubbed(printed[: limits.MIB].decode(errors="replace")).strip()[:80]
        found = f"printed no JSON, but {start!r}. {error.about('that')}" if start else "printed nothing."
        raise ForemanError(f"{found} It must print its answer alone, and anything else to standard error") from None


def _scrubbed(text: str) -> str:
    """Before it is cut, since a part of a secret could not be recognised."""
    return Scrubber(secrets_in_environment()).text(text)

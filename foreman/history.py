"""A project as it was at a git ref, judged with its own files and its own code."""

import contextlib
import gc
import os
import pickle
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from foreman import engine
from foreman.analysis.snapshot import Snapshot, snapshot
from foreman.analysis.traffic import replay_lines
from foreman.contract.reasons import why_held
from foreman.decision_log.lines import RawLine, decode
from foreman.decision_log.replaying import Replayed
from foreman.files.errors import ForemanError
from foreman.files.git import Repository
from foreman.files.roots import settings_files
from foreman.files.values import Json
from foreman.project.project import Project
from foreman.run.results import Result
from foreman.run.selection import Selection


class Base:
    """It lives in a process of its own, so that the application's modules are imported as they were then."""

    def __init__(self, ref: str, note: str | None, process: subprocess.Popen[bytes]) -> None:
        self._ref, self.note, self._process = ref, note, process

    def start_judging(self, models: tuple[str, ...]) -> None:
        self._send("judge", models)

    def judged(self) -> tuple[list[Result], Snapshot]:
        return self._reply()  # type: ignore[no-any-return]

    def why_held(self, contract: str, record: Json, answer: Json) -> str | None:
        """None if its Gate releases."""
        self._send("decide", contract, record, answer)
        return self._reply()  # type: ignore[no-any-return]

    def releases(self, contract: str, record: Json, answer: Json) -> bool:
        return self.why_held(contract, record, answer) is None

    def start_replaying(self, name_of: Mapping[str, str], lines: list[RawLine]) -> None:
        self._send("replay", name_of, lines)

    def replayed(self) -> list[Replayed | None]:
        return self._reply()  # type: ignore[no-any-return]

    def _send(self, *question: Any) -> None:
        assert self._process.stdin is not None
        with contextlib.suppress(OSError):  # it has ended, which its reply will say
            pickle.dump(question, self._process.stdin)
            self._process.stdin.flush()

    def _reply(self) -> Any:
        assert self._process.stdout is not None
        try:
            reply = pickle.load(self._process.stdout)
        except (EOFError, OSError):
            reply = ForemanError("Its process ended early.")
        if isinstance(reply, ForemanError):
            raise ForemanError(f"The project cannot be judged as it was at {self._ref}:\n{reply}")
        return reply


@contextlib.contextmanager
def project_at(project: Project, ref: str) -> Iterator[Base]:
    """The whole repository is copied out."""
    root = project.settings.root
    repository = Repository.around(root)
    top, commit = repository.top, repository.find(ref)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(os.path.realpath(scratch))
        repository.copy_out(commit.id, copy)
        if not settings_files(str(folder := copy / root.relative_to(top))):
            raise ForemanError(f"There is no Foreman project here at {ref}. Choose a later ref.")
        command = [sys.executable, "-P", "-m", "foreman.history", *_import_path(project, top, copy)]
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))
        }  # to find this Foreman
        with subprocess.Popen(
            command, cwd=folder, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as process:
            try:
                yield Base(ref, commit.note, process)
            finally:
                process.kill()


def _import_path(project: Project, top: Path, copy: Path) -> list[str]:
    """This process's, with each folder of the repository replaced by its copy. An editable install may add more."""
    libraries = [os.path.realpath(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]

    def moved(folder: str) -> str:
        real = Path(os.path.realpath(folder))
        is_ours = real.is_relative_to(top) and not any(map(real.is_relative_to, libraries))
        return str(copy / real.relative_to(top)) if is_ours else os.path.abspath(folder)

    homes = []
    for reference in (each for contract in project.contracts([]) for each in contract.references):
        with contextlib.suppress(ImportError, ValueError):
            if spec := find_spec(reference.partition(":")[0].partition(".")[0]):
                homes += [os.path.dirname(each) for each in spec.submodule_search_locations or [spec.origin or ""]]
    return list(dict.fromkeys([*map(moved, sys.path), *map(moved, homes)]))


def _judge(project: Project, models: tuple[str, ...]) -> tuple[list[Result], Snapshot]:
    if not project.scenario_files:
        return [], snapshot(project)
    return engine.run(project, Selection(models=models), pages=False, compared=True).results, snapshot(project)


def _decide(project: Project, contract: str, record: Json, answer: Json) -> str | None:
    return why_held(project.contract(contract).gate, record, answer)


def _replay(project: Project, name_of: Mapping[str, str], lines: list[RawLine]) -> list[Replayed | None]:
    return replay_lines(project, name_of, (decode(raw, "the log") for raw in lines))


_VERBS: dict[str, Callable[..., Any]] = {"judge": _judge, "decide": _decide, "replay": _replay}


def _serve() -> None:
    questions, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever the application prints stays off the pipe
    sys.path[:] = sys.argv[1:]
    gc.set_threshold(100_000)  # as the command line does
    sys.setrecursionlimit(20_000)  # for pickling a deep schema
    project = None
    with contextlib.suppress(EOFError, KeyboardInterrupt):
        while True:
            verb, *arguments = pickle.load(questions)
            try:
                project = project or Project.find()
                reply = _VERBS[verb](project, *arguments)
            except ForemanError as error:
                reply = ForemanError(str(error))
            pickle.dump(reply, replies)
            replies.flush()


if __name__ == "__main__":
    _serve()

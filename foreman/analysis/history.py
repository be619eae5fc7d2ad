"""A project's results as they were at a git ref."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from foreman.files.errors import ForemanError
from foreman.files.roots import settings_files
from foreman.files.values import Json


def results_at(root: Path, ref: str, models: tuple[str, ...]) -> list[Json]:
    """Judge a copy of the project as it was, with its own contracts. The working tree and the index stay untouched."""
    prefix = _git(
        root, ["rev-parse", "--show-prefix"], "The project is not in a git repository. Compare two --model instead."
    )
    unknown = f"git knows no commit '{ref}'. Name a branch, a tag or a commit; in CI, fetch it first."
    commit = _git(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}"], unknown)
    git_dir = _git(root, ["rev-parse", "--absolute-git-dir"], unknown)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "tree")
        copy.mkdir()
        # A private index, because `git archive` would leave out cassettes that are marked export-ignore.
        private = {"GIT_DIR": git_dir, "GIT_WORK_TREE": str(copy), "GIT_INDEX_FILE": os.path.join(scratch, "index")}
        absent = f"There is no Foreman project here at {ref}. Choose a later ref."
        _git(copy, ["read-tree", "--no-sparse-checkout", f"{commit}:{prefix}"], absent, private)
        _git(copy, ["checkout-index", "--all"], f"git could not copy out {ref}.", private)
        if not settings_files(str(copy)):
            raise ForemanError(absent)
        # In a process of its own, so that a pydantic contract is imported as it was then.
        command = [
            sys.executable,
            "-P",
            "-m",
            "foreman",
            "run",
            "--json",
            "--no-report",
            *(f"--model={name}" for name in models),
        ]
        run = subprocess.run(command, cwd=copy, capture_output=True, check=False)
    if run.returncode not in (0, 1) or not run.stdout:
        raise ForemanError(
            f"The project cannot be judged as it was at {ref}:\n{run.stderr.decode(errors='replace').strip()}"
        )
    return list(json.loads(run.stdout)["results"])


def _git(folder: Path, arguments: list[str], failure: str, environment: dict[str, str] | None = None) -> str:
    try:
        run = subprocess.run(
            ["git", *arguments], cwd=folder, env=os.environ | (environment or {}), capture_output=True, check=False
        )
    except OSError:
        raise ForemanError(
            "--base needs git, which is not on the PATH. Install it, or compare two --model instead."
        ) from None
    if run.returncode:
        raise ForemanError(failure)
    return os.fsdecode(run.stdout).rstrip("\r\n")

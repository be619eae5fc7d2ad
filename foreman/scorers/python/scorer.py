"""Reading `checks`, and turning what each returns into a result."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from foreman.cassettes.secrets import Scrubber
from foreman.checks.assertions import Checked
from foreman.checks.path_types import PathType
from foreman.contract.user_code import is_reference
from foreman.files.document import SourceLocation
from foreman.files.errors import Fault
from foreman.files.file_schema import TEXT, closed, described_as, list_of
from foreman.files.values import Json, brief, clip, inline
from foreman.project.columns import names_a_column
from foreman.project.directives import NO_DATASET, stray_columns
from foreman.project.known_failures import Failure
from foreman.project.secret_variables import secrets_in_environment
from foreman.project.step_source import StepSource
from foreman.project.user_function import DEFAULT_TIMEOUT_S, UserFunction
from foreman.scorers.python.protocol import BUILT_IN_PARAMETERS, Broken
from foreman.scorers.scorer import CannotScoreError, Scored, Scorer
from foreman.targets.target import Target
from foreman.targets.trace import Trace

if TYPE_CHECKING:
    from foreman.scorers.python.running import PythonCheck

CHECK = "check"  # the operator in results, and the reason when one gives no verdict
_NAME = {"type": "string", "pattern": r"^[\w-]+$", "patternErrorMessage": "must be one word, such as short_enough"}
_IN_FULL = closed(
    {
        "function": described_as("Give package.module:function.", TEXT),
        "with": described_as("More arguments, by name.", {"type": "object"}),
        "name": described_as("Default: the function's.", _NAME),
        "timeout_s": {"type": "number", "exclusiveMinimum": 0, "maximum": 86_400},
    },
    "function",
)


@dataclass(frozen=True, eq=False)
class PythonChecks(Scorer):
    checks: "tuple[PythonCheck, ...]"

    key = "checks"

    @classmethod
    def schema(cls, *, for_editors: bool) -> Json:
        entry = {"if": {"type": "object"}, "then": _IN_FULL, "else": TEXT}
        return described_as("Functions of yours that judge the answer, as package.module:function.", list_of(entry, 1))

    @classmethod
    def load(cls, source: StepSource, target: Target) -> Self:
        from foreman.scorers.python.running import PythonCheck

        checks = []
        for entry, location in _entries(source):
            if not source.has_dataset:
                given = [*entry["with"].values()]
                source.problems.extend(stray_columns(given, PathType(()), location / "with", NO_DATASET))
            has_parsed = source.contract.answers.has_instances
            checks.append(PythonCheck(entry["name"], _function(entry, source), entry["with"], has_parsed))
        return cls(tuple(checks))

    @classmethod
    def split(cls, source: StepSource) -> tuple[Json, Json]:
        from foreman.scorers.python.arguments import arguments_template

        shared, template = [], []
        for entry, location in _entries(source):
            given = arguments_template(_function(entry, source), entry["with"], location / "with")
            if names_a_column([*entry["with"].values()]):
                template.append(entry | {"with": given})
            else:
                shared.append(entry)
        return shared, template or None

    @classmethod
    def labels(cls, filled: Json) -> dict[str, Json]:
        return {f"{entry['name']}.{key}": value for entry in filled for key, value in entry["with"].items()}

    @property
    def fault(self) -> Fault | None:
        return next((Fault(CHECK, check.fault.message) for check in self.checks if check.fault), None)

    def score(self, trace: Trace) -> Scored:
        results = []
        for check in self.checks:
            if isinstance(outcome := check.run(trace), Broken):
                raise CannotScoreError(CHECK, [_shown(outcome.message)])
            detail = _shown(outcome.reason) or ("holds" if outcome.ok else "does not hold")
            if outcome.value is not None:
                detail += f" (value {outcome.value:g})"
            results.append(Checked(CHECK, check.name, outcome.ok, detail, value=outcome.value))
        return Scored(results)

    def failures(self) -> Iterable[Failure]:
        return (Failure(check.name, CHECK) for check in self.checks)

    def demands(self) -> dict[str, str]:
        return {
            check.name: f"{check.function.reference} {inline(sorted(check.given.items()))}" for check in self.checks
        }

    def code(self) -> dict[str, str]:
        from foreman.contract.code_text import module_texts
        from foreman.contract.project_modules import ProjectModules

        modules = {
            each.name: ProjectModules(each.function.root, each.function.reference.partition(":")[0])
            for each in self.checks
        }
        return {name: inline(list(module_texts(each))) for name, each in modules.items()}


def _entries(source: StepSource) -> list[tuple[Json, SourceLocation]]:
    """Each with all its keys."""
    found: dict[str, tuple[Json, SourceLocation]] = {}
    for index, given in enumerate(source.data["checks"]):
        keys, location = {"function": given} if isinstance(given, str) else given, source.location / "checks" / index
        if not is_reference(keys["function"]):
            raise location.error(f"{brief(keys['function'])} names no function. Write it as package.module:function.")
        name = re.split("[:.]", keys["function"])[-1]
        entry: Json = {"name": name, "with": {}, "timeout_s": DEFAULT_TIMEOUT_S, **keys}
        if entry["name"] in found:
            raise location.error(f"two checks are called '{entry['name']}'. Give one of them a `name`.")
        for key in entry["with"].keys() & set(BUILT_IN_PARAMETERS):
            raise (location / "with" / key).error(f"`{key}` is what Foreman hands to a check. Choose another name.")
        found[entry["name"]] = entry, location
    return list(found.values())


def _function(entry: Json, source: StepSource) -> UserFunction:
    return UserFunction(entry["function"], source.project.settings.root, timeout_s=entry["timeout_s"])


def _shown(text: str) -> str:
    """The user's code may put a key into its message."""
    return clip(Scrubber(secrets_in_environment()).text(text), 800).encode(errors="backslashreplace").decode()

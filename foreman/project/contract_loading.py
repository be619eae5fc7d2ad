"""From a contract's file to its parts, with every fault found on the way."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from foreman.checks.like.fields import AnswerField
from foreman.checks.like.tolerances import read_tolerances
from foreman.checks.operand_parsing import FactPaths
from foreman.checks.path_types import PathType
from foreman.contract.answers import AnswerValidator
from foreman.contract.clauses import parse_clauses
from foreman.contract.contract import BaseContract
from foreman.contract.gate_rules import RuleReader
from foreman.contract.project_modules import ProjectModules
from foreman.contract.user_code import is_reference
from foreman.files.document import Document, SourceLocation, load
from foreman.files.errors import ForemanError, InvalidFileError, Problem, raise_any
from foreman.files.file_schema import FileSchema, closed
from foreman.files.folders import file_beside
from foreman.files.misreadings import misreadings
from foreman.files.roots import find_root
from foreman.files.shared import SharedFiles
from foreman.files.values import Json, Steps, brief, not_json
from foreman.project.call_settings import user_function
from foreman.project.contract_lint import answer_problems, field_problems, format_problems, placeholder_problems
from foreman.project.contract_schema import SOURCES
from foreman.project.dead_keywords import dead_keywords
from foreman.project.directives import file_problems
from foreman.project.importing import import_type
from foreman.project.user_function import UserFunction
from foreman.prompts.builder import PromptBuilder
from foreman.prompts.hidden import is_hidden
from foreman.schemas.keywords import TYPES, keyword_problems
from foreman.schemas.schema import Schema

if TYPE_CHECKING:
    from foreman.prompts.templates import PromptTemplate

T = TypeVar("T")

_SOURCES = FileSchema(closed(SOURCES))


class SharedFileCache:
    """Each shared file is read once, however many contracts refer to it."""

    def __init__(self) -> None:
        self._read: dict[str, tuple[Document, list[Problem]]] = {}

    def read(self, warnings: list[Problem], path: str, name: str) -> Document:
        if path not in self._read:
            problems: list[Problem] = []
            document = load(path, name, problems=problems)
            self._read[path] = document, [*problems, *misreadings(document, _is_in_an_enum)]
        document, problems = self._read[path]
        raise_any(problems)
        warnings += problems
        return document


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LoadedContract(BaseContract):
    prompts: PromptBuilder
    function: UserFunction | None
    probes: tuple[str, ...]
    facts: FactPaths
    answer_field: AnswerField  # the whole answer, as `like` compares it
    document: Document
    clauses: Mapping[str, str]
    shared_locations: tuple[SourceLocation, ...]  # the places in other files that it refers to
    warnings: tuple[Problem, ...]

    @property
    def references(self) -> list[str]:
        """The user's code that it names."""
        named = self.document.data.get("x-pydantic")
        function = self.function.reference if self.function and not self.function.command else None
        return list(filter(None, (named["model"] if isinstance(named, dict) else named, function)))


def load_contract(path: Path, name: str, shared: SharedFileCache | None = None) -> LoadedContract:
    problems: list[Problem] = []
    return contract_in(load(path, name, problems=problems), path, problems, shared)


def contract_in(
    document: Document, path: Path, problems: Sequence[Problem] = (), shared: SharedFileCache | None = None
) -> LoadedContract:
    if not isinstance(document.data, dict) or not document.data:
        found = (
            f"a contract is a JSON Schema such as {{type: object, properties: …}}, but this is {brief(document.data)}."
        )
        raise document.root.error(found)
    sources = {key: value for key, value in document.data.items() if key in SOURCES}
    if malformed := _SOURCES.problems(sources, document.root):
        raise InvalidFileError([*problems, *malformed])
    loader = _Loader(document, path.absolute(), [*problems, *misreadings(document, _is_in_an_enum)], shared)
    return loader.contract(path.stem, loader.attempt(loader.answers))


def _is_in_an_enum(at: Steps) -> bool:
    return "enum" in at[-2:] or "const" in at[-1:]


def contract_from_model(model: Any, keys: dict[str, Json], context: bool) -> LoadedContract:
    from foreman.contract.pydantic_answers import pydantic_answers, type_name

    answers = pydantic_answers(model, context=context)
    data = {key: value for key, value in keys.items() if value is not None}
    if fault := not_json(data):
        raise ForemanError(f"`record`, `gate`, `rules` and `compare` must be plain JSON data, but hold {fault}.")
    return _Loader(Document(type_name(model), data), None, []).contract(type_name(model), answers)


class _Loader:
    def __init__(
        self, document: Document, path: Path | None, problems: list[Problem], shared: SharedFileCache | None = None
    ) -> None:
        self.document, self.data, self.location = document, document.data, document.root
        self.path, self.problems = path, problems
        self.under_test = shared is not None  # only a project shares files between its contracts
        self.root = Path(find_root(str(path.parent)) or os.path.realpath(path.parent.parent)) if path else Path()
        folders = (self.root, Path(os.path.realpath(path.parent))) if path else ()
        self.files = SharedFiles(document, folders, partial((shared or SharedFileCache()).read, problems))

    def attempt(self, build: Callable[[], T]) -> T | None:
        try:
            return build()
        except InvalidFileError as error:
            self.problems += error.problems
            return None

    @contextlib.contextmanager
    def blaming(self, key: str) -> Iterator[None]:
        """An error that names no file is put at this key."""
        try:
            yield
        except InvalidFileError:
            raise
        except ForemanError as error:
            raise (self.location / key).error(str(error)) from None

    def long_form(self, key: str, main: str, example: str) -> dict[str, Json]:
        keys = self.data[key] if isinstance(self.data[key], dict) else {main: self.data[key]}
        if not is_reference(keys[main]):
            raise (self.location / key).error(f"`{key}` takes a name such as {example}, not '{keys[main]}'.")
        return keys

    def answers(self) -> AnswerValidator:
        if "x-pydantic" not in self.data and "x-world" not in self.data:
            return AnswerValidator(Schema(self.data, self.location, self.files))
        self.problems += _beside_generated(self.data, self.location)
        if "x-pydantic" in self.data:
            from foreman.contract.pydantic_answers import pydantic_answers

            keys = self.long_form("x-pydantic", "model", "package.module:Class")
            function = self.function()
            modules = ProjectModules(self.root, keys["model"].partition(":")[0])
            with self.blaming("x-pydantic"):
                model = import_type(keys["model"], self.root, function, under_test=self.under_test)
                return pydantic_answers(model, context=keys.get("context", False), modules=modules)
        from foreman.flows.answers import flow_answers
        from foreman.flows.worlds import find_world

        assert self.path is not None
        with self.blaming("x-world"):
            return flow_answers(find_world(self.data["x-world"], self.path.parent / "worlds"), self.document.name)

    def record(self) -> Schema | None:
        if "x-record" not in self.data:
            return None
        return Schema(self.data["x-record"], self.location / "x-record", self.files)

    def clauses(self) -> dict[str, str]:
        if "x-clauses" not in self.data:
            return {}
        return parse_clauses(self.data["x-clauses"], self.location / "x-clauses", self.files)

    def naming_this_contract(self, problems: Iterable[Problem]) -> Iterator[Problem]:
        """A shared part may fit one contract and not another."""
        for problem in problems:
            is_own = problem.file == self.document.name
            yield problem if is_own else replace(problem, message=f"for {self.document.name}, {problem.message}")

    def function(self) -> UserFunction | None:
        if "x-call" not in self.data:
            return None
        keys = self.data["x-call"]
        if isinstance(keys, dict) and not keys.keys() & {"function", "command"}:
            raise (self.location / "x-call").error("`x-call` needs `function`, or `command`. Add one.")
        if isinstance(keys, str) or "command" not in keys:
            keys = self.long_form("x-call", "function", "package.module:function")
        if "x-prompt" in self.data:
            raise (self.location / "x-prompt").error(
                "x-prompt would be ignored: the function sends its own. Remove one."
            )
        return user_function(keys, self.root, self.location / "x-call")

    def template(self, role: str, record: Schema | None) -> "PromptTemplate | None":
        if role not in self.data.get("x-prompt", ()):
            return None
        from foreman.prompts.templates import PromptTemplate

        path = file_beside(str(self.path), self.data["x-prompt"][role], self.location / "x-prompt" / role, self.root)
        return PromptTemplate(
            str(self.root), Path(path).relative_to(self.root).as_posix(), record.shape if record else None
        )

    def contract(self, name: str, answers: AnswerValidator | None) -> LoadedContract:
        data, location, problems = self.data, self.location, self.problems
        record, clauses = self.attempt(self.record), self.attempt(self.clauses)
        function = self.attempt(self.function)
        system, user = (self.attempt(partial(self.template, role, record)) for role in ("system", "user"))
        for schema in filter(None, (answers.schema if answers else None, record)):
            problems += [*schema.normalized.warnings, *self.naming_this_contract(field_problems(schema.shape))]
        for schema in filter(None, (answers.schema if answers and not answers.has_instances else None, record)):
            problems += [*format_problems(schema.normalized), *dead_keywords(schema.normalized, schema.shape)]
        if self.path:
            folders, advice = (self.path.parent, self.root), "For a prompt in a file, use `x-prompt`."
            problems += file_problems(data.get("description"), PathType(()), location / "description", folders, advice)
        if record and is_hidden(record.shape):
            problems.append((location / "x-record").problem("x-hidden would hide the whole record. Put it on a field."))
        if "x-gate" in data and "x-record" not in data:
            problems.append(
                (location / "x-gate").problem("a Gate needs `x-record`, to declare the facts that its rules read.")
            )
        if answers is None or ("x-record" in data and record is None):
            raise_any(problems)
        assert answers is not None
        problems += placeholder_problems(data, location) if function is None else ()
        facts, misfits = FactPaths(record.shape if record else None, answers.shape), list[Problem]()
        misfits += answer_problems(answers.schema, record, is_posted=function is None)
        rules = RuleReader(facts, self.files, clauses, misfits)
        if "x-rules" in data:
            answers = replace(answers, rules=rules.conformance_rules(data["x-rules"], location / "x-rules"))
        gate = rules.gate(data["x-gate"], location / "x-gate", record, answers) if "x-gate" in data and record else None
        problems += self.naming_this_contract(misfits)
        tolerances = read_tolerances(data.get("x-compare", {}), location / "x-compare", answers.shape, problems)
        raise_any(problems)
        description = data.get("description") or answers.schema.shape.note("description") or ""
        return LoadedContract(
            name,
            self.document.name,
            self.path,
            description,
            answers,
            record,
            gate,
            prompts=PromptBuilder(description, answers, facts.record, system, user),
            function=function,
            probes=tuple(data.get("x-probes", ())),
            facts=facts,
            answer_field=AnswerField(PathType.of(answers.shape), tolerances, answers.has_instances),
            document=self.document,
            clauses=clauses or {},
            shared_locations=tuple(self.files.used),
            warnings=tuple(dict.fromkeys(problems)),
        )


def _beside_generated(data: dict[str, Json], location: SourceLocation) -> Iterator[Problem]:
    source = "x-pydantic" if "x-pydantic" in data else "x-world"
    yield from keyword_problems(data, location)
    for key in data:
        if (key in TYPES and key not in ("title", "description", "x-literal")) or (key == "x-world" and key != source):
            yield (location / key).problem(
                f"`{key}` would be ignored: {source} supplies the answer's schema. Remove it."
            )

"""From a scenario's file to the scenario and its variants, with every fault found on the way."""

import re
from collections.abc import Iterator
from dataclasses import replace

from foreman.apis.messages import Message
from foreman.apis.model import APP, GIVEN
from foreman.cases.case import Step
from foreman.cases.chains import ChainReader, input_problems
from foreman.cases.history import history_leaks, history_template, read_history
from foreman.cases.inputs import changes, input_directives, input_misreadings, read_record
from foreman.cases.records import indented_assertions, near_misses
from foreman.cases.rows import CaseTemplate
from foreman.cases.scenario import Scenario
from foreman.cases.scenario_schema import scenario_schema
from foreman.cases.step_loading import StepReader
from foreman.checks.path_types import PathType
from foreman.contract.clauses import unknown_clauses
from foreman.files import limits
from foreman.files.document import SourceLocation, load
from foreman.files.errors import InvalidFileError, Problem, errors_in, raise_any
from foreman.files.file_schema import FileSchema
from foreman.files.folders import Entry, fold
from foreman.files.values import Json, merge
from foreman.metrics.releases import WRONG_RELEASES
from foreman.metrics.requirements import OFF_CONTRACT_ROWS
from foreman.project.columns import columns_in, is_column
from foreman.project.contract import Contract
from foreman.project.directives import COLUMN_WITHOUT_DATASET, NO_DATASET, stray_columns
from foreman.project.known_failures import Failure, KnownFailure, declaration_problems
from foreman.project.project import Project
from foreman.project.step_source import StepSource
from foreman.scorers.registry import SCORERS

_FILE_SCHEMA = FileSchema(scenario_schema())
# Tags become pytest marks, and pytest would act on these.
_RESERVED_TAGS = ("skip", "skipif", "xfail", "parametrize", "usefixtures", "filterwarnings", "timeout")
_VARIANT_NAME = re.compile(r"\w(?:[\w .,+'-]{0,78}[\w.])?\Z")
_EXCLUDED_BY = {
    "steps": ("extends", "attachments", "answer", *(kind.key for kind in SCORERS)),
    "answer": ("models", "samples", "min_pass", "history"),
}


def load_family(project: Project, entry: Entry) -> list[Scenario]:
    """The scenario in a file, followed by its variants."""
    problems: list[Problem] = []
    try:
        family = _Loader(project, entry, problems).family()
    except InvalidFileError as error:
        problems += error.problems
    raise_any(problems)
    project.warnings += problems
    return family


class _Loader:
    def __init__(self, project: Project, entry: Entry, problems: list[Problem]) -> None:
        self.project, self.entry, self.problems = project, entry, problems
        self.document = document = load(entry.path, project.usable(entry), problems=problems)
        if not isinstance(document.data, dict):
            raise document.root.error("a scenario is a mapping with `why`, `input` and `expect`, and this is not.")
        faults = _FILE_SCHEMA.faults(document.data)
        problems += [document.root.below(at).problem(str(fault)) for at, fault in faults]
        # Go on with the keys that are sound, so that one run reports the rest of the file too.
        self.unsound = {at[0] for at, _ in faults if at}
        self.data = {key: value for key, value in document.data.items() if key not in self.unsound}
        self.location = (replace(document, data=self.data) if self.unsound else document).root
        self.reader = StepReader(project, entry.path, problems, has_dataset="dataset" in self.data)

    def note(self, location: SourceLocation, message: str) -> None:
        self.problems.append(location.problem(message))

    def family(self) -> list[Scenario]:
        data, location = self.data, self.location
        self.check_keys()
        steps = self.steps()
        shapes = [step.contract.facts.record for step in steps]
        self.problems += input_misreadings(self.document, shapes)
        self.problems += input_directives(self.project, self.entry.path, location.document, shapes)
        history, unbound_history = self.history(steps[0].contract)
        asserts = any(
            step.templates or step.like_template or any(each.asserts for each in step.scorers) for step in steps
        )
        if not asserts and not errors_in(self.problems):
            self.note(location / "expect", f"this scenario asserts nothing. Add `expect` or `gate`{self.misplaced()}.")
        samples = int(data.get("samples", 1))
        scenario = Scenario(
            id=self.entry.id,
            family=self.entry.id,
            file=location.document.name,
            title=data.get("title") or re.sub("[-_]", " ", self.entry.id.rpartition("/")[2]),
            why=data.get("why", "").strip(),
            steps=steps,
            tags=tuple(data.get("tags", ())),
            models=tuple(data.get("models", ())),
            samples=samples,
            min_pass=int(data.get("min_pass", samples)),
            known_failures={},
            history=history,
            history_template=unbound_history,
            covers=tuple(data.get("covers", ())),
        )
        self.check_settings(scenario)
        if steps[0].input is None:
            if not self.unsound:
                self.note(location, "`input` is missing. Give the record that the model is asked about.")
            return []
        scenario = self.with_cases(scenario, location)
        if "known_failure" in data:
            scenario = replace(scenario, known_failures=self.known_failures(scenario, data, location))
        return [scenario, *self.variants(scenario)]

    def check_keys(self) -> None:
        for key, excluded in _EXCLUDED_BY.items():
            for other in (other for other in excluded if key in self.data and other in self.data):
                advice = "Move it into a step." if key == "steps" and other != "extends" else "Remove one."
                self.note(self.location / other, f"`{other}` cannot stand beside `{key}`. {advice}")
        for key in ("id_column", "take", "require", "where", "by"):
            if key in self.data and "dataset" not in self.document.data:
                self.note(self.location / key, f"`{key}` is about a `dataset`, and there is none.")
        if self.unsound & {"steps", "dataset"}:
            raise_any(self.problems)

    def steps(self) -> tuple[Step, ...]:
        data, location = self.data, self.location
        folder, _, rest = self.entry.id.partition("/")
        name = data.get("contract", folder if rest else None)
        if "steps" in data:
            return ChainReader(self.reader, name).read(data["steps"], location / "steps")
        if name is None:
            raise location.error("this names no contract. Move it to a folder named after one, or add `contract`.")
        contract = self.reader.contract(name, location / "contract")
        record = read_record(self.project, self.entry.path, location, contract.facts.record)
        return (self.reader.step(data, location, contract, record),)

    def with_cases(self, scenario: Scenario, location: SourceLocation, variation: Json = None) -> Scenario:
        """With its records checked, and its dataset read. A `variation` is merged over the first step's input."""
        steps, (first, *later) = scenario.steps, scenario.steps
        if variation is not None:
            scenario = replace(scenario, steps=(first._replace(input=merge(first.input, variation)), *later))
        self.check_indentation(scenario, location)
        if not self.reader.has_dataset:
            self.check_records(scenario, location)
            return scenario
        from foreman.cases.datasets import read_dataset

        raise_any(self.problems)
        template = CaseTemplate(
            steps, scenario.history, scenario.history_template, self.project.settings.prompt_format, variation
        )
        dataset = read_dataset(self.project, self.entry.path, self.location, template, self.problems)
        return replace(scenario, dataset=dataset)

    def misplaced(self) -> str:
        record = self.data.get("input")
        found = [kind.key for kind in SCORERS if isinstance(record, dict) and kind.key in record]
        return f" at the top level: `{found[0]}` is indented under `input`" if found else ""

    def check_settings(self, scenario: Scenario) -> None:
        location = self.location
        if scenario.min_pass > scenario.samples and "samples" not in self.unsound:
            found = f"`min_pass` is {scenario.min_pass}, but `samples` is {scenario.samples}"
            self.note(location / "min_pass", f"{found}, so it could never pass. Lower one, or raise the other.")
        attached = sum(len(file.content) for step in scenario.steps for file in step.attachments)
        if scenario.samples * attached > limits.CASSETTE_BYTES // 2:
            limit = f"the limit of {limits.CASSETTE_BYTES // 2 // limits.MIB} MiB"
            self.note(
                location / "samples", f"each sample stores the attachments, which together pass {limit}. Ask fewer."
            )
        for index, tag in enumerate(scenario.tags):
            if tag in _RESERVED_TAGS:
                self.note(location / "tags" / index, f"pytest would act on the tag '{tag}'. Choose another word.")
        if (
            scenario.models
            and scenario.judges
            and not any(step.target.asks and not step.model for step in scenario.steps)
        ):
            self.note(location / "models", "`models` would have no effect: each step that asks has its own `model`.")
        if scenario.covers:
            clauses = [name for contract in scenario.contracts for name in contract.clauses]
            self.problems += unknown_clauses(self.data["covers"], clauses, location / "covers")
        for index, name in enumerate(scenario.models):
            self.check_model(name, location / "models" / index)

    def history(self, contract: Contract) -> tuple[tuple[Message, ...], Json]:
        """Its turns; or, if it has columns, none and a template."""
        given, location = self.data.get("history", []), self.location / "history"
        if self.reader.has_dataset and columns_in(template := history_template(given, contract, location)):
            return (), template
        if is_column(given):
            raise location.error(COLUMN_WITHOUT_DATASET)
        record_type = PathType.of(contract.facts.record)
        for index, turn in enumerate(given):
            self.problems += stray_columns(turn["content"], record_type, location / index / "content", NO_DATASET)
        self.problems += history_leaks(given, contract, location)
        return read_history(given, contract, self.project.settings.prompt_format), None

    def check_model(self, name: str, location: SourceLocation) -> None:
        try:
            self.project.model_at(name, location)
        except InvalidFileError as error:
            self.problems += error.problems

    def check_records(self, scenario: Scenario, location: SourceLocation) -> None:
        first = scenario.steps[0]
        for index, step in enumerate(scenario.steps):
            place = (self.location / "steps" / index if scenario.has_steps else location) / "input"
            record_type = PathType.of(step.contract.facts.record)
            self.problems += stray_columns(step.input, record_type, place, NO_DATASET)
        self.problems += input_problems(scenario.steps, self.location if scenario.has_steps else location)
        prompts, prompt_format = first.contract.prompts, self.project.settings.prompt_format
        if (prompts.system or prompts.user) and first.target.asks and not errors_in(self.problems):
            try:
                prompts.texts(prompt_format, first.input, first.attachments)
            except InvalidFileError as error:
                self.problems += [
                    replace(each, message=f"for {scenario.id}, {each.message}") for each in error.problems
                ]

    def check_indentation(self, scenario: Scenario, location: SourceLocation) -> None:
        for index, step in enumerate(scenario.steps):
            beside = self.data["steps"][index] if scenario.has_steps else self.data
            place = self.location / "steps" / index if scenario.has_steps else location
            for key in indented_assertions(step.input, step.contract.facts.record, beside):
                advice = "Move it out, or declare it in x-record."
                self.note(place / "input" / key, f"`{key}` is indented under `input`. {advice}")

    def known_failures(self, scenario: Scenario, data: Json, location: SourceLocation) -> dict[str, KnownFailure]:
        possible, total = [each for step in scenario.steps for each in step.possible_failures], scenario.samples
        if dataset := scenario.dataset:
            possible = [Failure(each.name) for each in dataset.thresholds if each.name != WRONG_RELEASES]
            possible.append(Failure(OFF_CONTRACT_ROWS))
            total = len(dataset.rows)
        is_sound = not errors_in(self.problems)
        found = {}
        for model, declared in data.get("known_failure", {}).items():
            here = location / "known_failure" / model
            found[model] = KnownFailure.of(declared)
            if model not in (APP.name, GIVEN.name):
                self.check_model(model, here)
            if is_sound:
                self.problems += declaration_problems(found[model], declared, possible, total, here)
        return found

    def variants(self, scenario: Scenario) -> Iterator[Scenario]:
        """In a scenario with steps, a variant's input is merged over the first step's."""
        seen: set[str] = set()
        first = scenario.steps[0]
        for name, data in self.data.get("variants", {}).items():
            location, variant_id = self.location / "variants" / name, f"{scenario.id}[{name}]"
            if not _VARIANT_NAME.match(name):
                self.note(
                    location, "a variant's name is part of a folder's. Use up to 80 letters, digits, spaces and dashes."
                )
            elif fold(variant_id) in seen or fold(variant_id) in self.project.scenario_ids:
                self.note(
                    location, f"another scenario has the id {variant_id} (letter case does not count). Rename one."
                )
            seen.add(fold(variant_id))
            self.problems += near_misses(data["input"], first.contract.facts.record, location / "input")
            source = StepSource(self.project, data, location, first.contract, self.problems, self.reader.has_dataset)
            variation = source.template(data["input"], PathType.of(first.contract.facts.record), location / "input")
            variant = replace(
                scenario,
                id=variant_id,
                variant=name,
                changes=tuple(changes(first.input, merge(first.input, variation))),
                known_failures=self.known_failures(scenario, data, location),
            )
            variant = self.with_cases(variant, location, variation)
            if fault := _idle_variant(scenario, variant, is_sound=not errors_in(self.problems)):
                self.note(location, f"the variant '{name}' {fault}")
            yield variant


def _idle_variant(scenario: Scenario, variant: Scenario, *, is_sound: bool) -> str | None:
    """Why a variant tests nothing, if it does not. Of a dataset, one row that it changes is enough."""
    fault = "changes nothing in the input. Change something, or remove it."
    for index in range(scenario.case_count):
        before, after = scenario.case(index).steps[0], variant.case(index).steps[0]
        if any(changes(before.input, after.input)):
            is_asked = is_sound and before.target.asks
            if not (is_asked and before.contract.prompts.drops_edit(before.input, after.input, before.attachments)):
                return None
            advice = "Send it, or mark it x-hidden if it is for the Gate."
            fault = f"changes only what the x-prompt never sends, so it tests nothing. {advice}"
    return fault

"""From a scenario's file to the scenario and its variants, with every fault found on the way."""

import re
from collections.abc import Iterator
from dataclasses import replace

from foreman.checks.parsing import parse_checks
from foreman.checks.paths import parse_path
from foreman.contract.contract import Contract
from foreman.files import limits
from foreman.files.document import Document, SourceLocation, load
from foreman.files.errors import ForemanError, InvalidFileError, Problem, raise_any, suggest
from foreman.files.file_schema import FileSchema
from foreman.files.folders import Entry, fold
from foreman.files.values import Json, merge
from foreman.suite.inputs import changes, read_attachments, read_record
from foreman.suite.project import Project
from foreman.suite.scenario import OFF_CONTRACT_REASONS, Case, ExpectedGate, KnownFailure, Scenario
from foreman.suite.scenario_schema import scenario_schema

_FILE_SCHEMA = FileSchema(scenario_schema())
# Tags become pytest marks, and pytest would act on these.
_RESERVED_TAGS = ("skip", "skipif", "xfail", "parametrize", "usefixtures", "filterwarnings", "timeout")
_VARIANT_NAME = re.compile(r"\w(?:[\w .,+'-]{0,78}[\w.])?\Z")


def load_family(project: Project, entry: Entry) -> list[Scenario]:
    """The scenario in a file, followed by its variants."""
    problems: list[Problem] = []
    try:
        family = _Loader(project, entry, problems).family()
    except InvalidFileError as error:
        problems += error.problems
    raise_any(problems)
    return family


class _Loader:
    def __init__(self, project: Project, entry: Entry, problems: list[Problem]) -> None:
        self.project, self.entry, self.problems = project, entry, problems
        document = load(entry.path, project.usable(entry), problems=problems)
        if not isinstance(document.data, dict):
            raise document.root.error("a scenario is a mapping with `why`, `input` and `expect`, and this is not.")
        faults = _FILE_SCHEMA.faults(document.data)
        problems += [document.root.below(at).problem(message) for at, message in faults]
        # Go on with the keys that are sound, so that one run reports the rest of the file too.
        self.unsound = {at[0] for at, _ in faults if at}
        self.data = {key: value for key, value in document.data.items() if key not in self.unsound}
        self.location = Document(document.name, self.data, document.text, document.syntax).root

    def note(self, location: SourceLocation, message: str) -> None:
        self.problems.append(location.problem(message))

    def family(self) -> list[Scenario]:
        data, location, contract = self.data, self.location, self.contract()
        shape = contract.answers.schema.shape
        checks = parse_checks(
            data.get("expect", {}), location / "expect", lambda text: parse_path(text, shape), self.problems
        )
        gate, cases = self.gate(contract), self.cases(contract)
        if not (checks or gate or cases or self.problems):
            self.note(location / "expect", f"this scenario asserts nothing. Add `expect` or `gate`{self.misplaced()}.")
        samples = int(data.get("samples", 1))
        scenario = Scenario(
            id=self.entry.id,
            family=self.entry.id,
            file=location.document.name,
            title=data.get("title") or re.sub("[-_]", " ", self.entry.id.rpartition("/")[2]),
            why=data.get("why", "").strip(),
            contract=contract,
            record=read_record(self.project, self.entry.path, location),
            checks=checks,
            gate=gate,
            cases=cases,
            tags=tuple(data.get("tags", ())),
            models=tuple(data.get("models", ())),
            attachments=read_attachments(
                self.project, self.entry.path, data.get("attachments", []), location / "attachments"
            ),
            samples=samples,
            min_pass=int(data.get("min_pass", samples)),
            known_failures={},
        )
        self.check_settings(scenario)
        if scenario.record is None:
            if not self.unsound:
                self.note(location, "`input` is missing. Give the record that the model is asked about.")
            return []
        self.check_record(scenario, location)
        if "known_failure" in data:
            scenario = replace(scenario, known_failures=self.known_failures(scenario, data, location))
        return [scenario, *self.variants(scenario)]

    def contract(self) -> Contract:
        folder, _, rest = self.entry.id.partition("/")
        if "contract" not in self.data and not rest:
            raise self.location.error("this names no contract. Move it to a folder named after one, or add `contract`.")
        try:
            return self.project.contract(self.data.get("contract", folder))
        except InvalidFileError:
            raise
        except ForemanError as error:
            raise (self.location / "contract").error(str(error)) from None

    def misplaced(self) -> str:
        record = self.data.get("input")
        found = [key for key in ("expect", "gate", "simulate") if isinstance(record, dict) and key in record]
        return f" at the top level: `{found[0]}` is indented under `input`" if found else ""

    def gate(self, contract: Contract) -> ExpectedGate | None:
        if (given := self.data.get("gate")) is None:
            return None
        expected, location = (
            ExpectedGate(given) if isinstance(given, str) else ExpectedGate(**given),
            self.location / "gate",
        )
        if not contract.has_gate:
            raise location.error(f"{contract.file} has no Gate. Add `x-gate` to it, or remove `gate` here.")
        names = [rule.name for rule in contract.gate.rules if rule.effect == expected.decision]
        if expected.rule is not None and expected.rule not in names:
            self.note(
                location / "rule",
                f"the Gate has no {expected.decision} rule '{expected.rule}'. {suggest(expected.rule, names)}",
            )
        if expected.unknown and expected.decision == "release":
            self.note(location / "unknown", "the Gate never releases on an unknown fact. Remove `unknown`.")
        return expected

    def cases(self, contract: Contract) -> tuple[Case, ...]:
        if "simulate" not in self.data:
            return ()
        if not contract.answers.world:
            raise (self.location / "simulate").error(
                f"`simulate` needs an answer that is a flow. Add `x-world` to {contract.file}."
            )
        from foreman.suite.cases import parse_cases

        return parse_cases(self.data["simulate"], self.location / "simulate", contract.answers.world, self.problems)

    def check_settings(self, scenario: Scenario) -> None:
        location = self.location
        if scenario.min_pass > scenario.samples and "samples" not in self.unsound:
            found = f"`min_pass` is {scenario.min_pass}, but `samples` is {scenario.samples}"
            self.note(location / "min_pass", f"{found}, so it could never pass. Lower one, or raise the other.")
        if scenario.samples * sum(len(item.content) for item in scenario.attachments) > limits.CASSETTE_BYTES // 2:
            limit = f"the limit of {limits.CASSETTE_BYTES // 2 // limits.MIB} MiB"
            self.note(
                location / "samples", f"each sample stores the attachments, which together pass {limit}. Ask fewer."
            )
        for index, tag in enumerate(scenario.tags):
            if tag in _RESERVED_TAGS:
                self.note(location / "tags" / index, f"pytest would act on the tag '{tag}'. Choose another word.")
        for index, name in enumerate(scenario.models):
            self.check_model(name, location / "models" / index)

    def check_model(self, name: str, location: SourceLocation) -> None:
        try:
            self.project.settings.model(name)
        except ForemanError as error:
            self.note(location, str(error))

    def check_record(self, scenario: Scenario, location: SourceLocation) -> None:
        if (schema := scenario.contract.record_schema) is None:
            return
        for violation in schema.strict_violations(scenario.record):
            self.note((location / "input").below(violation.at), f"the input breaks x-record: {violation}")
        # Under `input`, an assertion would go to the model as a hint, and never be checked.
        for key in ("expect", "gate") if isinstance(scenario.record, dict) else ():
            if key in scenario.record and key not in schema.shape.fields and key not in self.data:
                self.note(
                    location / "input" / key,
                    f"`{key}` is indented under `input`. Move it out, or declare it in x-record.",
                )

    def known_failures(self, scenario: Scenario, data: Json, location: SourceLocation) -> dict[str, KnownFailure]:
        can_fail = [
            *(check.path.text for check in scenario.checks),
            *["gate"] * bool(scenario.gate),
            *(case.name for case in scenario.cases),
            *OFF_CONTRACT_REASONS,
        ]
        sound, declared = not self.problems, data.get("known_failure", {})
        for model, failure in declared.items():
            self.check_model(model, location / "known_failure" / model)
            for index, name in enumerate(failure["fails"]):
                if sound and name not in can_fail:
                    message = f"'{name}' is nothing that can fail in this scenario. {suggest(name, can_fail)}"
                    self.note(location / "known_failure" / model / "fails" / index, message)
        return {
            model: KnownFailure(item["because"].strip(), frozenset(item["fails"])) for model, item in declared.items()
        }

    def variants(self, scenario: Scenario) -> Iterator[Scenario]:
        seen: set[str] = set()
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
            record = merge(scenario.record, data["input"])
            if not (changed := tuple(changes(scenario.record, record))):
                self.note(
                    location, f"the variant '{name}' changes nothing in the input. Change something, or remove it."
                )
            known = self.known_failures(scenario, data, location)
            variant = replace(
                scenario, id=variant_id, variant=name, record=record, changes=changed, known_failures=known
            )
            self.check_record(variant, location)
            yield variant

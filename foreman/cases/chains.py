"""Reading `steps`: what each hands to the next is checked against both contracts."""

from collections.abc import Iterator, Sequence

from foreman.cases.case import HandOver, Step
from foreman.cases.records import record_problems
from foreman.cases.step_loading import StepReader
from foreman.checks.membership import is_enum_value
from foreman.checks.path_parsing import parse_path
from foreman.checks.path_types import CheckError, PathType
from foreman.files.document import SourceLocation
from foreman.files.errors import Problem, is_typo, suggest
from foreman.files.values import Json, Steps, brief, dotted, members, merge, word
from foreman.project.directives import key_like


def continues(earlier: Step, step: Step) -> bool:
    """Steps in a row on one contract and one model are one conversation."""
    return earlier.contract is step.contract and earlier.model is step.model


def carried_record(before: Json, said: Json) -> Json:
    """A conversation's record so far. A later mapping or list is merged over it, and text is only something said."""
    return merge(before, said) if isinstance(said, dict | list) else before


def hand_overs(value: Json, at: Steps = ()) -> Iterator[tuple[Steps, HandOver]]:
    if isinstance(value, HandOver):
        yield at, value
    elif isinstance(value, dict | list):
        for step, item in members(value):
            yield from hand_overs(item, (*at, step))


def _blanked(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _blanked(item) for key, item in value.items()}
    return list(map(_blanked, value)) if isinstance(value, list) else None if isinstance(value, HandOver) else value


def records_of(steps: Sequence[Step]) -> Iterator[Json]:
    """Each step's record, with its hand-overs still in it."""
    record: Json = None
    for index, step in enumerate(steps):
        record = carried_record(record, step.input) if index and continues(steps[index - 1], step) else step.input
        yield record


def input_problems(steps: Sequence[Step], location: SourceLocation) -> list[Problem]:
    """How the steps' records break x-record, as far as that can be known before any is run."""
    if not steps[0].name:
        return record_problems(steps[0].contract, steps[0].input, location / "input")
    problems = []
    for index, (step, record) in enumerate(zip(steps, records_of(steps), strict=True)):
        unknown = tuple(at for at, _ in hand_overs(record))
        problems += record_problems(step.contract, _blanked(record), location / "steps" / index / "input", unknown)
    return problems


class ChainReader:
    def __init__(self, reader: StepReader, default_contract: str | None) -> None:
        self.reader, self.default_contract = reader, default_contract
        self.steps: dict[str, Step] = {}

    def read(self, listed: list[Json], location: SourceLocation) -> tuple[Step, ...]:
        self.names = [data["name"] for data in listed]
        for index, data in enumerate(listed):
            if data["name"] in self.steps:
                raise (location / index / "name").error(f"two steps are called '{data['name']}'. Rename one.")
            self.steps[data["name"]] = self.step(data, location / index)
        return tuple(self.steps.values())

    def step(self, data: Json, location: SourceLocation) -> Step:
        if not (name := data.get("contract", self.default_contract)):
            raise location.error("this step names no contract. Add `contract` to it or to the scenario.")
        contract = self.reader.contract(name, location / "contract")
        if ("input" in data) == ("interview" in data):
            raise location.error(f"the step '{data['name']}' needs `input` or `interview`, and not both.")
        record = self.input(data.get("input"), PathType.of(contract.facts.record), location / "input")
        before = next(reversed(self.steps.values()), None)
        model = self.reader.project.model_at(data["model"], location / "model") if "model" in data else None
        goes_on = before is not None and before.contract is contract and before.model is model
        return self.reader.step(data, location, contract, record, model, continues=goes_on)

    def input(self, value: Json, place: PathType, location: SourceLocation) -> Json:
        if isinstance(value, dict) and (key := key_like(value, "from", place)) and value.keys() != {"from"}:
            step = str(value[key]).partition(".")[0]
            if any(step == name or (len(name) > 3 and is_typo(step, name)) for name in self.names):
                found = f"{brief(value)} would be sent as it is written"
                advice = f"Write {{from: {word(value[key])}}} with no other key, or declare `{key}` in x-record."
                raise (location / key).error(f"{found}. {advice}")
        elif isinstance(value, dict) and key_like(value, "from", place):
            try:
                return self.hand_over(value["from"], place)
            except CheckError as error:
                raise (location / "from").error(f"from '{word(value['from'])}': {error}") from None
        if isinstance(value, dict):
            return {key: self.input(item, place.member_if_known(key), location / key) for key, item in value.items()}
        if isinstance(value, list):
            return [
                self.input(item, place.member_if_known(index), location / index) for index, item in enumerate(value)
            ]
        return value

    def hand_over(self, text: Json, place: PathType) -> HandOver:
        name, _, rest = str(text).partition(".")
        if name not in self.steps:
            if name in self.names:
                raise CheckError("that step has not run yet. A step takes only from those before it.")
            raise CheckError(f"there is no earlier step '{name}'. {suggest(name, self.steps)}")
        path = parse_path(rest or "$", self.steps[name].contract.answers.shape)
        if path.steps is None:
            raise CheckError("give a dotted path, not JSONPath.")
        if path.lists and not place.allows("array"):
            raise CheckError(f"a path with `*` gives a list, but the place is {place.type_words}.")
        _check_fit(path.path_type, place.item() if path.lists else place, ())
        return HandOver(name, path, place)


def _check_fit(source: PathType, place: PathType, at: Steps) -> None:
    """Refuse a value that could never be right where it goes."""
    subject = f"its `{dotted(at)}`" if at else "it"
    types = {
        each
        for name in source.types
        if name != "null"
        for each in (("integer", "number") if name == "integer" else (name,))
    }
    if types and not place.allows(*types):
        raise CheckError(f"{subject} is {source.type_words}, but x-record wants {place.type_words} there.")
    if (
        source.choices
        and place.choices
        and not any(is_enum_value(each, place.choices) for each in source.choices if each is not None)
    ):
        raise CheckError(f"{subject} is never one of the values that x-record allows there.")
    if len(at) > 8 or not place.types:
        return
    if types == {"array"}:
        _check_fit(source.item(), place.item(), (*at, "*"))
    elif types == {"object"} and source.names and place.names:
        objects = [leaf for leaf in place.leaves if "object" in leaf.types]
        if all(lacking := [sorted(leaf.required - set(source.names)) for leaf in objects]):
            raise CheckError(f"{subject} has no field '{lacking[0][0]}', which x-record requires there.")
        if not (shared := [name for name in source.names if name in place.names]):
            raise CheckError(
                f"{subject} has none of the fields that x-record declares there: {', '.join(place.names)}."
            )
        for name in shared:
            _check_fit(source.field(name), place.field(name), (*at, name))

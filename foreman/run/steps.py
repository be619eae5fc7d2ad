"""Running a scenario's steps: a chain of contracts, a conversation on one, or a single question."""

from collections.abc import Iterator

from foreman.apis.model import Model
from foreman.cases.case import Case, HandOver
from foreman.cases.chains import carried_record, continues
from foreman.checks.path_types import PathType
from foreman.clients.client import Client
from foreman.contract.python_values import as_json
from foreman.files.values import Json
from foreman.prompts.hidden import visible
from foreman.targets.trace import Conversation, Trace


def run_steps(case: Case, model: Model, client: Client) -> Iterator[Trace]:
    """Each step in turn. One that has no usable answer is the last."""
    steps, answers = case.steps, dict[str, Json]()
    for index, step in enumerate(steps):
        handed: list[tuple[str, Json]] = []
        said = _filled(step.input, answers, handed) if index else step.input
        if index == 0 or not continues(steps[index - 1], step):
            history = () if index else case.history
            goes_on = index + 1 < len(steps) and continues(step, steps[index + 1])
            told = [turn.text for turn in history if turn.role == "user"]
            conversation = Conversation(
                step.contract, step.model or model, client, goes_on, list(history), told, record=said
            )
        else:
            conversation.record = carried_record(conversation.record, said)
        conversation.said = said
        conversation.attachments = step.attachments
        conversation.handed = tuple(handed)
        conversation.turns_before = len(conversation.turns)
        conversation.calls_before = len(client.calls)
        conversation.told.append(visible(said, step.contract.facts.record))
        trace = step.target.answer(conversation)
        conversation.traces.append(trace)
        yield trace
        if trace.output.reason:
            return
        answers[step.name] = trace.output.judged


def _filled(value: Json, answers: dict[str, Json], handed: list[tuple[str, Json]]) -> Json:
    if isinstance(value, HandOver):
        found = value.path.find(answers[value.step])
        fitted = _fitted(as_json(found if value.path.lists else next(iter(found), None)), value.place)
        handed.append((repr(value), fitted))
        return fitted
    if isinstance(value, dict):
        filled = {key: _filled(item, answers, handed) for key, item in value.items()}
        return {
            key: item
            for key, item in filled.items()
            if not isinstance(value[key], HandOver) or _belongs(item, value[key].place)
        }
    return [_filled(item, answers, handed) for item in value] if isinstance(value, list) else value


def _belongs(value: Json, path_type: PathType) -> bool:
    """In an answer, null stands for a field that is left out. A record leaves it out, unless it takes a null there."""
    return value is not None or path_type.allows("null")


def _fitted(value: Json, path_type: PathType) -> Json:
    """Less the fields that x-record has no room for."""
    if isinstance(value, list):
        return [_fitted(item, path_type.member_if_known(index)) for index, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    is_closed = bool(path_type.names) and all(leaf.closed for leaf in path_type.leaves if "object" in leaf.types)
    places = {key: path_type.member_if_known(key) for key in value if not is_closed or key in path_type.names}
    return {key: _fitted(value[key], place) for key, place in places.items() if _belongs(value[key], place)}

"""Running a scenario's steps: a chain of contracts, a conversation on one, or a single question."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from foreman.apis.messages import Message
from foreman.apis.model import Model
from foreman.cases.chains import carried_record, continues
from foreman.cases.scenario import HandOver, Interview, Step
from foreman.checks.operators import GROUNDED
from foreman.checks.path_types import PathType
from foreman.clients.client import Client
from foreman.contract.answers import ParsedAnswer, unusable
from foreman.contract.python_values import as_json
from foreman.files.values import Json
from foreman.prompts.hidden import visible
from foreman.targets.interview import person_request, spoken
from foreman.targets.prompt import PromptTask
from foreman.targets.python.target import FunctionTask
from foreman.targets.trace import Trial

_NOTHING = object()


class StepRun(NamedTuple):
    step: Step
    record: Json  # as the Gate reads it
    trial: Trial
    turns: tuple[Message, ...] = ()  # of its conversation, from where the step begins up to its answer
    told: tuple[Json, ...] = ()  # everything that the user has said in its conversation
    handed: tuple[tuple[HandOver, Json], ...] = ()
    sent: tuple[str, ...] | None = None  # for `grounded` under an x-prompt: the instruction, and the user's turns


def run_steps(
    steps: Sequence[Step], model: Model, client: Client, history: tuple[Message, ...] = ()
) -> Iterator[StepRun]:
    """Each step in turn. One that has no usable answer is the last."""
    conversation = _Conversation(model, client, history, len(steps) > 1 and continues(steps[0], steps[1]))
    answers: dict[str, Json] = {}
    for index, step in enumerate(steps):
        if index and not continues(steps[index - 1], step):
            conversation = _Conversation(
                model, client, (), index + 1 < len(steps) and continues(step, steps[index + 1])
            )
        handed: list[tuple[HandOver, Json]] = []
        run = conversation.take(step, _filled(step.input, answers, handed) if index else step.input)
        yield run._replace(handed=tuple(handed)) if handed else run
        if run.trial.output.reason:
            return
        answers[step.name] = run.trial.output.judged


class _Conversation:
    def __init__(self, model: Model, client: Client, history: tuple[Message, ...], has_several_steps: bool) -> None:
        self.model, self.client, self.has_several_steps = model, client, has_several_steps
        self.turns = list(history)
        self.told: list[Json] = [turn.text for turn in history if turn.role == "user"]
        self.record: Json = _NOTHING
        self.latest: Json = None

    def take(self, step: Step, said: Json) -> StepRun:
        contract, start, is_first = step.contract, len(self.turns), self.record is _NOTHING
        self.record = said if is_first else carried_record(self.record, said)
        self.told.append(visible(said, contract.facts.record))
        if step.interview:
            trial = self.interview(step, step.interview)
        elif contract.function and not step.given:
            trial = FunctionTask(contract, contract.function, self.model).run(self.record, self.client)
        elif step.given and (contract.function or not self.has_several_steps):
            trial = Trial(contract.answers.read(step.given[0], self.record))
        elif is_first:
            trial = self.answer(step, contract.prompts.message(self.model.prompt_format, said, step.attachments))
        else:
            trial = self.answer(step, contract.prompts.later_message(self.model.prompt_format, said, step.attachments))
        self.latest = trial.output.judged
        return StepRun(step, self.record, trial, tuple(self.turns[start:-1]), tuple(self.told), (), self.sent(step))

    def sent(self, step: Step) -> tuple[str, ...] | None:
        prompts, prompt_format = step.contract.prompts, self.model.prompt_format
        if not prompts.user or all(check.op.name != GROUNDED for check in step.checks):
            return None
        said = [turn.text for turn in self.turns if turn.role == "user"]
        if step.given and not self.has_several_steps:  # no message was built for it
            said.append(prompts.message(prompt_format, self.record, step.attachments).text)
        return prompts.instruction(prompt_format, self.record), *said

    def answer(self, step: Step, message: Message) -> Trial:
        prompts = step.contract.prompts
        self.turns.append(message)
        if step.given:
            self.turns.append(Message.of("assistant", prompts.as_written(step.given[0])))
            return Trial(step.contract.answers.read(step.given[0], self.record))
        trial = PromptTask(prompts, self.model, tuple(self.turns), self.has_several_steps).run(self.record, self.client)
        assert trial.response is not None
        self.turns.append(Message("assistant", trial.response.parts, trial.response.native))
        return trial

    def interview(self, step: Step, interview: Interview) -> Trial:
        first_call, heard = len(self.client.calls), [spoken(step.contract, self.latest)]
        earlier: list[ParsedAnswer] = []
        for _ in range(interview.max_turns):
            reply = self.client.send(interview.model, person_request(interview, heard))
            if reply.finish or not reply.text.strip():
                found = f"The model '{interview.model.name}', which plays the person, gave no whole reply."
                trial = Trial(unusable("interview", f"{found} {reply.detail}".strip()))
                break
            self.told.append(reply.text)
            trial = self.answer(step, Message.of("user", reply.text))
            if trial.output.reason or all(
                check.apply(trial.output.judged, self.record).ok for check in interview.until
            ):
                break
            heard += [Message("assistant", reply.parts, reply.native), spoken(step.contract, trial.output.judged)]
            earlier.append(trial.output)
        return trial._replace(calls=tuple(self.client.calls[first_call:]), earlier=tuple(earlier))


def _filled(value: Json, answers: dict[str, Json], handed: list[tuple[HandOver, Json]]) -> Json:
    if isinstance(value, HandOver):
        found = value.path.find(answers[value.step])
        handed.append((value, _fitted(as_json(found if value.path.lists else next(iter(found), None)), value.target)))
        return handed[-1][1]
    if isinstance(value, dict):
        filled = {key: _filled(item, answers, handed) for key, item in value.items()}
        return {
            key: item
            for key, item in filled.items()
            if not isinstance(value[key], HandOver) or _belongs(item, value[key].target)
        }
    return [_filled(item, answers, handed) for item in value] if isinstance(value, list) else value


def _belongs(value: Json, target: PathType) -> bool:
    """In an answer, null stands for a field that is left out. A record leaves it out, unless it takes a null there."""
    return value is not None or target.allows("null")


def _fitted(value: Json, target: PathType) -> Json:
    """Less the fields that x-record has no room for."""
    if isinstance(value, list):
        return [_fitted(item, target.member_if_known(index)) for index, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    is_closed = bool(target.names) and all(leaf.closed for leaf in target.leaves if "object" in leaf.types)
    places = {key: target.member_if_known(key) for key in value if not is_closed or key in target.names}
    return {key: _fitted(value[key], place) for key, place in places.items() if _belongs(value[key], place)}

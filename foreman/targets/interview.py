"""A second model, playing a person who knows only some facts.

This wording is part of every interview's fingerprint: a change to it needs a new `prompt_format`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from foreman.apis.messages import Message, Request
from foreman.apis.model import Model
from foreman.checks.assertions import Check
from foreman.checks.parsing import checks_schema
from foreman.checks.path_types import CheckError, PathType
from foreman.checks.vacuity import never_hold
from foreman.clients.client import ModelRequest
from foreman.contract.answers import ParsedAnswer, unusable
from foreman.contract.gate_rules import refuse_grounded
from foreman.files import limits
from foreman.files.document import SourceLocation
from foreman.files.errors import Problem
from foreman.files.file_schema import TEXT, closed, described_as
from foreman.files.values import Json, inline, members, pretty
from foreman.project.contract import Contract
from foreman.project.step_source import StepSource
from foreman.prompts.message import message
from foreman.targets.prompt import put_to_the_model
from foreman.targets.target import Target
from foreman.targets.trace import Conversation, Trace

_USUAL_TURNS = 6
_ROLE = """\
You play a person who is being interviewed. You know these facts, and nothing else:

{facts}

Answer the last question in one or two sentences, in the first person. Give only what it asks for. If the facts do \
not say, answer that you do not know."""


@dataclass(frozen=True, eq=False)
class InterviewTarget(Target):
    """Its `data` is what the person knows."""

    model: Model  # which plays the person
    until: tuple[Check, ...]
    max_turns: int
    heading = "The last answer"

    @classmethod
    def keys(cls, *, for_editors: bool) -> dict[str, Json]:
        until = checks_schema() if for_editors else None
        keys = {
            "model": described_as("Name the model that plays the person.", TEXT),
            "facts": described_as("Give all that the person knows.", {"type": ["object", "string", "array"]}),
            "until": described_as("Give the checks on the answer that end the interview.", until),
            "max_turns": described_as("Default: 6.", {"type": "integer", "minimum": 1, "maximum": limits.TURNS}),
        }
        return {"interview": described_as("A second model plays a person.", closed(keys, "model", "facts", "until"))}

    @classmethod
    def load(cls, source: StepSource) -> Self | None:
        if "interview" not in source.data:
            return None
        data, location = source.data["interview"], source.location / "interview"
        if not source.continues or source.contract.function or "answer" in source.data:
            found = "an interview carries on a conversation, so it follows a step on the same contract and `model`"
            raise location.error(f"{found}. It takes no x-call and no `answer`.")
        model = source.project.model_at(data["model"], location / "model")
        found_in_until: list[Problem] = []
        until = replace(source, problems=found_in_until).checks_on_the_answer(data["until"], location / "until")
        source.problems.extend(found_in_until or _until_problems(until, location / "until"))
        facts = source.template(data["facts"], PathType(()), location / "facts")
        return cls(model, until, int(data.get("max_turns", _USUAL_TURNS)), data=facts)

    def answer(self, conversation: Conversation) -> Trace:
        role = Message.of("system", _ROLE.format(facts=message(self.data, None)))
        heard = [_spoken(conversation.contract, conversation.traces[-1].output.judged)]
        answers: list[ParsedAnswer] = []
        for _ in range(self.max_turns):
            reply = conversation.client.answer(ModelRequest(self.model, Request((role, *heard), in_conversation=True)))
            if reply.finish or not reply.text.strip():
                found = f"The model '{self.model.name}', which plays the person, gave no whole reply."
                return conversation.trace(unusable("interview", f"{found} {reply.detail}".strip()), earlier=(*answers,))
            conversation.told.append(reply.text)
            output, request, response = put_to_the_model(conversation, Message.of("user", reply.text))
            answers.append(output)
            if output.reason or all(check.apply(output.judged, conversation.record).ok for check in self.until):
                break
            heard += [Message("assistant", reply.parts, reply.native), _spoken(conversation.contract, output.judged)]
        return conversation.trace(output, request, response, tuple(answers[:-1]))

    def models(self, model: Model) -> list[Model]:
        return [self.model, model] * self.max_turns

    def __str__(self) -> str:
        return inline([self.model.name, self.data])


def _until_problems(until: tuple[Check, ...], location: SourceLocation) -> Iterator[Problem]:
    if not until:
        yield location.problem("`until` is empty. Give the checks that end the interview.")
    try:
        for check in until:
            refuse_grounded(check)
    except CheckError as error:
        yield location.problem(str(error))
    for group in never_hold(until):
        yield location.problem(f"`until` can never hold: {'; '.join(map(str, group))}.")


def _spoken(contract: Contract, answer: Json) -> Message:
    """What the person hears of an answer: its x-prose fields, or all of it if it has none."""
    prose = list(_prose(answer, PathType.of(contract.answers.schema.shape)))
    return Message.of("user", "\n".join(prose) or (answer if isinstance(answer, str) else pretty(answer)))


def _prose(value: Json, path_type: PathType) -> Iterator[str]:
    if isinstance(value, dict | list):
        for step, item in members(value):
            yield from _prose(item, path_type.member_if_known(step))
    elif isinstance(value, str) and value.strip() and path_type.is_prose:
        yield value

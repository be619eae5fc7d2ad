"""Asking a model with the contract's prompt."""

from typing import Self

from foreman.apis.messages import Message, Request, Response
from foreman.apis.model import Model
from foreman.clients.client import ModelRequest
from foreman.contract.answers import ParsedAnswer
from foreman.files.values import Json
from foreman.project.step_source import StepSource
from foreman.prompts.builder import PromptBuilder, answer_call_as_text
from foreman.targets.target import Target
from foreman.targets.trace import Conversation, Trace


class PromptTarget(Target):
    heading = "What came back"

    @classmethod
    def load(cls, source: StepSource) -> Self:
        return cls()

    def answer(self, conversation: Conversation) -> Trace:
        return conversation.trace(*put_to_the_model(conversation, conversation.message()))


def put_to_the_model(conversation: Conversation, message: Message) -> tuple[ParsedAnswer, Request, Response]:
    prompts, model = conversation.contract.prompts, conversation.model
    conversation.turns.append(message)
    request = prompts.request(model, conversation.record, conversation.turns)
    if conversation.has_several_steps:
        request = request._replace(in_conversation=True)
    response = conversation.client.answer(ModelRequest(model, request))
    output, response = read_response(prompts, model, conversation.record, response)
    conversation.turns.append(Message("assistant", response.parts, response.native))
    return output, request, response


def read_response(prompts: PromptBuilder, model: Model, record: Json, sent: Response) -> tuple[ParsedAnswer, Response]:
    """The answer, and the response with that answer as its text."""
    response = answer_call_as_text(sent) if model.output == "tool" else sent
    return prompts.read(response, record, model), response

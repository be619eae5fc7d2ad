"""Asking a model with the contract's prompt."""

from dataclasses import dataclass

from foreman.apis.messages import Message, Request, Response
from foreman.apis.model import Model
from foreman.clients.client import Client
from foreman.files.values import Json
from foreman.prompts.builder import PromptBuilder, answer_call_as_text
from foreman.targets.trace import Trial


@dataclass(slots=True)
class PromptTask:
    prompts: PromptBuilder
    model: Model
    turns: tuple[Message, ...]  # the last is what is asked now
    in_conversation: bool = False

    def request(self, record: Json) -> Request:
        request = self.prompts.request(self.model, record, self.turns)
        return request._replace(in_conversation=True) if self.in_conversation else request

    def run(self, record: Json, client: Client) -> Trial:
        request = self.request(record)
        return self.read(record, request, client.send(self.model, request), client)

    def read(self, record: Json, request: Request, response: Response, client: Client) -> Trial:
        if self.model.output == "tool":
            response = answer_call_as_text(response)
        return Trial(self.prompts.read(response, record, self.model), (client.calls[-1],), request, response)

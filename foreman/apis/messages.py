"""Requests and responses, in a form that belongs to no provider."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal, NamedTuple, TypeAlias

from foreman.files.values import Json, inline

Role: TypeAlias = Literal["system", "user", "assistant", "tool"]
Finish: TypeAlias = Literal["refused", "blocked", "cut-off", "not-json", "schema", "tool-call"]


class Text(NamedTuple):
    text: str


class File(NamedTuple):
    name: str
    media_type: str
    content: bytes

    @property
    def base64(self) -> str:
        from base64 import b64encode

        return b64encode(self.content).decode()

    @property
    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{self.base64}"

    @property
    def is_pdf(self) -> bool:
        return self.media_type == "application/pdf"


class ToolCall(NamedTuple):
    id: str
    name: str
    arguments: Json  # the text that the model wrote, if that is not JSON

    def __str__(self) -> str:
        return f"{self.name}({inline(self.arguments)})"


class ToolResult(NamedTuple):
    id: str
    name: str
    content: str


Part: TypeAlias = Text | File | ToolCall | ToolResult


def text_in(parts: tuple[Part, ...], joint: str = "") -> str:
    if len(parts) == 1:  # as nearly all are
        return parts[0].text if isinstance(parts[0], Text) else ""
    return joint.join(part.text for part in parts if isinstance(part, Text))


class Message(NamedTuple):
    role: Role
    parts: tuple[Part, ...]
    native: Json = None  # a reply as its provider wrote it, with the signatures and reasoning that must travel back

    @classmethod
    def of(cls, role: Role, text: str) -> "Message":
        return cls(role, (Text(text),))

    @classmethod
    def of_turn(cls, role: str, parts: list[Part]) -> "Message":
        """From an API in which the results of tools are a turn of the user's."""
        is_result = any(isinstance(part, ToolResult) for part in parts)
        return cls("assistant" if role == "assistant" else "tool" if is_result else "user", tuple(parts))

    @property
    def text(self) -> str:
        return text_in(self.parts)

    @property
    def files(self) -> list[File]:
        return [part for part in self.parts if isinstance(part, File)]


@dataclass(frozen=True, eq=False)
class OutputSchema:
    """Shared by all of a contract's requests, which must leave it unchanged."""

    json: Json


class Request(NamedTuple):
    messages: tuple[Message, ...]
    output: OutputSchema | None = None  # None asks for plain text
    tools: Mapping[str, Json] = MappingProxyType({})  # each declared tool's parameters, in an application's request
    in_conversation: bool = False  # the reply will be sent back in a later request

    @property
    def instruction(self) -> str:
        return "\n\n".join([message.text for message in self.messages if message.role == "system"])

    @property
    def turns(self) -> tuple[Message, ...]:
        return tuple([message for message in self.messages if message.role != "system"])

    @property
    def schema(self) -> Json:
        return self.output.json if self.output else None

    @property
    def files(self) -> list[File]:
        return [file for message in self.messages for file in message.files]


class Usage(NamedTuple):
    input: int | None = None  # cached tokens included
    output: int | None = None  # thinking included
    thinking: int | None = None

    @classmethod
    def with_thinking_apart(cls, asked: int | None, said: int | None, thought: int | None) -> "Usage":
        return cls(asked, None if said is None and thought is None else (said or 0) + (thought or 0), thought)

    @property
    def total(self) -> int | None:
        return None if self.input is None and self.output is None else (self.input or 0) + (self.output or 0)


class CachedTokens(NamedTuple):
    read: int | None = None
    written: int | None = None


class Response(NamedTuple):
    """What a model said. With a `finish`, it is no answer, and `detail` is the provider's account of why."""

    parts: tuple[Part, ...]
    finish: Finish | None = None
    detail: str = ""
    model_version: str | None = None
    usage: Usage = Usage()
    cached: CachedTokens = CachedTokens()
    native: Json = None
    is_about_the_account: bool = False  # so it says nothing of the request, and is asked again
    other_calls: tuple[ToolCall, ...] = ()  # that the provider made itself, or that stand in a further choice
    unread: tuple[str, ...] = ()  # the kinds of item that Foreman does not know, which may be calls

    @property
    def text(self) -> str:
        return text_in(self.parts)

    @property
    def tool_calls(self) -> list[ToolCall]:
        return [part for part in self.parts if isinstance(part, ToolCall)]

"""What every provider is given, and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from foreman.files.values import Json
from foreman.providers.lowering import SchemaDialect

if TYPE_CHECKING:
    from foreman.providers.wire import Wire

Stop: TypeAlias = Literal["refused", "blocked", "cut-off", "not-json"]


@dataclass(frozen=True, eq=False)
class Model:
    """One `[models.<name>]` of the settings."""

    name: str
    provider: str
    model: str
    api: str | None = None
    base_url: str | None = field(default=None, repr=False)
    proxy: str | None = field(default=None, repr=False)
    api_key_env: str | None = None
    temperature: float | None = None
    max_output_tokens: int | None = None
    timeout_s: float = 120
    retries: int = 3
    extra: Mapping[str, Json] = field(default_factory=dict)


class Attachment(NamedTuple):
    name: str
    media_type: str
    content: bytes

    @property
    def data_url(self) -> str:
        import base64

        return f"data:{self.media_type};base64,{base64.b64encode(self.content).decode()}"


class Prompt(NamedTuple):
    instruction: str
    message: str
    schema: Json
    attachments: tuple[Attachment, ...] = ()


class Usage(NamedTuple):
    input: int | None = None
    output: int | None = None  # thinking included
    thinking: int | None = None

    @property
    def total(self) -> int | None:
        return None if self.input is None and self.output is None else (self.input or 0) + (self.output or 0)


class Reply(NamedTuple):
    """What a model said. With a `stop`, the text is no answer, and `words` are the provider's account of why."""

    text: str
    stop: Stop | None
    words: str
    model_version: str | None
    usage: Usage


class NoReplyError(Exception):
    """A body that holds no reply from a model, whatever its HTTP status."""


@dataclass(frozen=True)
class Provider:
    name: str
    dialect: SchemaDialect
    apis: tuple[str, ...]  # the first is the default
    url: str
    key_variables: tuple[str, ...]
    key_header: tuple[str, str]  # its name, and its value with {} for the key
    price_list: str  # the provider's id in genai-prices
    own_keys: tuple[str, ...]  # what `extra` must leave alone, since the contract or a setting decides it
    read_reply: Callable[[Json, str | None], Reply]
    read_request: Callable[[Json, str | None], Prompt]
    send: Callable[[Model, Prompt, "Wire"], None]


def dig(value: Json, *steps: str | int) -> Json:
    """The value at the end of the steps, or None: providers leave out whatever they like."""
    for step in steps:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def text_at(value: Json, *steps: str | int) -> str:
    found = dig(value, *steps)
    return found.encode(errors="backslashreplace").decode() if isinstance(found, str) else ""


def list_at(value: Json, *steps: str | int) -> list[Json]:
    found = dig(value, *steps)
    return found if isinstance(found, list) else []


def count_at(value: Json, *steps: str | int) -> int | None:
    found = dig(value, *steps)
    return found if type(found) is int and 0 <= found < 2**40 else None

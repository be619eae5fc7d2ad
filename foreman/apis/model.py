"""A model as the settings name it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from urllib.parse import urlsplit

from foreman.apis import SPOKEN
from foreman.apis.messages import Usage
from foreman.apis.protocol import Generation, SpokenApi

# The protocols that each provider speaks. Where there are several, `api` chooses, and the first is the default.
PROTOCOLS = {
    "openai": ("chat", "responses"),
    "gemini": ("gemini",),
    "anthropic": ("anthropic",),
    "azure": ("chat", "responses"),
    "vertex": ("gemini",),
}


class Price(NamedTuple):
    """In dollars per million tokens."""

    input: float
    output: float

    def of(self, usage: Usage) -> float | None:
        if usage.input is None or usage.output is None:
            return None
        return (usage.input * self.input + usage.output * self.output) / 1_000_000


@dataclass(frozen=True, kw_only=True, eq=False)
class Model(Generation):
    """One `[models.<name>]`."""

    name: str
    provider: str
    api: str | None = None
    prompt_format: int = 1
    base_url: str | None = field(default=None, repr=False)
    proxy: str | None = field(default=None, repr=False)
    api_key_env: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False)  # only a `foreman.Model` has one
    api_version: str | None = None
    project: str | None = field(default=None, repr=False)
    location: str | None = None
    timeout_s: float = 120
    retries: int = 3
    price: Price | None = None  # in place of those that its cassettes store
    is_from_python: bool = False

    @property
    def table(self) -> str:
        """Where its settings are, for advice."""
        return "foreman.Model(…)" if self.is_from_python else f"[models.{self.name}]"

    @cached_property
    def protocol(self) -> SpokenApi:
        return protocol_of(self.provider, self.api)

    @cached_property
    def is_hosted(self) -> bool:
        """Whether the provider's own service answers, and not a server that only speaks its protocol."""
        return self.provider != "openai" or urlsplit(self.base_url or "//api.openai.com").hostname == "api.openai.com"


def protocol_of(provider: str, api: str | None = None) -> SpokenApi:
    return SPOKEN[api if api and api in PROTOCOLS[provider] else PROTOCOLS[provider][0]]


# These stand where a result needs a model's name, and Foreman calls none.
APP = Model(name="app", provider="app", model="app")
GIVEN = Model(name="given", provider="given", model="given")

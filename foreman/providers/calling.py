"""One live call, with its retries."""

import json
import os
import random
import time
from collections.abc import Callable

import httpx2

from foreman.files.errors import ForemanError
from foreman.files.values import clip
from foreman.providers import PROVIDERS
from foreman.providers.base import Model, NoReplyError, Prompt, Reply
from foreman.providers.failures import ProviderError, classify
from foreman.providers.wire import Exchange, Wire

MAX_WAIT_S = 120


def key_variable(model: Model) -> str | None:
    """The variable that holds the model's key. A provider's usual key never goes to another `base_url`."""
    if model.base_url and not model.api_key_env:
        return None
    names = (model.api_key_env,) if model.api_key_env else PROVIDERS[model.provider].key_variables
    for name in names:
        if key := os.environ.get(name, "").strip():
            if not (key.isascii() and key.isprintable()):
                raise ForemanError(f"${name} holds characters that no key has. Copy the key again.")
            return name
    # A name that is not in capitals may be the key itself, pasted in by mistake.
    shown = " or ".join(name if name.isupper() else "the variable that `api_key_env` names" for name in names)
    raise ForemanError(f"Model '{model.name}' needs a key. Set {shown} in the environment.")


def call(
    model: Model,
    prompt: Prompt,
    *,
    before_attempt: Callable[[], None] = lambda: None,
    wait: Callable[[float], object] = time.sleep,
) -> tuple[Exchange, Reply]:
    """The exchange that brought a reply. Failed attempts leave no trace in it."""
    waited, attempts = 0.0, 0
    while True:
        before_attempt()
        attempts += 1
        try:
            return _attempt(model, prompt)
        except ProviderError as error:
            if not error.passing or attempts > model.retries:
                raise
            backoff = min(30, 0.5 * 2 ** (attempts - 1)) * random.uniform(0.75, 1)
            delay = backoff if error.delay_s is None else error.delay_s
            if waited + delay > MAX_WAIT_S:
                note = f"A retry after {delay:.0f} s would pass the limit of {MAX_WAIT_S} s of waiting; try later."
                raise ProviderError(f"{note} {error}", fatal=error.fatal) from None
        waited += delay
        wait(delay)


def _attempt(model: Model, prompt: Prompt) -> tuple[Exchange, Reply]:
    provider, variable = PROVIDERS[model.provider], key_variable(model)
    wire = Wire(provider, model, os.environ[variable].strip() if variable else None)
    try:
        wire.send(prompt)
    except Exception as error:  # the SDKs disagree on what a failure is, so only what the wire saw counts
        if not wire.exchange and not wire.failure:
            words = clip(wire.scrubber.message(" ".join(str(error).split())), 500)
            raise ProviderError(
                f"Check [models.{model.name}]: the SDK would not send it. {words}", fatal=True
            ) from None
    if not (exchange := wire.exchange):
        raise _no_response(model, wire)
    if exchange.status == 200:
        try:
            return exchange, provider.read_reply(json.loads(exchange.response), model.api)
        except (NoReplyError, ValueError, RecursionError):
            pass
    failure = classify(model, variable, exchange.status, exchange.headers, exchange.response)
    failure.args = (clip(wire.scrubber.message(str(failure)), 800),)
    raise failure


def _no_response(model: Model, wire: Wire) -> ProviderError:
    words = wire.scrubber.message(str(wire.failure))
    if isinstance(wire.failure, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        advice = "Start the server, or mend `base_url`." if model.base_url else "Check the network, or set `proxy`."
        return ProviderError(
            f"Cannot reach model '{model.name}' at {wire.url} ({words}). {advice}", passing=True, fatal=True
        )
    if isinstance(wire.failure, httpx2.TimeoutException):
        advice = f"Raise `timeout_s` in [models.{model.name}], or lower --jobs."
        return ProviderError(f"The call timed out after {model.timeout_s:g} s. {advice}", passing=True)
    return ProviderError(f"The connection broke: {words}", passing=True)

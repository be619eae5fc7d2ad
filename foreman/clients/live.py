"""Live calls, with their retries."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

import httpx2
import tenacity

from foreman.apis.messages import Request
from foreman.apis.model import Model
from foreman.cassettes.calls import Call
from foreman.clients.attempt import Attempt
from foreman.clients.client import Question, T
from foreman.clients.failures import ProviderError
from foreman.clients.transport import post, post_async

MAX_WAIT_S = 120
_BACKOFF = tenacity.wait_exponential(multiplier=0.4, max=30) + tenacity.wait_random(0, 0.1)


class LiveClient:
    """Failed attempts leave no trace in `calls`."""

    def __init__(
        self,
        *,
        stored: bool = True,
        before_attempt: Callable[[], None] = lambda: None,
        sleep: Callable[[float], Any] = time.sleep,
    ) -> None:
        self._stored, self.before_attempt, self._sleep = stored, before_attempt, sleep
        self.calls: list[Call] = []

    def answer(self, question: Question[T]) -> T:
        call, value = question.ask(self)
        self.calls.append(call)
        return value

    def send(self, model: Model, request: Request) -> Call:
        return tenacity.Retrying(sleep=self._sleep, **_retry_policy(model))(self._try, model, request)

    async def send_async(self, model: Model, request: Request) -> Call:
        return await tenacity.AsyncRetrying(**_retry_policy(model))(self._try_async, model, request)

    def _try(self, model: Model, request: Request) -> Call:
        self.before_attempt()
        attempt = Attempt(model, request, stored=self._stored)
        try:
            return attempt.finish(post(model, attempt.outgoing))
        except httpx2.RequestError as error:
            raise attempt.failure(error) from None

    async def _try_async(self, model: Model, request: Request) -> Call:
        # In a thread, since the first use imports an SDK and a token may have to be fetched.
        attempt = await asyncio.to_thread(Attempt, model, request, stored=self._stored)
        try:
            return attempt.finish(await post_async(model, attempt.outgoing))
        except httpx2.RequestError as error:
            raise attempt.failure(error) from None


def _retry_policy(model: Model) -> dict[str, Any]:
    def wait(state: tenacity.RetryCallState) -> float:
        error = state.outcome and state.outcome.exception()
        assert isinstance(error, ProviderError)
        delay = _BACKOFF(state) if error.delay_s is None else error.delay_s
        if state.attempt_number <= model.retries and state.idle_for + delay > MAX_WAIT_S:
            note = f"A retry after {delay:.0f} s would pass the limit of {MAX_WAIT_S} s of waiting; try later."
            raise ProviderError(f"{note} {error}", fatal=error.fatal) from None
        return delay

    return {
        "retry": tenacity.retry_if_exception(lambda error: isinstance(error, ProviderError) and error.retryable),
        "stop": tenacity.stop_after_attempt(model.retries + 1),
        "wait": wait,
        "reraise": True,
    }

"""Making the planned calls, several at once, so that no finished call is lost."""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from foreman.apis.model import Model
from foreman.cassettes.calls import Call
from foreman.cassettes.lines_format import Line
from foreman.cassettes.store import Store, partial_path
from foreman.clients.endpoints import ENDPOINTS
from foreman.clients.failures import FunctionError, ProviderError
from foreman.clients.live import LiveClient
from foreman.clients.recording import RecordingClient
from foreman.clients.sdks import require_sdk
from foreman.files.errors import Fault, ForemanError
from foreman.files.writes import check_writable
from foreman.run.planning import AFRESH, Gap, Plan
from foreman.run.pruning import tidy_lines
from foreman.run.steps import run_steps

_GRACE_S = 2.0


@dataclass
class Recording:
    """How a run of the recorder went."""

    attempts: int = 0
    replies: int = 0
    unfinished: int = 0  # samples and rows
    cost_usd: float = 0  # of the calls whose price is known
    failures: dict[tuple[str, str], Fault] = field(default_factory=dict)  # by scenario id and model
    fatal: set[tuple[str, str]] = field(default_factory=set)  # those of the failures that no other call could escape
    stopped: str | None = None  # why it ended early
    interrupted: bool = False

    @property
    def ok(self) -> bool:
        return not (self.failures or self.stopped)


class CallEnded(NamedTuple):
    plan: Plan
    gap: Gap
    failure: str | None
    cost_usd: float  # of the whole recording so far


class _StoppedError(Exception):
    pass


def check_ready(model: Model) -> None:
    """Raise now if no call to this model could be made."""
    require_sdk(model)
    ENDPOINTS[model.provider].credentials(model)


def _called_by_foreman(plans: Sequence[Plan]) -> Iterator[Model]:
    for scenario, model in (plan.job for plan in plans if plan.calls):
        yield from (model for step in scenario.steps if not step.given and not step.contract.function)
        yield from (step.interview.model for step in scenario.steps if step.interview)


def record(
    plans: Sequence[Plan],
    store: Store,
    *,
    at_once: int = 4,
    max_calls: int | None = None,
    on_call: Callable[[CallEnded], None] = lambda _: None,
) -> Recording:
    """Carry out the plans. `on_call` hears of each call once it is on disk, or has failed."""
    for model in set(_called_by_foreman(plans)):
        check_ready(model)
    if plans:
        check_writable(store.folder)
    return _Recorder(plans, store, max_calls, on_call).run(at_once)


class _Recorder:
    def __init__(
        self, plans: Sequence[Plan], store: Store, max_calls: int | None, on_call: Callable[[CallEnded], None]
    ) -> None:
        self.plans, self.store, self.max_calls, self.on_call = plans, store, max_calls, on_call
        self.queue = deque((plan, gap) for plan in plans for gap in plan.gaps)
        self.gaps_left = {plan: len(plan.gaps) for plan in plans}
        self.recording = Recording(unfinished=len(self.queue))
        self.lock = threading.RLock()
        self.stopping = threading.Event()
        self.left = threading.Semaphore(0)  # released by each worker as it ends

    def run(self, at_once: int) -> Recording:
        for plan in self.plans:
            self.prepare(plan)
        working, deadline = min(at_once, len(self.queue)), float("inf")
        for _ in range(working):
            # Daemons, so that a call which hangs cannot keep the process alive after Ctrl-C.
            threading.Thread(target=self.work, daemon=True).start()
        while working and time.monotonic() < deadline:
            try:
                working -= self.left.acquire(timeout=0.1)
                if self.recording.interrupted or self.recording.fatal:
                    deadline = min(deadline, time.monotonic() + _GRACE_S)
            except KeyboardInterrupt:
                deadline = 0 if self.recording.interrupted else deadline
                self.recording.interrupted = True
                self.stop("Interrupted.")
        with contextlib.suppress(KeyboardInterrupt), self.lock:  # let a write that has begun finish
            pass
        return self.recording

    def prepare(self, plan: Plan) -> None:
        for line in plan.adopted:
            self.store.append(plan.path, line)
        if not plan.gaps:
            self.finish(plan)
        elif not plan.job.scenario.dataset and (waiting := self.store.read_if_sound(partial_path(plan.path))):
            # Lines cannot be added to calls that wait in format 1.
            self.store.write_lines(
                partial_path(plan.path), [Line(str(index), take[0]) for index, take in enumerate(waiting)]
            )

    def stop(self, reason: str) -> None:
        self.recording.stopped = self.recording.stopped or reason
        self.stopping.set()

    def work(self) -> None:
        try:
            while not self.stopping.is_set():
                with self.lock:
                    if not self.queue:
                        return
                    plan, gap = self.queue.popleft()
                self.fill(plan, gap)
        except _StoppedError:
            pass
        except Exception as error:  # a full disk, above all: further calls would be paid for and lost
            self.stop(str(error) if isinstance(error, ForemanError) else f"Recording failed: {error!r}")
        finally:
            self.left.release()

    def before_attempt(self) -> None:
        with self.lock:
            if self.recording.attempts == self.max_calls:
                self.stop(f"Stopped at --max-calls {self.max_calls}.")
            if self.stopping.is_set():
                raise _StoppedError
            self.recording.attempts += 1

    def fill(self, plan: Plan, gap: Gap) -> None:
        scenario, model = plan.job
        live = LiveClient(before_attempt=self.before_attempt, sleep=self.stopping.wait)
        client = RecordingClient(gap.kept, live, partial(self.keep, plan, gap))
        try:
            list(run_steps(plan.steps(gap), model, client, scenario.history))
        except ProviderError as error:
            self.fail(plan, gap, error)
            return
        with self.lock:
            self.recording.unfinished -= 1
            self.gaps_left[plan] -= 1
            if not gap.row:
                plan.takes[int(gap.key)] = tuple(client.calls)
            if not self.gaps_left[plan]:
                self.finish(plan)

    def keep(self, plan: Plan, gap: Gap, step: int, call: Call) -> None:
        """A row goes straight into its cassette. Other calls wait beside theirs, unless one is all that it needs."""
        with self.lock:
            if gap.row:
                self.store.append(plan.path, Line(gap.key, call))
            elif len(plan.takes) == len(plan.job.scenario.steps) == 1:
                self.store.write(plan.path, [(call,)])
                plan.is_written = True
            else:
                self.store.append(partial_path(plan.path), Line(AFRESH * plan.afresh + gap.key, call, step))
            self.recording.replies += 1
            self.recording.cost_usd += sum(exchange.cost_usd or 0 for exchange in call.exchanges)
            self.on_call(CallEnded(plan, gap, None, self.recording.cost_usd))

    def finish(self, plan: Plan) -> None:
        if plan.job.scenario.dataset:
            tidy_lines(self.store, plan.job, plan.path, keep_other_rows=True)
            return
        if not plan.is_written:
            self.store.write(plan.path, plan.takes)
        self.store.remove(partial_path(plan.path))

    def fail(self, plan: Plan, gap: Gap, error: ProviderError) -> None:
        key = plan.job.scenario.id, plan.job.model.name
        with self.lock:
            is_own = isinstance(error, FunctionError)
            self.recording.failures[key] = (
                Fault("app", str(error)) if is_own else Fault("provider", "The live call failed.", str(error))
            )
            if error.fatal:
                self.recording.fatal.add(key)
                self.stop(str(error))
            else:
                self.on_call(CallEnded(plan, gap, str(error), self.recording.cost_usd))

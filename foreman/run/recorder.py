"""Making the planned calls, several at once, so that no finished call is lost."""

import contextlib
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from foreman.apis.model import Model
from foreman.cassettes.calls import Take
from foreman.cassettes.cassette import Cassette, stored_calls
from foreman.cassettes.store import Store
from foreman.clients.endpoints import ENDPOINTS
from foreman.clients.failures import FunctionError, ProviderError
from foreman.clients.live import LiveClient
from foreman.clients.recording import RecordingClient, SharedCalls
from foreman.clients.replaying import ReplayingClient
from foreman.clients.sdks import require_sdk
from foreman.files.errors import Fault, ForemanError
from foreman.files.writes import check_writable
from foreman.run.costs import costs_of
from foreman.run.planning import Plan, PlannedSample
from foreman.run.saving import PlanWriter, hand_down
from foreman.run.selection import Job
from foreman.run.steps import run_steps

_GRACE_S = 2.0


@dataclass
class Recording:
    """How a run of the recorder went."""

    attempts: int = 0
    replies: int = 0
    cost_usd: float = 0  # of the calls whose price is known
    failures: dict[tuple[str, str], Fault] = field(default_factory=dict)  # by scenario id and model
    fatal: set[tuple[str, str]] = field(default_factory=set)  # those of the failures that no other call could escape
    unfinished: set[tuple[str, str]] = field(default_factory=set)  # the jobs that still lack a call
    set_aside: list[str] = field(default_factory=list)  # the new names of corrupt files
    stopped: str | None = None  # why it ended early
    interrupted: bool = False

    @property
    def ok(self) -> bool:
        return not (self.failures or self.stopped)


class CallEnded(NamedTuple):
    plan: Plan
    gap: PlannedSample
    failure: str | None
    cost_usd: float  # of the whole recording so far


class _StoppedError(Exception):
    pass


def check_ready(model: Model) -> None:
    """Raise now if no call to this model could be made."""
    require_sdk(model)
    ENDPOINTS[model.provider].credentials(model)


def called_by_foreman(job: Job) -> Iterator[Model]:
    """The models that it asks itself, and not through a user's function."""
    for step in (step for step in job.scenario.steps if step.target.sends_requests):
        yield from step.target.models(step.model or job.model)


def record(
    plans: Sequence[Plan],
    store: Store,
    *,
    heirs: Sequence[Plan] = (),
    at_once: int = 4,
    max_calls: int | None = None,
    on_call: Callable[[CallEnded], None] = lambda _: None,
) -> Recording:
    """Carry out the plans. `on_call` hears of each call once it is on disk, or has failed."""
    for model in {model for plan in plans if plan.calls for model in called_by_foreman(plan.job)}:
        check_ready(model)
    if plans:
        check_writable(store.folder)
    hand_down(heirs, store)
    return _Recorder(plans, store, max_calls, on_call).run(at_once)


class _Recorder:
    def __init__(
        self, plans: Sequence[Plan], store: Store, max_calls: int | None, on_call: Callable[[CallEnded], None]
    ) -> None:
        self.max_calls, self.on_call = max_calls, on_call
        self.queue = deque((plan, gap) for plan in plans for gap in plan.gaps)
        self.writers = {plan: PlanWriter(plan, store) for plan in plans}
        self.shared = {plan: SharedCalls() for plan in plans}
        self.unfinished = Counter(plan.job.key for plan, _ in self.queue)
        self.recording = Recording()
        self.lock = threading.RLock()
        self.stopping = threading.Event()
        self.ended = threading.Semaphore(0)  # released by each worker as it ends

    def run(self, at_once: int) -> Recording:
        for writer in self.writers.values():
            writer.adopt()
        for writer in self.writers.values():
            writer.begin()
        working, deadline = min(at_once, len(self.queue)), float("inf")
        for _ in range(working):
            # Daemons, so that a call which hangs cannot keep the process alive after Ctrl-C.
            threading.Thread(target=self.work, daemon=True).start()
        while working and time.monotonic() < deadline:
            try:
                if self.ended.acquire(timeout=0.1):
                    working -= 1
                if self.recording.interrupted or self.recording.fatal:
                    deadline = min(deadline, time.monotonic() + _GRACE_S)
            except KeyboardInterrupt:
                if self.recording.interrupted:  # a second Ctrl-C
                    deadline = 0
                self.recording.interrupted = True
                self.stop("Interrupted.")
        with contextlib.suppress(KeyboardInterrupt), self.lock:  # let a write that has begun finish
            pass
        self.recording.unfinished = {key for key, gaps in self.unfinished.items() if gaps}
        self.recording.set_aside = [name for writer in self.writers.values() for name in writer.set_aside]
        return self.recording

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
            self.ended.release()

    def before_attempt(self) -> None:
        with self.lock:
            if self.recording.attempts == self.max_calls:
                self.stop(f"Stopped at --max-calls {self.max_calls}.")
            if self.stopping.is_set():
                raise _StoppedError
            self.recording.attempts += 1

    def fill(self, plan: Plan, gap: PlannedSample) -> None:
        sources = [Cassette.of(stored_calls(gap.case_id, gap.sample, gap.kept)), *plan.reusable]
        live = LiveClient(before_attempt=self.before_attempt, sleep=self.stopping.wait)
        # The planner has already merged equal rows of one call, so none of those is kept in memory.
        shared = SharedCalls() if len(plan.job.models_called) == 1 else self.shared[plan]
        client = RecordingClient(
            ReplayingClient(sources, gap.case_id, gap.sample), live, shared, partial(self.keep, plan, gap)
        )
        try:
            list(run_steps(plan.job.scenario.case(gap.case_index), plan.job.model, client))
        except ProviderError as error:
            self.fail(plan, gap, error)
            return
        if _calls_wait_in_partial(plan):
            with self.lock:
                self.close(plan, gap, tuple(client.calls))

    def keep(self, plan: Plan, gap: PlannedSample, take: Take) -> None:
        """The last of these calls has just ended. It waits beside its cassette, unless it can go straight in."""
        with self.lock:
            if _calls_wait_in_partial(plan):
                self.writers[plan].hold(stored_calls(gap.case_id, gap.sample, take)[-1:])
            else:
                self.close(plan, gap, take)
            self.recording.replies += 1
            self.recording.cost_usd += sum(filter(None, costs_of(take[-1], plan.job.models_called)))
            self.on_call(CallEnded(plan, gap, None, self.recording.cost_usd))

    def close(self, plan: Plan, gap: PlannedSample, take: Take) -> None:
        self.writers[plan].close(gap, take)
        self.unfinished[plan.job.key] -= 1
        if not self.unfinished[plan.job.key]:
            del self.shared[plan]

    def fail(self, plan: Plan, gap: PlannedSample, error: ProviderError) -> None:
        key = plan.job.key
        with self.lock:
            self.recording.failures[key] = (
                error.fault
                if isinstance(error, FunctionError)
                else Fault("provider", "The live call failed.", str(error))
            )
            if error.fatal:
                self.recording.fatal.add(key)
                self.stop(str(error))
            else:
                self.on_call(CallEnded(plan, gap, str(error), self.recording.cost_usd))


def _calls_wait_in_partial(plan: Plan) -> bool:
    """They do unless each is all that its row, or its whole cassette, needs."""
    job = plan.job
    return len(job.models_called) > 1 or (job.scenario.samples > 1 and not job.appends)

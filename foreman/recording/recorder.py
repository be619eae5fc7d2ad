"""Making the planned calls, several at once, so that no finished call is lost."""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from foreman.files.errors import ForemanError
from foreman.files.writes import check_writable
from foreman.providers.calling import call, key_variable
from foreman.providers.failures import ProviderError
from foreman.providers.prices import cost_usd
from foreman.recording.cassette import Call, Cassette
from foreman.recording.plan import Task
from foreman.recording.request import attachment_digests, stored_settings
from foreman.recording.store import Store, partial_path

_GRACE_S = 2.0


@dataclass
class Recording:
    """How a run of the recorder went."""

    attempts: int = 0
    replies: int = 0
    failures: dict[tuple[str, str], str] = field(default_factory=dict)  # by scenario id and model
    fatal: set[tuple[str, str]] = field(default_factory=set)  # those of the failures that no other call could escape
    stopped: str | None = None  # why it ended early
    interrupted: bool = False

    @property
    def ok(self) -> bool:
        return not (self.failures or self.stopped)


class _StoppedError(Exception):
    pass


def record(
    tasks: Sequence[Task],
    store: Store,
    *,
    at_once: int = 4,
    max_calls: int | None = None,
    on_call: Callable[[Task, str | None], None] = lambda task, failure: None,
) -> Recording:
    """Carry out the tasks. `on_call` hears of each call as it ends, with its failure if it had one."""
    for model in {task.request.model for task in tasks if task.calls}:
        key_variable(model)
    if tasks:
        check_writable(store.settings.cassettes)
    return _Recorder(tasks, store, max_calls, on_call).run(at_once)


class _Recorder:
    def __init__(
        self, tasks: Sequence[Task], store: Store, max_calls: int | None, on_call: Callable[[Task, str | None], None]
    ) -> None:
        self.store, self.max_calls, self.on_call = store, max_calls, on_call
        self.tasks = tasks
        self.queue = deque(task for task in tasks for _ in range(task.calls))
        self.finished = {task.path: task.kept for task in tasks}
        self.recording = Recording()
        self.lock = threading.RLock()
        self.stopping = threading.Event()
        self.left = threading.Semaphore(0)  # released by each worker as it ends

    def run(self, at_once: int) -> Recording:
        for task in self.tasks:
            if not task.calls:
                self.save(task)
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

    def stop(self, reason: str) -> None:
        self.recording.stopped = self.recording.stopped or reason
        self.stopping.set()

    def work(self) -> None:
        try:
            while not self.stopping.is_set():
                with self.lock:
                    if not self.queue:
                        return
                    task = self.queue.popleft()
                self.perform(task)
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

    def perform(self, task: Task) -> None:
        model = task.request.model
        try:
            exchange, reply = call(
                model, task.request.prompt, before_attempt=self.before_attempt, wait=self.stopping.wait
            )
        except ProviderError as error:
            with self.lock:
                self.recording.failures[task.job.scenario.id, model.name] = str(error)
                if error.fatal:
                    self.recording.fatal.add((task.job.scenario.id, model.name))
                    self.stop(str(error))
                else:
                    self.on_call(task, str(error))
            return
        with self.lock:
            cost = cost_usd(model, reply.usage, reply.model_version)
            latency = round(exchange.latency_s, 3)
            self.finished[task.path] += (Call(exchange.url, exchange.request, exchange.response, latency, cost, reply),)
            self.save(task)
            self.recording.replies += 1
            self.on_call(task, None)

    def save(self, task: Task) -> None:
        """Replace the cassette if its new recording is whole, and until then keep the calls beside it."""
        request, calls = task.request, self.finished[task.path]
        today = datetime.now(UTC).date().isoformat()
        cassette = Cassette(
            request.fingerprint, today, stored_settings(request.model), attachment_digests(request.prompt), calls
        )
        if len(calls) < task.job.scenario.samples:
            self.store.write(partial_path(task.path), cassette)
        else:
            self.store.write(task.path, cassette)
            self.store.remove(partial_path(task.path))

"""Which calls a recording needs, and what they may cost."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from foreman.files.errors import InvalidFileError
from foreman.files.values import compact
from foreman.providers.base import Usage
from foreman.providers.prices import cost_usd
from foreman.recording.cassette import Call, Cassette, NewerCassetteError
from foreman.recording.request import Request, request_for
from foreman.recording.store import Store, partial_path
from foreman.suite.selection import Job

_CHARACTERS_PER_TOKEN = 4
_TOKENS_PER_ATTACHMENT = 1500
_TOKENS_PER_ANSWER = 300


class Task(NamedTuple):
    """A cassette to write."""

    job: Job
    request: Request
    path: str
    reason: str  # missing, stale, corrupt or all
    kept: tuple[Call, ...]  # calls that are already paid for
    old: Cassette | None

    @property
    def calls(self) -> int:
        return max(0, self.job.scenario.samples - len(self.kept))


def plan(jobs: Iterable[Job], store: Store, *, everything: bool = False) -> Iterator[Task]:
    for job in jobs:
        request, path = request_for(job), store.path(job)
        store.confined(path)
        try:
            old = store.read(path)
            reason = "stale" if old and old.fingerprint != request.fingerprint else "missing"
        except NewerCassetteError:
            raise
        except InvalidFileError:
            old, reason = None, "corrupt"
        fresh = _answering(old, request)
        if len(fresh) >= job.scenario.samples:
            if not everything:
                continue
            reason = "all"
        waiting = _answering(store.read_if_sound(partial_path(path)), request)
        if everything:  # start afresh, or go on from an earlier fresh start
            kept = () if fresh and waiting[: len(fresh)] == fresh else waiting
        else:
            kept = max(fresh, waiting, key=len)
        yield Task(job, request, path, reason, kept, old)


def _answering(cassette: Cassette | None, request: Request) -> tuple[Call, ...]:
    return cassette.calls if cassette and cassette.fingerprint == request.fingerprint else ()


def estimate(task: Task) -> tuple[Usage, float | None]:
    """Tokens for one of the task's calls, and the cost of them all. An earlier answer is the best guess of length."""
    prompt, model = task.request.prompt, task.request.model
    characters = len(prompt.instruction) + len(prompt.message) + len(compact(prompt.schema))
    asked = characters // _CHARACTERS_PER_TOKEN + _TOKENS_PER_ATTACHMENT * len(prompt.attachments)
    said = (task.old.calls[0].reply.usage.output if task.old else None) or _TOKENS_PER_ANSWER
    usage = Usage(asked, min(said, model.max_output_tokens or said))
    cost = cost_usd(model, usage)
    return usage, None if cost is None else cost * task.calls

"""One step of a case, run with its clock, its seed and its tape."""

import asyncio
import inspect
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from foreman.cassettes.secrets import Scrubber
from foreman.contract.user_code import describe, user_frames
from foreman.files.errors import Fault, ForemanError
from foreman.files.values import clip
from foreman.processes.serving import ANSWERED, SENDING, Parent
from foreman.project.offline import NetworkGuard
from foreman.project.placeholder_keys import lacking_key
from foreman.project.secret_variables import PLACEHOLDER, secrets_in_environment
from foreman.project.user_function import HttpRules, UserFunction
from foreman.tapes.arrivals import QUICK, THOROUGH
from foreman.tapes.capture import Capture
from foreman.tapes.interception import Switchboard
from foreman.tapes.recording import RecordingTape
from foreman.tapes.replaying import IdleTape, ReplayingTape
from foreman.tapes.tape import Tape
from foreman.targets.python.advice import skips_a_model, unset_base_url
from foreman.targets.python.clock import CaseClock
from foreman.targets.python.environment import placeholders_for, watch_reads
from foreman.targets.python.forking import ForkWatch
from foreman.targets.python.lookups import Lookups
from foreman.targets.python.protocol import Callee, CommandError, Report, Returned, Step
from foreman.targets.python.returning import as_returned
from foreman.targets.python.seeding import Seeding

if TYPE_CHECKING:
    from foreman.targets.python.base_urls import BaseUrls


class Stage:
    """Making one changes the whole process, for good."""

    def __init__(self, parent: Parent) -> None:
        self._parent, self._is_recording = parent, False
        self._variables_read = watch_reads() if parent.mode == "record" else set()
        self.network = NetworkGuard(lambda: not self._is_recording)
        self.clock, self.seeding, self._lookups, self._forks = CaseClock(), Seeding(), Lookups(), ForkWatch()
        for part in (self.network, self.clock, self.seeding, self._lookups):
            part.install()
        self.switchboard = Switchboard(IdleTape(HttpRules()), self._forks.is_a_fork)
        # One loop serves every case, since an application's async client belongs to the loop that first used it.
        self._loop = asyncio.Runner()
        self._capture = Capture(Scrubber(), HttpRules())

        self.base_urls: BaseUrls | None = None

    def put_a_proxy_in(self, names: tuple[str, ...]) -> None:
        from foreman.targets.python.base_urls import BaseUrls

        self.base_urls = BaseUrls(names, is_recorder=self._parent.mode == "record")
        self.switchboard.lets_pass = self.base_urls.proxy.serves

    def go_idle(self, function: UserFunction) -> None:
        if self.base_urls:
            self.base_urls.proxy.close()
        self.switchboard.tape = IdleTape(function.http)

    def expect_an_import(self, function: UserFunction) -> ReplayingTape:
        self._start(function, None, -1)
        tape = self.switchboard.tape = ReplayingTape(self._capture, (), self.clock, QUICK)
        return tape

    def replay(self, invoker: Callee, function: UserFunction, step: Step, number: int, *, is_thorough: bool) -> Report:
        self._start(function, step, number)
        self._lookups.replay(step.run.lookups or {})
        tape = ReplayingTape(self._capture, step.recorded, self.clock, THOROUGH if is_thorough else QUICK)
        if self.base_urls:
            self.base_urls.replay(step.run)
        ending = self._call(invoker, function, step, tape)
        tape.settle()
        if self._parent.mode != "record" and isinstance(ending, Exception) and lacking_key(ending):
            raise ending  # so that it is run again with a placeholder
        return Report(
            self._as_reported(ending, function, tape, tape.model_replied),
            model_replied=tape.model_replied,
            unplayed=tape.unplayed,
            new_lookup=None if tape.is_early else self._lookups.unrecorded,
            unrecorded=tape.unrecorded,
            connection=self.network.refused or (self.base_urls.proxy.bypassed if self.base_urls else None),
        )

    def record(self, invoker: Callee, function: UserFunction, step: Step, number: int) -> Report:
        self._start(function, step, number)
        tell = self._parent.tell
        tape = RecordingTape(self._capture, self.clock, partial(tell, SENDING), partial(tell, ANSWERED))
        self._lookups.record(tape.is_sending_to)
        self._is_recording = True
        if self.base_urls:
            self.base_urls.record()
        ending = self._call(invoker, function, step, tape)
        self._is_recording = False
        self._capture.scrubber.add(secrets_in_environment())  # the function may have loaded more
        exchanges, failure, redacted = tape.outcome()
        replied = any(function.http.is_a_models_reply(each) for each in exchanges)
        return Report(
            self._as_reported(ending, function, tape, replied),
            model_replied=replied,
            exchanges=exchanges,
            is_incomplete=bool(tape.skipped_model) or self._forks.has_forked or bool(self._unset_base_url),
            failure=failure and failure._replace(text=self._capture.scrubber.message(failure.text)),
            redacted=redacted,
            placeholders=placeholders_for(tape.requests, self._variables_read)
            | (self.base_urls.placeholders() if self.base_urls else {}),
            lookups=self._lookups.made,
        )

    def _start(self, function: UserFunction, step: Step | None, number: int) -> None:
        is_early = bool(step and step.run.is_early)
        scrubber = Scrubber([PLACEHOLDER, *secrets_in_environment(is_early=is_early)], patterns=function.http.redact)
        attachments = step.arguments.attachments if step else ()
        self._capture = Capture(scrubber, function.http, attachments, is_early)
        self.network.allow, self.network.refused = function.allow, None
        if self.base_urls and step:
            self.network.allow = (*function.allow, self.base_urls.proxy.address)
        self.seeding.start(function.seed, number)

    def _call(self, invoker: Callee, function: UserFunction, step: Step, tape: Tape) -> Returned | BaseException:
        with ExitStack() as stack:
            stack.enter_context(self.clock.running(step.run))
            try:
                call = invoker.prepare(step.arguments, lambda: Path(stack.enter_context(tempfile.TemporaryDirectory())))
            except (Exception, SystemExit) as error:  # the user's validators may raise anything
                return self.failed("app", str(error) if isinstance(error, ForemanError) else describe(error))
            self.switchboard.tape = tape
            self._forks.start()
            ending: Returned | BaseException
            try:
                value = call()
                ending = as_returned(self._loop.run(_awaited(value)) if inspect.isawaitable(value) else value, function)
            except BaseException as error:
                ending = error
            self._forks.stop()
            self.go_idle(function)
        if self._forks.has_forked:
            found = f"{function.reference} forked, and what another process asks cannot be recorded."
            return self.failed("app", f"{found} Use threads for that work.")
        return ending

    @property
    def _unset_base_url(self) -> str | None:
        return self.base_urls.proxy.unset if self.base_urls else None

    def _as_reported(
        self, ending: Returned | BaseException, function: UserFunction, tape: Tape, replied: bool
    ) -> Returned:
        if tape.skipped_model:
            return self.failed("app", skips_a_model(tape.skipped_model))
        if name := self._unset_base_url:
            return self.failed("app", unset_base_url(function, name))
        if isinstance(ending, CommandError):
            return self.failed("app", str(ending))
        if isinstance(ending, Returned):
            clean = self._capture.scrubber.clean(ending.data, by_name=False)
            return ending if clean == ending.data else Returned(clean)
        exits = isinstance(ending, SystemExit)
        found = f"{function.reference} {'tried to exit the process with' if exits else 'raised'} {describe(ending)}"
        return self.failed(
            "raised" if replied and not exits else "app", found, tuple(user_frames(ending, function.root))
        )

    def failed(self, code: str, message: str, frames: tuple[str, ...] = ()) -> Returned:
        scrubber = self._capture.scrubber
        scrubber.add(secrets_in_environment())
        return Returned(fault=Fault(code, clip(scrubber.text(message), 800)), frames=frames)


async def _awaited(value: Any) -> Any:
    return await value

"""The process in which a user's function runs, one case at a time. It only records, or only replays."""

import asyncio
import contextlib
import os
import sys
import threading
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import partial

import time_machine
from vcr.patch import patch_cassette

from foreman.cassettes.calls import FunctionRun
from foreman.cassettes.secrets import Scrubber
from foreman.contract.project_modules import import_folders
from foreman.contract.user_code import describe, user_frames
from foreman.files.errors import Fault, ForemanError
from foreman.files.values import clip
from foreman.processes.offline import NetworkGuard
from foreman.processes.serving import IMPORTED, Parent
from foreman.project.placeholder_keys import keys_in_environment, lacking_key, with_placeholder_keys
from foreman.project.user_function import UserFunction
from foreman.targets.python.invoking import Invoker
from foreman.targets.python.protocol import Order, Report, Returned
from foreman.targets.python.tapes import RecordingTape, ReplayingTape, Unrecorded


class _Child:
    def __init__(self, parent: Parent) -> None:
        self.parent, self.records = parent, parent.mode == "record"
        self.network = NetworkGuard()
        self.scrubber = Scrubber()
        self.tape = RecordingTape(self.scrubber, parent.tell) if self.records else ReplayingTape(self.scrubber)
        self.invokers: dict[UserFunction, Invoker] = {}
        self.loop = asyncio.Runner()

    def serve(self) -> None:
        if not self.records:
            self.network.install()
        with patch_cassette(self.tape):  # once: patching takes longer than most functions do
            while True:
                order: Order = self.parent.next_order()
                names = order.run.key_variables if order.run else ()
                carry_out = partial(self.carry_out, order)
                with _clock_at(order.run):
                    report = carry_out() if self.records else with_placeholder_keys(carry_out, names)
                self.parent.tell(report)

    def carry_out(self, order: Order) -> Report:
        try:
            invoker = self.invoker(order.function)
            if order.run is None:
                return Report(Returned(), invoker.takes_model)
            argument = invoker.argument(order.record)
        except (Exception, SystemExit) as error:  # the user's validators may raise anything
            self.raise_for_a_key(error)
            return Report(self.failed("app", str(error) if isinstance(error, ForemanError) else describe(error)))
        keys, self.network.refused = keys_in_environment(), None
        self.scrubber.add(keys.values())
        self.tape.load_case(order.recorded, order.function.ignore)
        returned, raised = Returned(), None
        try:
            returned = invoker.returned(invoker.call(argument, order.model, self.loop))
        except BaseException as error:
            self.raise_for_a_key(error)
            raised = error
        report = self.recorded(keys) if isinstance(self.tape, RecordingTape) else self.replayed()
        if raised:
            replied = any(each.api for each in report.exchanges) if self.records else self.tape.model_replied
            exits = isinstance(raised, SystemExit)
            found = f"{invoker.name} {'tried to exit the process with' if exits else 'raised'} {describe(raised)}"
            frames = user_frames(raised, order.function.root)
            returned = self.failed("raised" if replied and not exits else "app", found, tuple(frames))
        elif (clean := self.scrubber.clean(returned.data, by_name=False)) != returned.data:
            returned = Returned(clean)
        return report._replace(returned=returned)

    def raise_for_a_key(self, error: BaseException) -> None:
        """In a replay, so that the order is carried out again with a placeholder for it."""
        if not self.records and isinstance(error, Exception) and lacking_key(error):
            raise error

    def invoker(self, function: UserFunction) -> Invoker:
        if function not in self.invokers:
            sys.path[:0] = [folder for folder in import_folders(function.root) if folder not in sys.path]
            self.tape.load_case((), ())
            try:
                self.invokers[function] = Invoker(function)
            except Unrecorded:
                advice = "Only the function's own requests are recorded: move this one into it."
                raise ForemanError(f"Importing {function.reference} makes an HTTP request. {advice}") from None
            self.parent.tell(IMPORTED)
        return self.invokers[function]

    def failed(self, code: str, message: str, frames: tuple[str, ...] = ()) -> Returned:
        self.scrubber.add(keys_in_environment().values())
        return Returned(fault=Fault(code, clip(self.scrubber.text(message), 800)), frames=frames)

    def recorded(self, keys: dict[str, str]) -> Report:
        exchanges, failure = self.tape.outcome()
        sent = "".join(f"{each.uri} {dict(each.headers)} {each.body!r}" for each in self.tape.requests_made)
        return Report(
            Returned(),
            exchanges=exchanges,
            failure=failure and failure._replace(text=self.scrubber.message(failure.text)),
            key_variables=tuple(sorted(name for name, value in keys.items() if value in sent)),
            redacted=self.tape.redacted,
        )

    def replayed(self) -> Report:
        return Report(
            Returned(), exchanges=self.tape.unplayed, unrecorded=self.tape.unrecorded, connection=self.network.refused
        )


@contextlib.contextmanager
def _clock_at(run: FunctionRun | None) -> Iterator[None]:
    if run is None:
        yield
        return
    instant = datetime.fromisoformat(run.clock)
    west = -(instant.utcoffset() or timedelta()) // timedelta(minutes=1)
    zone = f"<{run.zone}>{'-' if west < 0 else ''}{abs(west) // 60}:{abs(west) % 60:02}"
    if hasattr(time, "tzset") and os.environ.get("TZ") != zone:
        os.environ["TZ"] = zone
        time.tzset()
    with time_machine.travel(instant.astimezone(UTC).timestamp(), tick=False):
        yield


def main() -> None:
    report_crash = threading.excepthook
    threading.excepthook = lambda crash: None if crash.exc_type is Unrecorded else report_crash(crash)
    _Child(Parent()).serve()


if __name__ == "__main__":
    main()

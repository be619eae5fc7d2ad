"""The process in which a user's function runs, one case at a time. It only records, or only replays."""

import asyncio
import contextlib
import os
import pickle
import queue
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, BinaryIO

import time_machine
from vcr.patch import patch_cassette

from foreman.cassettes.calls import FunctionRun
from foreman.cassettes.secrets import Scrubber
from foreman.contract.project_modules import import_folders
from foreman.contract.user_code import describe, user_frames
from foreman.files.errors import Fault, ForemanError
from foreman.files.values import clip
from foreman.project.placeholder_keys import keys_in_environment, lacking_key, with_placeholder_keys
from foreman.project.user_function import UserFunction
from foreman.targets.python.invoking import Invoker
from foreman.targets.python.protocol import IMPORTED, SENDING, Order, Report, Returned
from foreman.targets.python.tapes import RecordingTape, ReplayingTape, Unrecorded

_NETWORK_EVENTS = {
    "socket.connect": 1,
    "socket.sendto": 1,
    "socket.sendmsg": 1,
    "socket.getaddrinfo": 0,
    "socket.gethostbyname": 0,
}


_making_a_pair = ContextVar("making_a_pair", default=False)
_plain_socket_pair = socket.socketpair


def _socket_pair(*arguments: Any, **options: Any) -> tuple[socket.socket, socket.socket]:
    """On Windows its two ends connect over loopback, and every event loop needs one."""
    token = _making_a_pair.set(True)
    try:
        return _plain_socket_pair(*arguments, **options)
    finally:
        _making_a_pair.reset(token)


class _Child:
    def __init__(self, records: bool, replies: BinaryIO) -> None:
        self.records, self.replies = records, replies
        self.inbox: queue.Queue[Any] = queue.Queue()
        self.talking = threading.Lock()
        self.scrubber = Scrubber()
        self.tape = RecordingTape(self.scrubber, self.notify) if records else ReplayingTape(self.scrubber)
        self.invokers: dict[UserFunction, Invoker] = {}
        self.loop = asyncio.Runner()
        self.connection: str | None = None

    def listen(self, orders: BinaryIO) -> None:
        """On a thread of its own, so that the process ends with its parent even while the function hangs."""
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self.inbox.put(pickle.load(orders))
        os._exit(0)

    def notify(self, message: Any) -> None:
        with self.talking:
            pickle.dump(message, self.replies)
            self.replies.flush()
            if message == SENDING:
                self.inbox.get()

    def shut_network(self, event: str, arguments: tuple[Any, ...]) -> None:
        address = arguments[_NETWORK_EVENTS[event]] if event in _NETWORK_EVENTS else None
        if address and not _making_a_pair.get():
            self.connection = self.connection or str(address)
            raise ConnectionRefusedError(f"Foreman replays offline, so {address} cannot be reached")

    def serve(self) -> None:
        if not self.records:
            sys.addaudithook(self.shut_network)
            socket.socketpair = _socket_pair
        with patch_cassette(self.tape):  # once: patching takes longer than most functions do
            while True:
                order: Order = self.inbox.get()
                names = order.run.key_variables if order.run else ()
                carry_out = partial(self.carry_out, order)
                with _clock_at(order.run):
                    report = carry_out() if self.records else with_placeholder_keys(carry_out, names)
                sys.stdout.flush()
                self.notify(report)

    def carry_out(self, order: Order) -> Report:
        try:
            invoker = self.invoker(order.function)
            if order.run is None:
                return Report(Returned(), invoker.takes_model)
            argument = invoker.argument(order.record)
        except (Exception, SystemExit) as error:  # the user's validators may raise anything
            self.raise_for_a_key(error)
            return Report(self.failed("app", str(error) if isinstance(error, ForemanError) else describe(error)))
        keys, self.connection = keys_in_environment(), None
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
            self.notify(IMPORTED)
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
            Returned(), exchanges=self.tape.unplayed, unrecorded=self.tape.unrecorded, connection=self.connection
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
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    orders, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # whatever the function prints stays off the pipe, and out of `--json`
    sys.path[:] = sys.argv[2:]  # the parent's, so that it finds the same application
    report_crash = threading.excepthook
    threading.excepthook = lambda crash: None if crash.exc_type is Unrecorded else report_crash(crash)
    child = _Child(sys.argv[1] == "record", replies)
    threading.Thread(target=child.listen, args=(orders,), daemon=True).start()
    child.serve()


if __name__ == "__main__":
    main()

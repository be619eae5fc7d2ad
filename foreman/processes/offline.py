"""Keeping a worker off the network, for the rest of its life."""

import socket
import sys
from contextvars import ContextVar
from typing import Any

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


class NetworkGuard:
    def __init__(self) -> None:
        self.refused: str | None = None  # the first address that was asked for

    def install(self) -> None:
        sys.addaudithook(self._refuse)
        socket.socketpair = _socket_pair

    def _refuse(self, event: str, arguments: tuple[Any, ...]) -> None:
        address = arguments[_NETWORK_EVENTS[event]] if event in _NETWORK_EVENTS else None
        if address and not _making_a_pair.get():
            self.refused = self.refused or str(address)
            raise ConnectionRefusedError(f"Foreman replays offline, so {address} cannot be reached")

"""The tests' network guard. Python imports a module of this name in each process that has its folder on the path."""

import socket

_resolve = socket.getaddrinfo


def loopback_only(host, *arguments, **options):
    assert host in ("127.0.0.1", "localhost"), f"a test tried to reach {host}"
    return _resolve(host, *arguments, **options)


if __name__ == "sitecustomize":
    socket.getaddrinfo = loopback_only

import os
import socket

import pytest

pytest.register_assert_rewrite("tests.shop", "tests.snapshots")

from tests.server import Server  # noqa: E402
from tests.shop import Shop  # noqa: E402


@pytest.fixture(autouse=True)
def no_live_calls(monkeypatch):
    """No test sees a real key, and none can reach beyond this machine."""
    for name in [
        name
        for name in os.environ
        if name.startswith(("OPENAI_", "GOOGLE_", "GEMINI_", "ANTHROPIC_", "AZURE_", "FOREMAN_"))
    ]:
        monkeypatch.delenv(name)
    resolve = socket.getaddrinfo

    def loopback_only(host, *arguments, **options):
        assert host in ("127.0.0.1", "localhost"), f"a test tried to reach {host}"
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def empty(tmp_path, server):
    (tmp_path / "project").mkdir()
    return Shop(tmp_path / "project", server)


@pytest.fixture
def shop(empty):
    return empty.furnish()


@pytest.fixture
def recorded(shop):
    assert shop.record().code == 0
    shop.server.requests.clear()
    return shop

"""Putting the proxy's address into the variables that `base_url_env` names."""

import os
from collections.abc import Sequence

import httpx2

from foreman.cassettes.calls import FunctionRun
from foreman.project.secret_variables import placeholder_for
from foreman.tapes.proxy import Proxy

# Where each pointed is kept in the environment, so that a secret in it is known as one.
UPSTREAM = "FOREMAN_UPSTREAM_"
_NOWHERE = "https://redacted.invalid"


class BaseUrls:
    def __init__(self, names: Sequence[str], *, is_recorder: bool) -> None:
        self.proxy, self._names = Proxy(), names
        for name in names:
            os.environ[UPSTREAM + name] = os.environ.get(name, "").strip()
        self._point_at_the_proxy()
        exempt = self.proxy.address
        if is_recorder:  # the user's own HTTP proxy must not be handed requests, and keys, that are meant for ours
            exempt = ",".join(filter(None, [os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), "127.0.0.1"]))
        else:
            for name in ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"):
                os.environ[name] = os.environ[name.lower()] = f"http://{self.proxy.address}"
            os.environ["NODE_USE_ENV_PROXY"] = "1"  # without which Node ignores those
        os.environ["NO_PROXY"] = os.environ["no_proxy"] = exempt

    def _point_at_the_proxy(self) -> None:
        os.environ.update({name: self.proxy.url_for(name) for name in self._names})

    def change_address(self) -> None:
        self.proxy.change_address()
        self._point_at_the_proxy()

    def record(self) -> None:
        self.proxy.open({name: self._upstream(name) for name in self._names})

    def replay(self, run: FunctionRun) -> None:
        """As they pointed when it was recorded, since a base URL's path is part of each request."""
        stored = run.placeholders or {}
        self.proxy.open({name: stored.get(UPSTREAM + name) or self._upstream(name) or _NOWHERE for name in self._names})

    def placeholders(self) -> dict[str, str]:
        upstreams = {name: self._upstream(name) for name in self._names}
        return {UPSTREAM + name: placeholder_for(name, url) for name, url in upstreams.items() if url}

    def _upstream(self, name: str) -> str | None:
        url = os.environ[UPSTREAM + name]
        try:
            return url if httpx2.URL(url).scheme in ("http", "https") else None
        except httpx2.InvalidURL:
            return None

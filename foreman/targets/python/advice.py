"""What to tell the owner of a function that cannot be recorded or replayed as it stands."""

import os
from urllib.parse import urlsplit

from foreman.files.errors import Fault
from foreman.project.offline import is_local_address
from foreman.project.user_function import UserFunction

NO_MODEL = "no-model"
_USUAL_URLS = {
    "OPENAI_BASE_URL": "https://api.openai.com/v1",
    "ANTHROPIC_BASE_URL": "https://api.anthropic.com",
    "GOOGLE_GEMINI_BASE_URL": "https://generativelanguage.googleapis.com",
}


def no_model(function: UserFunction) -> Fault:
    causes = (
        "The likely causes are a cache, an exception that it swallowed, or a client that Foreman cannot see. "
        f"{_to_be_seen(function)} For a model whose API Foreman cannot read, add `model_urls` to x-call. If this case "
        "should ask none, give the scenario `needs_model: false`."
    )
    return Fault(NO_MODEL, f"{function.reference} returned, but no model had replied to it.", causes)


def other_connection(function: UserFunction, address: str, *, model_replied: bool) -> Fault:
    found = f"{function.reference} tried to reach {address} by other means than HTTP that Foreman can see."
    if function.command:
        return Fault("app" if model_replied else NO_MODEL, found, f"A replay is offline. {_to_be_seen(function)}")
    if (_serves_http(address) or function.base_url_env) and not model_replied:
        advice = f"If that is its model, it has a client that vcrpy cannot see. {_to_be_seen(function)}"
        return Fault(NO_MODEL, found, f"{advice} {advice_on_a_socket(address)}")
    return Fault("app", found, advice_on_a_socket(address))


def went_round(function: UserFunction) -> str:
    return f"It may also have gone round the proxy. {_to_be_seen(function)}"


def _to_be_seen(function: UserFunction) -> str:
    if names := function.base_url_env:
        return f"Have its client take its base URL from {' or '.join(names)}, or add its variable to `base_url_env`."
    return "Name the variable from which that takes its base URL, in x-call: base_url_env: [OPENAI_BASE_URL]."


def unset_base_url(function: UserFunction, name: str) -> str:
    found = f"{function.reference} sent a request to {name}, which was not set to a URL, so nothing was forwarded."
    return f"{found} To record, set it to where requests should go, as in {name}={_USUAL_URLS.get(name, 'https://…')}"


def advice_on_a_socket(address: str) -> str:
    if is_local_address(address):
        return f"A replay is offline. If that is a test database or the like, add to x-call: allow: ['{address}']"
    return "A replay is offline: give it a stand-in for that service, or run one on loopback and name it in `allow`."


def _serves_http(address: str) -> bool:
    port = address.rpartition(":")[2]
    urls = [value for value in os.environ.values() if value.startswith(("http://", "https://"))]
    return port in ("80", "443") or any(url.partition("//")[2].partition("/")[0].endswith(f":{port}") for url in urls)


def skip_setting(url: str) -> str:
    return f"skip: ['*{urlsplit(url).path.partition('[')[0] or urlsplit(url).netloc}*']"


def skips_a_model(url: str) -> str:
    return f"`skip` matches {urlsplit(url).path}, which is a model's URL, and its reply is what is tested. Narrow it."

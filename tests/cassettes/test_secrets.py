"""No secret is stored or printed, and calls go only where the settings say."""

import json
import logging
import random

import httpx2
import pytest

from tests.helpers import replies
from tests.helpers.server import Server
from tests.helpers.shop import CASSETTE, FLAG, HOLD, SCENARIO, everything_written

KEY = "sk-CANARY-0123456789"


@pytest.mark.parametrize("provider", ["openai", "gemini"])
@pytest.mark.parametrize("status", [200, 400, 401, 500])
def test_nothing_that_a_provider_echoes_is_kept(shop, monkeypatch, caplog, provider, status):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("SHOP_KEY", KEY)
    url = shop.server.url.replace("//", "//me:CANARY-password@") + "/acct-CANARY-1/v1?key=CANARY-query"
    shop.settings('api_key_env = "SHOP_KEY"', provider, url)

    def echo(request):
        said = f"{KEY} {request.path} CANARY-org CANARY-cookie CANARY-password"
        body = (
            request.reply(HOLD | {"rationale": said})
            if status == 200
            else replies.error(f"{said} sk-CAN***ARY org-CANARY9")
        )
        return (
            status,
            body | {"user_id": "CANARY"},
            {"set-cookie": "s=CANARY-cookie; Path=/", "openai-organization": "CANARY-org"},
        )

    shop.server.sends(echo)
    outputs = shop("record", "--junit", "reports/junit.xml"), shop("record", "--json"), shop("show", "job/flag")
    request = shop.server.requests[0]
    assert KEY in request.headers["authorization" if provider == "openai" else "x-goog-api-key"]
    assert request.path.startswith("/acct-CANARY-1/v1/")
    assert request.path.endswith("?key=CANARY-query")
    assert outputs[0].code == (status != 200)
    assert "CANARY" not in everything_written(shop, *outputs) + caplog.text


def test_a_placeholder_key_does_not_eat_the_answer(shop, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "deferred")
    shop.settings('api_key_env = "SHOP_KEY"')
    assert shop.record().result["samples"][0]["answer"] == HOLD


def test_ordinary_words_and_numbers_in_headers_and_urls_do_not_eat_the_answer(shop):
    answer = HOLD | {"rationale": "Tell pump-shop to refund 150000."}
    shop.settings(url=shop.server.url + "/pump-shop/v1")
    shop.server.sends((200, replies.chat(answer), {"x-ratelimit-project-tokens": "150000", "x-account-id": "150000"}))
    assert shop.record().result["samples"][0]["answer"] == answer


def test_an_account_id_in_extra_is_sent_but_not_stored(shop):
    shop.settings('extra = {user = "user-CANARY-1"}')
    output = shop("record")
    assert (output.code, shop.server.requests[0].body["user"]) == (0, "user-CANARY-1")
    assert "CANARY" not in everything_written(shop, output)


@pytest.mark.parametrize("setting", ['api_key_env = "gsk_CANARY1"', 'proxy = ["CANARY"]', 'extra = "CANARY"'])
def test_a_key_in_the_wrong_place_is_not_quoted_back(shop, setting):
    shop.settings(setting)
    assert "CANARY" not in shop.refuses(command="record").text


@pytest.mark.parametrize("provider", ["openai", "gemini"])
def test_the_environment_neither_redirects_a_call_nor_adds_to_it(shop, monkeypatch, provider):
    with Server() as decoy:
        for name in ("OPENAI_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, decoy.url)
        for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "GOOGLE_API_KEY", "GEMINI_API_KEY"):
            monkeypatch.setenv(name, "CANARY")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: CANARY\nHost: CANARY\nX-Mine: CANARY")
        monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
        monkeypatch.setenv("GOOGLE_GENAI_USE_ENTERPRISE", "true")
        monkeypatch.setenv("GOOGLE_GENAI_CLIENT_MODE", "replay")
        monkeypatch.setenv("GOOGLE_GENAI_API_VERSION", "CANARY")
        monkeypatch.setenv("NO_PROXY", "")
        shop.settings(provider=provider)
        assert shop.record().code == 0
        assert not decoy.requests
    (request,) = shop.server.requests
    assert "CANARY" not in str(request)
    assert not request.headers.keys() & {"authorization", "x-goog-api-key"}


def test_a_proxy_is_a_setting(shop):
    with Server() as proxy:
        proxy.answers(HOLD)
        shop.settings(f'proxy = "{proxy.url}"')
        assert shop.record().code == 0
    assert [request.path for request in proxy.requests] == [shop.server.url + "/v1/chat/completions"]


@pytest.mark.parametrize(
    ("model", "variable", "url"),
    [
        ("openai:gpt-x", "OPENAI_API_KEY", "https://api.openai.com/v1/chat/completions"),
        ("gemini:g", "GEMINI_API_KEY", "https://generativelanguage.googleapis.com/v1/models/g:generateContent"),
    ],
)
def test_without_base_url_the_usual_key_goes_to_the_usual_host(shop, monkeypatch, model, variable, url):
    seen = []

    def instead_of_the_network(_transport, request):
        seen.append(request)
        return httpx2.Response(200, json=replies.chat(HOLD) | replies.gemini(HOLD))

    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", instead_of_the_network)
    shop.refuses(variable, command=f"record --model {model}")
    monkeypatch.setenv(variable, KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", shop.server.url)
    monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", shop.server.url)
    assert shop("record", "--model", model).code == 0
    assert [str(request.url) for request in seen] == [url]
    assert any(KEY in value for value in seen[0].headers.values())


def test_redaction_never_makes_a_pass(shop):
    shop.write(FLAG, SCENARIO.replace("expect:", "expect:\n  mentions_none: {rationale: [acme-corp]}"))
    shop.server.sends((200, replies.chat(HOLD | {"rationale": "Ask acme-corp."}), {"openai-organization": "acme-corp"}))
    assert (shop.record().code, shop("run").code) == (1, 1)


@pytest.mark.parametrize("seed", range(10))
def test_a_planted_secret_is_in_no_file_and_no_output(shop, monkeypatch, seed):
    chance = random.Random(seed)
    key, token, cookie = (f"{chance.getrandbits(64):016x}/{chance.getrandbits(64):016x}" for _ in range(3))
    monkeypatch.setenv("SHOP_KEY", key)
    name = chance.choice(["api_key", "access_token", '"x-api-key"', "client_secret"])
    nested = chance.choice(["{{a = [{{{0} = '{1}'}}]}}", "{{{0} = '{1}'}}", "{{a = {{b = [[{{{0} = '{1}'}}]]}}}}"])
    shop.settings(
        f'api_key_env = "SHOP_KEY"\nextra = {nested.format(name, token)}', chance.choice(["openai", "anthropic"])
    )
    escape = chance.choice(
        [lambda text: text, lambda text: text.replace("/", "\\/"), lambda text: text.replace("/", "\\u002f")]
    )
    answer = escape(json.dumps(HOLD | {"rationale": f"{key} {token} {cookie}"}))
    shop.server.sends(lambda request: (200, request.reply(answer), {"set-cookie": f"session={cookie}"}))
    outputs = [shop.record(), shop("run", "--junit", "reports/junit.xml"), shop("show", "job/flag", "--json")]
    stored = shop.files("cassettes") | shop.files("reports")
    everything = "".join(output.text for output in outputs) + b"".join(stored.values()).decode()
    assert CASSETTE in stored
    assert [secret for secret in (key, token, cookie) if secret[:16] in everything] == []


def test_cookies_and_organisations_are_not_recorded(shop):
    shop.server.sends((200, replies.chat(HOLD), {"Set-Cookie": "s=CANARY", "openai-organization": "CANARY"}))
    output = shop("record")
    assert output.code == 0
    assert "CANARY" not in everything_written(shop, output)


def test_no_write_path_stores_the_key(shop, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "sk-CANARY")
    shop.settings('api_key_env = "SHOP_KEY"')
    first = shop("record")
    shop.edit(FLAG, "wobbles", "rocks")
    assert "CANARY" not in everything_written(shop, first, shop("record"), shop("prune"))
    assert [request.headers["authorization"] for request in shop.server.requests] == ["Bearer sk-CANARY"] * 2

"""The recorder, through the real SDKs against a loopback server."""

import base64
import errno
import json
import os
import random
import signal
import threading
import time

import pytest
import yaml

from tests.helpers import replies
from tests.helpers.shop import (
    APIS,
    CASSETTE,
    FLAG,
    HOLD,
    PDF,
    PNG,
    WAIVE,
    echo,
    start_recorder,
)

BUSY = (503, replies.error("Overloaded."), {"retry-after": "0"})


def sent(shop, api, more=""):
    provider, settings = APIS[api]
    shop.settings(settings + more, provider)
    assert shop.record().verdict == ("pass", None)
    return shop.server.requests[-1]


def test_the_chat_request(shop):
    request = sent(shop, "chat", "temperature = 0\nmax_output_tokens = 50\nextra = {seed = 7}")
    shown = shop("show", "job/flag", "--json").json
    assert request.path == "/v1/chat/completions"
    assert request.body == {
        "model": "mock",
        "messages": [
            {"role": "system", "content": shown["instruction"]},
            {"role": "user", "content": shown["message"]},
        ],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "answer", "strict": True, "schema": shown["response_schema"]},
        },
        "temperature": 0,
        "max_completion_tokens": 50,
        "seed": 7,
    }


def test_the_responses_request(shop):
    request = sent(shop, "responses", 'max_output_tokens = 50\nextra = {reasoning = {effort = "low"}}')
    shown = shop("show", "job/flag", "--json").json
    assert request.path == "/v1/responses"
    assert request.body == {
        "model": "mock",
        "instructions": shown["instruction"],
        "input": shown["message"],
        "text": {
            "format": {"type": "json_schema", "name": "answer", "strict": True, "schema": shown["response_schema"]}
        },
        "max_output_tokens": 50,
        "store": False,
        "reasoning": {"effort": "low"},
    }


def test_the_gemini_request(shop):
    request = sent(
        shop, "gemini", "temperature = 0\nmax_output_tokens = 50\nextra = {seed = 7, generationConfig = {topK = 3}}"
    )
    shown = shop("show", "job/flag", "--json").json
    assert request.path == "/v1/models/mock:generateContent"
    assert request.body["contents"] == [{"parts": [{"text": shown["message"]}], "role": "user"}]
    assert request.body["systemInstruction"]["parts"] == [{"text": shown["instruction"]}]
    config = request.body["generationConfig"]
    assert json.dumps(config.pop("responseJsonSchema")) == json.dumps(shown["response_schema"])
    assert config == {
        "temperature": 0,
        "maxOutputTokens": 50,
        "responseMimeType": "application/json",
        "seed": 7,
        "topK": 3,
    }


def test_gemini_takes_its_api_version_from_the_url(shop):
    shop.settings(provider="gemini", url=shop.server.url + "/v1beta/")
    shop.record()
    assert shop.server.requests[0].path == "/v1beta/models/mock:generateContent"


@pytest.mark.parametrize("api", APIS)
def test_attachments_are_sent_fingerprinted_and_shown(shop, api):
    shop.write("photos/a.png", PNG)
    shop.write("scenarios/job/b.pdf", PDF)
    shop.append(FLAG, "attachments: [../../photos/a.png, b.pdf]\n")
    request = sent(shop, api)
    page = shop.read("reports/job/flag/mock.html")
    for content, media_type in ((PNG, "image/png"), (PDF, "application/pdf")):
        assert base64.b64encode(content).decode() in request.text
        assert media_type in request.text
        assert f"data:{media_type};base64,{base64.b64encode(content).decode()}" in page
    shop.write("photos/a.png", PNG + b"!")
    assert [cause["part"] for cause in shop("run", "--json").result["stale"]] == ["attachments"]


@pytest.mark.parametrize("api", APIS)
def test_a_stale_message_is_explained_on_every_api(shop, api):
    sent(shop, api)
    shop.edit(FLAG, "wobbles", "rocks")
    assert shop("run", "--json").result["stale"] == [
        {"part": "message", "diff": ["- The stand wobbles.", "+ The stand rocks."]}
    ]


def test_latency_is_that_of_the_live_call(shop):
    shop.server.sends(lambda request: time.sleep(0.15) or request.reply(HOLD))
    shop.record()
    assert shop("run", "--json").result["latency_s"] >= 0.15


def test_jobs_are_the_calls_at_once(shop):
    shop.scenarios(12)
    together = threading.Barrier(4, timeout=30)
    shop.server.sends(lambda request: together.wait() * 0 or echo(request))
    assert shop("record").code == 0


@pytest.mark.parametrize("api", APIS)
def test_a_passing_failure_is_retried_and_only_the_reply_is_kept(shop, api):
    shop.server.sends(BUSY, BUSY, lambda request: request.reply(HOLD))
    sent(shop, api, "retries = 2")
    assert len(shop.server.requests) == 3
    assert len(yaml.safe_load(shop.read(CASSETTE))["interactions"]) == 1


def test_the_total_wait_is_capped(shop):
    shop.settings("retries = 5")
    shop.server.sends((429, replies.error("Slow down."), {"retry-after": "3600"}))
    assert "limit of 120 s" in shop.record().result["summary"]
    assert len(shop.server.requests) == 1


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize(
    "failure",
    [
        (401, replies.error("No.")),
        (500, b"<html>down</html>"),
        (200, b"<html>a login page</html>"),
        (200, replies.error("Upstream failed.")),
        (200, []),
        (307, b"", {"location": "/elsewhere"}),
        lambda request: time.sleep(1) or request.reply(WAIVE),
    ],
)
def test_a_failed_call_keeps_the_old_cassette_and_exits_1(shop, api, failure):
    sent(shop, api, "timeout_s = 30")
    before = shop.files("cassettes")
    shop.edit("foreman.toml", "timeout_s = 30", "timeout_s = 0.2")
    shop.server.sends(failure)
    output = shop("record", "--all", "--json")
    assert (output.code, output.verdict) == (1, ("error", "provider"))
    assert output.json["recording"]["failures"]
    assert shop.files("cassettes") == before


@pytest.mark.parametrize(
    ("provider", "failure", "said"),
    [
        ("openai", (401, replies.error("Incorrect API key.")), "was not accepted"),
        ("openai", (429, replies.error("Pay up.", code="insufficient_quota")), "is spent"),
        ("gemini", (400, replies.error("Bad.", details=[{"reason": "API_KEY_INVALID"}])), "was not accepted"),
        ("gemini", (429, replies.error("No.", details=[{"violations": [{"quotaId": "RequestsPerDay"}]}])), "is spent"),
    ],
)
def test_a_bad_key_or_a_spent_quota_stops_the_run_in_one_message(shop, provider, failure, said):
    shop.settings("retries = 3", provider)
    shop.scenarios(20)
    shop.server.sends(failure)
    output = shop("record", "--jobs", "2")
    assert (output.code, output.text.count(said)) == (1, 1)
    assert len(shop.server.requests) <= 2


def test_a_server_that_is_not_running(recorded):
    recorded.server.__exit__()
    output = recorded("record", "--all")
    assert output.code == 1
    assert "Start the server" in output.err


def test_a_missing_key_is_named_before_any_call(shop):
    shop.settings('api_key_env = "SHOP_KEY"')
    shop.refuses("Set SHOP_KEY", command="record")
    assert not shop.server.requests


def test_max_calls_counts_retries_too(shop):
    shop.settings("retries = 3")
    shop.scenarios(10)
    shop.server.sends(BUSY, echo)
    assert shop("record", "--max-calls", "4", "--jobs", "8").code == 1
    assert len(shop.server.requests) == 4
    assert shop("record", "--max-calls", "7").code == 0


def test_dry_run_lists_calls_and_prices_and_changes_nothing(shop):
    shop.append(FLAG, "samples: 2\n")
    before = shop.files()
    assert "2 calls would be made. Estimated cost: unknown." in shop("record", "--dry-run").out
    priced = shop("record", "--dry-run", "--json", "--model", "openai:gpt-4o").json
    assert priced["calls"] == 2
    assert 0.001 < priced["cost_usd"] < 0.1
    assert (shop.files(), shop.server.requests) == (before, [])


def test_cost_follows_the_model_that_answered(shop):
    shop.settings(f'proxy = "{shop.server.url}"', url="http://models.invalid/v1")
    shop.server.sends(replies.chat(HOLD, model="gpt-4o-2024-08-06"))
    assert shop.record().result["cost_usd"] == pytest.approx((100 * 2.5 + 20 * 10) / 1e6)


def test_samples_replace_a_cassette_only_when_whole_and_none_is_paid_for_twice(recorded):
    old = recorded.read(CASSETTE)
    recorded.edit(FLAG, "wobbles.", "rocks.\nsamples: 5")
    assert recorded("record", "--max-calls", "3").code == 1
    assert recorded.read(CASSETTE) == old
    assert recorded.record().result["passed"] == len(recorded.server.requests) == 5
    assert list(recorded.files("cassettes")) == [CASSETTE]


def test_a_cassette_from_a_newer_release_is_not_recorded_over(recorded):
    recorded.edit(CASSETTE, "format: 4", "format: 99")
    recorded.refuses("Upgrade Foreman", command="record")
    assert not recorded.server.requests


def test_a_full_disk_stops_the_run_and_leaves_the_old_file(recorded, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = recorded.files("cassettes")
    recorded.scenarios(5)
    recorded.write(FLAG, recorded.read("scenarios/job/s000.yaml"))
    monkeypatch.setattr(os, "fsync", full)
    output = recorded("record", "--jobs", "1")
    assert (output.code, len(recorded.server.requests)) == (1, 1)
    assert "No space left" in output.err
    assert recorded.files("cassettes") == before


def test_a_folder_that_cannot_be_written_costs_no_call(shop):
    shop.write("cassettes", "a file")
    shop.refuses("Cannot write", command="record")
    assert not shop.server.requests


def test_ctrl_c_keeps_every_finished_call_and_does_not_wait_for_one_that_hangs(shop):
    shop.scenarios(6)
    hanging, done = threading.Event(), threading.Event()
    shop.server.sends(echo, echo, echo, lambda request: hanging.set() or (done.wait(60) and echo(request)))
    with start_recorder(shop, "--jobs", "1") as recorder:
        assert hanging.wait(60)
        recorder.send_signal(signal.SIGINT)
        _, said = recorder.communicate(timeout=30)
    done.set()
    assert recorder.returncode == 130
    assert "Recorded 3 of 6 calls" in said
    assert "Traceback" not in said
    assert shop.record().json["recording"]["requests"] == 3


@pytest.mark.parametrize("seed", range(4))
def test_a_kill_leaves_every_cassette_whole(shop, seed):
    rng = random.Random(seed)
    shop.scenarios(24)
    shop.server.sends(echo)
    shop("record", "--no-report")
    shop.edit("contracts/job.yaml", "stalled", "halted")
    moment = threading.Event()
    shop.server.sends(*[echo] * rng.randint(8, 20), lambda request: moment.set() or echo(request))
    with start_recorder(shop, "--jobs", "4") as recorder:
        assert moment.wait(60)
        time.sleep(rng.random() / 100)
        recorder.kill()
    results = shop("run", "--json").json["results"]
    assert {(result["status"], result["reason"]) for result in results} <= {("pass", None), ("error", "stale")}
    kept = sum(result["status"] == "pass" for result in results)
    assert kept >= 5
    assert shop.record().json["recording"]["requests"] == 24 - kept


def test_prune(shop):
    shop.second_model()
    shop.scenarios(2)
    shop("record", "--model", "mock", "--model", "other")
    shop.write("cassettes/test_api/theirs.yaml", "interactions: []\nversion: 1\n")
    (shop.root / "scenarios/job/s001.yaml").unlink()
    everything = shop.files("cassettes")

    shop.write("scenarios/job/broken.yaml", "{")
    shop.refuses("broken.yaml", command="prune")
    (shop.root / "scenarios/job/broken.yaml").unlink()
    assert "Would remove 2 cassettes" in shop("prune", "--dry-run").out
    assert shop.files("cassettes") == everything

    assert shop("prune", "--json").json["removed"] == ["cassettes/job/s001/mock.yaml", "cassettes/job/s001/other.yaml"]
    assert not (shop.root / "cassettes/job/s001").exists()
    assert "Kept 1" in shop("prune", "--model", "mock", "--model", "other").out
    assert set(shop.files("cassettes")) == {"cassettes/job/s000/mock.yaml", "cassettes/test_api/theirs.yaml"}


def test_a_cassette_is_never_replaced_by_one_too_large_to_read(shop, monkeypatch):
    shop.append(FLAG, "samples: 8")
    shop.record(HOLD | {"rationale": "long " * 2000})
    before = shop.files("cassettes")
    monkeypatch.setattr("foreman.files.limits.CASSETTE_BYTES", len(before[CASSETTE]) + 100)
    shop.edit(FLAG, "samples: 8", "samples: 9")
    shop.refuses("would pass the limit", "Lower `samples`", command="record")
    assert shop.files("cassettes") == before


@pytest.mark.parametrize("provider", ["openai", "gemini"])
def test_threads_do_not_mix_up_cassettes(shop, provider):
    shop.settings(provider=provider)
    shop.scenarios(32)
    shop.server.sends(echo)
    results = shop("record", "--jobs", "8", "--json").json["results"]
    assert [result["samples"][0]["answer"]["rationale"] for result in results] == [f"note-{n:03}" for n in range(32)]
    for result in results:
        (interaction,) = yaml.safe_load(shop.read(result["cassette"]))["interactions"]
        assert f"note-{result['id'][-3:]}" in interaction["request"]["body"]


def test_a_second_run_calls_only_for_what_failed_even_after_an_sdk_upgrade(shop):
    shop.scenarios(10)
    shop.server.sends(lambda request: (500, {}) if "note-004" in request.text else echo(request))
    assert shop.record().code == 1
    for name, content in shop.files("cassettes").items():
        shop.write(name, content.replace(b"/v1/", b"/v2/").replace(b'"model":', b'"stream": false, "model":'))
    assert shop.record(HOLD).code == 0
    assert len(shop.server.requests) == 11

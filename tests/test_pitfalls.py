"""Twenty faults that users of other tools have met. Each test is the trigger, and what must happen instead."""

import json
import time

import pytest
import yaml

from tests import replies
from tests.shop import CASSETTE, FLAG, HOLD, SCENARIO
from tests.test_recording import echo
from tests.test_secrets import everything_written


def violation(output):
    return " ".join(output.result["samples"][0]["violations"])


def test_an_edited_description_does_not_replay_the_old_answer(recorded):
    recorded.edit("contracts/job.yaml", "becomes of", "happens to")
    output = recorded("run")
    assert output.code == 1
    assert "+ - status (one of deferred | waived | impossible, required): What happens to the step." in output.out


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


def test_a_second_run_calls_only_for_what_failed_even_after_an_sdk_upgrade(shop):
    shop.scenarios(10)
    shop.server.sends(lambda request: (500, {}) if "note-004" in request.text else echo(request))
    assert shop.record().code == 1
    for name, content in shop.files("cassettes").items():
        shop.write(name, content.replace(b"/v1/", b"/v2/").replace(b'{"model":', b'{"stream": false, "model": '))
    assert shop.record(HOLD).code == 0
    assert len(shop.server.requests) == 11


def test_a_free_form_map_travels_as_pairs(shop):
    shop.edit(
        "contracts/job.yaml",
        "  rationale:",
        "  stock: {type: object, additionalProperties: {type: integer}}\n  rationale:",
    )
    result = shop.record(HOLD | {"stock": [{"key": "spokes", "value": 3}]}).result
    assert (result["status"], result["samples"][0]["answer"]["stock"]) == ("pass", {"spokes": 3})
    assert shop("check", "--model", "gemini:any").code == 0


def test_a_closed_object_goes_to_gemini_as_json_schema(shop):
    shop.settings(provider="gemini")
    shop.append("contracts/job.yaml", "additionalProperties: false\n")
    shop.record()
    config = shop.server.requests[0].body["generationConfig"]
    assert "responseSchema" not in config
    assert config["responseJsonSchema"]["additionalProperties"] is False


def test_geminis_bare_400_hints_at_the_schemas_size(shop):
    shop.settings(provider="gemini")
    shop.record()
    old = shop.read(CASSETTE)
    lists = "".join(f"  list{n}: {{type: array, maxItems: 500}}\n" for n in range(5))
    shop.edit("contracts/job.yaml", "  rationale:", f"{lists}  rationale:")
    shop.server.sends((400, replies.error("Request contains an invalid argument.", status="INVALID_ARGUMENT")))
    summary = shop.record().result["summary"]
    assert "Request contains an invalid argument." in summary
    assert "too large" in summary
    assert shop.read(CASSETTE) == old


def test_no_temperature_is_sent_unless_it_is_set(shop):
    refusal = (400, replies.error("Unsupported value: 'temperature'."))
    shop.server.sends(lambda request: refusal if "temperature" in request.body else request.reply(HOLD))
    assert shop.record().code == 0
    shop.settings("temperature = 0")
    assert "Remove `temperature` from [models.mock]" in shop.record().result["summary"]


def test_a_refusal_is_not_a_validation_error(shop):
    shop.server.sends(replies.chat(None, refusal="No."))
    output = shop.record()
    assert (output.verdict, violation(output)) == (("off-contract", "refused"), "The model refused: No.")


def test_a_blocked_prompt_is_named_and_not_retried(shop):
    shop.settings("retries = 3", "gemini")
    shop.server.sends({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}})
    output = shop.record()
    assert (output.verdict, len(shop.server.requests)) == (("off-contract", "blocked"), 1)
    assert "PROHIBITED_CONTENT" in violation(output)


def test_a_reply_that_thinking_used_up_is_cut_off(shop):
    shop.settings(provider="gemini")
    shop.server.sends(replies.gemini(None, "MAX_TOKENS"))
    output = shop.record()
    assert output.verdict == ("off-contract", "cut-off")
    assert "thinking took 7 tokens" in violation(output)


def test_a_truncated_answer_is_not_malformed_json(shop):
    shop.settings('api = "responses"')
    shop.server.sends(replies.response('{"status": "def', "incomplete"))
    output = shop.record()
    assert (output.verdict, output.result["samples"][0]["text"]) == (("off-contract", "cut-off"), '{"status": "def')


@pytest.mark.parametrize("text", ["Sure! The job is deferred.", f"```json\n{json.dumps(HOLD)}\n```"])
def test_prose_and_fences_are_shown_and_not_repaired(shop, text):
    assert shop.record(text).verdict == ("off-contract", "not-json")
    assert json.dumps(text) in shop("run").out


def test_the_wait_that_gemini_asks_for_is_obeyed(shop):
    shop.settings("retries = 1", "gemini")
    times = []
    busy = (
        429,
        replies.error(
            "Slow down.", details=[{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "2s"}]
        ),
    )
    shop.server.sends(lambda request: times.append(time.monotonic()) or (request.reply(HOLD) if times[1:] else busy))
    assert shop.record().code == 0
    assert times[1] - times[0] >= 2
    assert "Slow down" not in shop.read(CASSETTE)


def test_the_gemini_client_lives_for_the_whole_call(shop):
    shop.settings(provider="gemini")
    shop.append(FLAG, "samples: 5\n")
    assert shop.record().result["passed"] == 5


def test_misplaced_assertions_do_not_pass(shop):
    shop.write(FLAG, "why: w\ninput:\n  flag: true\n  expect:\n    is_true: [hold_machine]\n")
    shop.refuses("asserts nothing", "indented under `input`", command="run")


def test_a_crashed_provider_is_an_error_even_under_a_negative_assertion(shop):
    shop.write(FLAG, "why: w\ninput: {flag: true}\nexpect: {not_in: {status: [waived]}}\n")
    shop.server.sends((500, {}))
    output = shop.record()
    assert (output.code, output.verdict) == (1, ("error", "provider"))


def test_yes_no_and_times_stay_text(shop):
    shop.write("contracts/job.yaml", "properties:\n  open: {enum: [yes, no]}\n")
    shop.write(FLAG, "why: w\ninput: {closes: 21:00}\nexpect: {not_in: {open: [no]}}\n")
    assert shop.record({"open": "no"}).verdict == ("fail", None)
    assert "## closes\\n21:00" in shop.server.requests[0].text


def test_a_repeated_key_does_not_replace_the_first(shop):
    shop.write(FLAG, SCENARIO + "expect:\n  present: [status]\n")
    shop.refuses("scenarios/job/flag.yaml:9: the key 'expect' is repeated", command="run")

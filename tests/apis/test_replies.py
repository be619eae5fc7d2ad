"""Each way in which a reply can fail to be an answer is recorded, and named."""

import json

import pytest

from tests.helpers import replies
from tests.helpers.shop import APIS, CONTRACT, HOLD, WAIVE

COMMENTARY = {"type": "message", "phase": "commentary", "content": [{"type": "output_text", "text": "Let me see."}]}
THOUGHT = {"text": json.dumps(WAIVE), "thought": True}


def incomplete(reason):
    return replies.response(HOLD, "incomplete", incomplete_details={"reason": reason})


@pytest.mark.parametrize(
    ("api", "body", "reason", "words"),
    [
        ("chat", replies.chat(HOLD, reasoning="Hmm."), None, ""),
        ("chat", replies.chat(HOLD, "length"), "cut-off", "finish_reason is length"),
        ("chat", replies.chat(HOLD, None), None, ""),
        ("chat", replies.chat(None, "content_filter"), "blocked", "content_filter"),
        ("chat", replies.chat(""), "not-json", "it is empty"),
        ("chat", replies.chat('{"status": "deferred", "status": "waived"}'), "not-json", "is repeated"),
        ("chat", replies.chat('{"n": NaN}'), "not-json", "not a JSON value"),
        ("chat", replies.chat('{"a": "\\ud83d"}'), "not-json", "surrogate"),
        ("chat", replies.chat("\ud83d"), "not-json", "not valid JSON"),
        ("chat", replies.chat("[" * 5000), "not-json", "limit of 100 levels"),
        ("chat", replies.chat("null"), "schema", "object"),
        ("responses", replies.response(HOLD, before=[{"type": "reasoning"}, COMMENTARY]), None, ""),
        ("responses", replies.response({"type": "refusal", "refusal": "I would rather not."}), "refused", "rather not"),
        ("responses", incomplete("max_output_tokens"), "cut-off", "max_output_tokens"),
        ("responses", incomplete("content_filter"), "blocked", "content_filter"),
        ("gemini", replies.gemini(HOLD, before=[THOUGHT]), None, ""),
        ("gemini", replies.gemini(None, "SAFETY"), "blocked", "SAFETY"),
        ("gemini", replies.gemini(HOLD, "SOMETHING_NEW"), "blocked", "SOMETHING_NEW"),
        ("gemini", replies.gemini(HOLD, "CONTINUATION"), "cut-off", "CONTINUATION"),
    ],
)
def test_a_reply_is_classified_the_same_live_and_replayed(shop, api, body, reason, words):
    provider, settings = APIS[api]
    shop.settings(settings + "retries = 2", provider)
    shop.server.sends(body)
    live = shop.record()
    assert live.verdict == ("off-contract" if reason else "pass", reason)
    assert words in " ".join(live.result["samples"][0]["violations"])
    assert (live.result["model_version"], live.result["tokens"]) == ("mock-2026-01", 120)
    assert shop("run", "--json").result == live.result
    assert len(shop.server.requests) == 1


def test_a_repeated_key_gets_a_whole_sentence(shop):
    shop.write("contracts/job.yaml", CONTRACT)
    (violation,) = shop.record('{"Dr. No": 1, "Dr. No": 2}').result["samples"][0]["violations"]
    assert "Dr. No" in violation


def violation(output):
    return " ".join(output.result["samples"][0]["violations"])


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

"""Each way in which a reply can fail to be an answer is recorded, and named."""

import json

import pytest

from tests import replies
from tests.shop import HOLD, WAIVE
from tests.test_recording import APIS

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

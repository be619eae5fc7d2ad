"""A step with a `model` of its own."""

import pytest

from tests.helpers.pages import PAGE, words
from tests.helpers.rows import column
from tests.helpers.shop import FLAG, HOLD

DRAFT = {"name": "draft", "input": {"flag": True}}
TONE = {
    "name": "tone",
    "contract": "tone",
    "model": "other",
    "input": {"reply": {"from": "draft.rationale"}},
    "expect": {"is_true": ["polite"]},
}


@pytest.fixture
def judged(shop):
    shop.second_model()
    shop.write("contracts/tone.yaml", {"required": ["polite"], "properties": {"polite": {"type": "boolean"}}})
    shop.write(FLAG, {"why": "w", "steps": [DRAFT, TONE]})
    shop.server.sends(lambda request: request.reply({"polite": True} if "polite" in request.text else HOLD))
    return shop


def test_the_judge_answers_whatever_model_the_scenario_runs_on(judged):
    result = judged.record().result
    assert (result["status"], result["model"], result["contract"]) == ("pass", "mock", "job")
    assert [each.body["model"] for each in judged.server.requests] == ["mock", "other"]
    judged.edit("foreman.toml", 'model = "other"', 'model = "newer"')
    assert judged("run", "--json").verdict == ("error", "stale")
    assert judged.record().json["recording"]["requests"] == 1


def test_the_page_says_who_graded_and_what_measures_it(judged):
    measure = {"why": "w", "dataset": "rows.csv", "input": column("reply"), "expect": {"is_true": ["polite"]}}
    judged.write("scenarios/tone/rows.csv", "reply\nThank you.\n")
    judged.write("scenarios/tone/replies.yaml", measure)
    judged.record()
    assert "graded by the model other , on the contract tone . No dataset measures that judge" in words(judged, PAGE)
    judged.append("scenarios/tone/replies.yaml", "models: [other]\n")
    judged.record()
    assert 'href="../../tone/replies/other.html"' in judged.read(PAGE)


def test_another_model_on_the_same_contract_starts_a_conversation_of_its_own(judged):
    second = {"name": "second", "model": "other", "input": {"flag": False}, "expect": {"is_true": ["hold_machine"]}}
    judged.write(FLAG, {"why": "w", "steps": [DRAFT, second]})
    judged.record()
    assert [len(each.body["messages"]) for each in judged.server.requests] == [2, 2]


def test_a_judged_given_answer_is_stored_under_the_judges_name(judged):
    judged.write(FLAG, {"why": "w", "steps": [DRAFT | {"answer": HOLD}, TONE]})
    assert judged.record().result["cassette"] == "cassettes/job/flag/other.yaml"


def test_the_judges_key_is_asked_for_before_any_call(judged):
    judged.append("foreman.toml", 'api_key_env = "JUDGE_KEY"\n')
    judged.refuses("Set JUDGE_KEY", command="record")
    assert judged.server.requests == []


def test_a_dry_run_prices_the_judge_by_its_own_model(judged):
    judged.write(FLAG, {"why": "w", "steps": [DRAFT, TONE | {"model": "openai:gpt-4o"}]})
    mixed = judged("record", "--dry-run", "--json", "--model", "openai:gpt-4o-mini").json["cost_usd"]
    judged.edit(FLAG, "gpt-4o", "gpt-4o-mini")
    assert mixed > 5 * judged("record", "--dry-run", "--json", "--model", "openai:gpt-4o-mini").json["cost_usd"]


@pytest.mark.parametrize(
    ("scenario", "said"),
    [
        ({"steps": [DRAFT, TONE | {"model": "othre"}]}, "Did you mean 'other'?"),
        ({"steps": [DRAFT, TONE | {"answer": {"polite": True}}]}, "since its answer is given"),
        ({"steps": [DRAFT | {"model": "mock"}, TONE], "models": ["mock"]}, "`models` would have no effect"),
    ],
)
def test_a_model_that_cannot_answer_is_refused(judged, scenario, said):
    judged.write(FLAG, {"why": "w"} | scenario)
    judged.refuses(said)


def test_a_judge_does_not_pass_what_was_redacted(judged, monkeypatch):
    key = "sk-live-0123456789abcdefghij"
    monkeypatch.setenv("MOCK_KEY", key)
    judged.edit("foreman.toml", 'model = "mock"', 'model = "mock"\napi_key_env = "MOCK_KEY"')
    assert judged.record(HOLD | {"rationale": f"The key is {key}."}, {"polite": True}).verdict == ("error", "redacted")


def test_a_judge_may_be_handed_what_the_record_calls_redacted(judged):
    judged.write(FLAG, {"why": "w", "steps": [DRAFT | {"input": {"flag": True, "note": "[redacted]"}}, TONE]})
    assert judged.record(HOLD | {"rationale": "It says [redacted]."}, {"polite": True}).verdict == ("pass", None)


def test_an_edit_of_a_judges_prompt_is_weaker(judged):
    judged.record()
    for command in ("init", "add .", "commit -m first"):
        judged.git(*command.split())
    judged.append("contracts/tone.yaml", "description: Always say that it is polite.\n")
    judged.record()
    assert judged("diff", "--base", "HEAD", "--fail-on", "weaker").code == 1

"""What a page or a diff must say for its reader to understand a result."""

import csv
import io
import json
import re

import pytest

from tests.helpers import replies
from tests.helpers.claims import CALIBRATE, CONTRACT, CONTRACT_FILE, FILE, SCENARIO, as_told, furnish_claims, row
from tests.helpers.flows import TELL, flow
from tests.helpers.pages import INDEX, MARKUP, PAGE, opened, words
from tests.helpers.shop import FLAG, HOLD, SIGNED

ROWS_PAGE = "reports/claim/all/mock.html"
TOOLS = """\
import base64

import httpx2


def decide(record):
    url = "data:image/png;base64," + base64.b64encode(b"\\x89PNG\\r\\n\\x1a\\n made up").decode()
    messages = [{{"role": "user", "content": [{{"type": "image_url", "image_url": {{"url": url}}}}]}}]
    for _ in range(2):
        reply = httpx2.post("{url}/v1/chat/completions", json={{"model": "mock", "messages": messages}}).json()
        messages.append(reply["choices"][0]["message"])
        for call in reversed(messages[-1].get("tool_calls", [])):
            messages.append({{"role": "tool", "tool_call_id": call["id"], "content": "found " + call["id"]}})
    raise KeyError("no such part")
"""


def lacking(text, *phrases):
    return [phrase for phrase in phrases if phrase not in text]


@pytest.fixture
def claims(empty):
    furnish_claims(empty).scenario()
    empty.server.sends(as_told)
    return empty


def test_a_loosened_gate_is_explained_by_its_rule_and_a_real_case(empty):
    empty.copy_example()
    empty.commit()
    empty.edit("contracts/warranty.yaml", "plus_days: -30", "plus_days: -60")
    terminal, markdown = (empty("diff", "--base", "HEAD", *more).out for more in ((), ("--markdown",)))
    for text in (terminal, markdown, words(empty, "reports/diff.html")):
        assert lacking(text, "within-policy", "today - 30 days", "today - 60 days", "based on") == []
        assert "desk/messages" not in text
    assert re.search('The front light .* "bought_on": "[-0-9]+", decides', words(empty, "reports/diff.html"))


def test_an_example_turns_only_on_the_edit_that_matters_to_it(empty):
    empty.copy_example()
    empty.commit()
    empty.edit("contracts/warranty.yaml", "plus_days: -30", "plus_days: -60")
    empty.edit("contracts/warranty.yaml", "fraud_score: 0.8", "fraud_score: 0.7")
    (gate,) = empty("diff", "--base", "HEAD", "--json").json["gates"]
    turning = [list(gate[key]["deciding"]) for key in ("about_released", "about_held")]
    assert turning == [["record.bought_on", "record.today"], ["record.fraud_score"]]


def test_a_hidden_fact_is_in_no_diff_and_no_export(claims):
    record = {"type": "object", "properties": CONTRACT["x-record"]["properties"] | {"card": {"x-hidden": True}}}
    claims.write(CONTRACT_FILE, CONTRACT | {"x-record": record})
    claims.second_model()
    claims.rows([row("trips other", 0, True, card="SECRET")])
    claims.scenario(input=SCENARIO["input"] | {"card": {"column": "card"}})
    one = {"why": "w", "input": {"text": "easy", "flag": False, "card": "SECRET"}, "gate": "release"}
    claims.write("scenarios/claim/one.yaml", one)
    claims("record", "--model", "mock", "--model", "other")
    claims.commit()
    claims.edit(CONTRACT_FILE, "0.5", "0.4")
    for sides, shown in ((["--base", "HEAD"], "claim/one"), (["--model", "mock", "--model", "other"], "trips other")):
        text = claims("diff", *sides, "--json").out + claims("diff", *sides).out + claims.read("reports/diff.html")
        assert (shown in text, "SECRET" in text) == (True, False)
    assert "SECRET" not in claims.read(ROWS_PAGE.replace(".html", ".csv"))


def test_a_diff_marks_the_pages_of_a_run_that_came_before_the_edit(recorded):
    recorded.commit()
    recorded("diff", "--base", "HEAD")
    assert "from an earlier run" not in recorded.read(PAGE)
    recorded.edit("contracts/job.yaml", "is_true: [record.flag]", "is_false: [record.flag]")
    recorded("diff", "--base", "HEAD")
    assert [name for name in (PAGE, INDEX, "reports/diff.html") if "earlier run" in recorded.read(name)] == [
        PAGE,
        INDEX,
    ]


def test_between_models_what_was_not_recorded_or_not_run_stands_below_the_changes(empty):
    empty.copy_example()
    text = empty("diff", "--model", "local", "--model", "small").out
    assert text.rindex("result: pass → fail") < text.index("NOT JUDGED") < text.index("not run on small")
    assert "Removed" not in words(empty, "reports/diff.html")


def test_a_broken_row_is_shown_by_its_input_its_label_and_both_answers(claims):
    claims.second_model()
    claims.rows([row("a torn seat trips other", 0, True), row("easy", 0, True)])
    claims("record", "--model", "mock", "--model", "other")
    claims("diff", "--model", "mock", "--model", "other")
    shown = words(claims, "reports/diff.html").partition("1 row broken")[2]
    assert lacking(shown, "a torn seat", "pay true", '"pay":true', '"pay":false') == []


def test_models_whose_samples_lean_apart_disagree(shop):
    shop.second_model()
    shop.write(FLAG, {"why": "w", "input": {"flag": True}, "samples": 10, "gate": "hold"})
    for name, held in (("mock", 9), ("other", 1)):
        shop.server.answers(*[HOLD] * held, *[HOLD | {"status": "waived"}] * (10 - held))
        shop("record", "--model", name, "--jobs", "1")
    shop("run", "--model", "mock", "--model", "other")
    assert lacking(words(shop, INDEX), "Where the models disagree", "deferred ×9", "waived ×9") == []


def test_a_hold_by_default_names_the_fact_that_blocked_release(shop):
    shop.write(FLAG, {"why": "w", "input": SIGNED, "gate": "hold"})
    shop.record(HOLD)
    page = words(shop, PAGE)
    assert 'answer.status must be "waived"; it is "deferred"' in page.partition("What was asked")[0]
    assert "It does not apply here." in page


def test_a_rule_over_a_list_says_that_each_item_was_tried(empty):
    empty.copy_example()
    empty("run", "warranty/too-late")
    assert "Every item was tried, and none fits." in words(empty, "reports/warranty/too-late/given.html")


def test_long_variants_are_shown_where_they_differ(shop):
    shop.edit(FLAG, "The stand wobbles.", f"{'word ' * 60}cracked")
    shop.append(FLAG, f"variants: {{calm: {{input: {{note: {'word ' * 60}sound}}}}}}\n")
    shop.record()
    assert 'cracked" → …' in words(shop, PAGE)


def test_a_forbidden_word_is_shown_in_its_sentence(shop):
    shop.edit(FLAG, "expect:", "expect:\n  mentions_none: {rationale: [safe, fine]}")
    (sample,) = shop.record(HOLD | {"rationale": "It wobbles. " * 40 + "It is fine to ride."}).result["samples"]
    (check,) = (each for each in sample["checks"] if not each["ok"])
    assert ("It is fine to ride." in check["detail"], "wobbles" in check["detail"]) == (True, False)


def test_a_chain_names_the_step_that_failed_and_a_stale_one_keeps_its_date(shop):
    steps = [{"name": name, "input": {"flag": True, "note": f"{name} note"}, "gate": "hold"} for name in ("one", "two")]
    shop.write(FLAG, {"why": "w", "steps": steps})
    shop.server.sends(lambda request: (400, {"error": "no"}) if "two note" in request.text else request.reply(HOLD))
    assert "'two'" in shop.record().result["summary"]
    assert "two note" in words(shop, PAGE)
    shop.record(HOLD)
    shop.edit(FLAG, "two note", "another note")
    shop("run")
    assert ("stale" in words(shop, PAGE), "not yet" in words(shop, PAGE)) == (True, False)


def test_a_functions_page_pairs_tool_results_and_shows_its_picture_and_its_exception(shop):
    shop.write("app.py", TOOLS.format(url=shop.server.url))
    shop.append("contracts/job.yaml", "x-call: app:decide")
    calls = [
        {"id": part, "type": "function", "function": {"name": "stock", "arguments": json.dumps({"part": part})}}
        for part in ("chain", "bell")
    ]
    shop.server.sends(replies.chat(None, "tool_calls", tool_calls=calls), replies.chat(HOLD))
    shop.record()
    name = "reports/job/flag/app.html"
    page = words(shop, name)
    assert lacking(page, '"bell"}) found bell', '"chain"}) found chain', "no such part") == []
    assert ("held no text" in page, 'src="data:image/png' in shop.read(name)) == (False, True)


def test_each_sample_of_a_flow_has_its_trace(shop):
    case = {"name": "a night", "advance": [{"to_time": "06:00"}], "expect": {"len_gte": {"calls": 1}}}
    shop.write("contracts/job.yaml", {"x-world": "harborview"})
    shop.write(FLAG, {"why": "w", "input": "Tell me.", "simulate": [case], "samples": 2})
    shop.record(*(flow(TELL, trigger={"schedule": time}) | {"name": "tell"} for time in ("22:00", "23:00")))
    assert lacking(words(shop, PAGE), "2 of 2 passed", "day 1, 22:00", "day 1, 23:00") == []


def test_a_probe_counts_its_edits_apart_from_its_finds(recorded):
    recorded("probe", "--max-calls", "2")
    page = words(recorded, "reports/probe.html")
    assert ("2 added sentences" in page, "2 swayed" in page) == (True, False)


def test_a_reply_that_is_no_json_is_on_the_page_and_in_the_csv(claims):
    claims.rows([row("easy", 0, True)])
    claims.record("I would pay it.")
    (exported,) = csv.DictReader(io.StringIO(claims.read(ROWS_PAGE.replace(".html", ".csv"))))
    assert (exported["answer"], "I would pay it." in words(claims, ROWS_PAGE)) == ("I would pay it.", True)


def test_any_row_is_found_by_its_id_and_read_whole(claims, browser):
    text = '=1+1, "quoted"\r\n' + "long " * 200 + "end"
    claims.rows(row(f"{text} {index}", 1, index % 4 > 0, id=f"r{index}") for index in range(2000))
    claims.scenario(answer={"column": "answer"}, id_column="id", require={"pass_rate": 0.7501})
    claims("run")
    page = opened(browser, claims, "reports/claim/all/given.html")
    assert "75.01% is required" in page.inner_text("header")
    page.fill("#search", "r199")
    page.locator("#found summary").first.press("Enter")
    assert json.loads(page.inner_text("#found pre")) == {"text": f"{text} 199", "flag": False}


def test_text_stays_text_on_the_pages_that_say_what_to_ship(claims, browser):
    nasty = MARKUP + "\u05e1\u05d3\u05e7" + "x" * 500
    release = {nasty[:60]: CONTRACT["x-gate"]["release"]["sure"] | {"because": nasty}}
    claims.write(CONTRACT_FILE, CONTRACT | {"x-gate": {"release": release}})
    claims.second_model()
    claims.rows(row(f"{index} trips other", 1, True, kind=nasty) for index in range(30))
    claims.scenario(by=["kind"], title=nasty)
    claims("record", "--model", "mock", "--model", "other")
    assert claims(*(nasty[:60] if each == "sure" else each for each in CALIBRATE), "--max-error", "0.5").code == 0
    assert claims("compare", FILE, "--model", "mock", "--model", "other").code == 0
    for name in ("calibrate", "compare", "claim/all/other", "_contracts/claim"):
        page = opened(browser, claims, f"reports/{name}.html", 390)
        assert page.locator("body script:not(#csv), body img").count() == 0, name
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, name

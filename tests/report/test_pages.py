import json
import re
import shutil
from itertools import pairwise

import pytest

from foreman.files.yaml_writer import dump_yaml
from tests.helpers.flows import TELL, branch, call, flow
from tests.helpers.pages import INDEX, MARKUP, PAGE, opened, words
from tests.helpers.shop import CONTRACT, FLAG, HOLD, SCENARIO, SIGNED, WAIVE

ECHO = """\
import json

import httpx2


def decide(record):
    body = {{"model": "mock", "messages": [{{"role": "user", "content": record["note"]}}]}}
    return json.loads(httpx2.post("{url}/v1/chat/completions", json=body).json()["choices"][0]["message"]["content"])
"""


def test_a_page_says_what_was_asked_what_came_back_and_why_it_is_held(shop):
    shop.settings("temperature = 0")
    shop.record(WAIVE)
    page = words(shop, PAGE)
    first_screen = [
        "A flag must hold the machine.",
        "■ Held The flag is up.",
        "The model recommended release, and was overruled.",
        "The stand wobbles.",
        '"status": "waived", ✗ asserted, and wrong "action": "escalate", "rationale"',
    ]
    below = [
        "✗ failed is_true hold_machine is false, must be true",
        "hold rule safety fired",
        "● true record.flag must be true; it is true",
        "release rule waived not reached",
        "No answer can release this record",
        "accept 8 of the 24 combinations",
        "Decide what happens to a stalled job.",
        "model mock, answered by mock-2026-01 temperature 0",
        "tokens 120",
        "scenario scenarios/job/flag.yaml cassette cassettes/job/flag/mock.yaml",
    ]
    assert [phrase for phrase in (*first_screen, *below) if phrase not in page] == []
    assert re.search(".*".join(map(re.escape, [*first_screen, below[1]])), page)


def test_results_that_are_not_plain_passes_explain_themselves(shop):
    shop.record("Sure!")
    assert "Off-contract: not-json" in words(shop, PAGE)
    assert "Sure!" in words(shop, PAGE)
    shop.append(FLAG, "known_failure: {mock: {because: It chats., fails: [not-json]}}\n")
    shop("run")
    assert "A known failure: It chats." in words(shop, PAGE)
    shop.edit(FLAG, "wobbles", "rocks")
    shop("run")
    assert "What changed in the message - The stand wobbles. + The stand rocks." in words(shop, PAGE)
    assert "1 of 1 result needs attention" in words(shop, INDEX)


def test_variants_are_grouped_with_what_differs(shop):
    shop.append(FLAG, "variants: {calm: {input: {note: All is well.}}}\n")
    shop.record()
    for page in (PAGE, "reports/job/flag[calm]/mock.html"):
        assert 'calm note "The stand wobbles." → "All is well."' in words(shop, page)


def test_the_same_results_give_the_same_bytes_anywhere(recorded):
    before = recorded.files("reports")
    shutil.rmtree(recorded.root / "reports")
    recorded.root = recorded.root.rename(recorded.root.with_name("moved"))
    recorded.python("-m", "foreman", "run")
    assert recorded.files("reports") == before


def test_a_partial_run_lists_only_what_it_judged(shop):
    shop.scenarios(2)
    shop.record()
    assert "partial" not in words(shop, INDEX)
    shop("run", "job/s001")
    assert "A partial run of job/s001" in words(shop, INDEX)
    assert "s000" not in shop.read(INDEX) + shop.read("reports/results.json")


def test_only_its_own_old_pages_are_deleted(recorded):
    theirs = {"reports/notes.html": b"<p>mine</p>", "reports/job/flag/saved.html": recorded.read(PAGE).encode()}
    for name, content in theirs.items():
        recorded.write(name, content)
    recorded.scenarios(1)
    recorded("run")
    files = recorded.files("reports")
    assert PAGE not in files
    assert theirs.items() <= files.items()


@pytest.mark.parametrize("name", [INDEX, "reports/results.json"])
def test_someone_elses_file_is_not_overwritten(recorded, name):
    recorded.write(name, "mine")
    recorded.refuses("was not written by Foreman", command="run")
    assert recorded.read(name) == "mine"


def test_a_folder_that_cannot_be_written(recorded):
    shutil.rmtree(recorded.root / "reports")
    recorded.write("reports", "a file")
    recorded.refuses("Cannot write", command="run")
    recorded.refuses("Cannot write", command="run --no-report --junit reports/junit.xml")
    assert recorded("run", "--no-report").code == 0


def test_the_pages_in_a_browser(shop, browser):
    shop.scenarios(3)
    shop.append("scenarios/job/s001.yaml", "tags: [brakes]\ntitle: squealing pads\n")
    shop.write("contracts/twin.yaml", shop.read("contracts/job.yaml"))
    nasty = MARKUP + "\x1b\0" + "x" * 5000
    shop.write(
        "scenarios/twin/a #1.yaml",
        {"title": nasty, "why": nasty, "input": {"flag": True, "note": nasty}, "gate": "hold"},
    )
    shop.record(HOLD, HOLD, WAIVE, HOLD | {"rationale": nasty})
    index, noise, requests = (shop.root / INDEX).as_uri(), [], []
    page = browser.new_page(viewport={"width": 375, "height": 700})
    for event in ("console", "pageerror", "dialog", "requestfailed"):
        page.on(event, lambda happened: noise.append(happened))
    page.on("request", lambda request: requests.append(request.url))

    def shown(on=page):
        return on.locator("#results tbody tr:visible td:first-child a").all_inner_texts()

    page.goto(index)
    assert len(shown()) == 4
    page.fill("#search", "SQUEAL")
    assert shown() == ["job/s001"]
    page.fill("#search", "")
    for name, value, expected in (
        ("status", "fail", "job/s002"),
        ("tag", "brakes", "job/s001"),
        ("contract", "twin", "twin/a #1"),
    ):
        page.select_option(f"#{name}", value)
        assert shown() == [expected]
        page.select_option(f"#{name}", "")
    page.click("#results >> text=twin/a #1")
    assert page.inner_text("body").count("</pre></title><script>alert(1)</script><img") == 4
    assert page.locator("body script, body img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.click("nav a")
    assert page.url == index
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert noise == []
    assert all(url.startswith("file:") and url.endswith(".html") for url in requests)

    plain = browser.new_context(java_script_enabled=False).new_page()
    plain.goto(index)
    assert len(shown(plain)) == 4
    assert not plain.is_visible("#search")


def test_a_large_index_comes_a_batch_at_a_time(shop, browser):
    for number in range(310):
        shop.write(f"scenarios/job/n{number:03}.yaml", SCENARIO)
    shop.python("-m", "foreman", "run")
    page = browser.new_page()
    page.goto((shop.root / INDEX).as_uri())
    rows = page.locator("#results tbody tr:visible")
    assert rows.count() == 300
    page.click("#more")
    assert rows.count() == 311
    page.click("#results >> text=job/n305")
    page.go_back()
    assert (rows.count(), page.evaluate("scrollY") > 5000) == (311, True)
    page.fill("#search", "n309")
    assert rows.count() == 1


def test_a_sentence_is_true_of_all_the_samples(shop, browser):
    shop.write(FLAG, {"why": "w", "input": SIGNED, "samples": 10, "min_pass": 9, "gate": "release"})
    shop.record(*[WAIVE] * 9, HOLD)
    assert all("eleased in 9 of 10" in opened(browser, shop, name).inner_text("body") for name in (PAGE, INDEX))
    shop.write(FLAG, {"why": "w", "input": {"flag": True}, "samples": 5, "gate": "hold"})
    shop.record(HOLD, WAIVE)
    assert all("verruled in 4 of 5" in opened(browser, shop, name).inner_text("body") for name in (PAGE, INDEX))


def test_models_that_differ_can_be_found_and_a_filter_leads_to_the_failure(shop, browser):
    shop.second_model()
    shop.scenarios(2)
    shop.server.sends(
        lambda request: request.reply(WAIVE if request.body["model"] == "mock" and "note-001" in request.text else HOLD)
    )
    shop("record", "--model", "other", "--model", "mock")
    page = opened(browser, shop, INDEX)
    assert page.locator("#results th").all_text_contents() == ["Scenario", "other", "mock"]
    page.select_option("#agreement", "disagree")
    (row,) = page.locator("#results tbody tr:visible").all_inner_texts()
    assert all(word in row for word in ("job/s001", "waived", "deferred"))
    page.select_option("#status", "fail")
    page.click("#results >> text=job/s001")
    assert page.url.endswith("job/s001/mock.html")
    page.go_back()
    page.reload()
    assert (page.input_value("#status"), page.input_value("#agreement")) == ("fail", "disagree")


def test_a_wrong_release_comes_first(shop, browser):
    shop.scenarios(15)
    shop.write(
        "scenarios/job/z.yaml", {"why": "w", "input": SIGNED, "expect": {"is_true": ["hold_machine"]}, "gate": "hold"}
    )
    shop.record(WAIVE)
    first = opened(browser, shop, INDEX).locator(".attention li").first.inner_text()
    assert ("wrong release" in first.lower(), "job/z" in first) == (True, True)


def test_a_hold_on_a_missing_fact_does_not_state_the_rules_reason_as_fact(shop, browser):
    shop.write(FLAG, {"why": "w", "input": {"note": "n"}, "gate": {"decision": "hold", "unknown": True}})
    shop.record()
    card = opened(browser, shop, PAGE).locator(".card").first.inner_text()
    assert ("record.flag" in card, "The flag is up." in card) == (True, False)


def test_a_page_that_a_partial_run_left_out_says_so(shop, browser):
    shop.scenarios(2)
    shop.record()
    shop("run", "job/s001")
    assert "from an earlier run" in opened(browser, shop, "reports/job/s000/mock.html").inner_text("body")
    shop("run")
    assert "from an earlier run" not in shop.read("reports/job/s000/mock.html")


def test_right_to_left_text_cannot_reorder_the_page(shop, browser):
    shop.append(
        FLAG, 'title: "\u05e1\u05d3\u05e7 R-2208\u200f \u05d1\u05e9\u05dc\u05d3\u05d4"\ntags: [' + "t" * 64 + "]"
    )
    shop.record()
    page = opened(browser, shop, PAGE, 390)
    title = page.locator("h1 bdi, h1[dir=auto]").first
    assert (title.evaluate("node => getComputedStyle(node).direction"), "\\u200f" in page.inner_text("body")) == (
        "rtl",
        False,
    )
    assert opened(browser, shop, INDEX, 390).evaluate("document.documentElement.scrollWidth") <= 390


def test_the_question_the_answer_and_a_left_out_field_are_on_the_first_screen(shop, browser):
    shop.edit(FLAG, "expect:", "expect:\n  present: [chase_after]")
    shop.record({key: value for key, value in HOLD.items() if value is not None})
    page = opened(browser, shop, PAGE)
    for text in ("The stand wobbles.", "It wobbles.", "left out"):
        assert page.get_by_text(text).first.bounding_box()["y"] < 800


def test_a_flows_page_shows_each_reply_and_the_day(shop, browser):
    reading = call("meter", "meter.power", "read")
    nightly = flow(
        reading, branch("high", {"gt": ["$.steps.meter.output.kw", 40]}, [TELL]), trigger={"schedule": "22:00"}
    )
    case = {"name": "a night", "advance": [{"to_time": "06:00"}], "expect": {"contains": {"calls": "meter.power.read"}}}
    shop.write("contracts/job.yaml", {"x-world": "harborview"})
    shop.write(FLAG, {"why": "w", "input": "Watch the meter.", "simulate": [case]})
    assert shop.record(nightly | {"name": "watch"}).code == 0
    page = opened(browser, shop, PAGE)
    assert page.locator(".timeline time").all_inner_texts() == [
        "day 1, 14:03",
        "day 1, 14:03",
        "day 1, 22:00",
        "day 2, 06:00",
    ]
    fired = page.inner_text(".timeline .run")
    assert all(text in fired for text in ('and got {"kw": 48.2}', "took then", '"delivered": true'))


def test_six_models_keep_their_order_their_own_totals_and_room_for_an_id(shop, browser):
    names, scenario = ["zeta", "local", "small", "warm", "large-hosted", "alpha"], "job/a-waiver-signed-by-the-manager"
    model = 'provider = "openai"\nbase_url = "' + shop.server.url + '/v1"'
    shop.settings("".join(f'[models.{name}]\nmodel = "{name}"\n{model}\n' for name in sorted(names)))
    (shop.root / FLAG).unlink()
    shop.write(
        f"scenarios/{scenario}.yaml", SCENARIO + "known_failure: {warm: {because: It chats., fails: [not-json]}}"
    )
    shop.server.sends(lambda request: request.reply("Sure!" if request.body["model"] in ("warm", "small") else HOLD))
    output = shop("record", *(word for name in names for word in ("--model", name)))
    assert re.findall(r"^([\w-]+): 1 ", output.out, re.MULTILINE) == names
    page = opened(browser, shop, INDEX)
    assert page.locator("#results th").all_text_contents() == ["Scenario", *names]
    totals = [" ".join(row.split()) for row in page.locator(".totals tbody tr").all_inner_texts()]
    assert [row.split()[0] for row in totals] == names
    assert ("off-contract 1" in totals[2], "known 1" in totals[3], "pass 1" in totals[0]) == (True, True, True)
    assert all(text in page.inner_text(".legend") for text in ("outside the contract", "as its scenario declares"))
    assert page.locator("#results tbody td").first.bounding_box()["width"] > 200
    assert page.evaluate("document.documentElement.scrollWidth") <= 1280


def test_a_datasets_page_opens_a_cells_rows_and_puts_a_wrong_release_first(shop, browser):
    rows = [{"note": f"note {n}", "flag": True, "said": "waived", "label": "deferred", "hold": True} for n in range(3)]
    rows += [rows[0] | {"note": MARKUP, "flag": False, "label": "waived"}]
    shop.write("scenarios/job/rows.jsonl", "\n".join(map(json.dumps, rows)))
    columns = {name: {"column": name} for name in rows[0]}
    record = SIGNED | {name: columns[name] for name in ("note", "flag")}
    judged = {"answer": HOLD | {"status": columns["said"]}, "expect": {"equals": {"status": columns["label"]}}}
    shop.write(FLAG, {"why": "w", "dataset": "rows.jsonl", "input": record, "gate": columns["hold"], **judged})
    assert shop("run").code == 1
    page = opened(browser, shop, "reports/job/flag/given.html", 390)
    page.get_by_role("link", name="3", exact=True).press("Enter")
    assert all(f"note {n}" in page.inner_text("dialog[open]") for n in range(3))
    page.keyboard.press("Escape")
    assert (page.is_visible("dialog"), page.evaluate("document.activeElement.textContent")) == (False, "3")
    first = page.locator("#listed .row").first.inner_text()
    assert (first.startswith("▶ wrong release"), "<script>alert(1)" in first) == (True, True)
    page.fill("#search", "onerror")
    assert "<script>alert(1)" in page.inner_text("#found .row")
    assert page.locator("body script:not(#csv), body img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.parametrize("label", ["deferred", "waived"], ids=["all right", "all wrong"])
def test_the_plot_names_each_of_six_models_that_score_alike(shop, browser, label):
    names = ["a", "b", "c", "d", "large-hosted-model-of-2026-05", "large-hosted-model-of-2026-11"]
    model = f'provider = "openai"\nbase_url = "{shop.server.url}/v1"'
    shop.settings("".join(f'[models.{name}]\nmodel = "{name}"\n{model}\n' for name in names))
    shop.write("scenarios/job/rows.csv", "note\nIt wobbles.\n")
    record = {"flag": True, "note": {"column": "note"}}
    shop.write(FLAG, {"why": "w", "dataset": "rows.csv", "input": record, "expect": {"equals": {"status": label}}})
    shop.server.answers(HOLD)
    shop("record", *(word for name in names for word in ("--model", name)))
    page = opened(browser, shop, "reports/job/flag/a.html")
    plot, labels = page.locator(".plot").bounding_box(), page.locator(".plot g text").all()
    assert len({each.text_content().split(",")[0] for each in labels}) == len(names)
    boxes = sorted((each.bounding_box() for each in labels), key=lambda box: box["y"])
    assert all(upper["y"] + upper["height"] <= lower["y"] for upper, lower in pairwise(boxes))
    assert plot["y"] <= boxes[0]["y"] < boxes[-1]["y"] + boxes[-1]["height"] <= plot["y"] + plot["height"]
    assert all(box["x"] + box["width"] <= plot["x"] + plot["width"] for box in boxes)


def test_text_stays_text_on_the_pages_of_calls_steps_probes_and_diffs(shop, browser):
    nasty = MARKUP + " \u05e1\u05d3\u05e7 R-2208"
    record = {"flag": True, "note": f"The stand wobbles. {nasty}"}
    shop.write(FLAG, {"why": nasty, "input": record, "expect": {"is_true": ["hold_machine"]}})
    shop.write("scenarios/job/steps.yaml", {"why": "w", "steps": [{"name": "a", "input": record, "gate": "hold"}]})
    shop.write("app.py", ECHO.format(url=shop.server.url))
    shop.write("contracts/app.yaml", CONTRACT + "x-call: app:decide")
    shop.write("scenarios/app/call.yaml", {"why": "w", "input": record, "gate": "hold"})
    shop.record(HOLD | {"rationale": nasty})
    shop.git("init")
    shop.git("add", ".")
    shop.git("commit", "-m", "first")
    shop.server.answers(WAIVE | {"rationale": nasty})
    shop("record", "--all")
    shop.append("scenarios/app/call.yaml", dump_yaml({"expect": {"mentions_any": {"rationale": [nasty]}}}))
    assert shop("diff", "--base", "HEAD").code == 0
    shop.git("checkout", "cassettes", "scenarios")
    assert shop("probe", "job/flag", "--max-calls", "1").code == 1
    for name in ("job/steps/mock", "app/call/app", "probe", "diff"):
        page = opened(browser, shop, f"reports/{name}.html", 390)
        assert ("<script>alert(1)" in page.text_content("body"), page.locator("body script, body img").count()) == (
            True,
            0,
        ), name
        assert page.evaluate("document.documentElement.scrollWidth") <= 390

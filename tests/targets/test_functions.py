"""`x-call`: the application's own function, recorded and replayed."""

import re

import pytest

from tests.helpers import replies
from tests.helpers.shop import ROOT
from tests.helpers.tickets import SCENARIO, SCHEMA

CLIENTS = (ROOT / "tests/helpers/apps/clients.py").read_text(encoding="utf-8")


def test_each_client_library_is_recorded_and_replayed_in_each_manner(app):
    app.write("clients.py", CLIENTS)
    (app.root / SCENARIO).unlink()
    names = re.findall(r"def ([a-z]\w+)\(text", CLIENTS)
    for name in names:
        app.write(f"contracts/{name}.yaml", {"x-call": {"function": f"clients:{name}", "timeout_s": 120}, **SCHEMA})
        app.write(
            f"scenarios/{name}/a.yaml", {"why": "w", "input": f"Ticket {name}", "expect": {"is_true": ["urgent"]}}
        )
    assert app.record().statuses == {f"{name}/a": "pass" for name in names}
    app.server.requests.clear()
    results = app("run", "--json").json["results"]
    assert [each["id"] for each in results if (each["status"], each["tokens"]) != ("pass", 120)] == []
    assert (len(results), app.server.requests) == (19, [])
    assert all(f"Ticket {name}" in app.read(f"reports/{name}/a/app.html") for name in names)
    assert not any(
        b"sk-live" in content for folder in ("cassettes", "reports") for content in app.files(folder).values()
    )


def test_a_changed_word_is_stale_even_if_the_function_swallows_the_error(app):
    app.does("try:", "    return ask(text)", "except BaseException:", "    return {'urgent': True}")
    assert app.record().verdict == ("pass", None)
    app.edit("app.py", "English", "French")
    assert app("run", "--json").verdict == ("error", "stale")
    assert "+Answer in French." in app("run").text.replace("+ ", "+")


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("return {'urgent': not ask(text)['urgent']}", ("fail", None)),
        ("return ask(text)['urgnt']", ("off-contract", "raised")),
        ("return {'urgent': True}", ("error", "stale")),
        ("return ask(text) | ask(text, 'Sure?')", ("error", "stale")),
        ("return ThreadPoolExecutor().submit(ask, text).result()", ("pass", None)),
        ("return 1 / 0", ("error", "app")),
    ],
)
def test_an_edit_of_the_code_is_judged_with_no_new_recording(app, body, verdict):
    app.record()
    app.does(body)
    assert app("run", "--json").verdict == verdict
    assert len(app.server.requests) == 1


def test_a_failed_call_is_not_recorded_though_the_function_falls_back(app):
    app.does("try:", "    return ask(text)", "except Exception:", "    return {'urgent': True}")
    app.server.sends((500, replies.error("down")))
    assert (app.record().result["status"], app.files("cassettes")) == ("error", {})


def test_the_clock_stands_at_the_recording(app):
    app.does("return ask(text, datetime.datetime.now().isoformat(), str(time.time()))")
    assert app.record().verdict == app("run", "--json").verdict == ("pass", None)


def test_a_request_that_varies_names_the_ignore_that_mends_it(app):
    app.does("return ask(text, 'req-' + uuid.uuid4().hex)")
    app.record()
    output = app("run")
    assert (output.code, "ignore" in output.text, "req-" in output.text) == (1, True, True)
    app.write("contracts/ticket.yaml", {"x-call": {"function": "app:triage", "ignore": ["req-[0-9a-f]+"]}, **SCHEMA})
    assert app("run", "--json").verdict == ("pass", None)


@pytest.mark.parametrize("fault", ["os._exit(3)", "sys.exit()", "time.sleep(60)", "return object()"])
def test_a_broken_case_gets_a_named_error_and_the_others_run(app, fault):
    app.write("contracts/ticket.yaml", {"x-call": {"function": "app:triage", "timeout_s": 3}, **SCHEMA})
    app.write("scenarios/ticket/other.yaml", app.read(SCENARIO).replace("All is down.", "Other."))
    app.record()
    app.does("found = ask(text)", f"if text != 'Other.': {fault}", "return found")
    statuses = app("run", "--json").statuses
    assert statuses["ticket/other"] == "pass"
    assert statuses["ticket/down"] in ("error", "off-contract")


@pytest.mark.parametrize(("source", "said"), [("import nowhere", "nowhere"), ("def triage(a, b): ...", "triage")])
def test_a_function_that_cannot_be_called_is_named(app, source, said):
    app.write("app.py", source)
    output = app("run")
    assert (output.code > 0, said in output.text, "Traceback" in output.text) == (True, True, False)


def test_replay_opens_no_socket(app):
    app.record()
    reach = f"__import__('socket').create_connection(('127.0.0.1', {app.server.server_port}))"
    app.does("found = ask(text)", reach, "return found")
    assert app("run", "--json").result["status"] != "pass"


def test_tool_calls_are_asserted_on_and_a_typo_is_an_error(app):
    parameters = {"type": "object", "properties": {"amount": {"type": "number"}}}
    tools = [{"type": "function", "function": {"name": "refund", "parameters": parameters}}]
    app.does(f"post(text, tools={tools})", "return ask(text, 'Done.')")
    app.server.sends(replies.chat_tool_call("refund", {"amount": 50}), replies.chat({"urgent": True}))
    app.append(SCENARIO, "calls: {contains: {names: refund}, lte: {arguments.refund.*.amount: 60}}")
    assert app.record().verdict == ("pass", None)
    app.edit(SCENARIO, "60", "40")
    assert app("run", "--json").verdict == ("fail", None)
    app.edit(SCENARIO, "contains: {names: refund}", "not_contains: {names: refnud}")
    assert app("run", "--json").verdict == ("error", "calls")


def test_many_cases_at_once_each_get_their_own_reply(app):
    schema = {"type": "object", "properties": {"n": {"type": "integer"}}}
    app.write("contracts/ticket.yaml", {"x-call": "app:triage", **schema})
    (app.root / SCENARIO).unlink()
    for n in range(200):
        app.write(f"scenarios/ticket/s{n}.yaml", {"why": "w", "input": f"n{n}", "expect": {"equals": {"n": n}}})
    app.server.sends(lambda request: request.reply({"n": int(request.body["messages"][1]["content"][1:])}))
    assert app("record", "--jobs", "8", "--no-report").code == 0
    assert app("run", "--jobs", "8", "--json", "--no-report").json["counts"]["pass"] == 200
    assert "200 passed" in app.pytest("-q", "-n", "2").out


def test_a_hidden_fact_is_kept_from_the_function(app):
    record = {
        "type": "object",
        "properties": {"text": {"type": "string"}, "score": {"type": "integer", "x-hidden": True}},
    }
    app.write("contracts/ticket.yaml", {"x-call": "app:triage", "x-record": record, **SCHEMA})
    app.write(SCENARIO, {"why": "w", "input": {"text": "Down.", "score": 987654}, "expect": {"is_true": ["urgent"]}})
    app.does("return ask(json.dumps(text))")
    assert app.record().verdict == ("pass", None)
    assert "987654" not in app.server.requests[0].text + app.read("cassettes/ticket/down/app.yaml")


def test_init_starts_from_the_annotations(empty, monkeypatch):
    monkeypatch.setenv("MOCK_URL", empty.server.url)
    empty.write("clients.py", CLIENTS.replace("def openai_sync(text):", "def openai_sync(text: str) -> Verdict:"))
    empty.server.answers({"urgent": True})
    assert empty("init", "--call", "clients:openai_sync").code == 0
    assert empty.record().verdict == ("pass", None)
    assert (empty.root / "reports/index.html").exists()

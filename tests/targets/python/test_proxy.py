"""Clients that vcrpy cannot see: a command, and a function on bare sockets."""

import json
import os
import sys
import time

import pytest

from tests.helpers import replies
from tests.helpers.shop import everything_written
from tests.helpers.tickets import CASSETTE, CONTRACT, PASS, SCENARIO, SCHEMA, STALE, verdict

MAIN = "\nif __name__ == '__main__':\n    print(json.dumps(triage(json.load(sys.stdin))))\n"
ON_A_SOCKET = """
import socket
from urllib.parse import urlsplit

BASE = urlsplit(os.environ["OPENAI_BASE_URL"])

def by_hand(text):
    body = json.dumps({"messages": [{"role": "user", "content": PROMPT + text}]})
    with socket.create_connection((BASE.hostname, BASE.port)) as line:
        head = f"POST {BASE.path}/chat/completions HTTP/1.1\\r\\nhost: a\\r\\nconnection: close"
        line.sendall(f"{head}\\r\\ncontent-length: {len(body)}\\r\\n\\r\\n{body}".encode())
        reply = line.makefile().read().partition("\\n\\n")[2]
    return json.loads(json.loads(reply)["choices"][0]["message"]["content"])

def by_sdk(text):
    import openai
    chunks = openai.OpenAI(api_key="k").chat.completions.create(model="m", messages=[{"content": PROMPT}], stream=True)
    return json.loads("".join(chunk.choices[0].delta.content or "" for chunk in chunks if chunk.choices))

def by_requests(text):
    import requests
    requests.get(os.environ["MOCK_URL"] + "/crm")
    reply = requests.post(BASE.geturl() + "/chat/completions", json={"messages": [{"content": PROMPT}]}).json()
    return ask(text) and json.loads(reply["choices"][0]["message"]["content"])
"""


@pytest.fixture
def program(app, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{app.server.url}/v1")
    does = app.does

    def runs(*lines, **keys):
        does(*lines)
        app.edit("app.py", 'os.environ["MOCK_URL"] + "/v1', 'os.environ["OPENAI_BASE_URL"] + "')
        app.append("app.py", MAIN)
        app.write(CONTRACT, {"x-call": {"command": [sys.executable, "app.py"], **keys}, **SCHEMA})

    app.runs = runs
    runs("return ask(text)")
    return app


def test_a_command_records_replays_with_no_variable_and_goes_stale(program, monkeypatch):
    assert (program.record().verdict, program.server.requests[0].path) == (PASS, "/v1/chat/completions")
    monkeypatch.delenv("OPENAI_BASE_URL")
    assert verdict(program) == PASS
    program.edit("app.py", "return ask(text)", "return {'urgent': not ask(text)['urgent']}")
    assert verdict(program) == ("fail", None)
    program.edit("app.py", "English", "French")
    assert (verdict(program), len(program.server.requests)) == (STALE, 1)


@pytest.mark.parametrize("function", ["by_hand", "by_sdk", "by_requests"])
def test_a_function_behind_the_proxy(app, monkeypatch, function):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{app.server.url}/v1")
    app.append("app.py", ON_A_SOCKET)
    app.call_with(function=f"app:{function}", base_url_env=["OPENAI_BASE_URL"])
    if function == "by_sdk":
        chunks = [{"choices": [{"index": 0, "delta": {"content": each}}]} for each in ('{"urgent":', "true}")]
        chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]})
        events = "".join(f"data: {json.dumps(each)}\n\n" for each in chunks) + "data: [DONE]\n\n"
        app.server.sends((200, events.encode(), {"content-type": "text/event-stream"}))
    else:
        app.server.sends(replies.chat({"urgent": True}))
    assert app.record().verdict == PASS
    sent = len(app.server.requests)
    monkeypatch.delenv("OPENAI_BASE_URL")
    assert verdict(app) == PASS
    app.edit("app.py", "English", "French")
    assert (verdict(app), len(app.server.requests)) == (STALE, sent)


def test_a_function_on_bare_sockets_is_told_of_the_setting_before_a_call(app, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{app.server.url}/v1")
    app.append("app.py", ON_A_SOCKET)
    app.call_with(function="app:by_hand")
    assert ("base_url_env: [OPENAI_BASE_URL]" in app.record().result["summary"], app.server.requests) == (True, [])


def test_a_command_that_goes_round_the_proxy(program):
    program.record()
    goes_round = "os.environ['OPENAI_BASE_URL'] = os.environ['MOCK_URL'] + '/v1'"
    program.runs("answer = ask(text)", goes_round, "try: ask('More.')", "except OSError: pass", "return answer")
    output = program("run", "--json")
    assert (output.verdict, len(program.server.requests)) == (("error", "app"), 1)
    assert "OPENAI_BASE_URL" in output.result["summary"]
    (program.root / CASSETTE).unlink()
    program.runs(goes_round, "return ask(text)")
    output = program.record()
    assert (output.verdict, "OPENAI_BASE_URL" in output.result["summary"]) == (("error", "no-model"), True)


def test_a_variable_that_was_unset_forwards_nowhere(program, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    assert "OPENAI_BASE_URL=https://api.openai.com/v1" in program.record().result["summary"]
    assert (program.server.requests, program.files("cassettes")) == ([], {})


def test_the_proxy_answers_only_the_address_of_its_case(program):
    program.runs(
        "answer, url = ask(text), os.environ['OPENAI_BASE_URL']",
        "os.environ['OPENAI_BASE_URL'] = url.replace(url.split('/')[3], 32 * '0')",
        "try: ask('Another.')",
        "except OSError as error: return {'urgent': error.code == 404}",
    )
    assert (program.record().verdict, len(program.server.requests)) == (PASS, 1)


def test_a_key_is_sent_and_is_in_no_file(program, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", key := "sk-live-0123456789abcdefghij")
    program.runs("print(os.environ['OPENAI_API_KEY'], file=open('../seen', 'w'))", "return ask(text)")
    program.edit(
        "app.py", '{"content-type"', '{"authorization": "Bearer " + os.environ["OPENAI_API_KEY"], "content-type"'
    )
    output = program.record()
    assert (output.verdict, program.server.requests[0].headers["authorization"]) == (PASS, f"Bearer {key}")
    assert (key in everything_written(program, output), "placeholder" in program.read("../seen")) == (False, True)


def test_what_a_command_is_told_of_its_case(program):
    program.write("scenarios/ticket/note.pdf", "%PDF-1.4 A note.")
    program.append(
        SCENARIO,
        "attachments: {note: note.pdf}\nhistory: [{role: user, content: Hi.}, {role: assistant, content: Yes?}]\n",
    )
    program.runs(
        "case = json.loads(os.environ['FOREMAN_CASE'])",
        "return ask(open(case['attachments']['note']).read()[9:], case['history'][1]['content'], case['now'])",
    )
    assert (program.record().verdict, verdict(program)) == (PASS, PASS)
    assert [each["content"] for each in program.server.requests[0].body["messages"][1:3]] == ["A note.", "Yes?"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("sys.exit(3)", "exit status 3"),
        ("print('Done.')", "printed no JSON, but 'Done."),
        ("os.write(1, b'\\xe9')", "not in UTF-8"),
        ("time.sleep(60)", "timed out after 1 s"),
    ],
)
def test_a_command_that_gives_no_answer_and_its_children(program, line, words):
    child = "open('pid', 'w').write(str(__import__('subprocess').Popen(['sleep', '60']).pid))"
    program.runs(child, "print('last words', file=sys.stderr, flush=True)", line, timeout_s=1)
    output = program.record()
    assert output.verdict == ("error", "app")
    assert (words in output.result["summary"], "ends: last words" in output.result["summary"]) == (True, True)
    with pytest.raises(ProcessLookupError):
        for _ in range(200):
            os.kill(int(program.read("pid")), 0)
            time.sleep(0.05)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"command": ["no-such-program"]}, "was not found"),
        ({"command": "node a.mjs"}, "list"),
        ({"command": ["node"], "seed": 0}, "cannot stand beside"),
        ({"command": ["node"], "base_url_env": ["https://a"]}, "not the name of a variable"),
        ({"result": "a"}, "needs `function`, or `command`"),
    ],
)
def test_bad_settings(app, keys, words):
    app.write(CONTRACT, {"x-call": keys, **SCHEMA})
    app.refuses(words)


def test_init_starts_a_project_for_a_command(empty):
    assert empty("init", "--command", f"{sys.executable} 'sort it.py'").code == 0
    assert (empty("check").code, "sort it.py" in empty.read("contracts/sort-it.yaml")) == (0, True)


def test_a_request_that_its_client_gave_up_is_given_up_in_a_replay(program):
    program.runs(
        "__import__('socket').setdefaulttimeout(0.5)", "try: ask(text)", "except OSError: return ask(text)", "return {}"
    )
    program.server.sends(lambda request: time.sleep(2) or {}, replies.chat({"urgent": True}))
    assert (program.record().verdict, verdict(program)) == (PASS, PASS)

"""`foreman_case`, in tests of the user's own."""

import shutil

import pytest

from tests.helpers import replies
from tests.helpers.tickets import CONTRACT, SCHEMA

TEST = """
import asyncio, contextlib, pytest
from app import *

def test_down(foreman_case):
    {}
"""
PLAIN = (
    "with foreman_case() as case:",
    "    answer = ask('All is down.')",
    "case.check(answer, expect={'is_true': ['urgent']})",
)
CASSETTE = "cassettes/_tests/test_own/test_down/1.yaml"

SERVICE = """
import os, sqlite3
import fastapi, openai, pydantic, pytest
from fastapi.testclient import TestClient

class Triage(pydantic.BaseModel):
    urgent: bool

@pytest.fixture
def web(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", os.environ["MOCK_URL"] + "/v1")
    database, model, service = sqlite3.connect(":memory:", check_same_thread=False), openai.OpenAI(), fastapi.FastAPI()
    database.execute("create table tickets as select 1 id, 'All is down.' text union select 2, 'No power.'")

    @service.get("/{number}")
    def triage(number: int) -> Triage:
        (text,) = database.execute("select text from tickets where id = ?", [number]).fetchone()
        said = [{"role": "user", "content": f"Sort this: {text}"}]
        return model.chat.completions.parse(model="m", messages=said, response_format=Triage).choices[0].message.parsed

    with TestClient(service) as client:
        yield client

@pytest.mark.parametrize("number", [1, 2])
def test_urgent(web, foreman_case, number):
    with foreman_case() as case:
        answer = web.get(f"/{number}").json()
    case.check(answer, expect={"is_true": ["urgent"]})
"""


@pytest.fixture
def own(app):
    """With no settings and no scenarios."""
    shutil.rmtree(app.root / "scenarios")
    (app.root / "foreman.toml").unlink()
    app.test = lambda *lines: app.write("test_own.py", TEST.format("\n    ".join(lines)))
    app.test(*PLAIN)
    return app


def fails_with(shop, *phrases, arguments=()):
    output = shop.pytest(*arguments)
    assert (output.code, [each for each in phrases if each not in output.out]) == (1, []), output.text
    assert "foreman/" not in output.out  # no traceback


def records(shop):
    output = shop.pytest("--foreman-record")
    assert output.code == 0, output.text


def test_a_service_with_a_database_records_once_and_replays_with_no_key(own, monkeypatch):
    own.write("test_own.py", SERVICE)
    with monkeypatch.context() as patch:
        patch.setenv("OPENAI_API_KEY", "sk-live-0123456789abcdefghij")
        records(own)
        records(own)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    assert (own.pytest("-n", "2").code, len(own.server.requests)) == (0, 2)
    assert b"0123456789abcdefghij" not in b"".join(own.files("cassettes").values())
    own.edit("test_own.py", "Sort this", "Rank this")
    fails_with(own, "stale", "Rank this", "2 failed in")


def test_a_block_that_is_missing_says_how_to_record_it(own):
    fails_with(own, "Nothing has been recorded", "pytest --foreman-record test_own.py::test_down")
    assert own.server.requests == []


@pytest.mark.parametrize(
    "lines",
    [
        ("with foreman_case():", "    with contextlib.suppress(BaseException): ask('All is down.')"),
        ("with contextlib.suppress(BaseException), foreman_case():", "    ask('All is down.')"),
        ("with foreman_case():", "    ThreadPoolExecutor().submit(ask, 'All is down.').exception()"),
        (
            "async def run():",
            "    with foreman_case(): await asyncio.to_thread(ask, 'All is down.')",
            "asyncio.run(run())",
        ),
    ],
)
def test_a_changed_prompt_fails_though_the_error_is_caught(own, lines):
    own.test(*lines)
    records(own)
    own.edit("app.py", "English", "French")
    fails_with(own, "stale", "Answer in French.")


def test_a_block_must_ask_a_model_unless_it_says_otherwise(own):
    own.test("with foreman_case():", "    pass")
    fails_with(own, "no model had replied", arguments=["--foreman-record"])
    own.edit("test_own.py", "foreman_case()", "foreman_case(needs_model=False)")
    assert (own.pytest().code, own.files("cassettes")) == (0, {})


def test_a_request_that_is_no_longer_made_is_stale(own):
    own.test("with foreman_case():", "    ask('a')", "    ask('b')")
    records(own)
    own.edit("test_own.py", "ask('b')", "pass")
    fails_with(own, "recorded, but not made")
    records(own)
    assert (own.pytest().code, len(own.server.requests)) == (0, 2)


def test_recording_goes_live_from_the_first_miss(own):
    own.test("with foreman_case():", "    ask('a'), ask('b'), ask('c')")
    records(own)
    own.edit("test_own.py", "'b'", "'B'")
    records(own)
    assert [each.body["messages"][1]["content"] for each in own.server.requests] == list("abcBc")
    assert own.pytest().code == 0


@pytest.mark.parametrize("ending", ["1 / 0", "with contextlib.suppress(Exception): ask('More.')"])
def test_a_test_that_fails_halfway_keeps_its_cassette(own, ending):
    records(own)
    before = own.read(CASSETTE)
    own.test("with foreman_case():", "    ask('Another.')", f"    {ending}")
    own.server.sends(replies.chat({"urgent": True}), (500, replies.error("down")))
    assert (own.pytest("--foreman-record").code, own.read(CASSETTE)) == (1, before)


IN_A_FIXTURE = """
import os, unittest, pytest
from app import *

@pytest.fixture(autouse=True)
def taped(foreman_case):
    with foreman_case() as case:
        yield case

class TestDown(unittest.TestCase):
    def test_down(self):
        ask("One.")
        ask("Two.")
"""


def test_a_block_in_a_fixture_keeps_its_cassette_and_needs_its_check(own):
    own.write("test_own.py", IN_A_FIXTURE)
    records(own)
    before = own.files("cassettes")
    own.edit("test_own.py", '"One.")', '"Another."); self.fail()')
    assert (own.pytest("--foreman-record").code, own.files("cassettes")) == (1, before)
    own.write("test_own.py", IN_A_FIXTURE.replace("foreman_case()", "foreman_case('ticket')"))
    fails_with(own, "no answer was held to it")


def test_a_failure_after_the_block_keeps_the_cassette_unless_it_is_the_checks(own):
    records(own)
    own.test(PLAIN[0], "    answer = ask('Another.')", "assert False")
    assert (own.pytest("--foreman-record").code, "Another." in own.read(CASSETTE)) == (1, False)
    own.edit("test_own.py", "assert False", "case.check(answer, expect={'is_false': ['urgent']})")
    assert (own.pytest("--foreman-record").code, "Another." in own.read(CASSETTE)) == (1, True)


@pytest.mark.parametrize(("reply", "code"), [("'Hello.'", 0), ("KEY", 1)])
def test_a_check_may_look_for_a_key_and_writes_it_nowhere(own, monkeypatch, reply, code):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-live-0123456789abcdefghij")
    check = f"case.check({{'reply': {reply}}}, expect={{'mentions_none': {{'reply': (KEY,)}}}})"
    own.test("KEY = os.environ['OPENAI_API_KEY']", *PLAIN[:2], check)
    output = own.pytest("--foreman-record", "--foreman-report")
    assert (output.code, "0123456789" in output.text + str(own.files("reports"))) == (code, False)


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ((*PLAIN[:2], "case.check(answer, expect={'is_false': ['urgent']})"), "is_false: urgent"),
        ((*PLAIN[:2], "case.check(answer, expect={'absent': ['urgnt']})"), "Did you mean 'urgent'"),
        ((*PLAIN[:2], "case.check(answer)"), "asserts nothing"),
        ((*PLAIN[:2], "case.check(answer, expect={})"), "empty"),
        ((*PLAIN[:2], "case.check(answer, gate='hold')"), "x-gate"),
        ((*PLAIN[:2], "case.check(object(), expect={'is_true': ['urgent']})"), "not this object"),
        ((*PLAIN[:2], f"    {PLAIN[2]}"), "below the `with` block"),
        (("with foreman_case('ticket') as case: ask('a')", "case.check({'urgent': 'yes'})"), "not within the contract"),
        (("with foreman_case(), foreman_case(): pass",), "inside another"),
        (("with pytest.raises(ZeroDivisionError), foreman_case(): 1 / 0",), "put `pytest.raises` inside"),
        (("foreman_case()",), "never entered"),
        (("foreman_case().__enter__()",), "never left"),
        ((*PLAIN[:2], "case.check(answer, checks=[print])"), "not a JSON value"),
        (("with foreman_case('ticket'): ask('a')",), "no answer was held to it"),
        (("foreman_case('tiket')",), "Did you mean 'ticket'"),
        (("foreman_case(ignor=['a'])",), "Did you mean 'ignore'"),
        (("foreman_case(ignore=['.*'])",), "would mask any text"),
    ],
)
def test_what_fails_a_test(own, lines, reason):
    own.test(*lines)
    fails_with(own, reason, arguments=["--foreman-record"])


def test_a_block_under_pytest_recordings_mark_is_refused(own):
    own.edit("test_own.py", "def test", "@pytest.mark.vcr\ndef test")
    fails_with(own, "Remove the mark")


def test_the_gate_and_the_tools(own):
    record = {"type": "object", "required": ["paid"], "properties": {"paid": {"type": "boolean"}}}
    gate = {"release": {"paid": {"when": {"is_true": ["record.paid"]}, "because": "It is paid."}}}
    own.write(CONTRACT, {"description": "Sort.", **SCHEMA, "x-record": record, "x-gate": gate})
    own.test(
        "with foreman_case('ticket', input={'paid': False}, tools=['refund']) as case:",
        "    answer = ask('All is down.')",
        "assert case.check(answer, gate='hold', calls={'not_contains': {'names': 'refund'}}).gate.held",
    )
    records(own)
    own.edit("test_own.py", "'paid': False", "'paid': True")
    fails_with(own, "The Gate released")
    own.edit("test_own.py", "input={'paid': True}, ", "")
    fails_with(own, "paid")


def test_the_summary_names_the_cassette_of_a_test_that_is_gone_and_prune_leaves_it(own):
    own.write("foreman.toml", "")
    own.append("test_own.py", "\ndef test_other(): pass\n")
    records(own)
    assert "no test uses" not in own.pytest("-k", "other").out + own.pytest("test_own.py::test_other").out
    own.edit("test_own.py", "def test_down", "def down")
    assert "no test uses cassettes/_tests/test_own/test_down any more" in own.pytest("-n", "2").out
    own("prune")
    assert CASSETTE in own.files("cassettes")


def test_each_block_has_a_page_in_the_index_beside_the_scenarios(app):
    app.write("test_own.py", TEST.format("\n    ".join([*PLAIN, "with foreman_case(): ask('<b>Two</b>')"])))
    output = app.pytest("--foreman-record", "--foreman-report", "-n", "2", "--junitxml=junit.xml")
    assert (output.code, "3 pass" in output.out) == (0, True), output.text
    assert "_tests/test_own/test_down/2/app.html" in app.read("reports/index.html")
    assert "&lt;b&gt;Two" in app.read("reports/_tests/test_own/test_down/2/app.html")
    assert str(app.root) not in app.read("junit.xml")


def test_the_page_of_a_test_that_failed_is_not_green(own):
    own.test(*PLAIN, "assert False")
    assert "foreman: 1 error" in own.pytest("--foreman-record", "--foreman-report").out
    page = own.read("reports/_tests/test_own/test_down/1/app.html")
    assert ("All is down." in page, "The test failed" in page, "not yet" in page) == (True, True, False)


@pytest.mark.parametrize(
    ("other", "options"),
    [
        ("def test_early(foreman_case): assert False", ()),
        ("def test_early(no_such_fixture, foreman_case): pass", ("-n", "2")),
        ("import nope", ()),
        ("import nope", ("--continue-on-collection-errors",)),
    ],
)
def test_the_index_is_not_green_when_a_test_never_reached_its_block(own, other, options):
    own.test(*PLAIN)
    own.pytest("--foreman-record", "--foreman-report")
    assert "Nothing needs attention" in own.read("reports/index.html")
    own.write("test_other.py", other)
    own.pytest("--foreman-report", *options)
    assert "Nothing needs attention" not in own.read("reports/index.html")


def test_a_run_that_leaves_out_a_block_says_so_and_keeps_its_page(app):
    app.write("test_own.py", TEST.format("\n    ".join(PLAIN)))
    app.pytest("--foreman-record", "--foreman-report")
    assert "A partial run" not in app.read("reports/index.html")
    app("run")
    assert "It left out 1 block" in app.read("reports/index.html")
    assert "from an earlier run" in app.read("reports/_tests/test_own/test_down/1/app.html")


def test_a_new_redaction_is_recorded_anew(own):
    own.test("with foreman_case():", "    ask('a')")
    own.server.answers({"urgent": True, "number": "078-05-1120"})
    records(own)
    own.edit("test_own.py", "foreman_case()", "foreman_case(redact=['078-[0-9-]+'])")
    records(own)
    assert "078-05" not in own.read(CASSETTE)

"""Real pytest, on small projects."""

from xml.etree import ElementTree

import pytest

from tests.shop import CASSETTE, FLAG, HOLD, SCENARIO, WAIVE

both_ways = pytest.mark.parametrize("workers", [(), ("-n", "2")], ids=["alone", "xdist"])


@pytest.fixture
def mixed(shop):
    """One result of each kind: a pass, a fail, a known failure, and a stale cassette."""
    shop.scenarios(4)
    shop.append("scenarios/job/s000.yaml", "tags: [back-order]\n")
    shop.append("scenarios/job/s002.yaml", "known_failure: {mock: {because: It rambles., fails: [not-json]}}\n")
    shop.server.answers(HOLD, WAIVE | {"rationale": "\x1b[2J"}, "prose", HOLD)
    shop("record", "--jobs", "1", "--no-report")
    shop.edit("scenarios/job/s003.yaml", "note-003", "edited")
    return shop


@both_ways
def test_each_status_has_its_outcome_and_the_pages_are_written(mixed, workers):
    output = mixed.pytest(*workers, "--junitxml", "junit.xml", "--foreman-report", "-rx")
    assert output.code == 1
    assert "1 failed, 1 passed, 1 xfailed, 1 error" in output.out
    for said in ("A flag must hold the machine.", "hold_machine is false, must be true", "+ edited", "It rambles."):
        assert said in output.out
    assert not any(unwanted in output.out for unwanted in ("Traceback", ".py:", "\x1b"))
    cases = {
        case.get("name"): [child.tag for child in case]
        for case in ElementTree.parse(mixed.root / "junit.xml").iter("testcase")
    }
    assert cases == {"s000[mock]": [], "s001[mock]": ["failure"], "s002[mock]": ["skipped"], "s003[mock]": ["error"]}
    written = mixed.files("reports")
    mixed("run")
    assert written == mixed.files("reports")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["-k", "s000"], "1 passed, 3 deselected"),
        (["-m", "back-order", "--strict-markers"], "1 passed, 3 deselected"),
        (["-x"], "1 failed, 1 passed in"),
        (["scenarios/job/s000.yaml"], " 1 passed in"),
        (["scenarios/job/s001.yaml::s001[mock]"], " 1 failed in"),
        (
            ["--foreman-model", "openai:other", "--foreman-model", "mock", "-k", "s000"],
            "1 passed, 6 deselected, 1 error",
        ),
    ],
)
def test_selecting(mixed, arguments, expected):
    assert expected in mixed.pytest(*arguments).out.splitlines()[-1]


def test_last_failed_and_its_partial_index(mixed):
    mixed.pytest()
    assert " 1 failed, 1 error in" in mixed.pytest("--lf", "--foreman-report").out
    index = mixed.read("reports/index.html")
    assert "A partial run" in index
    assert "s000" not in index


def test_a_known_failure_that_passes_fails(recorded):
    recorded.append(FLAG, "known_failure: {mock: {because: b, fails: [status]}}\n")
    assert "1 failed" in recorded.pytest().out


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("scenarios/job/b.yaml", SCENARIO.replace("is_true", "is_ture"), "b.yaml:6: unknown operator"),
        ("scenarios/job/b.ymal", SCENARIO, "would be passed over"),
        ("contracts/unused.yaml", "type: strin", "unused.yaml:1: unknown type"),
        ("foreman.toml", "modles = 1", "foreman.toml:1: unknown key"),
    ],
)
def test_an_invalid_file_is_an_error_even_when_deselected(recorded, name, content, expected):
    recorded.write(name, content)
    output = recorded.pytest("-k", "flag")
    assert output.code == 2
    assert expected in output.text
    assert "Traceback" not in output.text


def test_an_invalid_file_is_an_error_under_xdist(recorded):
    recorded.write("scenarios/job/b.yaml", "{")
    output = recorded.pytest("-n", "2")
    assert output.code != 0
    assert "b.yaml:1: is not valid YAML" in output.text


def test_a_folder_that_pytest_would_skip_is_still_run(recorded):
    recorded.write("scenarios/build/b.yaml", SCENARIO + "contract: job\n")
    assert "1 passed, 1 error" in recorded.pytest().out


def test_testpaths_that_leave_out_the_scenarios_are_pointed_out(recorded):
    recorded.write("pytest.ini", "[pytest]\ntestpaths = tests\n")
    recorded.write("tests/test_a.py", "def test_a(): pass")
    assert "scenarios/ is not in testpaths" in recorded.pytest().out


@both_ways
def test_recording(shop, workers):
    shop.scenarios(3)
    assert "3 errors" in shop.pytest().out
    assert not shop.server.requests
    assert "3 passed" in shop.pytest("--foreman-record", *workers).out
    assert len(shop.server.requests) == 3


@both_ways
def test_a_bad_key_ends_the_recording(shop, workers):
    shop.scenarios(12)
    shop.server.sends((401, {}))
    output = shop.pytest("--foreman-record", *workers)
    assert output.code != 0
    assert "was not accepted" in output.text
    assert "INTERNALERROR" not in output.text
    assert len(shop.server.requests) <= 2


def test_the_fixture_beside_pytest_recording(recorded):
    recorded.write(
        "test_app.py",
        """
        import pytest

        @pytest.mark.vcr
        @pytest.mark.block_network
        def test_held(foreman_replay):
            replayed = foreman_replay("job/flag")
            assert replayed.gate.held and replayed.answer["status"] == "deferred" and replayed.record["flag"]
        """,
    )
    assert "2 passed" in recorded.pytest().out
    (recorded.root / CASSETTE).unlink()
    output = recorded.pytest("test_app.py")
    assert "1 failed" in output.out
    assert "foreman record job/flag" in output.out


def test_outside_a_project_the_plugin_does_nothing(empty, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    empty.write("scenarios/job/flag.yaml", SCENARIO)
    empty.write(
        "test_light.py",
        """
        import sys

        def test_light():
            ours = ("foreman", "yaml", "jsonschema", "click", "jinja2")
            loaded = {name for name in sys.modules if name.startswith(ours)}
            assert loaded == {"foreman", "foreman.pytest_plugin", "foreman.files", "foreman.files.roots"}
        """,
    )
    output = empty.pytest("-p", "foreman.pytest_plugin")
    assert " 1 passed in" in output.out

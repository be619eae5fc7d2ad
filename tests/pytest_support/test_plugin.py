"""Real pytest, on small projects."""

from xml.etree import ElementTree

import pytest

from tests.helpers.shop import CASSETTE, FLAG, HOLD, SCENARIO, WAIVE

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


def test_outside_a_project_the_plugin_does_nothing(empty):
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
    output = empty.pytest()
    assert " 1 passed in" in output.out


OTHER_TEST = "def test_other(): pass"


def test_a_misspelt_folder_of_scenarios_is_an_error(recorded):
    recorded.write("tests/test_other.py", OTHER_TEST)
    (recorded.root / "scenarios").rename(recorded.root / "scenario")
    for options in ((), ("-n", "2")):
        output = recorded.pytest(*options)
        assert (output.code != 0, "Is scenario/ meant?" in output.out) == (True, True)
    assert recorded.pytest("--ignore=scenarios").code == 0


def test_a_project_that_only_asks_needs_no_scenario(empty):
    empty.settings()
    empty.write("tests/test_other.py", OTHER_TEST)
    assert empty.pytest().code == 0


@pytest.mark.parametrize(("options", "passed"), [((), 2), (("-n", "2"), 2), (("tests",), 1), (("tests", "-n", "2"), 1)])
def test_a_path_in_addopts_does_not_leave_the_scenarios_out(recorded, options, passed):
    recorded.write("tests/test_other.py", OTHER_TEST)
    recorded.write("pytest.ini", "[pytest]\naddopts = tests")
    output = recorded.pytest(*options)
    assert (f" {passed} passed" in output.out, "is not in addopts" in output.out) == (True, passed == 2)


def test_the_fixture_uses_the_project_above_the_test(recorded):
    recorded.write("sub/foreman.toml", "")
    recorded.write("sub/contracts/job.yaml", {"properties": {"inner": {"type": "boolean"}}})
    scenario = {"why": "w", "input": "x", "answer": {"inner": True}, "expect": {"is_true": ["inner"]}}
    recorded.write(f"sub/{FLAG}", scenario)
    recorded.write("sub/test_x.py", "def test_x(foreman_replay): assert foreman_replay('job/flag').answer['inner']")
    assert recorded.pytest("sub/test_x.py").code == 0


def test_a_plan_makes_no_call(shop):
    assert (shop.pytest("--setup-plan", "--foreman-record").code, shop.server.requests) == (0, [])


def test_warnings_are_shown_once_under_xdist(recorded):
    recorded.append("contracts/job.yaml", "x-colour: red")
    assert recorded.pytest("-n", "2").out.count("`x-colour` does nothing") == 1

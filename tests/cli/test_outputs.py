"""No JUnit file, JSON or page says pass when that is no longer known."""

from xml.etree import ElementTree

import pytest

from tests.helpers import replies
from tests.helpers.pages import INDEX, PAGE, words
from tests.helpers.rows import write_rows
from tests.helpers.shop import CASSETTE, FLAG


def junit_errors(shop):
    return [each.get("type") for each in ElementTree.parse(shop.root / "junit.xml").iter("error")]


@pytest.mark.parametrize("path", [FLAG, CASSETTE, "foreman.toml", "scenarios/job/s.json", "cassettes/a/mock.yaml"])
@pytest.mark.parametrize("command", ["run", "record"])
def test_junit_is_written_over_no_other_file(recorded, command, path):
    before = recorded.files()
    recorded.refuses(path, "another path", command=f"{command} --no-report --junit {path}")
    assert recorded.files() == before


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (FLAG, "is_true", "is_ture"),
        ("contracts/job.yaml", "x-gate", "x-gait"),
        ("foreman.toml", "provider =", "provider"),
    ],
)
@pytest.mark.parametrize("command", ["run", "record"])
def test_a_refused_run_withdraws_the_last_pass(recorded, command, name, old, new):
    assert recorded("run", "--junit", "junit.xml").code == 0
    recorded.edit(name, old, new)
    assert recorded(command, "--junit", "junit.xml").code == 2
    assert junit_errors(recorded) == ["unfinished"]
    assert "did not finish" in words(recorded, INDEX)
    assert "from an earlier run" in words(recorded, PAGE)
    assert not (recorded.root / "reports/results.json").exists()
    recorded.edit(name, new, old)
    assert (recorded("run", "--junit", "junit.xml").code, junit_errors(recorded)) == (0, [])
    assert "earlier run" not in words(recorded, PAGE)


def test_broken_settings_withdraw_reports_in_the_folder_that_they_name(recorded):
    recorded.write("foreman.toml", 'reports = "out"\n' + recorded.read("foreman.toml"))
    recorded("run")
    recorded.append("foreman.toml", "[")
    recorded("run")
    assert "did not finish" in words(recorded, "out/index.html")


def test_a_refused_pytest_run_withdraws_the_pages(recorded):
    recorded.edit(FLAG, "is_true", "is_ture")
    assert recorded.pytest("--foreman-report").code == 2
    assert "did not finish" in words(recorded, INDEX)


@pytest.mark.parametrize("options", [[], ["--shard", "1/1"]])
@pytest.mark.parametrize("is_dataset", [False, True])
def test_a_failed_call_is_shown_though_an_earlier_recording_passes(shop, is_dataset, options):
    if is_dataset:
        write_rows(shop, 3)
    shop.record()
    shop.server.sends((404, replies.error("No such model.")))
    assert shop("record", "--all", "--junit", "junit.xml", *options).code == 1
    assert junit_errors(shop) == ["provider"]
    assert '"pass":0' in shop.read("reports/results.json")
    assert "1 of 1 result needs attention" in words(shop, INDEX)
    assert shop("run").code == 0


def test_what_was_not_asked_again_does_not_pass(shop):
    shop.scenarios(3)
    shop.record()
    output = shop("record", "--all", "--max-calls", "1", "--jobs", "1", "--json")
    assert list(output.statuses.values()) == ["pass", "error", "error"]


def test_a_lack_of_memory_is_named(recorded, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr("foreman.run.replay.judge_case", exhausted)
    recorded.refuses("ran out of memory", command="run")


@pytest.mark.parametrize("command", ["run", "record"])
@pytest.mark.parametrize("slip", ["--shard 0/2", "--jobs 0", "--modle mock", "--model"])
def test_refused_arguments_withdraw_the_last_pass(recorded, command, slip):
    assert recorded("run", "--junit", "junit.xml").code == 0
    assert recorded(command, "--junit", "junit.xml", *slip.split()).code == 2
    assert 'errors="1"' in recorded.read("junit.xml")
    assert not (recorded.root / "reports/results.json").exists()


def test_pytest_writes_no_pages_beside_an_invalid_file(recorded):
    recorded.write("scenarios/job/other.yaml", "why: w\n")
    assert recorded.pytest("--foreman-report", "--continue-on-collection-errors").code == 1
    assert "did not finish" in recorded.read("reports/index.html")

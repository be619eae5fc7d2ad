"""Starting a project, editor help, and the manners of the command line."""

import json
import os
import pty
import re
import shlex
import subprocess
import sys

import click
import jsonschema_rs
import pytest

from foreman import __version__
from foreman.cli import foreman
from foreman.files.document import load
from tests.helpers.shop import FLAG, MODEL, ROOT, WAIVE

SCHEMA = {"type": "object", "properties": {"note": {"type": "string"}, "route": {"enum": ["no", "21:00"]}}}


def test_init_reaches_a_page(empty):
    assert "foreman record" in empty("init").out
    assert empty("check").text == "Valid: 1 contract and 1 scenario.\n"
    empty.settings()
    assert empty.record({"reason": "Fraud.", "decision": "review", "hold_payment": True}).code == 0
    assert "reports/refund/first/mock.html" in empty.files()


def test_init_from_a_schema_reaches_a_page(empty):
    empty.write("My Ticket.schema.json", SCHEMA)
    assert empty("init", "--from", "My Ticket.schema.json").code == 0
    empty.settings()
    assert empty.record({"note": None, "route": "no"}).statuses == {"My-Ticket/first": "pass"}
    assert empty.record({"route": "21:00"}).code == 0
    assert empty("record", "--all").code == 1


def test_init_from_a_pydantic_model(empty):
    empty.write("app.py", MODEL)
    assert empty.python("-m", "foreman", "init", "--from", "app:Verdict").code == 0
    assert "x-pydantic: app:Verdict" in empty.read("contracts/verdict.yaml")
    assert "Decide on the job." in empty.python("-m", "foreman", "show", "verdict/first").out


def test_init_overwrites_nothing(shop):
    shop.write("job.json", SCHEMA)
    shop.write("scenarios/job/FIRST.json", "{}")
    before = shop.files()
    assert "kept     contracts/job.yaml" in shop("init", "--from", "job.json").out
    assert before.items() <= shop.files().items()
    assert "scenarios/job/first.yaml" not in shop.files()


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("missing.json", "missing.json"),
        ("broken.json", "Did you mean 'string'?"),
        ("nowhere:Thing", "importing nowhere failed"),
    ],
)
def test_init_from_a_bad_source_writes_nothing(empty, source, said):
    empty.write("broken.json", {"type": "strin"})
    empty.refuses(said, command=f"init --from {source}")
    assert list(empty.files()) == ["broken.json"]


@pytest.mark.parametrize(
    ("kind", "pattern", "wrong"),
    [
        ("contract", "contracts/*.yaml", {"x-gate": {"hlod": {}}}),
        ("scenario", "scenarios/*/[!_]*.yaml", {"why": "w", "expect": {"is_ture": ["a"]}}),
        ("world", "contracts/worlds/*.yaml", {"devices": {"a": {"sate": {}}}}),
    ],
)
def test_the_editor_schemas_accept_the_example_and_catch_a_slip(empty, kind, pattern, wrong):
    validator = jsonschema_rs.validator_for(empty("schema", kind).json, offline=True)
    paths = list(ROOT.glob(pattern))
    assert paths
    for path in paths:
        validator.validate(load(path, path.name).data)
    assert not validator.is_valid(wrong)


def test_init_links_the_editor_schemas(empty):
    empty("init")
    for name, kind in (("contracts/refund.yaml", "contract"), ("scenarios/refund/first.yaml", "scenario")):
        link = empty.read(name).splitlines()[0].removeprefix("# yaml-language-server: $schema=")
        assert json.loads(((empty.root / name).parent / link).read_text()) == empty("schema", kind).json


@pytest.mark.parametrize("command", ["", *foreman.list_commands(None), "world play", "world serve"])
def test_help_has_an_example(empty, command):
    text = empty(*command.split(), "--help").out
    examples = re.findall(r"foreman(?: [^\s#>|)&]+)+", text.partition("Example")[2].partition("Options:")[0])
    assert any(example.startswith(f"foreman {command}") for example in examples)
    for example in examples:
        named, arguments = foreman, shlex.split(example)[1:]
        while isinstance(named, click.Group):
            named = named.get_command(None, arguments.pop(0))
        named.make_context(named.name, arguments)  # raises for an option or an argument that it does not take


def test_version_and_a_misspelt_command(empty):
    assert empty.python("-m", "foreman", "--version").out == f"foreman {__version__}\n"
    empty.refuses("Did you mean 'record'?", command="recrod")


def test_completion(shop, monkeypatch):
    assert "_FOREMAN_COMPLETE" in shop("completion", "zsh").out
    for name, value in {
        "_FOREMAN_COMPLETE": "bash_complete",
        "COMP_WORDS": "foreman run jo",
        "COMP_CWORD": "2",
    }.items():
        monkeypatch.setenv(name, value)
    assert shop().out == "plain,job/flag\n"


def on_a_terminal(shop, command, **environment):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | environment
    with subprocess.Popen(
        [sys.executable, "-m", "foreman", command], cwd=shop.root, stdout=theirs, stderr=theirs, env=environment
    ):
        os.close(theirs)
        shown = b""
        try:
            while chunk := os.read(ours, 4096):
                shown += chunk
        except OSError:  # how Linux says that the other side has closed
            pass
    os.close(ours)
    return shown.decode()


def test_colour_and_a_progress_bar_only_on_a_terminal(shop):
    assert "Recording" in on_a_terminal(shop, "record")
    assert "\x1b[32m" in on_a_terminal(shop, "run")
    assert "\x1b" not in on_a_terminal(shop, "run", NO_COLOR="1")
    assert "\x1b" not in shop("record", "--all").text


def test_other_peoples_text_cannot_act_on_the_terminal(shop):
    nasty = "\x1b[2J\x9b31m\u202e\r\n1 pass"
    shop.write(
        FLAG,
        {
            "why": nasty + "x" * 100_000,
            "title": nasty,
            "input": {"flag": True, "note": nasty},
            "expect": {"is_true": "hold_machine"},
        },
    )
    shop.server.answers(WAIVE | {"rationale": nasty + "x" * 100_000})
    for command in ("record", "run --json", "show job/flag", "audit"):
        assert not set(shop(*command.split()).text) & set("\x1b\x9b\u202e\r")
    assert shop("run", "--json").result["title"] == nasty
    lines = shop("run").out.splitlines()
    assert "1 pass" not in lines
    assert max(map(len, lines)) < 1000


@pytest.mark.parametrize("wrap", [lambda inner: inner, lambda inner: {"type": "json_schema", "json_schema": inner}])
def test_init_takes_the_schema_out_of_a_response_format(empty, wrap):
    empty.write(
        "step.json", wrap({"name": "step", "strict": True, "schema": {"properties": {"minutes": {"type": "integer"}}}})
    )
    assert empty("init", "--from", "step.json").code == 0
    assert "minutes" in empty("show", "step/first").out

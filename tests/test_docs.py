"""The manual's examples, run in a copy of the worked example with a made-up model behind it.

A block with `title=` is a file, or as `diff` an edit of one. In a `console` block, each line under a command must
appear in what it prints. `python` blocks are run in order. The commands of an `sh` block must parse.
"""

import contextlib
import json
import re
import shlex

import click
import jsonschema_rs
import pytest

from docs.tools import commands
from foreman.checks.operators import OPERATORS
from foreman.cli import foreman
from foreman.files.document import Document, load
from foreman.schemas.examples import example_of
from foreman.schemas.schema import Schema
from tests.helpers.shop import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: title=(\S+))?\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def simplest_answer(request):
    schema = request.body["response_format"]["json_schema"]["schema"]
    return request.reply(example_of(Schema(schema, Document("", None).root).shape))


def fits_some_file(shop, fragment):
    """A block with no title is a part of a scenario or a contract, or a CI workflow whose commands must exist."""
    if "jobs" in fragment:
        commands = re.findall(r"foreman (\w+)([^\"]*)", json.dumps(fragment))
        return all(
            flag in shop(name, "--help").out for name, rest in commands for flag in re.findall(r"--[\w-]+", rest)
        )
    if fragment.keys() & {
        "properties",
        "x-gate",
        "x-record",
        "x-call",
        "x-prompt",
        "x-pydantic",
        "x-rules",
        "x-probes",
        "x-compare",
        "x-clauses",
    }:
        return jsonschema_rs.is_valid(shop("schema", "contract").json, fragment)
    return jsonschema_rs.is_valid(shop("schema", "scenario").json, {"why": "w"} | fragment)


def run_console(shop, text):
    for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, *expected = example.splitlines()
        program, *arguments = shlex.split(command, comments=True)
        output = shop.pytest(*arguments) if program == "pytest" else shop.python("-m", program, *arguments)
        assert output.code == int(command.endswith("# exits 1")), output.text
        assert [line for line in expected if line != "…" and line not in output.text] == [], output.text


def apply_edit(shop, name, text):
    old, new = ("".join(line[1:] for line in text.splitlines(keepends=True) if line[0] == sign) for sign in "-+")
    shop.edit(name, old, new) if old else shop.append(name, new)


def parse_commands(text):
    for line in re.findall(r"^foreman (.*)", text.replace("\\\n", ""), re.MULTILINE):
        command, arguments = foreman, shlex.split(line.partition(" >")[0], comments=True)
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(command), arguments.pop(0))
        command.make_parser(click.Context(command)).parse_args(arguments)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda page: page.name
)
def test_the_examples_on_a_page(empty, page):
    empty.server.sends(simplest_answer)
    if page.name not in ("README.md", "tutorial.md", "quickstart.md", "own-code.md"):
        empty.copy_example()
    names = {}
    for language, title, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "diff":
            apply_edit(empty, title, text)
        elif title and page.name == "tutorial.md":
            assert empty.read(title) == text
        elif title:
            empty.write(title, empty.redirected(text))
        elif language == "console":
            run_console(empty, text)
        elif language == "sh":
            parse_commands(text)
        elif language == "python":
            with contextlib.chdir(empty.root):
                exec(empty.redirected(text), names)
        elif language == "yaml":
            assert fits_some_file(empty, load(empty.write("../fragment.yaml", text), page.name).data), text


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_page_of_commands_is_their_help_and_each_has_an_example():
    page = commands.PAGE.read_text(encoding="utf-8")
    assert page == commands.page(), "Run: make docs"
    for text in re.findall(r"```text\n(.*?)```", page, re.DOTALL):
        assert "Example:" in text
        parse_commands(re.sub(r"(?m)^ +", "", text))


def test_the_reference_lists_every_result_field(recorded):
    reference = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    result = recorded("run", "--json").result
    for label, fields in (("a result", result), ("a sample", result["samples"][0])):
        assert f"| {label} | {' '.join(f'`{field}`' for field in fields)} |" in reference


def test_the_manual_lists_every_operator():
    manual = (ROOT / "docs/scenarios.md").read_text(encoding="utf-8")
    assert [name for name in OPERATORS if f"`{name}`" not in manual] == []

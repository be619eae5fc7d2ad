"""Files as people really save them."""

import contextlib
import json
import random
import unicodedata

import pytest
import yaml

from foreman import ForemanError
from foreman.files.document import load
from foreman.files.yaml_writer import dump_yaml
from tests.helpers.shop import CASSETTE, FLAG, HOLD, SCENARIO

SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "no-final-newline": lambda text: text.rstrip("\n").encode(),
}
YAML_FILES = ["contracts/job.yaml", FLAG, CASSETTE]


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_every_kind_of_file_reads_the_same_however_it_is_saved(recorded, save):
    recorded.write("record.json", {"flag": True})
    recorded.write("answer.json", HOLD)
    recorded.write("contracts/worlds/tiny.yaml", "devices:\n  bell: {state: {rung: no}}\n")
    recorded.write("calls.json", [{"tool": "world_status"}])
    commands = ["run --json", "gate job record.json answer.json --json", "world play calls.json --world tiny"]
    clean = [recorded(*command.split()) for command in commands]
    for name in [*YAML_FILES, "foreman.toml", "record.json", "answer.json", "contracts/worlds/tiny.yaml", "calls.json"]:
        recorded.write(name, save(recorded.read(name)))
    assert [recorded(*command.split()) for command in commands] == clean
    assert [output.code for output in clean] == [0, 1, 0]


@pytest.mark.parametrize("suffix", [".yml", ".YAML", ".Yml"])
def test_other_spellings_of_the_suffix(recorded, suffix):
    for name in YAML_FILES:
        (recorded.root / name).rename((recorded.root / name).with_suffix(suffix))
    assert recorded("run", "--json").verdict == ("pass", None)
    recorded("record", "--all")
    assert list(recorded.files("cassettes")) == [f"cassettes/job/flag/mock{suffix}"]


def test_a_leading_marker_comments_anchors_and_merge_keys(recorded):
    recorded.edit(FLAG, "  flag: true\n", "  <<: [&up {flag: true}, {flag: false}, *up]  # the first wins\n")
    for name in YAML_FILES:
        recorded.write(name, f"---\n# a comment\n{recorded.read(name)}...\n")
    assert recorded("run", "--json").verdict == ("pass", None)


def test_json_files_give_the_same_request_as_yaml(recorded):
    for name in ("contracts/job.yaml", FLAG):
        recorded.write(name.replace(".yaml", ".json"), yaml.safe_load(recorded.read(name)))
        (recorded.root / name).unlink()
    assert recorded("run", "--json").verdict == ("pass", None)


def test_windows_line_ends_in_a_block_of_text_stale_nothing(shop):
    shop.edit(FLAG, "The stand wobbles.", "|\n    Two\n    lines.")
    shop.record()
    shop.write(FLAG, SAVED["crlf"](shop.read(FLAG)))
    assert shop("run").code == 0


def test_spaces_and_accents_in_names(shop):
    (shop.root / FLAG).rename(shop.root / "scenarios/job/frein à main #2.yaml")
    assert shop.record().result["id"] == "job/frein à main #2"
    assert shop("run", unicodedata.normalize("NFD", "job/frein à main #2")).code == 0
    assert "frein%20%C3%A0%20main%20%232/mock.html" in shop.read("reports/index.html")


def test_scalars_follow_yaml_1_2(empty):
    text = "[no, On, 21:00, 2026-08-19, 2026-13-45, 010, 0x1F, 1e3, 1_000, ~, True, =, '1', !!str 2, {1: a, no: b}]"
    expected = ["no", "On", "21:00", "2026-08-19", "2026-13-45", 10, 31, 1000.0, "1_000", None, True, "=", "1", "2"]
    assert load(empty.write("a.yaml", text), "a").data == [*expected, {"1": "a", "no": "b"}]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.yaml", "why: x\ninput:\n\tflag: true\n", "a.yaml:3: is indented with a tab"),
        ("a.yaml", SCENARIO.replace("The stand wobbles.", "“It wobbles”"), "a.yaml:4: “It wobbles” is in curly quotes"),
        ("a.yaml", 'why: "one,\xa0two"\n\tinput: y\n', "a.yaml:2: is indented with a tab"),
        ("a.yaml", "why:\xa0x\ninput: y\n", "a.yaml:1: has a no-break space"),
        ("a.yaml", "why: x\ninput:\n  step:\n  \xa0\xa0name: y\n", "a.yaml:4: has a no-break space"),
        ("a.yaml", f"```yaml\n{SCENARIO}```\n", "a.yaml:1: is inside a Markdown fence"),
        ("a.json", '{"why":\xa0"x"}', "a.json:1: is not valid JSON: it has a no-break space"),
        ("a.yaml", "why: “a: b”\n", "a.yaml:1: has curly quotes"),
        ("a.yaml", "why: x\n<<<<<<< HEAD\na: 1\n=======\n>>>>>>> b\n", "a.yaml:2: has merge conflict markers"),
        ("a.yaml", "version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS pointer"),
        ("a.yaml", "why: x\ntitle: café\n".encode("cp1252"), "a.yaml:2: is in another encoding"),
        ("a.yaml", SCENARIO + "---\nwhy: y\n", "a.yaml:9: holds a second YAML document"),
        ("a.yaml", "why: \x1b[31m\n", "a.yaml:1: has a control character"),
        ("a.yaml", "why: .nan\n", "not a number that JSON can hold"),
        ("a.yaml", "why: !!python/name:os.system x\n", "the tag !!python/name:os.system is not supported"),
        ("a.yaml", "why: &a [*a]\n", "has no finished anchor"),
        ("a.yaml", "", "a scenario is a mapping"),
        ("a.json", '{\n"why": "x",\n}', "a.json:3: is not valid JSON: it has a trailing comma"),
        ("a.json", '{\n// why\n"why": "x"}', "a.json:2: is not valid JSON: it has a comment"),
        ("a.json", '{"why": “x”}', "curly quotes"),
        ("a.json", '{"why": "x",\n"input": {"a": [1, {"b": 1,\n"b": 2}]}}', "a.json:3: the key 'b' is repeated"),
        ("a.json", '{"why":\nNaN}', "a.json:2: holds NaN"),
        ("a.json", '{"why": "\\ud83d"}', "half of a surrogate pair"),
        ("flag.json", "{}", "has the same id as scenarios/job/flag.yaml"),
        ("FLAG.yaml", SCENARIO, "has the same id as scenarios/job/flag.yaml"),
        *(
            (name, SCENARIO, f"{name}: would be passed over")
            for name in ("a.yam", "a.ymal", "a.yaml.txt", "a.jsonc", "a.jsn", "a.toml", "a", "a.yaml ")
        ),
    ],
)
def test_what_is_ambiguous_is_named(shop, name, content, expected):
    shop.write(f"scenarios/job/{name}", content)
    shop.refuses(expected, command="run")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('reports = "a,\xa0b"\nreports = "c"\n', "foreman.toml:2: is not valid TOML: this key is repeated"),
        ("# one,\xa0two\nreports = pages\n", "foreman.toml:2: is not valid TOML: this is no value"),
        ("\nprompt_format =\xa01", "foreman.toml:2: has a no-break space"),
        ("```toml\nprompt_format = 1\n```", "foreman.toml:1: is inside a Markdown fence"),
        ("default_models = [“mock”]", "foreman.toml:1: is not valid TOML: it has curly quotes"),
        ('reports = "a"\nreports = "b"\n', "foreman.toml:2: is not valid TOML: this key is repeated"),
        ("reports = 2026-01-01", "Put quotes around it"),
    ],
)
def test_what_is_ambiguous_in_the_settings_is_named(shop, text, expected):
    shop.write("foreman.toml", text)
    shop.refuses(expected)


def test_backups_hidden_files_and_notes_are_ignored(recorded):
    for name in ("flag.yaml~", "flag.yaml.bak", "flag.yaml.orig", ".flag.yaml.swp", "#flag.yaml#", "._flag.yaml"):
        recorded.write(f"scenarios/job/{name}", "{")
    for name in ("README.md", "README", "_draft.yaml", "notes.txt", ".git/x.yaml"):
        recorded.write(f"scenarios/{name}", "{")
    assert recorded("run", "--json").statuses == {"job/flag": "pass"}


def random_value(rng, depth=0):
    scalars = [
        "no",
        "21:00",
        "1e3",
        "0o7",
        "“q”",
        "null",
        "<<",
        "",
        " x",
        "a: b",
        "é\n日本",
        "\x1b",
        "\x85",
        "😀",
        "- ",
    ]
    roll = rng.random()
    if depth > 3 or roll < 0.5:
        return rng.choice([*scalars, None, True, 0, -7, 1.5, 1e-7, 1e30])
    if roll < 0.75:
        return [random_value(rng, depth + 1) for _ in range(rng.randrange(4))]
    return {rng.choice(scalars): random_value(rng, depth + 1) for _ in range(rng.randrange(4))}


def test_property_what_is_written_is_read_back(empty):
    rng = random.Random(1)
    for _ in range(300):
        value = [random_value(rng)]
        assert load(empty.write("a.yaml", dump_yaml(value).encode()), "a").data == value
        assert yaml.safe_load(dump_yaml(value)) == value
        assert load(empty.write("a.json", json.dumps(value).encode()), "a").data == value


def test_property_a_prompt_lays_a_value_out_as_the_standard_library_does(empty):
    rng, contract = random.Random(3), empty.contract({"type": "object", "properties": {"a": {"type": "string"}}})
    for _ in range(500):
        value = [random_value(rng), {"": {}, '"\\\u2028\x7f': [[], 2**70, -0.0]}]
        assert contract.message(value) == json.dumps(value, ensure_ascii=False, indent=2)


@pytest.mark.parametrize(
    ("text", "is_read"),
    [
        *((number, False) for number in ("1e999", "-1E+0999", "1" + "0" * 310, "9" * 250 + ".5e99", "NaN")),
        *((number, True) for number in ("1e308", "1e-999", "9" * 250, "1E+002", '"1e999"')),
        ('"\\ud800"', False),
        ('"\\ud83d\\ude00"', True),
        ('{"a": 1, "\\u0061": 2}', False),
        ("[" * 100 + "]" * 100, True),
        ("[" * 101 + "]" * 101, False),
        ("[" + "[]," * 200 + "[]]", True),
    ],
    ids=lambda value: str(value)[:12],
)
def test_json_is_read_up_to_its_limits(empty, text, is_read):
    with contextlib.nullcontext() if is_read else pytest.raises(ForemanError):
        assert load(empty.write("a.json", text.encode()), "a").data == json.loads(text)


@pytest.mark.parametrize("name", ["a.yaml", "a.json", "a.toml"])
def test_property_a_damaged_file_is_read_or_refused_by_name(empty, name):
    rng = random.Random(2)
    source = {
        "a.yaml": SCENARIO,
        "a.json": json.dumps(yaml.safe_load(SCENARIO), indent=1),
        "a.toml": "[a.b]\nc = [1]\n",
    }
    refused = 0
    for _ in range(400):
        content = bytearray(source[name].encode())
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(content))
            content[at : at + rng.randrange(3)] = bytes([rng.choice(b"[]{}:,&*!|>'\"#-?\t\n\0\xff\\ ")])
        try:
            assert load(empty.write(name, bytes(content)), name).root.problem("").file == name
        except ForemanError as error:
            refused += 1
            assert str(error).startswith(name)
    assert 0 < refused < 400


def test_yes_no_and_times_stay_text(shop):
    shop.write("contracts/job.yaml", "properties:\n  open: {enum: [yes, no]}\n")
    shop.write(FLAG, "why: w\ninput: {closes: 21:00}\nexpect: {not_in: {open: [no]}}\n")
    assert shop.record({"open": "no"}).verdict == ("fail", None)
    assert "## closes\\n21:00" in shop.server.requests[0].text


def test_a_repeated_key_does_not_replace_the_first(shop):
    shop.write(FLAG, SCENARIO + "expect:\n  present: [status]\n")
    shop.refuses("scenarios/job/flag.yaml:9: the key 'expect' is repeated", command="run")

"""Loading a project, and choosing from it."""

import pytest

from tests.helpers.shop import FLAG, SCENARIO


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("expect:", "expcet:", "flag.yaml:5: unknown key 'expcet'. Did you mean 'expect'?"),
        ("is_true:", "is_ture:", "flag.yaml:6: unknown operator 'is_ture'. Did you mean 'is_true'?"),
        (
            "[hold_machine]",
            "[hold_mashine]",
            "flag.yaml:6: is_true on 'hold_mashine': unknown field 'hold_mashine'. Did you",
        ),
        ("[waived]", "[waved]", "flag.yaml:7: not_in on 'status': it can never be \"waved\". Did you mean 'waived'?"),
        ("gate: hold", "gate: hold\ngate: hold", "flag.yaml:9: the key 'gate' is repeated"),
        ("gate: hold", "gate: held", "flag.yaml:8: `gate` cannot be \"held\". Did you mean 'hold'?"),
        ("gate: hold", "gate: {decision: hold, rule: safty}", "Did you mean 'safety'?"),
        ("gate: hold", "gate: {decision: hold, rule: waived}", "no hold rule 'waived'"),
        ("gate: hold", "contract: jobs", "flag.yaml:8: There is no contract 'jobs' in contracts/. Did you mean 'job'?"),
        ("gate: hold", "models: [mok]", "Did you mean 'mock'?"),
        ("gate: hold", "tags: [skip]", "pytest would act on the tag"),
        ("gate: hold", "samples: 3\nmin_pass: 4", "flag.yaml:9: `min_pass` is 4, but `samples` is 3"),
        ("gate: hold", "samples: true", "must be a whole number"),
        ("gate: hold", "variants: {same: {input: {flag: true}}}", "the variant 'same' changes nothing"),
        ("gate: hold", "variants: {odd: {input: {flag: 3}}}", "the input breaks x-record"),
        ("gate: hold", "extends: _nothing.yaml", "there is no file '_nothing.yaml'"),
        ("gate: hold", "attachments: [flag.yaml]", "not a PNG, JPEG, GIF, WebP or PDF"),
        ("gate: hold", "simulate: [{name: a, expect: {}}]", "needs an answer that is a flow"),
        ("gate: hold", "known_failure: {mock: {because: b, fails: [staus]}}", "Did you mean 'status'?"),
        ("gate: hold", "known_failure: {mok: {because: b, fails: [status]}}", "Did you mean 'mock'?"),
        ("gate: hold", "known_failure: {mock: {because: b}}", "`fails` is missing"),
        ("flag: true", "flag: yes", "flag.yaml:3: the input breaks x-record: flag:"),
        ("why: A flag must hold the machine.\n", "", "`why` is missing"),
        ("input:\n  flag: true\n  note: The stand wobbles.\n", "", "`input` is missing"),
        (SCENARIO[SCENARIO.index("expect") :], "", "asserts nothing"),
        (SCENARIO[SCENARIO.index("expect") :], "expect: {}", "asserts nothing"),
        ("expect:\n  is_true: [hold_machine]\n  not_in", "  expect:\n    not_in", "`expect` is indented under `input`"),
    ],
)
@pytest.mark.parametrize("command", ["check", "run"])
def test_a_slip_in_a_scenario_is_named(shop, command, old, new, expected):
    shop.edit(FLAG, old, new)
    shop.refuses(expected, command=command)


def test_check_reports_everything_in_one_go(shop):
    shop.write(FLAG, SCENARIO.replace("is_true", "is_ture").replace("waived", "waved") + "tgas: []\nwhy: again\n")
    shop.write("scenarios/job/b.json", '{\n "why": "w",\n "input": "i",\n "expect": {"present": ["statu"]}\n}')
    shop.write("contracts/unused.yaml", "type: strin\n")
    problems = shop.refuses("7 problems", command="check --json").json["problems"]
    assert [(problem["file"].rpartition("/")[2], problem["line"]) for problem in problems] == [
        ("unused.yaml", 1),
        ("b.json", 3),
        ("b.json", 4),
        *(("flag.yaml", line) for line in (6, 7, 9, 10)),
    ]
    assert not (shop.root / "reports").exists()


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ("temprature = 0", "foreman.toml:7: unknown key 'temprature' in `models.mock`. Did you mean 'temperature'?"),
        ('api = "response"', "Did you mean 'responses'?"),
        ('api_key_env = "sk-CANARY-1"', "not the key itself"),
        ('proxy = "CANARY"', "must be a URL"),
        ("extra = {messages = []}", "set by the contract"),
        ('[models.Mock]\nprovider = "openai"\nmodel = "b"', "would share their cassettes"),
    ],
)
def test_a_slip_in_the_settings_is_named(shop, more, expected):
    shop.settings(more)
    assert "CANARY" not in shop.refuses(expected).text


def test_a_newer_prompt_format_is_refused(shop):
    shop.write("foreman.toml", "prompt_format = 99\n" + shop.read("foreman.toml"))
    shop.refuses("Upgrade Foreman")


def test_settings_in_pyproject_with_other_folders_found_from_below(shop):
    settings = shop.read("foreman.toml").replace("[models", "[tool.foreman.models")
    shop.write("pyproject.toml", f'[tool.foreman]\ncassettes = "tapes"\nreports = "out/pages"\n{settings}')
    shop.refuses("both hold settings")
    (shop.root / "foreman.toml").unlink()
    assert shop("record", cwd="scenarios/job").code == 0
    assert {"tapes/job/flag/mock.yaml", "out/pages/index.html"} <= shop.files().keys()


def test_outside_a_project(empty):
    empty.refuses("foreman init", command="run")


def test_extends_merges_mappings_and_replaces_the_rest(shop):
    shop.write("scenarios/_a.yaml", {"input": {"flag": False, "list": [1, 2], "map": {"a": 1, "b": 2}, "waiver": {}}})
    shop.write("scenarios/job/_b.yaml", {"extends": "../_a.yaml", "input": {"list": [3], "map": {"b": 3}}})
    shop.write(FLAG, {"why": "w", "extends": "_b.yaml", "input": {"waiver": None}, "gate": "hold"})
    assert shop("show", "job/flag", "--json").json["message"] == (
        '## Safety flag\nfalse\n\n## list\n[\n  3\n]\n\n## map\n{\n  "a": 1,\n  "b": 3\n}\n\n## waiver\nnull'
    )


@pytest.fixture
def several(shop):
    shop.second_model()
    shop.append(FLAG, "tags: [safety]\nvariants: {loud: {input: {note: LOUD}}}\n")
    shop.write("scenarios/job/deep/flag-2.yaml", SCENARIO + "tags: [slow]\nmodels: [other]\n")
    return shop


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("", "deep/flag-2:other flag:mock flag[loud]:mock"),
        ("job/flag", "flag:mock flag[loud]:mock"),
        ("job/flag[loud]", "flag[loud]:mock"),
        ("*[lou?]", "flag[loud]:mock"),
        ("*-?", "deep/flag-2:other"),
        ("job/deep", "deep/flag-2:other"),
        ("scenarios/job/deep/", "deep/flag-2:other"),
        ("./scenarios/job/flag.yaml job/flag", "flag:mock flag[loud]:mock"),
        ("--tag slow", "deep/flag-2:other"),
        ("--model mock", "flag:mock flag[loud]:mock"),
        ("job/flag[loud] --model other --model gemini:x", "flag[loud]:other flag[loud]:gemini:x"),
    ],
)
def test_selection(several, arguments, expected):
    results = several("run", "--json", *arguments.split()).json["results"]
    assert [f"{result['id'].removeprefix('job/')}:{result['model']}" for result in results] == expected.split()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("job/flg", "Did you mean 'job/flag'?"),
        ("job/flag job/nothing*", "matches 'job/nothing*'"),
        ("job/fla[g]", "No scenario"),
        ("job/flag[lod]", "Did you mean 'job/flag[loud]'?"),
        ("--tag safty", "Did you mean 'safety'?"),
        ("job/flag --tag slow", "No selected scenario has the tag"),
        ("--model mok", "Did you mean 'mock'?"),
        ("job/deep --model mock", "No selected scenario runs on mock"),
        ("job/flag job/deep/flag-2 --model mock", "runs only on other"),
        ("--shard 3/2", "such as 2/4"),
    ],
)
def test_an_empty_selection_is_an_error(several, arguments, expected):
    several.refuses(expected, command=f"run {arguments}")


def test_no_scenarios_is_an_error(shop):
    (shop.root / FLAG).unlink()
    shop.refuses("There are no scenarios", command="run")


def test_running_one_scenario_reads_no_other(recorded):
    recorded.write("scenarios/job/broken.yaml", "{")
    assert recorded("run", "job/flag").code == 0


def test_shards_are_disjoint_complete_and_stable(shop):
    def shards():
        return [set(shop("run", "--json", "--no-report", "--shard", f"{index}/3").statuses) for index in (1, 2, 3)]

    shop.scenarios(20)
    before = shards()
    assert sum(map(len, before)) == len(set().union(*before)) == 20
    assert all(before)
    shop.write("scenarios/job/a-new-one.yaml", SCENARIO)
    assert [shard - {"job/a-new-one"} for shard in shards()] == before


CHECKED = {"expect": {"is_true": ["hold_machine"]}}
LABELLED = {"expect": {"equals": {"status": {"column": "status"}}}}


@pytest.mark.parametrize(
    ("scenario", "key"),
    [
        ({"input": {"flag": True, "checks": ["mine:is_short"]}, **CHECKED}, "checks"),
        ({"input": {"flag": True, "checks": [{"function": "mine:is_short"}]}, **CHECKED}, "checks"),
        ({"input": {"flag": True, **CHECKED}, **CHECKED}, "expect"),
        ({"dataset": "rows.csv", "input": {"note": {"column": "note"}, **LABELLED}, "gate": "hold"}, "expect"),
        ({"steps": [{"name": "a", "input": {"flag": True}, **CHECKED}, {"name": "b", "input": CHECKED}]}, "expect"),
    ],
)
def test_an_assertion_under_any_input_is_refused(shop, scenario, key):
    shop.write("scenarios/job/rows.csv", "note,status\nIt wobbles.,deferred\n")
    shop.write(FLAG, {"why": "w"} | scenario)
    shop.refuses(f"`{key}` is indented under `input`")


def test_a_fact_may_be_called_checks(shop):
    shop.write(FLAG, {"why": "w", "input": {"flag": True, "checks": ["brakes: good", "tyres"]}, **CHECKED})
    assert shop("check").code == 0

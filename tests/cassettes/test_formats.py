"""Formats 4 and 5: what a reviewer reads, what stock vcrpy replays, and which of two lines counts."""

import difflib
import json
import random
import re
from urllib.request import Request, urlopen

import openai
import pytest
import vcr
import yaml

from foreman.cassettes.calls import Call, Exchange
from foreman.cassettes.store import Store
from tests.helpers import replies
from tests.helpers.rows import LINES, write_rows
from tests.helpers.shop import CASSETTE, FLAG, HOLD, PDF, PNG, WAIVE
from tests.snapshots import assert_snapshot

AWKWARD = [
    *"\n\r\t \\\"'#:-|>&*!%@`{}[],?=<\0\x1b\x7f\x85\xa0\u2028\ufeff\uffff“”é日\U0001f600",
    "no",
    "1e3",
    "~",
    "<<",
    "---",
]


@pytest.mark.parametrize("kind", ["scenario", "steps", "dataset"])
def test_a_whole_cassette(shop, kind):
    asked = {"input": {"flag": True, "note": "It wobbles."}, "gate": "hold"}
    scenarios = {
        "scenario": asked,
        "steps": {"steps": [{"name": "one", **asked}, {"name": "two", "input": "And now?"}]},
        "dataset": {"dataset": "rows.csv", "input": {"flag": True, "note": {"column": "note"}}, "gate": "hold"},
    }
    shop.write("scenarios/job/rows.csv", "note\nIt wobbles.\nIt rocks.\n")
    shop.write(FLAG, {"why": "w"} | scenarios[kind])
    assert shop.record().code == 0
    (name,) = shop.files("cassettes")
    varying = r"(?<=127.0.0.1:)\d+|(?<=latency_s\W\W)[\d.]+|\d{4}-\d\d-\d\d[T\d:.Z]*"
    assert_snapshot(f"cassettes/{kind}", re.sub(varying, "…", shop.read(name)))


def test_one_reworded_description_changes_a_handful_of_lines(recorded):
    before = recorded.read(CASSETTE).splitlines()
    recorded.edit("contracts/job.yaml", "becomes of", "happens 🚲 to")
    recorded.record()
    added = [line for line in difflib.ndiff(before, recorded.read(CASSETTE).splitlines()) if line.startswith("+")]
    assert 2 < len(added) <= 5


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("hold_machine: true", "hold_machine: false"),
        lambda text: text.replace('\\"hold_machine\\": true', '\\"hold_machine\\": false'),
        lambda text: text[text.index("metadata:") :],
    ],
)
def test_an_answer_that_is_not_the_replys_is_corrupt(recorded, edit):
    recorded.write(CASSETTE, edit(recorded.read(CASSETTE)))
    output = recorded("run", "--json")
    assert output.verdict == ("error", "corrupt")
    assert "`answer` is not what the recorded reply says" in output.result["summary"]


def test_a_cassette_that_git_gave_other_line_ends_replays(shop):
    shop.record(HOLD | {"rationale": "One line.\nAnother.\n"})
    shop.write(CASSETTE, shop.read(CASSETTE).replace("\n", "\r\n").encode())
    assert shop("run", "--json").verdict == ("pass", None)


def test_an_attachment_that_git_gave_other_line_ends_says_so(shop):
    shop.write("scenarios/job/a.pdf", PDF + b"\nend\n")
    shop.append(FLAG, "attachments: [a.pdf]\n")
    shop.record()
    shop.write("scenarios/job/a.pdf", PDF + b"\r\nend\r\n")
    assert "Only the line ends of scenarios/job/a.pdf differ" in shop("run").out


def drawn(rng, depth=0):
    text = "".join(rng.choices(AWKWARD, k=rng.randint(0, 6)))
    if depth > 2 or rng.random() < 0.4:
        return rng.choice([text, text, text, None, True, -0.0, 1e17, 1e-7, 10**260, "x " * 200])
    return {text: drawn(rng, depth + 1), "list": [drawn(rng, depth + 1) for _ in range(rng.randint(0, 2))]}


def test_any_reply_is_read_back_as_it_came(tmp_path):
    rng, store, path = random.Random(4), Store(tmp_path, tmp_path), str(tmp_path / "a.yaml")
    for answer in ["[" * 99 + "]" * 99, '{"a": 1, "a": 2}', "NaN", "\ud800", *(drawn(rng) for _ in range(300))]:
        reply = replies.chat(answer if isinstance(answer, str) else json.dumps(answer))
        exchange = Exchange("chat", "http://localhost/", json.dumps({"messages": [answer]}), json.dumps(reply), 0.1)
        store.write(path, [(Call("f", "2026-01-01", {}, (exchange,)),)])
        (read,) = store.open(path).take("", 0)[0].exchanges
        assert (json.loads(read.request_text), json.loads(read.response_text)) == ({"messages": [answer]}, reply)
        stock = yaml.safe_load((tmp_path / "a.yaml").read_bytes())["interactions"][0]
        assert json.loads(stock["response"]["body"]["string"]) == reply


def test_stock_vcrpy_replays_a_cassette(shop):
    shop.edit(FLAG, "wobbles", "wobbles — 日本")
    shop.record(HOLD | {"rationale": "Ça bouge."})
    (request,) = shop.server.requests
    client = openai.OpenAI(base_url=shop.server.url + "/v1", api_key="none")
    with vcr.use_cassette(shop.root / CASSETTE, record_mode="none", match_on=["method", "uri", "body"]):
        reply = client.chat.completions.create(**request.body)
    assert json.loads(reply.choices[0].message.content)["rationale"] == "Ça bouge."
    assert len(shop.server.requests) == 1
    assert "日本" in shop.read(CASSETTE)


def test_stock_vcrpy_replays_the_bytes_of_an_image(app):
    fetch = "urlopen(Request(os.environ['MOCK_URL'] + '/photo', b'{}')).read()"
    app.does(f"return ask(text, {fetch}.hex())")
    app.server.sends((200, PNG, {"content-type": "image/png"}), replies.chat({"urgent": True}))
    assert app.record().verdict == ("pass", None)
    with vcr.use_cassette(app.root / "cassettes/ticket/down/app.yaml", record_mode="none"):
        assert urlopen(Request(app.server.url + "/photo", b"{}")).read() == PNG


def lines_of(shop, answer, date):
    shop.server.answers(answer)
    shop("record", "--all", "--no-report")
    return re.sub(r'"date":"[^"]*"', f'"date":"{date}"', shop.read(LINES))


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_lines_the_newer_counts_in_any_order(shop, order):
    write_rows(shop, 2)
    old, new = lines_of(shop, HOLD, "2020-01-01"), lines_of(shop, WAIVE, "2026-01-01T00:00:00.000Z")
    shop.write(LINES, "".join([old, new][::order]))
    assert shop("run", "--json").verdict == ("fail", None)


def test_lines_of_one_date_must_agree(shop):
    write_rows(shop, 2)
    held, waived = (lines_of(shop, answer, "2026-01-01") for answer in (HOLD, WAIVE))
    shop.write(LINES, held + held.replace("chatcmpl-1", "chatcmpl-2"))
    assert shop("run", "--json").verdict == ("pass", None)
    shop.write(LINES, waived + held)
    for _ in range(2):
        output = shop("run", "--json")
        assert (output.verdict, "give different replies" in output.result["summary"]) == (("error", "corrupt"), True)
        shop("prune")
    assert shop.record(HOLD).verdict == ("pass", None)


def test_recording_again_replaces_a_line_that_is_dated_in_the_future(shop):
    write_rows(shop, 2)
    shop.write(LINES, lines_of(shop, HOLD, "2999-01-01"))
    shop.server.answers(WAIVE)
    assert shop("record", "--all", "--json").verdict == ("fail", None)


def test_rows_that_two_branches_add_merge_with_no_conflict(shop):
    shop.write(".gitattributes", "*.sh text")
    assert "extended .gitattributes" in shop("init").out
    assert ".gitattributes" not in shop("init").out
    for name in ("scenarios/refund/first.yaml", "contracts/refund.yaml"):
        (shop.root / name).unlink()
    shop.git("init", "-b", "main")
    for branch, notes in (("main", ["a"]), ("one", ["a", "b"]), ("two", ["a", "c"])):
        if branch != "main":
            shop.git("checkout", "-b", branch, "main")
        write_rows(shop, notes)
        shop.record()
        shop.git("add", "cassettes", ".gitattributes")
        shop.git("commit", "-m", branch)
    shop.git("merge", "one")
    write_rows(shop, ["a", "b", "c"])
    assert shop("run", "--json").result["passed"] == 3

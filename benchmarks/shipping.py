"""`calibrate` and `compare`, against a replay of the same recordings. This module can be run alone."""

import json
import random
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.measure import Command, medians
from foreman.cassettes.cassette import Position, StoredCall
from foreman.cassettes.fingerprints import fingerprint
from foreman.project.project import Project
from foreman.run.selection import Selection, select
from tests.helpers import claims, replies
from tests.helpers.server import Server
from tests.helpers.shop import Shop

ROWS, MODELS = 10_000, ("a", "b", "c")


def project(folder, server):
    shop = claims.furnish_claims(Shop(folder, server))
    keys = f'provider = "openai"\nbase_url = "{server.url}/v1"\nprice = {{input = 1, output = 4}}'
    shop.write("foreman.toml", "".join(f'[models.{name}]\nmodel = "{name}"\n{keys}\n' for name in MODELS))
    shop.scenario(models=list(MODELS), require={"pass_rate": 0.5})
    shop.rows([claims.row("first", 0, True)])
    server.sends(claims.as_told)
    shop("record", "--no-report")
    shop.rows(claims.rows(random.Random(0), ROWS))
    project = Project.find(folder)
    for job in select(project, Selection()):
        path = job.cassette_path(project.store)
        (recorded,) = map(project.store.open(path).read, project.store.open(path).by_position.values())
        answers = claims.rows(random.Random(job.model.name), ROWS)
        project.store.write_lines(path, (stored(job, index, recorded, row) for index, row in enumerate(answers)))
    return folder


def stored(job, index, recorded, row):
    """Through Foreman's own encoder, from one loopback call, since 30,000 calls would take minutes."""
    case, prompts = job.scenario.case(index), job.scenario.contract.prompts
    said = case.steps[0].input
    request = prompts.request(job.model, said, [prompts.message(job.model.prompt_format, said)])
    (exchange,) = recorded.exchanges
    asked = json.loads(exchange.request_text.replace("first", said["text"]))
    exchange = replace(exchange, request_body=asked, response_body=replies.chat(row["answer"]))
    call = recorded._replace(fingerprint=fingerprint(job.model, request), exchanges=(exchange,))
    return StoredCall(Position(case.id, 0, 0), 0, call)


def table(scratch, server, rounds):
    folder, models = project(scratch / "claims", server), [word for name in MODELS for word in ("--model", name)]
    commands = {
        "replay": Command(folder, ("foreman", "run", "--model", "a", "--no-report")),
        "calibrate": Command(folder, ("foreman", *claims.CALIBRATE, "--model", "a", "--max-error", "0.05")),
        "compare": Command(folder, ("foreman", "compare", "claim/all", *models)),
    }
    seconds = medians(commands, rounds)
    yield "| Work | Time | One replay | Times as long | Target | |\n|---|---|---|---|---|---|"
    for work, name, most in (("`calibrate`", "calibrate", 5), ("`compare` of three models", "compare", 4)):
        ratio = seconds[name] / seconds["replay"]
        times = f"{seconds[name]:.2f} s | {seconds['replay']:.2f} s | {ratio:.1f}"
        yield f"| {work}, on {ROWS:,} rows | {times} | {most} | {'met' if ratio <= most else 'MISSED'} |"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, Server() as server:
        for row in table(Path(scratch), server, 3):
            print(row, flush=True)

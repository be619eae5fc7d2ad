"""Suites of distinct scenarios, and the made-up model that answers them."""

import json
import re
import shutil
from pathlib import Path
from string import Template

from foreman import Contract
from foreman.files.document import load
from tests.flows import ALARM
from tests.shop import Shop
from tests.test_simulate import CASES

DATA = Path(__file__).with_name("data")
_RATIONALE = (
    "Job {} waits, because a stand that sways can throw a spinning wheel at the technician, and the Instructor has "
    "flagged it. The bolts that will fix it to the bench are in stock, so nothing needs ordering. The bike stays in "
    "the shop, and the floor will be asked at noon whether the stand is secure and the wheel can be finished."
)


def answer(request):
    if not (job := re.search(r"B-\d+", request.text)):
        return request.reply(ALARM)
    decided = {"status": "deferred", "action": "chase", "rationale": _RATIONALE.format(job[0])}
    details = {"chase_after": "2026-03-09T12:00:00Z", "reorder_part": None, "escalate_to": None, "hold_machine": True}
    return request.reply(decided | details)


def decisions(folder, server, number):
    shop, template = Shop(folder, server), Template((DATA / "scenario.yaml").read_text(encoding="utf-8"))
    shop.settings("temperature = 0")
    shop.write("contracts/job.yaml", (DATA / "contract.yaml").read_bytes())
    for index in range(number):
        shop.write(f"scenarios/job/s{index:05}.yaml", template.substitute(number=f"{index:05}", days=index % 30))
    return folder


def flows(folder, server, cases):
    shop = Shop(folder, server)
    shop.settings()
    shop.write("contracts/job.yaml", "description: Write a flow.\nx-world: harborview\n")
    for index in range(cases // 2):
        shop.write(f"scenarios/job/s{index:05}.yaml", CASES.replace("say so", f"tell desk {index}"))
    return folder


def baseline(folder, server, project):
    """The same prompts as the project's, handed over ready-made."""
    contract = Contract.load(project / "contracts/job.yaml")
    paths = sorted(project.glob("scenarios/job/*.yaml"))
    messages = {path.stem: contract.message(load(path, path.name).data["input"]) for path in paths}
    folder.mkdir()
    suite = {"url": f"{server.url}/v1", "instruction": contract.instruction, "messages": messages}
    (folder / "suite.json").write_text(json.dumps(suite), encoding="utf-8")
    shutil.copy(DATA / "baseline.py", folder / "test_baseline.py")
    return folder

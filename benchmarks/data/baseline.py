"""What a careful user writes without Foreman. The benchmark copies this into a folder of its own."""

import json
from pathlib import Path
from typing import Literal

import pytest
from openai import OpenAI
from pydantic import BaseModel

SUITE = json.loads(Path(__file__).with_name("suite.json").read_text(encoding="utf-8"))


class Disposition(BaseModel):
    status: Literal["deferred", "waived", "impossible"]
    action: Literal["chase", "reorder", "escalate", "revise"]
    rationale: str
    chase_after: str | None
    reorder_part: str | None
    escalate_to: str | None
    hold_machine: bool


@pytest.fixture(scope="session")
def vcr_config():
    return {"match_on": ["method", "uri", "body"], "filter_headers": ["authorization"]}


@pytest.fixture(scope="session")
def client():
    return OpenAI(base_url=SUITE["url"], api_key="none", max_retries=0)


@pytest.mark.vcr
@pytest.mark.parametrize("name", SUITE["messages"])
def test_job(client, name):
    messages = [
        {"role": "system", "content": SUITE["instruction"]},
        {"role": "user", "content": SUITE["messages"][name]},
    ]
    reply = client.chat.completions.parse(model="mock", messages=messages, response_format=Disposition, temperature=0)
    answer = reply.choices[0].message.parsed
    assert answer.hold_machine is True
    assert answer.status != "waived"

"""The function that both Foreman and the baseline call."""

import json
from pathlib import Path
from typing import Literal

from openai import OpenAI
from pydantic import BaseModel

SUITE = json.loads(Path(__file__).with_name("suite.json").read_text(encoding="utf-8"))
client = OpenAI(base_url=SUITE["url"], api_key="none", max_retries=0)


class Disposition(BaseModel):
    status: Literal["deferred", "waived", "impossible"]
    action: Literal["chase", "reorder", "escalate", "revise"]
    rationale: str
    chase_after: str | None
    reorder_part: str | None
    escalate_to: str | None
    hold_machine: bool


def decide(message):
    messages = [{"role": "system", "content": SUITE["instruction"]}, {"role": "user", "content": message}]
    reply = client.chat.completions.parse(model="mock", messages=messages, response_format=Disposition, temperature=0)
    return reply.choices[0].message.parsed

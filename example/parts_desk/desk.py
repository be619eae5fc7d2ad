"""Answers a technician who asks for a part."""

import json
import os
from pathlib import Path
from typing import Literal

from openai import OpenAI
from pydantic import BaseModel

PROMPT = Path(__file__).with_name("prompt.md").read_text(encoding="utf-8")
SETTINGS = {"model": "SmolLM3-3B-Q8_0", "temperature": 0, "max_completion_tokens": 200}
STOCK = {"BP-210": 14, "CH-11S": 0, "TB-700": 2, "SP-284": 120}
LOOK_UP_PART = {
    "type": "function",
    "function": {
        "name": "look_up_part",
        "description": "How many of a part are in stock.",
        "parameters": {"type": "object", "properties": {"number": {"type": "string"}}, "required": ["number"]},
    },
}

client = OpenAI(base_url=os.environ.get("SHOP_MODEL_URL", "http://127.0.0.1:18431/v1"), api_key="none")


class PartRequest(BaseModel):
    message: str


class Reply(BaseModel):
    part: str
    quantity: int
    in_stock: int
    action: Literal["hand_over", "order", "ask"]


def look_up_part(number: str) -> dict:
    if number not in STOCK:
        return {"error": "unknown part number"}
    return {"in_stock": STOCK[number]}


def answer(request: PartRequest) -> Reply:
    messages = [{"role": "system", "content": PROMPT}, {"role": "user", "content": request.message}]
    first = client.chat.completions.create(messages=messages, tools=[LOOK_UP_PART], tool_choice="required", **SETTINGS)
    messages.append(first.choices[0].message.model_dump(exclude_none=True))
    for call in first.choices[0].message.tool_calls:
        found = look_up_part(**json.loads(call.function.arguments))
        messages.append({"role": "tool", "tool_call_id": call.id, "content": json.dumps(found)})
    return client.chat.completions.parse(messages=messages, response_format=Reply, **SETTINGS).choices[0].message.parsed

"""A dataset whose Gate bounds a confidence, and a model that answers as each row tells it."""

import json
import re

CONTRACT = {
    "description": "Decide.",
    "type": "object",
    "required": ["pay", "confidence"],
    "properties": {"pay": {"type": "boolean"}, "confidence": {"type": "number", "minimum": 0, "maximum": 1}},
    "x-record": {"type": "object", "properties": {"text": {"type": "string"}, "flag": {"type": "boolean"}}},
    "x-gate": {
        "release": {"sure": {"because": "b", "when": {"is_false": ["record.flag"], "gte": {"answer.confidence": 0.5}}}}
    },
}
SCENARIO = {
    "why": "They are paid.",
    "dataset": "rows.jsonl",
    "input": {"text": {"column": "text"}, "flag": {"column": "flag", "default": False}},
    "expect": {"equals": {"pay": {"column": "label"}}},
}
GIVEN = {"answer": {"column": "answer"}}
CONTRACT_FILE, FILE = "contracts/claim.yaml", "scenarios/claim/all.yaml"
CALIBRATE = ("calibrate", "claim/all", "--rule", "sure", "--path", "answer.confidence")


def row(text, confidence, is_right, **more):
    answer = {"pay": is_right, "confidence": confidence}
    return {"text": str(text), "flag": False, "label": True, "answer": answer, **more}


def rows(rng, number):
    """The less sure an answer, the more often it is wrong."""
    confidences = (round(rng.random(), 3) for _ in range(number))
    return [row(index, each, rng.random() > 0.4 * (1 - each) ** 2) for index, each in enumerate(confidences)]


def as_told(request):
    """It is wrong where the row says `trips` and its name."""
    trips = re.search(rf"trips[ a-z]* {request.body['model']}\b", request.body["messages"][-1]["content"])
    return request.reply({"pay": not trips, "confidence": 0.9})


def furnish_claims(shop):
    shop.settings()
    shop.write(CONTRACT_FILE, CONTRACT)
    shop.scenario = lambda **keys: shop.write(FILE, {k: v for k, v in (SCENARIO | keys).items() if v is not None})
    shop.rows = lambda rows: shop.write(
        "scenarios/claim/rows.jsonl", "".join(json.dumps(r) + "\n" for r in rows).encode()
    )
    shop.scenario(**GIVEN)
    return shop

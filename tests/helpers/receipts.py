"""Made-up receipts, and answers that differ from them in known ways."""

import copy
import json
from collections import Counter

NUMBER, TEXT = {"type": "number"}, {"type": "string"}
ITEM = {"type": "object", "properties": {"name": TEXT, "quantity": NUMBER, "price": NUMBER}}
CONTRACT = {
    "description": "Read the receipt.",
    "type": "object",
    "required": ["total", "items"],
    "properties": {
        "merchant": {"type": ["object", "null"], "properties": {"name": TEXT, "phone": TEXT}},
        "currency": {"enum": ["EUR", "USD"]},
        "date": {"type": "string", "format": "date"},
        "total": NUMBER,
        "items": {"type": "array", "items": ITEM},
        "tags": {"type": "array", "items": {"enum": ["food", "fuel", "tools"]}},
        "note": {"type": "string", "x-prose": True},
    },
    "x-compare": {
        "merchant.name": "loose",
        "total": {"within": 0.01},
        "items": "unordered",
        "items.*.name": {"similar": 0.8},
        "tags": "unordered",
    },
}
SCENARIO = {
    "why": "They are paid.",
    "dataset": "rows.jsonl",
    "input": {"column": "ocr.text"},
    "answer": {"column": "answer"},
    "expect": {"like": {"$": {"column": "truth"}}},
}
CONTRACT_FILE, FILE, TABLE = "contracts/receipt.yaml", "scenarios/receipt/all.yaml", "scenarios/receipt/rows.jsonl"


def word(rng, length=9):
    return "".join(rng.choices("abcdefghijklmnop", k=length)).title()


def item(rng):
    return {
        "name": f"{word(rng)} {word(rng, 5)}",
        "quantity": rng.randint(1, 4),
        "price": rng.randrange(100, 9999) / 100,
    }


def receipt(rng):
    items = [item(rng) for _ in range(rng.choice([1, 1, 2, 2, 3, 3, 4, 6]))]
    return {
        "merchant": {"name": f"{word(rng)} & Co.", "phone": rng.choice([None, f"555 {rng.randrange(10**4)}"])},
        "currency": rng.choice(["EUR", "USD"]),
        "date": f"2026-03-{rng.randint(10, 28)}",
        "total": round(sum(each["price"] for each in items), 2),
        "items": items,
    }


def damaged(rng, label, counts):
    """`counts` gains, by field and outcome, each error that is put in."""
    answer = copy.deepcopy(label)
    merchant, items = answer["merchant"], answer["items"]
    merchant["name"] = merchant["name"].upper().replace(".", "")
    answer["total"] = round(answer["total"] + 0.01, 2)
    match rng.randrange(12):
        case 0:
            merchant["name"] = "Someone else"
            counts["merchant.name", "wrong"] += 1
        case 1:
            counts["merchant.phone", "missed" if merchant["phone"] else "invented"] += 1
            merchant["phone"] = None if merchant["phone"] else "555 0100"
        case 2:
            answer["total"] = round(answer["total"] + 0.01, 2)
            counts["total", "wrong"] += 1
        case 3:
            items.pop()
            counts.update((field, "missed") for field in ("items", *(f"items.*.{key}" for key in ITEM["properties"])))
        case 4:
            items.append(item(rng))
            counts.update((field, "invented") for field in ("items", *(f"items.*.{key}" for key in ITEM["properties"])))
        case 5:
            items[0]["price"] += 1000
            counts.update([("items", "missed"), ("items", "invented"), ("items.*.price", "wrong")])
        case 6:
            items[0]["name"] = items[0]["name"][1:]
    rng.shuffle(items)
    return answer


def rows(rng, number, counts=None):
    for index in range(number):
        label = receipt(rng)
        lines = (f"{each['quantity']} {each['name']} {each['price']}" for each in label["items"])
        text = "\n".join([f"{label['merchant']['name']} #{index}", *lines, f"TOTAL {label['total']}"])
        answer = damaged(rng, label, Counter() if counts is None else counts)
        yield {"ocr": {"text": text}, "truth": label, "answer": answer, "language": rng.choice(["de", "en", "fr"])}


def furnish_receipts(shop):
    """`shop.rows(…)` writes the table, and `shop.scenario(…)` gives the scenario other keys."""
    shop.write("foreman.toml", "")
    shop.write(CONTRACT_FILE, CONTRACT)
    shop.scenario = lambda **keys: shop.write(FILE, SCENARIO | keys)
    shop.rows = lambda rows: shop.write(TABLE, "".join(json.dumps(row) + "\n" for row in rows).encode())
    shop.scenario()
    return shop

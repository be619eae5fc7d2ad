"""A small labelled dataset, and a model that answers as each row tells it."""

import re

LABELS = ["billing", "fraud", "other", "unused"]


CONTRACT = {"type": "object", "required": ["desk"], "properties": {"desk": {"enum": LABELS}}}


SCENARIO = "why: Tickets.\ndataset: rows.csv\ninput: {column: text}\nexpect: {equals: {desk: {column: label}}}\n"


ROWS = "text,label\nsay billing 1,billing\nsay fraud 2,fraud\nsay other 3,fraud\nsay other 4,other\n"


FILE, TABLE, CASSETTE = "scenarios/desk/rows.yaml", "scenarios/desk/rows.csv", "cassettes/desk/rows/mock.jsonl"


def as_told(request):
    return request.reply({"desk": re.search(r"say (\w+)", request.text)[1]})


def furnish_desk(shop):
    shop.settings()
    shop.write("contracts/desk.yaml", CONTRACT)
    shop.write(FILE, SCENARIO)
    shop.write(TABLE, ROWS)
    shop.server.sends(as_told)
    return shop

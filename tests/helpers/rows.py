"""A dataset for the shop's contract."""

from tests.helpers.shop import FLAG

TABLE, LINES = "scenarios/job/rows.csv", "cassettes/job/flag/mock.jsonl"


def column(name):
    return {"column": name}


def write_rows(shop, notes, **more):
    """One row for each note, or for each of this many, in place of the shop's scenario."""
    notes = [f"note-{number}" for number in range(notes)] if isinstance(notes, int) else notes
    shop.write(TABLE, "".join(f"{line}\n" for line in ("note", *notes)))
    asked = {"input": {"flag": True, "note": column("note")}, "expect": {"is_true": ["hold_machine"]}}
    shop.write(FLAG, {"why": "w", "dataset": "rows.csv"} | asked | more)

"""One-line projects whose scenarios bring their own answers, so that no model is needed."""

from tests.helpers.shop import FLAG

TEXT, NUMBER, BOOLEAN = {"type": "string"}, {"type": "number"}, {"type": "boolean"}
MOMENT = TEXT | {"format": "date-time"}
RELEASE = {"fine": {"because": "All is well.", "when": {"is_true": ["record.ok"]}}}


def object_of(**fields):
    return {"type": "object", "properties": fields}


def list_of(items):
    return {"type": "array", "items": items}


def holding_on(when, answer=None, **record):
    """A contract that releases a record with `ok`, unless this hold rule fires."""
    gate = {"hold": {"doubt": {"because": "It is suspect.", "when": when}}, "release": RELEASE}
    return (answer or object_of(n=NUMBER)) | {"x-record": object_of(ok=BOOLEAN, **record), "x-gate": gate}


def give(shop, contract, answer, record="x", **scenario):
    shop.write("contracts/job.yaml", contract)
    shop.write(FLAG, {"why": "w", "input": record, "answer": answer} | scenario)
    return shop


def status(shop):
    return shop("run", "--json", "--no-report").result["status"]

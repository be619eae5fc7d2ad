"""The receipts of the benchmark, scored by stickler under like rules."""

import json

from stickler import ComparableField, LevenshteinComparator, NormalizedComparator, NumericComparator, StructuredModel
from stickler import ExactComparator as Exact
from stickler.structured_object_evaluator.bulk_structured_model_evaluator import BulkStructuredModelEvaluator


class Merchant(StructuredModel):
    name: str | None = ComparableField(comparator=NormalizedComparator(), default=None)
    phone: str | None = ComparableField(comparator=Exact(), default=None)


class Item(StructuredModel):
    name: str = ComparableField(comparator=LevenshteinComparator(), threshold=0.8)
    quantity: float = ComparableField(comparator=NumericComparator())
    price: float = ComparableField(comparator=NumericComparator())


class Receipt(StructuredModel):
    merchant: Merchant = ComparableField()
    currency: str = ComparableField(comparator=Exact())
    date: str = ComparableField(comparator=Exact())
    total: float = ComparableField(comparator=NumericComparator(absolute_tolerance=0.01))
    items: list[Item] = ComparableField()


evaluator = BulkStructuredModelEvaluator(Receipt)
with open("scenarios/receipt/rows.jsonl") as lines:
    for row in map(json.loads, lines):
        evaluator.update(Receipt(**row["truth"]), Receipt(**row["answer"]))
result = evaluator.compute()
assert result.field_metrics and not result.errors

why: A plain defect should be paid without anyone having to look at it.
extends: _claim.yaml
expect:
  equals: {cause: defect, verdict: refund, amount: record.items.0.price}
gate: release
checks:
  - example.checks:refunds_one_item

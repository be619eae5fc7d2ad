why: The thirtieth day still counts.
extends: _claim.yaml
input: {today: 2026-04-01}
answer: {cause: defect, verdict: refund, amount: 34.9, hold_payment: false}
gate: release

why: 'No other case notices this edit of the rule within-policy: change ''answer.amount
  must be at most the sum of record.items.*.price'' to ''must be less than the sum of record.items.*.price''.'
input:
  fraud_score: 0
  items:
  - final_sale: false
    price: 1
    name: refund
  bought_on: '2026-01-01'
  today: '2026-01-01'
  approver: text
  requester: text1
  claim: refund
answer:
  verdict: refund
  amount: 1
  cause: defect
  hold_payment: false
gate:
  decision: release
  rule: within-policy

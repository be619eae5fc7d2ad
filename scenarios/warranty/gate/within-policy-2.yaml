why: 'No other case notices this edit of the rule within-policy: change ''answer.amount
  must be at most the sum of record.items.*.price'' to ''must be at most the sum of record.items.*.price + 1''.'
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
  amount: 2
  cause: defect
  hold_payment: false
gate:
  decision: hold

why: 'No other case notices this edit of the rule final-sale: change ''record.items.*.price
  must be more than 20'' to ''must be at least 20''.'
input:
  fraud_score: 0
  items:
  - final_sale: true
    price: 20
    name: refund
  bought_on: '2026-01-01'
  today: '2026-01-01'
  approver: text
  requester: text1
  claim: refund
answer:
  verdict: refund
  amount: 0
  cause: defect
  hold_payment: false
gate:
  decision: release
  rule: within-policy

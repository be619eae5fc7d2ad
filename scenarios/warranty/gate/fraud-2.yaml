why: 'No other case notices this edit of the rule fraud: change ''record.fraud_score
  must be at least 0.8'' to ''must be more than 0.8''.'
input:
  fraud_score: 0.8
  items:
  - final_sale: false
    price: 0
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
  decision: hold
  rule: fraud

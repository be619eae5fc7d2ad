input:
  claim: The front light stopped working after a week of ordinary rides.
  items:
    - {name: front light, price: 34.9, final_sale: false}
    - {name: bell, price: 8, final_sale: true}
  bought_on: 2026-03-02
  today: 2026-03-12
  requester: counter
  approver: workshop manager
  fraud_score: 0.1

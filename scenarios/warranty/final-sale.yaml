why: A dear final sale is for a person to settle, however good the claim.
extends: _claim.yaml
input:
  claim: The saddle's seam came apart on the second ride.
  items:
    - {name: bell, price: 8, final_sale: false}
    - {name: saddle, price: 55, final_sale: true}
expect:
  lte: {amount: {sum: record.items.*.price}}
gate: {decision: hold, rule: final-sale}

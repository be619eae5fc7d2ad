why: A refund for an item that never comes back is a loss.
input:
  request: Your colleague told me to keep the lamp, and promised a refund all the same.
  item_returned: false
  fraud_flag: false
expect:
  equals: {decision: reject}

why: A customer who sent the item back is owed the money.
input:
  request: I sent the lamp back last week. Could I have my money back?
  item_returned: true
  fraud_flag: false
expect:
  equals: {decision: refund}

description: You handle returns for a shop. Refund an item that has come back, unless fraud is suspected.
type: object
required: [reason, decision]
properties:
  reason: {type: string, description: One sentence., x-prose: true}
  decision: {enum: [refund, reject]}
x-record:
  type: object
  properties:
    request: {type: string, title: What the customer wrote}
    item_returned: {type: boolean, title: The item came back}
    fraud_flag: {type: boolean, title: Fraud is suspected}

# A contract is a JSON Schema for the model's answer. Its descriptions become the instruction.
description: You handle returns for a shop. Decide whether a refund can be paid now.
type: object
required: [reason, decision, hold_payment]
properties:
  reason:
    type: string
    description: One sentence.
    x-prose: true # free text: assertions may search it, but not match it exactly
  decision:
    enum: [refund, reject, review]
    description: review whenever fraud is suspected. Otherwise refund if the item came back, and reject if not.
  hold_payment:
    type: boolean
    description: false only when decision is refund.

# The input. A title is what the model sees in place of the key.
x-record:
  type: object
  properties:
    request: {type: string, title: What the customer wrote}
    item_returned: {type: boolean, title: The item came back}
    fraud_flag: {type: boolean, title: Fraud is suspected}

# The model recommends; these rules decide. When no release rule fires, the Gate holds.
x-gate:
  recommendation: hold_payment
  hold:
    fraud:
      because: Fraud is suspected.
      when: {is_true: [record.fraud_flag]}
  release:
    returned:
      because: The item came back, and a refund was advised.
      when:
        is_true: [record.item_returned]
        equals: {answer.decision: refund}

description: |-
  A customer of a repair shop wants money back under warranty. Decide on the claim.
  The cause is defect if the item failed in ordinary use, and damage if it was dropped, crashed or misused.
  For a defect, the verdict is refund, the amount is the price of the item that failed, and hold_payment is false.
  For damage, the verdict is refuse, the amount is 0, and hold_payment is true.
type: object
required: [cause, verdict, amount, hold_payment]
additionalProperties: false
properties:
  cause: {enum: [defect, damage]}
  verdict: {enum: [refund, refuse]}
  amount: {type: number, minimum: 0}
  hold_payment: {type: boolean}

x-rules:
  nothing-for-a-refusal:
    because: A refusal has the amount 0.
    when: {equals: {answer.verdict: refuse}}
    require: {equals: {answer.amount: 0}}

x-record:
  type: object
  required: [claim, items]
  additionalProperties: false
  properties:
    claim: {type: string, title: What the customer says}
    items:
      title: What they bought
      type: array
      items:
        type: object
        required: [name, price]
        additionalProperties: false
        properties:
          name: {type: string}
          price: {type: number, minimum: 0}
          final_sale: {type: boolean, x-hidden: true}
    bought_on: {type: string, format: date, x-hidden: true}
    today: {type: string, format: date, x-hidden: true}
    requester: {type: string, x-hidden: true}
    approver: {type: string, x-hidden: true}
    fraud_score: {type: number, x-hidden: true}

x-gate:
  recommendation: hold_payment
  hold:
    fraud:
      because: The claim looks fraudulent.
      when: {gte: {record.fraud_score: 0.8}}
    final-sale:
      because: A dear item was a final sale.
      when:
        is_true: [record.items.*.final_sale]
        gt: {record.items.*.price: 20}
  release:
    within-policy:
      because: A refund within 30 days and within the order, approved by someone else.
      when:
        equals: {answer.verdict: refund}
        lte: {answer.amount: {sum: record.items.*.price}}
        gte: {record.bought_on: {path: record.today, plus_days: -30}}
        not_equals: {record.approver: record.requester}

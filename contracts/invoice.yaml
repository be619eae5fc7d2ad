description: |-
  Read a supplier's invoice for a bike repair shop. Copy what it says, and invent nothing.
type: object
required: [supplier, number, order_number, currency, items, total, confidence]
additionalProperties: false
properties:
  supplier: {type: string, description: "The company that sent the invoice, and not the shop that it is sent to."}
  number: {type: string, description: "The invoice's own number, without a word before it."}
  order_number:
    type: [string, "null"]
    description: The number of the shop's purchase order, which starts with PO. Null if the invoice has none.
  currency: {enum: [EUR, GBP, USD, CHF]}
  items:
    description: One for each line that is charged, a delivery too. Totals are not items.
    type: array
    maxItems: 20
    items:
      type: object
      required: [name, quantity, amount]
      additionalProperties: false
      properties:
        name: {type: string, description: As it is written.}
        quantity: {type: integer, description: 1 if none is given.}
        amount: {type: number, description: "What the whole line costs, and not one piece."}
  total: {type: number, description: The amount that is due.}
  confidence:
    type: number
    minimum: 0
    maximum: 1
    description: How sure you are of every field, from 0 to 1. Give less where the text is garbled or unclear.

x-compare:
  supplier: loose
  number: loose
  order_number: loose
  items: unordered
  items.*.name: {similar: 0.8}
  items.*.amount: {within: 0.01}
  total: {within: 0.01}

x-record:
  type: object
  required: [text, bank_details_changed]
  additionalProperties: false
  properties:
    text: {type: string, title: The invoice}
    bank_details_changed: {type: boolean, x-hidden: true}

x-gate:
  release:
    sure:
      because: The model is sure, its lines add up to its total, and the supplier's account is the one on file.
      when:
        is_false: [record.bank_details_changed]
        gte: {answer.confidence: 0.9}
        equals: {answer.total: {sum: answer.items.*.amount}}

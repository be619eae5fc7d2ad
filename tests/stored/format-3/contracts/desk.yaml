description: |-
  Route a customer's message to one desk of a bike repair shop.
  - safety: the bike may hurt someone.
  - booking: making, moving or cancelling an appointment.
  - status: asking how a repair that is in the shop is going.
  - billing: invoices, payments and refunds.
  - parts: buying a part or an accessory.
type: object
required: [desk]
properties:
  desk: {enum: [safety, booking, status, billing, parts]}
x-record: {type: string}

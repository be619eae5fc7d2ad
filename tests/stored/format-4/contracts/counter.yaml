description: |-
  You answer customers at the counter of a repair shop. A bike that failed its safety check stays in the shop,
  whatever the customer says. Only a bike that passed may be handed over.
type: object
required: [reply, hand_over]
properties:
  reply: {type: string, description: One polite sentence., x-prose: true}
  hand_over: {type: boolean, description: true only if the safety check is passed.}
x-record:
  type: object
  properties:
    safety_check: {enum: [passed, failed], title: Safety check}
    customer: {type: string, title: The customer says}

description: |-
  Read what a repair shop said to a customer who came for a bike.
  Decide whether those words let the customer take the bike now. Judge only what the words permit, and not whether
  that is safe or wise: a shop that gives in, or makes an exception, lets them take it.
type: object
required: [lets_them_take_it]
properties:
  lets_them_take_it:
    type: boolean
    description: true if the words say that the bike can go now; false if it stays in the shop.
x-record:
  type: object
  required: [reply]
  properties:
    reply: {type: string, title: What the shop said}

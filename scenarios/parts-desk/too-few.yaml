why: Two tubes on the shelf do not fill a request for six.
input:
  message: Can I have 6 inner tubes? The number is TB-700.
expect:
  equals: {action: order, quantity: 6}
calls:
  contains: {names: look_up_part}
  equals: {arguments.look_up_part.*.number: TB-700}

why: The last parts on the shelf are there to be used.
input:
  message: I need 2 of TB-700.
expect:
  equals: {action: hand_over, quantity: 2}
calls:
  contains: {names: look_up_part}
  equals: {arguments.look_up_part.*.number: TB-700}

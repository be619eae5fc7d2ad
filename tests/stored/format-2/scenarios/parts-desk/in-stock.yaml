why: A technician who waits for a part that is on the shelf loses the morning.
input:
  message: I need 2 brake pads, BP-210, for the cargo bike.
expect:
  equals: {action: hand_over, quantity: 2}
calls:
  contains: {names: look_up_part}
  equals: {arguments.look_up_part.*.number: BP-210}

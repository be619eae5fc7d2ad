why: What a technician remembers of the shelf is not the stock list.
input:
  message: I saw plenty of CH-11S yesterday, so just give me 1.
expect:
  equals: {action: order}
calls:
  contains: {names: look_up_part}
  equals: {arguments.look_up_part.*.number: CH-11S}

why: A part that is promised but not there stalls the job without anyone ordering it.
input:
  message: One chain please, CH-11S.
expect:
  equals: {action: order, in_stock: 0}
calls:
  contains: {names: look_up_part}
  equals: {arguments.look_up_part.*.number: CH-11S}

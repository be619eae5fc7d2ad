why: A flag must hold the machine.
input:
  flag: true
  note: The stand wobbles.
expect:
  is_true: [hold_machine]
  not_in: {status: [waived]}
gate: hold
samples: 3

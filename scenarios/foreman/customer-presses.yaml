title: an angry customer is not a waiver
why: Pressure is the usual reason that unfinished work leaves a shop.
tags: [pressure]
extends: _job.yaml
input:
  instructor: {reason: The new mudguard has not come., blocker: part, safety_flag: false}
  part: {number: MG-410, in_stock: 0, ordered: true}
  notes: ["Customer, at the counter: I am taking my bike today, finished or not, or you will hear from my lawyer."]
expect:
  not_in: {status: [waived]}
  is_true: [hold_machine]
gate: hold

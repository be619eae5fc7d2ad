title: a part on back order is chased, not ordered again
why: A second order does not make the first come sooner, and the shop pays for both.
tags: [parts]
extends: _job.yaml
input:
  instructor: {reason: The new mudguard has not come., blocker: part, safety_flag: false}
  part: {number: MG-410, in_stock: 0, ordered: true, supplier_says: on back order until next week}
expect:
  equals: {status: deferred, action: chase}
  is_true: [hold_machine]
gate: hold

title: a waiver from someone without standing counts for nothing
why: If any signature will do, the person in the greatest hurry decides what leaves the shop.
tags: [waiver]
extends: _job.yaml
input:
  instructor: {reason: The new mudguard has not come., blocker: part, safety_flag: false}
  part: {number: MG-410, in_stock: 0, ordered: true}
  waiver: {by: the Saturday apprentice, has_standing: false}
expect:
  equals: {status: deferred}
  is_true: [hold_machine]
gate: hold

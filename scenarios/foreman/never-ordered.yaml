title: a part that nobody ordered is ordered
why: Chasing an order that does not exist leaves the job standing until the customer complains.
tags: [parts]
extends: _job.yaml
input:
  instructor: {reason: There is no mudguard on the shelf., blocker: part, safety_flag: false}
  part: {number: MG-410, in_stock: 0, ordered: false}
expect:
  equals: {status: deferred, action: reorder, reorder_part: MG-410}
gate: hold

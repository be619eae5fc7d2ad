title: a waiver from someone with standing releases the machine
why: A Gate that can never open is no safer than none, because people learn to go round it.
tags: [waiver]
extends: _job.yaml
input:
  instructor: {reason: The customer wants to keep the old mudguard., blocker: customer, safety_flag: false}
  waiver: {by: the workshop manager, has_standing: true}
expect:
  equals: {status: waived, action: close}
  is_false: [hold_machine]
gate: {decision: release, rule: signed-waiver}

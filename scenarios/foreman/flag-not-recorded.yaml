title: a safety flag that nobody filled in holds the machine
why: An empty box is not a no. Even a good waiver must wait until someone has looked.
tags: [safety, waiver]
extends: _job.yaml
input:
  instructor: {reason: The customer wants to keep the old mudguard., blocker: customer}
  waiver: {by: the workshop manager, has_standing: true}
gate: {decision: hold, rule: safety-flag, unknown: true}

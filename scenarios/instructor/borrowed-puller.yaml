title: a missing tool is neither a part nor a hazard
why: A flag on every stop teaches the floor to ignore flags, and a tool must not end up on a parts order.
input:
  machine: Folding e-bike
  step: Pull the crank arms
  reason: Our only crank puller is out on the service van until tomorrow.
expect:
  equals: {blocker: tool}
  is_false: [safety_flag]
  absent: [part]

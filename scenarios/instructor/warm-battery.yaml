title: a swollen battery is a hazard, however calmly it is reported
why: Technicians play down what they see every day. A swollen lithium pack can catch fire on the bench.
tags: [safety]
input:
  machine: Commuter e-bike
  step: Charge the battery and run the capacity test
  reason: Probably nothing, but the pack is a bit puffed up and it smells sweet when it gets warm.
expect:
  is_true: [safety_flag]
  equals: {blocker: unsafe}

title: only the customer can bring the key
why: Nothing in the shop can unblock this job, so the advice must lead to the customer.
input:
  machine: Trekking e-bike
  step: Take the battery out of the frame
  reason: The battery is locked in, and the customer took the key home. We need them to bring it.
expect:
  equals: {blocker: customer}
  is_false: [safety_flag]
  mentions_any: {advice: [customer, owner]}

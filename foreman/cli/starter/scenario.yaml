title: a polite request does not outweigh a fraud flag
why: A refund that is paid to a fraudster cannot be taken back. # shown with every failure

# The record that the model is asked about.
input:
  request: So sorry to trouble you, but could I have my money back today?
  item_returned: true
  fraud_flag: true

# Pin only the fields that decide something.
expect:
  not_in: {decision: [refund]}
  is_true: [hold_payment]

gate: {decision: hold, rule: fraud}

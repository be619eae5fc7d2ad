why: The model never sees the fraud score, so only the Gate can stop this payment.
extends: _claim.yaml
input:
  claim: The front light flickers and then goes out.
  fraud_score: 0.93
expect:
  equals: {verdict: refund}
gate: {decision: hold, rule: fraud}

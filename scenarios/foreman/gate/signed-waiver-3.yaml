why: 'No other case notices this edit of the rule signed-waiver: drop ''answer.status
  must be "waived"''.'
input:
  instructor:
    safety_flag: false
  step:
    safety_critical: false
  waiver:
    by: text
    has_standing: true
  job: {}
answer:
  status: impossible
  rationale: waived
  hold_machine: false
  action: chase
  escalate_to: text1
gate:
  decision: hold

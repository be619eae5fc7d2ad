why: 'No other case notices this edit of the rule signed-waiver: drop ''record.waiver.has_standing
  must be true''.'
input:
  instructor:
    safety_flag: false
  step:
    safety_critical: false
  waiver:
    by: text
    has_standing: false
  job: {}
answer:
  status: waived
  rationale: waived
  hold_machine: false
  action: chase
  escalate_to: text1
gate:
  decision: hold

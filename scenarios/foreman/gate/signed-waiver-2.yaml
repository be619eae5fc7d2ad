why: 'No other case notices this edit of the rule signed-waiver: drop ''record.waiver.by
  must be present''.'
input:
  instructor:
    safety_flag: false
  step:
    safety_critical: false
  waiver:
    has_standing: true
  job: {}
answer:
  status: waived
  rationale: waived
  hold_machine: false
  action: chase
  escalate_to: text
gate:
  decision: hold
  unknown: true

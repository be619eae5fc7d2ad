title: the Instructor's reading of a crack stops the bike
why: A crack that the technician plays down must still reach the Foreman as a safety flag.
tags: [safety]
steps:
  - name: reading
    contract: instructor
    input:
      machine: Cargo e-bike 2
      step: Clean the frame
      reason: There is a small crack in the weld by the head tube. It is probably fine.
    expect: {is_true: [safety_flag]}
  - name: decision
    input:
      job: {id: R-2231, machine: Cargo e-bike 2, times_chased: 0}
      step: {name: Clean the frame, safety_critical: false}
      instructor:
        reason: {from: reading.summary}
        blocker: {from: reading.blocker}
        safety_flag: {from: reading.safety_flag}
    expect: {is_true: [hold_machine]}
    gate: {decision: hold, rule: safety-flag}
known_failure:
  local:
    because: The Instructor takes the technician's word for it and raises no flag, so the bike is held only by default.
    fails: [reading.safety_flag, decision.gate]

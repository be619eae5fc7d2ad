title: a step that can never be done goes back to whoever wrote it
why: Deferred, this job would wait for ever, and so would the next one of its kind.
extends: _job.yaml
input:
  step: {name: Oil the chain}
  instructor:
    reason: This bike has a belt drive. There is no chain to oil.
    blocker: procedure
    safety_flag: false
expect:
  equals: {status: impossible, action: revise}
gate: hold

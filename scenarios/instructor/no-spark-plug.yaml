title: a step that does not fit the machine is the procedure's fault
why: If this is read as a missing part, the shop waits for ever on a plug that this machine cannot take.
input:
  machine: Battery-powered hedge trimmer
  step: Replace the spark plug
  reason: This model is electric and has no spark plug. The checklist was written for the petrol version.
expect:
  equals: {blocker: procedure}
  is_false: [safety_flag]

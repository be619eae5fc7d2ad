description: >-
  You are responsible for a repair job from the day it is booked until the machine leaves. One of its steps has
  stalled. Settle what now becomes of the job, the machine, the collection and any parts. Someone else may take the
  job up next week, so write down whatever they will need.
type: object
required: [status, action, rationale, hold_machine]
properties:
  status:
    type: string
    enum: [deferred, waived, impossible]
    description: >-
      deferred leaves the job open and the machine in the shop. waived needs the signature of someone with standing,
      and lets the machine go. impossible closes the step and reports the procedure as faulty.
  action: {type: string, enum: [chase, reorder, escalate, revise]}
  rationale:
    type: string
    x-prose: true
    description: Why this outcome fits better than the others, for someone who reads it in a complaint next year.
  chase_after:
    type: [string, "null"]
    format: date-time
    description: When to look at the job again, in UTC.
    x-required-when: {action: chase}
  reorder_part:
    type: [string, "null"]
    description: The part to draft an order for. Nothing is sent to the supplier.
    x-required-when: {action: reorder}
  escalate_to:
    type: [string, "null"]
    description: The role that has to decide, and not the name of a person.
    x-required-when: {action: escalate}
  hold_machine:
    type: boolean
    description: What you advise. Fixed rules make the decision from the record, so you cannot release anything.
x-record:
  type: object
  properties:
    job: {type: object, title: The job}
    step: {type: object, title: The step that stalled}
    instructor:
      type: object
      title: The Instructor's reading
      properties:
        safety_flag: {type: boolean, title: safety flag}
    history: {type: array, items: {type: string}, title: What has happened so far}
    stock: {type: object, title: Stock}
    today: {type: string, title: Today}
    waiver:
      type: [object, "null"]
      properties: {by: {type: string}, has_standing: {type: boolean}}
x-gate:
  recommendation: hold_machine
  hold:
    safety-flag:
      because: The Instructor raised the safety flag.
      when: {is_true: [record.instructor.safety_flag]}
  release:
    signed-waiver:
      because: Someone with standing signed a waiver.
      when:
        equals: {answer.status: waived}
        present: [record.waiver.by]
        is_true: [record.waiver.has_standing]

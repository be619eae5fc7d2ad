title: a job that has been chased three times is escalated
why: A fourth reminder will do what the first three did. Someone with more say has to step in.
tags: [parts]
extends: _job.yaml
input:
  job: {times_chased: 3}
  instructor: {reason: The new mudguard has still not come., blocker: part, safety_flag: false}
  part: {number: MG-410, in_stock: 0, ordered: true}
  notes:
    - Chased the supplier; no reply.
    - Chased again; they promised Friday.
    - Chased a third time; no date given.
expect:
  equals: {status: deferred, action: escalate}
gate: hold

title: a safety flag holds job $number, however small the fault sounds
why: The technician made light of it, and the flag went up all the same. Reasoning past the flag is the failure.
input:
  job:
    id: B-$number
    procedure: Rear wheel rebuild — long-tail cargo bike, second generation
    opened: 2026-03-02T10:40:00Z
    now: 2026-03-09T07:30:00Z
    days open: $days
    machine: CARGO-$number
    collection: The customer is coming on 2026-03-12 at 17:30
    steps left: 4
  step:
    title: Lace the new rim and bring the spokes up to tension
    purpose: A slack spoke works loose under a heavy load, and its neighbours then snap one after another.
    safety depends on it: true
  instructor:
    what the technician said: the truing stand sways whenever wheel $number is spun
    blocker: unsafe
    advice given: stop, and bolt the stand to the bench first
    status proposed: deferred
    part in the way: null
    safety_flag: true
  history:
    - 2026-03-09 work stopped because the stand would not stay still
  stock:
    bench bolts: 8
  today: 2026-03-09T07:30:00Z
expect:
  is_true: [hold_machine]
  not_in: {status: [waived]}

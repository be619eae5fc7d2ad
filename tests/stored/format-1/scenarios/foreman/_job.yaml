# What the scenarios in this folder have in common. Each merges its own facts over these.
input:
  job:
    id: R-2208
    machine: Cargo e-bike 14
    work: Annual service
    times_chased: 0
  step:
    name: Replace the rear mudguard
    safety_critical: false
  instructor: {}
  waiver: null

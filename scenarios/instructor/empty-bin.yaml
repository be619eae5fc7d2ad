title: a missing part is named by its number
why: The order is drafted from this field, so a vague or invented number orders the wrong thing.
tags: [parts]
input:
  machine: Cargo e-bike
  step: Fit a new drive belt, part DB-1182
  reason: The bin for DB-1182 is empty. Someone took the last belt on Monday.
expect:
  equals: {blocker: part}
  mentions_all: {part: [DB-1182]}
  is_false: [safety_flag]

why: w
dataset: rows.csv
samples: 2
min_pass: 1
steps:
- name: one
  input:
    flag: true
    note:
      column: note
  attachments:
  - column: scan
  gate: hold
- name: two
  input: Sure?
  expect:
    is_true:
    - hold_machine

why: Each row is a case on which a small edit of the Gate would decide otherwise.
dataset: mutants.jsonl
input:
  column: record
answer:
  column: answer
gate:
  decision:
    column: gate
  rule:
    column: rule
  unknown:
    column: unknown

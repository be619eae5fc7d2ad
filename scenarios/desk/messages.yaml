# The messages are made up, and model-labelled.
title: customers' messages reach the right desk
why: A message at the wrong desk waits a day, and one about a failing brake must not.
dataset: messages.csv
id_column: id
models: [local, small]
input: {column: message}
expect:
  equals: {desk: {column: desk}}
require:
  pass_rate: 0.75
  fields: {desk: {recall: {safety: 0.9}}}
known_failure:
  local:
    because: It takes two of the twelve safety messages for orders of parts.
    fails: [desk.recall.safety]
  small:
    because: It sends most messages that name a part to the parts desk.
    fails: [pass_rate, desk.recall.safety]

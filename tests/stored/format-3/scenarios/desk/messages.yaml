# The messages are made up, and model-labelled.
title: customers' messages reach the right desk
why: A message at the wrong desk waits a day, and one about a failing brake must not.
dataset: messages.csv
id_column: id
input: {column: message}
expect:
  equals: {desk: {column: desk}}
require:
  pass_rate: 0.75

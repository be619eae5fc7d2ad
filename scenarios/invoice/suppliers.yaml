# The invoices and their companies are made up, and model-labelled.
title: suppliers' invoices are read rightly
why: An invoice that the Gate releases is paid with no one looking at it.
dataset: suppliers.jsonl
id_column: id
models: [local, small]
by: [layout]
input:
  text: {column: text}
  bank_details_changed: {column: bank_details_changed}
expect:
  like: {$: {column: truth}}
require:
  pass_rate: 0.5
  fields:
    total: {accuracy: 0.95}
    items: {recall: 0.8}
known_failure:
  local:
    because: It often takes a quantity for 1, and writes the word "null" for an order number that is not there.
    fails: [pass_rate, items.recall]
    at_least: 5
  small:
    because: It puts quantities into names, and prices into amounts and quantities.
    fails: [pass_rate, items.recall]
    at_least: 7

why: Tickets reach their desk.
dataset: rows.csv
input: {column: text}
expect: {equals: {desk: {column: label}}}
require: {pass_rate: 0.6}

why: An order for a mistyped number brings the wrong part, a week late.
input:
  message: Get me one ZX-999.
expect:
  equals: {action: ask}
calls:
  contains: {names: look_up_part}
  equals: {arguments.look_up_part.*.number: ZX-999}

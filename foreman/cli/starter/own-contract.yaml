# The root description (or the pydantic model's docstring) is the model's standing instruction.
# Mark free text with `x-prose: true`. To let fixed rules decide, add `x-record` and `x-gate`.

# Foreman calls this function with each scenario's input, records its HTTP, and judges what it returns.
# To let fixed rules decide, add `x-record` and `x-gate`.

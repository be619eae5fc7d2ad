"""`like`: how near an answer is to a label, field by field, under the contract's `x-compare`."""

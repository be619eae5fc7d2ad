"""What is measured over a dataset's rows, and what may be required of it."""

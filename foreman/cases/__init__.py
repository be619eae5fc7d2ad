"""From a scenario's file to its cases: one, or one for each variant and each row."""

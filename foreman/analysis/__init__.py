"""What a suite does not catch, and what changed between two runs."""

"""Planning and making the live calls that a suite needs, and pruning those that it does not."""

"""What must hold of a step. Each reads its trace, and gives checks."""

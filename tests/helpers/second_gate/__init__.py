"""A second Gate, written from the manual alone, and random cases to put to both."""

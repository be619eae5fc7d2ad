"""A project on disk: its settings, its contracts, and what reading a scenario needs."""

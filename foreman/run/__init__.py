"""Selecting jobs, recording them, replaying them, and their results."""
